"""From the Drafts' records to one list of links, and a layer for each file and type."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from netemb.core.edges import EdgeList, distinct
from netemb.core.errors import InputError
from netemb.core.labels import classes_of
from netemb.io.readers.draft import Draft
from netemb.io.readers.headers import MAX_LINK_TYPES
from netemb.io.readers.link_columns import LinkRoles
from netemb.io.readers.options import ReadOptions

# A layer is a view, and the built-in views have these names.
_TAKEN = ("links", "structure", "attributes")
_NEGATIVE = {
    "signed": "They keep their sign, and no model takes those links for ties",
    "unweighted": "As asked, every link is kept and no weight is used",
    "drop": "As asked, those links were dropped",
    "absolute": "As asked, their absolute values are used",
}


def link_list(
    drafts: Mapping[str, Draft],
    roles: Sequence[LinkRoles],
    names: pd.Index,
    options: ReadOptions,
    facts: dict[str, Any],
) -> tuple[EdgeList, dict[str, sparse.csr_array]]:
    """Each draft's `directed` is settled by now. The counts for the report go into `facts`."""
    parts = list(drafts.values())
    ends = np.vstack([parts[0].ends, *(names.get_indexer(draft.names)[draft.ends] for draft in parts[1:])])
    weights = _joined(parts, [role.weights for role in roles], 1.0)
    if weights is not None and (negatives := np.count_nonzero(weights < 0)):
        choice = options.negative or "signed"
        facts["notes"].append(f"{negatives:,} weights are negative. {_NEGATIVE[choice]}.")
        choices = {"signed": weights, "drop": np.maximum(weights, 0), "absolute": np.abs(weights)}
        weights = choices.get(choice)
    directed = any(draft.directed for draft in parts)
    records = EdgeList(
        ends.astype(np.int32, copy=False), directed, weights, _times(parts, roles), *_types(drafts, roles)
    )

    loops = ends[:, 0] == ends[:, 1]
    kept = ~loops if weights is None else ~loops & (weights != 0)
    edges = records if kept.all() else records.take(kept)
    facts |= {"records": len(ends), "self_loops": int(loops.sum()), "dropped_by_weight": int((~loops & ~kept).sum())}
    facts["repeats"] = len(edges.ends) - len(distinct(edges.ends[:, 0] * np.int64(len(names)) + edges.ends[:, 1]))
    ties = kept & ~records.is_negative
    layers = {
        name: records.take(ties & rows).one_way(len(names)) for name, rows in _layers(drafts, roles, len(ends)).items()
    }
    if directed:
        flags = [draft.two_way if draft.directed else np.ones(len(draft.ends), bool) for draft in parts]
        if (two_way := _joined(parts, flags, False)) is not None:
            edges = _with_reverses(edges, two_way[kept], len(names))
    return edges, layers


def _joined(parts: Sequence[Draft], arrays: Sequence[np.ndarray | None], blank: Any) -> np.ndarray | None:
    if all(array is None for array in arrays):
        return None
    pairs = zip(parts, arrays, strict=True)
    return np.concatenate([np.full(len(draft.ends), blank) if array is None else array for draft, array in pairs])


def _times(parts: Sequence[Draft], roles: Sequence[LinkRoles]) -> np.ndarray | None:
    kinds = {role.times.dtype.kind for role in roles if role.times is not None}
    if len(kinds) > 1:
        raise InputError(
            "One file's times are dates and another's are numbers. Write them alike, or set time to 'none'."
        )
    return _joined(parts, [role.times for role in roles], np.datetime64("NaT", "us") if "M" in kinds else np.nan)


def _types(drafts: Mapping[str, Draft], roles: Sequence[LinkRoles]) -> tuple[np.ndarray | None, list[str]]:
    """Of several files, one without types gives its links its name."""
    if len(drafts) == 1 and roles[0].types is None:
        return None, []
    cells = [
        pd.Series(name, range(len(draft.ends)), dtype=str) if role.types is None else role.types
        for (name, draft), role in zip(drafts.items(), roles, strict=True)
    ]
    codes, names = classes_of(pd.concat(cells, ignore_index=True))
    return codes.astype(np.int32), names


def _with_reverses(edges: EdgeList, two_way: np.ndarray, n_nodes: int) -> EdgeList:
    """In a directed network, a link that has no direction runs both ways."""
    rows = np.flatnonzero(two_way)
    if not len(rows):
        return edges
    sources, targets = edges.ends[rows].T
    rows = rows[edges.one_way(n_nodes)[targets, sources] == 0]
    longer = edges.take(np.append(np.arange(len(two_way)), rows))
    return replace(longer, ends=np.vstack([edges.ends, edges.ends[rows, ::-1]]))


def _layers(drafts: Mapping[str, Draft], roles: Sequence[LinkRoles], n_records: int) -> dict[str, np.ndarray]:
    """Which records belong to each file, and to each of a few types of link."""
    layers: dict[str, np.ndarray] = {}
    start = 0
    for (file_name, draft), role in zip(drafts.items(), roles, strict=True):
        groups = {file_name: np.ones(len(draft.ends), bool)} if len(drafts) > 1 else {}
        codes, types = (np.empty(0), []) if role.types is None else classes_of(role.types)
        if 1 < len(types) <= MAX_LINK_TYPES:
            groups |= {name: codes == code for code, name in enumerate(types)}
        for name, chosen in groups.items():
            # A comma would split the name in --set views=...
            name = f"{name} layer" if name in _TAKEN else name.replace(",", " ")
            layers.setdefault(name, np.zeros(n_records, bool))[start : start + len(chosen)] |= chosen
        start += len(draft.ends)
    return layers
