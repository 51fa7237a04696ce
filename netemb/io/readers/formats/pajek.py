"""Pajek's .net and .paj. networkx's reader merges namesakes, and drops relations, partitions and unlisted vertices."""

import re
from collections.abc import Iterator
from itertools import groupby, islice

import numpy as np
import pandas as pd

from netemb.core.errors import InputError, listed
from netemb.io.readers import limits
from netemb.io.readers.content import File
from netemb.io.readers.draft import Draft
from netemb.io.readers.formats.lines import numbered_lines, quoted_fields
from netemb.io.readers.formats.records import Records
from netemb.io.readers.options import ReadOptions

Lines = Iterator[tuple[int, list[str]]]
_LINKS = ("*arcs", "*edges", "*arcslist", "*edgeslist", "*matrix")
_WEIGHT = re.compile(r"[-+]?[\d.]+(e[-+]?\d+)?", re.IGNORECASE)


def _sections(text: str) -> Iterator[tuple[list[str], Lines]]:
    """Each line that starts with a star, and the lines under it."""
    heading: tuple[int, list[str]] = (0, [""])

    def latest(row: tuple[int, list[str]]) -> tuple[int, list[str]]:
        nonlocal heading
        heading = row if row[1][0].startswith("*") else heading
        return heading

    rows = ((number, quoted_fields(line)) for number, line in numbered_lines(text, ("%", "/*")))
    for (_, fields), lines in groupby(rows, latest):
        yield [fields[0].lower(), *fields[1:]], islice(lines, 1, None)


class _Network:
    def __init__(self, sizes: list[str], size: int) -> None:
        if not sizes or not all(size.isdecimal() for size in sizes[:2]):
            raise InputError("Its *Vertices line must give the number of vertices.")
        self.count, self.first_mode = int(sizes[0]), int(sizes[1]) if len(sizes) > 1 else 0
        limits.check_nodes(self.count, size)
        self.records, self.has_links = Records("Pajek"), False
        self.relations: dict[str, str] = {}

    def vertex(self, field: str, line: int) -> str:
        if not field.isdecimal() or not 1 <= int(field) <= self.count:
            raise InputError(f"Line {line:,} has {field!r} where a vertex number from 1 to {self.count:,} belongs.")
        return str(int(field))

    def read_vertices(self, lines: Lines) -> None:
        labels = {self.vertex(fields[0], line): fields[1] for line, fields in lines if len(fields) > 1}
        for number in map(str, range(1, self.count + 1)):
            self.records.node(number, {"name": labels.get(number) or number})

    def read_links(self, heading: list[str], lines: Lines) -> None:
        kind, self.has_links, own = heading[0], True, {}
        if found := re.match(r":\s?(\d+) ?(.*)", " ".join(heading[1:])):
            own["relation"] = self.relations[found[1]] = found[2] or self.relations.get(found[1], found[1])
        directed = None if kind == "*matrix" else kind.startswith("*arcs")
        for row, (line, fields) in enumerate(lines, 1):
            values = own
            if len(fields) > 1 and fields[0].endswith(":"):
                number = fields.pop(0)[:-1]
                values = {"relation": self.relations.get(number, number)}
            if kind == "*matrix":
                self._check_row(fields, line)
                columns = enumerate(fields, self.first_mode + 1)
                links = [(str(row), str(column), {"weight": weight}) for column, weight in columns if float(weight)]
            elif kind.endswith("list"):
                links = [(fields[0], target.lstrip("-"), {}) for target in fields[1:]]
            else:
                source, target, *rest = [*fields, "", ""]
                links = [(source, target, _link_values(rest))]
            for source, target, more in links:
                self.records.link(self.vertex(source, line), self.vertex(target, line), values | more, directed)

    def _check_row(self, fields: list[str], line: int) -> None:
        if len(fields) != self.count - self.first_mode or not all(map(_WEIGHT.fullmatch, fields)):
            raise InputError(f"Line {line:,} of its matrix must hold {self.count - self.first_mode:,} numbers.")


def _link_values(fields: list[str]) -> dict[str, str]:
    """A weight, then pairs such as `l label`, and times in brackets."""
    values = {"weight": fields[0]} if _WEIGHT.fullmatch(fields[0]) else {}
    if not any(fields[len(values) :]):
        return values
    if "l" in fields[:-1]:
        values["label"] = fields[fields.index("l") + 1]
    if time := next(filter(None, (re.match(r"\[(\d+)", field) for field in fields)), None):
        values["time"] = time[1]
    return values


def read_pajek(file: File, options: ReadOptions) -> Draft:
    limits.check_objects(file.text.count("\n"), len(file.content))
    network, part, title, unread = None, "*network", "", []
    columns: dict[str, list[str]] = {}
    for heading, lines in _sections(file.text):
        if heading[0] == "*vertices" and network is None and part == "*network":
            network = _Network(heading[1:], len(file.content))
            network.read_vertices(lines)
        elif heading[0] == "*vertices" and part in ("*partition", "*vector") and network:
            if len(values := [fields[0] for _, fields in lines]) != network.count:
                unread.append(f"{part} {title}")
            elif part == "*partition" and "class" not in columns:
                columns["class"] = values
            else:
                columns[f"{title or part[1:]} ({len(columns) + 1})" if title in (*columns, "", "name") else title] = (
                    values
                )
        elif heading[0] == "*vertices":
            unread.append(f"{part} {title}")
            part = "*other"
        elif heading[0] not in _LINKS:
            part, title = heading[0], " ".join(heading[1:])
        elif network and part == "*network":
            network.read_links(heading, lines)
    if network is None or not network.has_links:
        raise InputError("It ends before any *Edges or *Arcs section, so it may be cut off.")
    network.records.notes += [f"Only its first network was read, and not: {listed(unread, 8)}."] * bool(unread)
    draft = network.records.draft(["name"])
    assert draft.columns is not None
    draft.columns = draft.columns.join(pd.DataFrame(columns, draft.names, dtype=str))
    if network.first_mode:
        modes = np.where(np.arange(network.count) < network.first_mode, "first mode", "second mode")
        draft.kinds = pd.Series(modes, draft.names)
    return draft
