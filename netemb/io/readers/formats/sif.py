"""Cytoscape's simple interaction format."""

from netemb.core.errors import InputError
from netemb.io.readers import limits
from netemb.io.readers.content import File
from netemb.io.readers.draft import Draft
from netemb.io.readers.formats.lines import numbered_lines, quoted_fields
from netemb.io.readers.formats.records import Records
from netemb.io.readers.options import ReadOptions


def read_sif(file: File, options: ReadOptions) -> Draft:
    """A node alone, or a node, a type of link and any number of targets. With a tab in it, only tabs separate."""
    records, has_tabs = Records("SIF"), "\t" in file.text
    limits.check_objects(file.text.count("\t" if has_tabs else " "), len(file.content))
    for number, line in numbered_lines(file.text, "# "):
        fields = [field.strip() for field in line.split("\t") if field.strip()] if has_tabs else quoted_fields(line)
        if len(fields) == 2:
            raise InputError(f"Line {number:,} has two fields. SIF wants a node, a type of link, and a target.")
        records.place(fields[0])
        for target in fields[2:]:
            records.link(fields[0], target, {"interaction": fields[1]})
    return records.draft()
