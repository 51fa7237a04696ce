"""Links between two kinds of node, whose names may collide: user 1 is not film 1."""

import re
from collections.abc import Collection

import numpy as np
import pandas as pd

from netemb.core.errors import InputError
from netemb.io.readers.cells import word
from netemb.io.readers.draft import Draft
from netemb.io.readers.raw_table import TOP_ROWS, RawTable

SIDES = ("source", "target")
_PEOPLE = set("user customer client buyer member person author actor student reviewer viewer listener".split())
_THINGS = set("item product movie film book song track paper article course game hotel business event tag".split())


def _stem(header: str) -> str:
    return re.sub(r"(?<=..)(id|name|no|number)$", "", word(header))


def are_two_kinds(source: str, target: str) -> bool:
    """Only where the headers leave no doubt: an employee and a manager are one kind."""
    stems = {_stem(source), _stem(target)}
    return bool(stems & _PEOPLE and stems & _THINGS)


def side_names(source: str, target: str) -> tuple[str, str]:
    first, second = _stem(source), _stem(target)
    return (first, second) if first and second and first != second else SIDES


def separate(drafts: Collection[Draft]) -> None:
    """Give each node its kind. If any name stands for two nodes, every name gets its kind before it."""
    sided = [draft for draft in drafts if draft.sides and draft.kinds is None]
    if not sided:
        return
    found = [
        pd.DataFrame({"kind": kind, "name": draft.names[np.unique(draft.ends[:, side])]})
        for draft in sided
        for side, kind in enumerate(draft.sides or ())
    ]
    collide = not pd.concat(found).drop_duplicates().name.is_unique
    for draft in sided:
        assert draft.sides
        if not collide:
            kinds = np.full(len(draft.names), "", object)
            kinds[draft.ends] = draft.sides
            draft.kinds = pd.Series(kinds, draft.names, dtype=str)
            continue
        if draft.columns is not None or draft.attributes is not None or draft.labels is not None:
            raise InputError("It lists its nodes, and some are both sources and targets, so they are not two kinds.")
        codes, nodes = pd.factorize((draft.ends + np.array([0, len(draft.names)])).T.ravel())
        side, place = np.divmod(nodes, len(draft.names))
        kinds = pd.Index(draft.sides, dtype=str)[side]
        draft.names, draft.ends = kinds + " " + draft.names[place], codes.reshape(2, -1).T
        draft.kinds = pd.Series(kinds, draft.names)
        draft.notes.append(
            f"Both kinds use some of the same names, so each has its kind before it: {draft.names[0]!r}."
        )


def described_kind(raw: RawTable, kinds: pd.Series) -> str | None:
    """The kind that a node table is about, if one of its headers names it."""
    rows = [raw.headers] if raw.headers else map(raw.row, range(min(TOP_ROWS, len(raw.cells))))
    names = set(kinds.unique()) - {""}
    return next((_stem(cell) for row in rows for cell in row if _stem(cell) in names), None)
