"""GUESS's GDF, which Gephi reads and writes: a table of nodes and one of links, each under a line of columns."""

import re

from netemb.core.errors import InputError
from netemb.io.readers import limits
from netemb.io.readers.content import File
from netemb.io.readers.draft import Draft
from netemb.io.readers.formats.lines import numbered_lines
from netemb.io.readers.formats.records import Records
from netemb.io.readers.options import ReadOptions

# A value may be in either kind of quote, and a quote counts only if the field ends with it.
_FIELD = re.compile(r"""(?:^|,)\s*+(?:"((?:[^"]|"")*+)"\s*(?=,|$)|'((?:[^']|'')*+)'\s*(?=,|$)|([^,]*))""")
_COLUMN = re.compile(
    r"""["']?(.*?)["']?(?:\s+(?:var)?(?:char|text|bool(?:ean)?|(?:tiny|big)?int(?:eger)?|long|float|double|date)\b\S*)?"""
    r"""(?:\s+default\s+["']?(.*?)["']?)?""",
    re.IGNORECASE,
)
_DRAWING = ("x", "y", "color", "width", "height", "style", "visible", "labelvisible", "fixed", "labelcolor", "image")


def _fields(line: str) -> list[str]:
    return [
        double.replace('""', '"') or single.replace("''", "'") or bare.strip()
        for double, single, bare in _FIELD.findall(line)
    ]


def read_gdf(file: File, options: ReadOptions) -> Draft:
    limits.check_objects(file.text.count(","), len(file.content))
    records, section = Records("GDF"), ""
    headers: list[str] = []
    for number, line in numbered_lines(file.text):
        if found := re.match(r"(node|edge)def\s*>", line, re.IGNORECASE):
            section = found[1].lower()
            columns = [match.groups() for field in _fields(line[found.end() :]) if (match := _COLUMN.fullmatch(field))]
            headers = [name for name, _ in columns]
            defaults = {name: default for name, default in columns if default and name != "directed"}
            (records.nodes if section == "node" else records.links).defaults |= defaults
            continue
        fields, own = _fields(line), 1 if section == "node" else 2
        if any(fields[len(headers) :]) or len(fields) < own or not all(fields[:own]):
            raise InputError(f"Line {number:,} does not fit the {len(headers)} columns of its {section}def line.")
        values = {header: field for header, field in zip(headers[own:], fields[own:], strict=False) if field}
        if section == "node":
            records.node(fields[0], values)
        else:
            directed = values.pop("directed", None)
            records.link(fields[0], fields[1], values, None if directed is None else directed.lower() == "true")
    if section != "edge":
        raise InputError("It ends before any edgedef line, so it may be cut off.")
    draft = records.draft()
    draft.not_attributes |= dict.fromkeys(_DRAWING, "it is part of a drawing")
    return draft
