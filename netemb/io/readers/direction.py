"""Whether a file's links are directed, where its format does not say."""

import re
from collections.abc import Callable, Iterable

import numpy as np
import pandas as pd

from netemb.io.readers.draft import Draft

FIRST_ROWS = 200
# The ways that names get sorted: as numbers, as text, without letter case, and with 'n2' before 'n10'.
_ORDERS: list[Callable[[pd.Series], pd.Series]] = [
    lambda names: pd.to_numeric(names, errors="coerce"),
    lambda names: names,
    lambda names: names.str.lower(),
    lambda names: names.str.replace(r"\d+", lambda digits: digits[0].zfill(20), regex=True),
]


def stated_direction(comments: Iterable[str]) -> bool | None:
    """KONECT's edge lists say it in their first comment. SNAP's call some symmetric networks directed, too."""
    for comment in comments:
        if found := re.match(r"#\s*undirected graph\b|%\s*(sym|bip|asym)\b", comment, re.IGNORECASE):
            return found[1] == "asym"
    return None


def is_directed(draft: Draft) -> bool:
    if draft.directed is not None:
        return draft.directed
    rows = np.flatnonzero(draft.ends[:, 0] != draft.ends[:, 1])
    return not (_is_sorted(draft.names, draft.ends[rows]) or _lists_both_ways(draft, rows))


def _is_sorted(names: pd.Index, ends: np.ndarray) -> bool:
    """If every source precedes its target, the order came from sorting, and as direction it would leak the names."""

    def holds(order: Callable[[pd.Series], pd.Series], pairs: np.ndarray) -> bool:
        nodes, places = np.unique(pairs, return_inverse=True)
        ranks = order(pd.Series(names[nodes], dtype=str)).rank().to_numpy(float)[places.reshape(-1, 2)]
        return bool((ranks[:, 0] < ranks[:, 1]).all())

    return any(holds(order, ends[:FIRST_ROWS]) and holds(order, ends) for order in _ORDERS)


def _lists_both_ways(draft: Draft, rows: np.ndarray) -> bool:
    """Whether each link comes again reversed, with the same weight, time and type."""
    source, target = draft.ends[rows].astype(np.int64).T
    forwards, backwards = source * len(draft.names) + target, target * len(draft.names) + source
    if not (forwards == backwards[0]).any():
        return False
    details = [np.asarray(part)[rows] for part in (draft.weights, draft.times, draft.types) if part is not None]
    there, back = (
        pd.util.hash_pandas_object(pd.DataFrame(dict(enumerate([pairs, *details]))), index=False)
        for pairs in (forwards, backwards)
    )
    return bool(back.isin(there).all())
