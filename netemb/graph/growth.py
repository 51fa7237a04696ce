"""How a later version of a network relates to an earlier one, and carrying what was learned across."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import dijkstra

from netemb.core.network import Network
from netemb.graph.walks import transitions


@dataclass(frozen=True, eq=False)
class Growth:
    """The two networks have the same attribute columns. Every mask and result is in the order of `after`."""

    before: Network
    after: Network

    @cached_property
    def origins(self) -> np.ndarray:
        """Each node's row in the earlier network, or -1."""
        by_kind = self.before.kinds is not None and self.after.kinds is not None
        return _identities(self.before, by_kind).get_indexer(_identities(self.after, by_kind))

    @cached_property
    def is_new(self) -> np.ndarray:
        return self.origins < 0

    @cached_property
    def places(self) -> np.ndarray:
        """The other way round: each earlier node's row now, or -1 if it has gone."""
        places = np.full(self.before.n_nodes, -1)
        places[self.origins[~self.is_new]] = np.flatnonzero(~self.is_new)
        return places

    def carried(self, matrix: sparse.csr_array) -> sparse.csr_array:
        """A matrix over the earlier nodes, over the later ones. New nodes have no entries."""
        entries = matrix.tocoo()
        ends = self.places[np.vstack(entries.coords)]
        kept = (ends >= 0).all(axis=0)
        return sparse.csr_array((entries.data[kept], tuple(ends[:, kept])), shape=(self.after.n_nodes,) * 2)

    def rewired(self, before: sparse.csr_array, after: sparse.csr_array) -> np.ndarray:
        """The nodes that are new, or whose row differs between two versions of a matrix."""
        lost_a_node = np.diff(before.indptr)[self.origins] != np.diff(after.indptr)
        return self.is_new | lost_a_node | (np.diff((self.carried(before) != after).indptr) > 0)

    @cached_property
    def redescribed(self) -> np.ndarray:
        """The nodes that are new, or whose attributes differ."""
        changed = self.is_new.copy()
        for before, after in zip(self.before.blocks, self.after.blocks, strict=True):
            changed |= (before.values[self.origins] != after.values).sum(axis=1) > 0
        return changed

    def distances(self, graph: sparse.csr_array) -> np.ndarray:
        """Each node's number of steps from the nearest earlier node; infinite where none leads there."""
        return dijkstra(graph.T, indices=np.flatnonzero(~self.is_new), unweighted=True, min_only=True)

    def extended(self, rows: np.ndarray, graph: sparse.csr_array | None = None) -> np.ndarray:
        """A row for each node: its earlier one, or the mean of its neighbours nearer the earlier nodes, or zeros."""
        graph = self.after.links if graph is None else graph
        result = rows[self.origins]
        result[self.is_new] = 0
        if not self.is_new.any():
            return result
        distances = self.distances(graph)
        reached = np.flatnonzero(self.is_new & np.isfinite(distances))
        for distance, places in sorted(pd.Series(reached).groupby(distances[reached]).indices.items()):
            inwards = graph[reached[places]]
            inwards.data[distances[inwards.indices] >= distance] = 0
            result[reached[places]] = transitions(inwards).astype(rows.dtype) @ result
        return result


def _identities(network: Network, by_kind: bool) -> pd.Index:
    """Names get their kind before them once two collide, which may first happen in a later version."""
    if not by_kind or network.kinds is None:
        return pd.Index(network.names, dtype=str)
    prefixed = [
        f"{kind} {name.removeprefix(f'{kind} ')}" for kind, name in zip(network.kinds, network.names, strict=True)
    ]
    return pd.Index(prefixed if len(set(prefixed)) == len(prefixed) else network.names, dtype=str)
