"""A view: a graph of who may influence whom, and how each such pair is connected."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse

from netemb.core.budget import Budget
from netemb.core.matrices import entry_rows, with_values
from netemb.graph.growth import Growth
from netemb.graph.nearest import knn_graph
from netemb.graph.neighbourhood import DIRECT, neighbourhood
from netemb.graph.roles import alike_in_role
from netemb.graph.walks import transitions

HUB_DISCOUNT = 0.4


@dataclass(frozen=True, eq=False)
class Graph:
    """One similarity graph. The attributes view has two: content and surroundings.

    steps: (n, n), the chance that row i takes its label from column j.
    hops, via: per entry of `steps`, how many links apart the two are and the first node on the way.
    """

    name: str
    view: str
    steps: sparse.csr_array
    hops: np.ndarray
    via: np.ndarray

    @property
    def is_resemblance(self) -> bool:
        return self.view in ("structure", "attributes")

    @cached_property
    def backwards(self) -> sparse.csr_array:
        return self.steps.T.tocsr()

    @classmethod
    def of(cls, name: str, view: str, matrix: sparse.csr_array, order: int, random: np.random.Generator) -> "Graph":
        met, hops, via = neighbourhood(matrix, order, Budget.of(matrix.shape[0]).further_neighbours, random)
        # Walks meet hubs most often, and a hub's label says least about any one neighbour.
        discount = (np.maximum(np.diff(matrix.indptr), 1) ** -HUB_DISCOUNT)[met.indices]
        return cls(name, view, transitions(with_values(met, met.data * discount)), hops, via)

    def updated(self, fresh: "Graph", growth: Growth, changed: np.ndarray) -> "Graph":
        """For a later network: the `fresh` graph's entries at the `changed` nodes, and this one's elsewhere.

        Views are sampled, so a wholly fresh one would move predictions far from any change.
        """
        rows, columns = growth.places[entry_rows(self.steps)], growth.places[self.steps.indices]
        kept = (rows >= 0) & (columns >= 0) & ~changed[columns]
        # A node that has lost most of its entries starts afresh too.
        renewed = changed | (np.bincount(rows[kept], self.steps.data[kept], len(changed)) < 0.5)
        kept &= ~renewed[rows]
        taken = renewed[entry_rows(fresh.steps)] | changed[fresh.steps.indices]
        via = np.where(self.via == DIRECT, DIRECT, growth.places[self.via])
        ours = (rows, columns, self.steps.data, self.hops, via)
        theirs = (entry_rows(fresh.steps), fresh.steps.indices, fresh.steps.data, fresh.hops, fresh.via)
        rows, columns, chances, hops, via = (
            np.concatenate([old[kept], new[taken]], dtype=new.dtype) for old, new in zip(ours, theirs, strict=True)
        )
        order = np.argsort(rows.astype(np.int64) * len(changed) + columns, kind="stable")
        starts = np.append(0, np.cumsum(np.bincount(rows, minlength=len(changed)))).astype(columns.dtype)
        steps = sparse.csr_array((chances[order], columns[order], starts), shape=fresh.steps.shape)
        return replace(self, steps=transitions(steps), hops=hops[order], via=via[order])


def view_stream(seed: int, view: str) -> np.random.Generator:
    """Each view draws from a stream of its own, so that adding one changes no other."""
    return np.random.default_rng([seed, *view.encode()])


def common_end_graph(name: str, view: str, links: sparse.csr_array, random: np.random.Generator) -> Graph:
    """Joins the rows that have a column in common, by way of that column."""
    count = links.shape[0]
    both_sides = sparse.block_array([[None, links], [links.T, None]], format="csr")
    both_sides.indices, both_sides.indptr = sparse.safely_cast_index_arrays(both_sides, np.int32)
    met, hops, via = neighbourhood(both_sides, 2, Budget.of(count).further_neighbours, random)
    kept = (hops == 2) & (met.indices < count)
    starts = np.append(0, np.cumsum(np.bincount(entry_rows(met)[kept], minlength=count))).astype(np.int32)
    steps = sparse.csr_array((met.data[kept], met.indices[kept], starts), shape=links.shape)
    return Graph(name, view, transitions(steps), hops[kept], via[kept] - count)


def role_graph(links: sparse.csr_array, random: np.random.Generator) -> Graph:
    count = min(Budget.of(links.shape[0]).role_neighbours, math.isqrt(links.shape[0]))
    nearest, distances = alike_in_role(links, count, random)
    return Graph.of("role", "structure", knn_graph(nearest, np.exp(-np.minimum(distances, 20))), 1, random)
