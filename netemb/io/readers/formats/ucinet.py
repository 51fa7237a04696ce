"""UCINET's DL: a header of settings and labels, and then matrices, edge lists or node lists."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

import numpy as np
import pandas as pd

from netemb.core.errors import InputError, unknown
from netemb.io.readers import limits
from netemb.io.readers.content import File
from netemb.io.readers.draft import Draft
from netemb.io.readers.formats.lines import numbered_lines, quoted_fields
from netemb.io.readers.formats.records import Records
from netemb.io.readers.options import ReadOptions

_LAYOUTS = {"fullmatrix": "fm", "upperhalf": "uh", "lowerhalf": "lh", "edgelist1": "el1", "edgelist2": "el2"}
_LAYOUTS |= {"nodelist1": "nl1", "nodelist2": "nl2"}
_LABELS = re.compile(r"\b(row|col(?:umn)?|matrix|level)?\s*labels(\s*:|\s*=?\s*embedded:?)", re.IGNORECASE)
# The place of its row and its column, its weight if it has one, and the number of its matrix.
Entry = tuple[int, int, str | None, int]


def _tokens(text: str) -> list[str]:
    return quoted_fields(re.sub(r'("[^"]*")|,', lambda found: found[1] or " ", text))


class _Side:
    """The rows or the columns. Labels that are embedded in the data are learned as they come."""

    def __init__(self, count: int) -> None:
        limits.refuse_past(count, limits.MAX_NODES, f"It declares {count:,} nodes")
        self.count, self.embedded = count, False
        self.places: dict[str, int] = {}
        self.labels: list[str] = []

    def add(self, label: str) -> int:
        if label.casefold() not in self.places:
            if len(self.labels) == self.count:
                raise InputError(f"It declares {self.count:,} nodes, and {label!r} is one more.")
            self.places[label.casefold()] = len(self.labels)
            self.labels.append(label)
        return self.places[label.casefold()]

    def place(self, token: str) -> int:
        if self.embedded or not token.isdecimal():
            return self.add(token)
        if not 1 <= int(token) <= self.count:
            raise InputError(f"It has {token!r} where a node's number from 1 to {self.count:,} belongs.")
        return int(token) - 1

    def names(self, prefix: str) -> list[str]:
        return self.labels + [f"{prefix}{at + 1}" for at in range(len(self.labels), self.count)]


@dataclass
class _Header:
    rows: _Side
    columns: _Side
    layout: str
    has_diagonal: bool
    relations: list[str] = field(default_factory=list)
    # Which labels stand in the data: 'r' for the rows', 'c' for the columns'.
    embedded: set[str] = field(default_factory=set)

    @classmethod
    def of(cls, text: str) -> "_Header":
        settings, *parts = _LABELS.split(text)
        words = " ".join(
            [settings, *(rest for mark, rest in zip(parts[1::3], parts[2::3], strict=True) if "e" in mark.lower())]
        )
        found = dict(re.findall(r"\b(n|nr|nc|nm|format|diagonal)\b\s*=?\s*(\w+)", words.lower()))
        layout = {short: name for name, short in _LAYOUTS.items()}.get(layout := found.get("format", "fm"), layout)
        if layout in ("edgelist", "nodelist"):
            layout += "2" if "nr" in found else "1"
        if layout not in _LAYOUTS:
            raise unknown("DL format", layout, _LAYOUTS)
        if not all(found.get(key, "").isdecimal() for key in (("nr", "nc") if "nr" in found else ("n",))):
            raise InputError("Its header must give the number of nodes, as n=, or as nr= and nc=.")
        rows = _Side(int(found.get("nr") or found["n"]))
        header = cls(
            rows, _Side(int(found["nc"])) if "nr" in found else rows, layout, found.get("diagonal") != "absent"
        )
        for scope, mark, rest in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
            letter = (scope or "").lower()[:1]
            sides = {"r": [rows], "c": [header.columns], "": [rows, header.columns]}.get(letter, [])
            header.relations += _tokens(rest) if letter in ("m", "l") and ":" in mark else []
            for side in sides:
                side.embedded |= "e" in mark.lower()
                for label in () if "e" in mark.lower() else _tokens(rest):
                    side.add(label)
            if "e" in mark.lower():
                header.embedded |= {letter} if letter else {"r", "c"}
        if rows.labels and rows.labels == header.columns.labels and rows.count == header.columns.count:
            header.columns = rows
        count = int(found["nm"]) if found.get("nm", "").isdecimal() else 1
        limits.refuse_past(count, limits.MAX_COLUMNS, f"It declares {count:,} matrices")
        header.relations = (header.relations + [f"matrix {at + 1}" for at in range(len(header.relations), count)])[
            :count
        ]
        return header


def _matrix_entries(header: _Header, data: str) -> Iterator[Entry]:
    tokens = (token for _, line in numbered_lines(data) for token in _tokens(line) if token != "!")

    def take() -> str:
        if (token := next(tokens, None)) is None:
            raise InputError("It ends before its matrix does, so it may be cut off.")
        return token

    for matrix in range(len(header.relations)):
        columns = list(range(header.columns.count))
        if "c" in header.embedded:
            columns = [header.columns.add(take()) for _ in columns]
        for at in range(header.rows.count):
            row = header.rows.add(take()) if "r" in header.embedded else at
            span = {"lowerhalf": range(at + 1), "upperhalf": range(at, len(columns))}.get(
                header.layout, range(len(columns))
            )
            for place in span:
                if (header.has_diagonal or place != at) and (weight := take()).strip("0.") not in ("", "NA"):
                    yield row, columns[place], weight, matrix
    if extra := list(islice(tokens, 1)):
        raise InputError(f"It has more values than its header declares, from {extra[0]!r} on.")


def _list_entries(header: _Header, data: str) -> Iterator[Entry]:
    matrix = 0
    for number, line in numbered_lines(data):
        if line == "!" or not (fields := _tokens(line)):
            matrix += line == "!"
            continue
        if matrix >= len(header.relations) or (header.layout.startswith("edge") and len(fields) > 3):
            raise InputError(f"Line {number:,} of its data does not fit its header.")
        row, is_edge = header.rows.place(fields[0]), header.layout.startswith("edge")
        for target in fields[1:2] if is_edge else fields[1:]:
            yield row, header.columns.place(target), fields[2] if is_edge and len(fields) > 2 else None, matrix


def read_dl(file: File, options: ReadOptions) -> Draft:
    top, *data = re.split(r"(?i)\bdata\s*:", file.text, maxsplit=1)
    if not data:
        raise InputError("It ends before its DATA: line, so it may be cut off.")
    header, records = _Header.of(top), Records("UCINET DL")
    rows, columns, is_list = header.rows, header.columns, "list" in header.layout
    limits.check_objects(3 * (rows.count + columns.count) + file.text.count("\n"), len(file.content))
    offset = 0 if columns is rows else rows.count
    for place in range(offset + columns.count):
        records.place(str(place))
    for row, column, weight, matrix in (_list_entries if is_list else _matrix_entries)(header, data[0]):
        values = {"weight": weight} if weight else {}
        values |= {"relation": header.relations[matrix]} if len(header.relations) > 1 else {}
        records.link(str(row), str(offset + column), values, False if offset or "half" in header.layout else None)
    draft = records.draft()
    names = rows.names("row ") + columns.names("column ") if offset else rows.names("")
    if offset and len(set(names)) < len(names):
        names = [f"row {name}" for name in rows.names("")] + [f"column {name}" for name in columns.names("")]
    draft.names, draft.columns = pd.Index(names, dtype=str), None
    if offset:
        draft.kinds = pd.Series(np.where(np.arange(len(names)) < offset, "row", "column"), draft.names)
    return draft
