"""What the formats that go line by line share."""

import re
from collections.abc import Iterator

_QUOTED = re.compile(r'"((?:[^"]|"")*)"?|(\S+)')


def numbered_lines(text: str, comment: str | tuple[str, ...] = ()) -> Iterator[tuple[int, str]]:
    """Those that are neither blank nor comments, stripped, without a copy of the whole text."""
    number, counted = 1, 0
    for found in re.finditer(r"\S[^\n]*", text):
        number, counted = number + text.count("\n", counted, found.start()), found.start()
        if not found[0].startswith(comment):
            yield number, found[0].rstrip()


def quoted_fields(line: str) -> list[str]:
    """Split at white space outside double quotes."""
    if '"' not in line:
        return line.split()
    return [bare or quoted.replace('""', '"') for quoted, bare in _QUOTED.findall(line)]
