"""Collects the nodes and links of formats that list them one by one."""

from array import array
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import compute

from netemb.core.errors import InputError, listed
from netemb.io.readers import limits
from netemb.io.readers.cells import as_text
from netemb.io.readers.draft import Draft

_DRAWING = {"x", "y", "z", "r", "g", "b", "vx", "vy", "color", "colour", "shape"}


class _Columns:
    """Text cells, most of which may be blank."""

    def __init__(self) -> None:
        self.cells: dict[str, tuple[array, list[str]]] = defaultdict(lambda: (array("i"), []))
        self.defaults: dict[str, str] = {}

    def add(self, row: int, values: Mapping[str, Any]) -> None:
        for key, value in values.items():
            if isinstance(value, Mapping):
                self.add(row, {f"{key} {inner}": item for inner, item in value.items()})
            else:
                rows, texts = self.cells[str(key)]
                rows.append(row)
                texts.append(value if type(value) is str else as_text(value))

    def table(self, count: int) -> pd.DataFrame:
        keys = dict.fromkeys([*self.cells, *self.defaults])
        limits.refuse_past(len(keys), limits.MAX_COLUMNS, f"It has {len(keys):,} different attributes")
        limits.check_table(count, len(keys), sum(len(rows) for rows, _ in self.cells.values()) * limits.CELL_BYTES)
        columns = {}
        for key in keys:
            rows, texts = self.cells[key]
            places = np.full(count, len(texts))
            places[np.frombuffer(rows, np.intc)] = np.arange(len(texts))
            cells = pa.array([*texts, self.defaults.get(key, "")], pa.large_string())
            columns[key] = pd.array(compute.utf8_trim_whitespace(cells).take(places), dtype=str)
        return pd.DataFrame(columns, index=range(1, count + 1))


class Records:
    """A link may name a node before that is listed, or one that never is."""

    def __init__(self, format: str) -> None:
        self.format, self.nodes, self.links = format, _Columns(), _Columns()
        self.places: dict[str, int] = {}
        self.notes: list[str] = []
        self._listed: set[int] = set()
        self._ends, self._two_way = array("i"), bytearray()
        self._says_direction = False

    def place(self, name: str) -> int:
        return self.places.setdefault(name, len(self.places))

    def node(self, name: str, values: Mapping[str, Any], may_repeat: bool = False) -> None:
        if (place := self.place(name)) in self._listed and not may_repeat:
            raise InputError(f"Two nodes are named {name!r}. Give each a name of its own.")
        self._listed.add(place)
        self.nodes.add(place, values)

    def link(self, source: str, target: str, values: Mapping[str, Any], directed: bool | None = None) -> None:
        self.links.add(len(self._two_way), values)
        self._ends.extend((self.place(source), self.place(target)))
        self._two_way.append(directed is False)
        self._says_direction |= directed is not None

    def draft(self, name_keys: Sequence[str] = (), has_drawing: bool = True) -> Draft:
        """The first of `name_keys` that names every node differently gives the names."""
        names, columns = pd.Index(list(self.places), dtype=str), self.nodes.table(len(self.places))
        if self._listed and len(unlisted := names.delete(list(self._listed))):
            self.notes.append(f"Kept, though only links name them ({len(unlisted):,}): {listed(unlisted, 5)}.")
        for key in name_keys:
            if key in columns and columns[key].is_unique and (columns[key] != "").all():
                names = pd.Index(columns.pop(key)).rename(None)
                break
        draft = Draft(names, np.array(self._ends).reshape(-1, 2), format=self.format, notes=self.notes)
        draft.columns, draft.link_table = columns.set_axis(names), self.links.table(len(self._two_way))
        if self._says_direction:
            draft.two_way = np.frombuffer(self._two_way, bool)
            draft.directed = not draft.two_way.all()
        if has_drawing and {"x", "y"} <= set(columns.columns):
            # Beside a position and a colour, a size is the dot's.
            drawn = _DRAWING | ({"size"} if {"color", "r"} & set(columns.columns) else set())
            draft.not_attributes = dict.fromkeys(drawn & set(columns.columns), "it is part of a drawing")
        return draft
