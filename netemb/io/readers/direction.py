"""Whether a file's links are directed, where its format does not say."""

import re
from collections.abc import Callable, Iterable

import numpy as np
import pandas as pd

from netemb.core.edges import distinct
from netemb.io.readers.draft import Draft
from netemb.io.readers.link_columns import LinkRoles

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


def is_directed(draft: Draft, roles: LinkRoles) -> bool:
    if draft.directed is not None:
        return draft.directed
    is_link = draft.ends[:, 0] != draft.ends[:, 1]
    rows = np.flatnonzero(is_link if roles.weights is None else is_link & (roles.weights != 0))
    return not (_is_sorted(draft.names, draft.ends.take(rows, axis=0)) or _lists_both_ways(draft, roles, rows))


def _is_sorted(names: pd.Index, ends: np.ndarray) -> bool:
    """If every source precedes its target, the order came from sorting, and as direction it would leak the names."""
    first, places = np.unique(ends[:FIRST_ROWS], return_inverse=True)

    def holds(order: Callable[[pd.Series], pd.Series], nodes: pd.Index, pairs: np.ndarray) -> bool:
        ranks = order(pd.Series(nodes, dtype=str)).rank().to_numpy(float)[pairs]
        return bool((ranks[:, 0] < ranks[:, 1]).all())

    return any(holds(order, names[first], places.reshape(-1, 2)) and holds(order, names, ends) for order in _ORDERS)


def _lists_both_ways(draft: Draft, roles: LinkRoles, rows: np.ndarray) -> bool:
    """Whether each link comes again reversed, with the same weight, time and type."""
    source, target = draft.ends.take(rows, axis=0).astype(np.int64).T
    forwards, backwards = source * len(draft.names) + target, target * len(draft.names) + source
    if not (forwards == backwards[0]).any():
        return False
    details = [np.asarray(part)[rows] for part in (roles.weights, roles.times, roles.types) if part is not None]
    there, back = (
        pd.util.hash_pandas_object(pd.DataFrame(dict(enumerate([pairs, *details]))), index=False)
        for pairs in (forwards, backwards)
    )
    return np.array_equal(distinct(there.to_numpy()), distinct(back.to_numpy()))
