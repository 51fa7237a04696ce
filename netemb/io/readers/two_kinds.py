"""Links between two kinds of node, whose names may collide: user 1 is not film 1."""

import re
from collections.abc import Collection

import numpy as np
import pandas as pd

from netemb.core.edges import distinct
from netemb.core.errors import AmbiguousInput, InputError
from netemb.io.readers.cells import word
from netemb.io.readers.draft import Draft
from netemb.io.readers.headers import named_ends, numbered_ends
from netemb.io.readers.options import ReadOptions
from netemb.io.readers.raw_table import TOP_ROWS, RawTable

SIDES = ("source", "target")
_PEOPLE = set("user customer client buyer member person author actor student reviewer viewer listener director".split())
_THINGS = set("item product movie film book song track paper article course game hotel business event tag".split())
_THINGS |= {"artist", "club", "board"}
# Words for one end of a link between nodes of one kind.
_ROLES = (
    "friend follow manager boss supervis parent child neighbo contact partner peer mentor advis cit refer other sender "
    "recipient receiv source target src dst from dest origin start end rater ratee trust caller callee payer payee "
    "buyer seller first second left right head tail node vertex alter reply mention spouse"
).split()


def _stem(header: str) -> str:
    return re.sub(r"(?<=..)(id|name|no|number)$", "", word(header))


def sides_of(draft: Draft, options: ReadOptions) -> tuple[str, str] | None:
    """The kinds of the sources and the targets, if they are two."""
    columns = list(draft.end_columns.values()) if draft.has_headers else []
    first, second = map(_stem, columns or SIDES)
    sides = (first, second) if first and second and first != second else SIDES
    if options.two_kinds is not None:
        return sides if options.two_kinds else None
    if draft.sides or not draft.end_columns:
        return draft.sides
    if {first, second} & _PEOPLE and {first, second} & _THINGS:
        return sides
    is_a_role = any(role in stem for stem in (first, second) for role in _ROLES) or first in second or second in first
    if columns and (is_a_role or named_ends(columns) or numbered_ends(columns)):
        return None
    if (columns and all(word(column).endswith("id") for column in columns)) or _are_counted_apart(draft):
        shared = np.intersect1d(distinct(draft.ends[:, 0]), distinct(draft.ends[:, 1]))
        if len(shared) and draft.names[shared[:1000]].str.isdecimal().all():
            name, (source, target) = draft.names[shared[0]], draft.end_columns.values()
            choices = {True: f"{first} {name} and {second} {name} are two nodes", False: "they are one node"}
            raise AmbiguousInput(f"{source!r} and {target!r} share numbers, such as {name}.", "two_kinds", choices)
    return None


def _are_counted_apart(draft: Draft) -> bool:
    """Whether one column counts 1, 2, 3 and the other much further, and some number meets itself, as by chance."""
    if not (draft.ends[:, 0] == draft.ends[:, 1]).any():
        return False
    fewer, more = sorted((np.flatnonzero(np.bincount(side)) for side in draft.ends.T), key=len)
    if len(fewer) < 5 or len(more) < 1.3 * len(fewer) or not draft.names.str.fullmatch("[0-9]{1,9}").all():
        return False
    return int(draft.names[fewer].astype(int).max()) <= len(fewer)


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
