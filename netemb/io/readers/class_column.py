"""Which node column is the class, and why one cannot be."""

import re
from collections import Counter

import numpy as np
import pandas as pd

from netemb.io.readers.cells import TO_BIN, TO_SPLIT, is_missing, looks_numeric, numbers, word
from netemb.io.readers.draft import NodeTable

CLASSES = (
    "class classes classlabel classname classid groundtruth gt label labels target y category categories group groups "
    "community communities cluster fraud isfraud club faction party department type nodetype pagetype value"
).split()
MAX_CLASSES = 100
_CERTAIN = CLASSES[:7]
# Under these headers a measurement is what is to be predicted, and would give it away as an attribute.
_TARGETS = (*_CERTAIN, "label", "labels", "target", "y")


def class_candidates(free: list[str], source: NodeTable) -> list[str]:
    """The columns that may be the class by their header or place, the likeliest first."""
    table = source.cells
    if not source.has_headers:
        # The only column, or text after a row of numbers.
        return free[-1:] if len(free) == 1 or (free and not looks_numeric(table[free[-1]].head(2000)).any()) else []
    # Beside an x that is one number, y is a coordinate.
    has_x = "x" in table and "x" not in source.vectors and looks_numeric(table["x"].head(100)).any()
    usual = [name for name in free if word(name) in CLASSES and not (has_x and name == "y")]
    # Gephi's Modularity Class was computed from the links.
    by_ending = [name for name in free if re.search(r"(?<!modularity)[\W_](class|label|target)$", name.lower())]
    return [
        name
        for name in sorted(usual, key=lambda name: CLASSES.index(word(name))) + by_ending
        if (table[name] != "").any()
    ]


def class_column(table: pd.DataFrame, candidates: list[str]) -> str | None:
    return next((name for name in candidates if word(name) in _CERTAIN or _could_be_classes(table[name])), None)


def _could_be_classes(cells: pd.Series) -> bool:
    filled = cells[cells != ""]
    count = filled.str.casefold().nunique()
    fractional = filled.head(2000).str.fullmatch(r"[+-]?\d*[.,]\d*[1-9]\d*").any()
    # Under these headers, and under none, values that seldom repeat are names or measurements.
    vague = word(str(cells.name)).startswith(("label", "value", "column"))
    return 0 < count <= MAX_CLASSES and not fractional and (not vague or count <= max(2, 0.7 * len(filled)))


def restates(table: pd.DataFrame, name: str, label: str) -> bool:
    """Whether a column named like a class is the class again, such as class_id beside class."""
    if not any(stem in word(name) for stem in ("class", "label", "target", word(label))):
        return False
    pairs = table.loc[table[label] != "", [name, label]].apply(lambda cells: cells.str.casefold()).drop_duplicates()
    return bool(pairs[name].is_unique and pairs[label].is_unique)


def class_flaw(cells: pd.Series, table: NodeTable, is_asked_for: bool = False) -> str | None:
    """Why it cannot be the class, with what can be done: it has several to a node, or is a measurement."""
    distinct = pd.Series(cells[~is_missing(cells)].unique(), dtype=str)
    if str(cells.name) in table.vectors or _are_lists(distinct.head(5000), table.comma_is_decimal):
        return f"gives a node several classes. {TO_SPLIT}"
    if distinct.empty or not looks_numeric(distinct).all() or not (is_asked_for or word(str(cells.name)) in _TARGETS):
        return None
    has_fractions = np.nansum(numbers(distinct, True) % 1) > 0
    # Whole numbers under 'label' are the nodes' names.
    is_count = len(distinct) > max(MAX_CLASSES, 0.3 * len(cells)) and word(str(cells.name)) != "label"
    is_measured = is_count or (has_fractions and len(distinct) > min(10, len(cells) / 2))
    return f"is a continuous measurement. {TO_BIN}" if is_measured else None


def _are_lists(distinct: pd.Series, comma_is_decimal: bool | None) -> bool:
    if distinct.str.match(r"\[[^\]]*,").any():
        return True
    marks = ";|" if comma_is_decimal is not False and looks_numeric(distinct).all() else ";|,"
    lists = [re.split(rf"\s*[{marks}]\s*|(?<=\d) (?=\d)", cell) for cell in distinct]
    alone = {parts[0] for parts in lists if len(parts) == 1}
    together = Counter(part for parts in lists if len(parts) > 1 for part in parts)
    # A class whose own name has a comma in it shares few of its parts with the others.
    shared = [part for part, count in together.items() if part in alone or count > 1]
    return bool(together) and (all(map(str.isdecimal, together)) or len(shared) > 0.6 * len(together))
