"""networkx's write_edgelist, which ends each line with a Python dict. The dict is only matched, never evaluated."""

import re

from netemb.core.errors import InputError
from netemb.io.readers import limits
from netemb.io.readers.draft import Draft
from netemb.io.readers.formats.lines import numbered_lines
from netemb.io.readers.formats.records import Records

_LINE = re.compile(r"""([^{]+?)([ ,;\t|])"?(\{(?:['"].*)?\})"?""")
_ITEM = re.compile(r"""['"]([^'"]+)['"]: (?:np\.\w+\()?('[^']*'|"[^"]*"|\[[^\]]*\]|[^,})]+)""")


def has_data_dicts(text: str) -> bool:
    lines = [line for _, line in numbered_lines(text[:5000], "#")]
    return bool(lines) and all(map(_LINE.fullmatch, lines[:-1][:5] or lines))


def read_data_dicts(text: str) -> Draft:
    limits.check_objects(text.count("\n") + text.count(":"), len(text))
    records = Records("networkx edge list")
    for number, line in numbered_lines(text, "#"):
        found = _LINE.fullmatch(line)
        if not found or len(ends := found[1].split(found[2])) != 2:
            raise InputError(
                f"Line {number:,} is not two names and a dict. If names hold spaces, write it with commas."
            )
        records.link(
            ends[0].strip(), ends[1].strip(), {key: value.strip("'\"") for key, value in _ITEM.findall(found[3])}
        )
    records.links.defaults |= {"weight": "1"} if "weight" in records.links.cells else {}
    return records.draft()
