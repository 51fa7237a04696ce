"""The views: each is a graph of who may influence whom, and for what reason."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from netemb.core.budget import Budget
from netemb.core.matrices import with_values
from netemb.core.network import Network
from netemb.features.scaling import Features
from netemb.graph.diffusion import smoothed
from netemb.graph.nearest import knn_graph, most_similar
from netemb.graph.neighbourhood import neighbourhood
from netemb.graph.roles import alike_in_role
from netemb.graph.walks import transitions

HUB_DISCOUNT = 0.4
CONTENT_DIMENSION = 48
SMOOTHING = 0.75


@dataclass(frozen=True)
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


def build_graphs(
    network: Network, views: Sequence[str], given: Mapping[str, sparse.csr_array], tau: int, random: np.random.Generator
) -> Iterator[Graph]:
    """`given` holds the views that are matrices already. Each view draws from a stream of its own."""

    def graph(name: str, view: str, matrix: sparse.csr_array, order: int = 1) -> Graph:
        met, hops, via = neighbourhood(matrix, order, budget.further_neighbours, stream)
        # Walks meet hubs most often, and a hub's label says least about any one neighbour.
        discount = (np.maximum(np.diff(matrix.indptr), 1) ** -HUB_DISCOUNT)[met.indices]
        return Graph(name, view, transitions(with_values(met, met.data * discount)), hops, via)

    budget, seed = Budget.of(network.n_nodes), random.integers(2**32)
    for view in views:
        stream = np.random.default_rng([seed, *view.encode()])
        if view == "structure":
            count = min(budget.role_neighbours, math.isqrt(network.n_nodes))
            nearest, distances = alike_in_role(network.links, count, stream)
            yield graph("role", view, knn_graph(nearest, np.exp(-np.minimum(distances, 20))))
        elif view == "attributes":
            for name, rows in _attribute_rows(network, stream).items():
                nearest, cosines = most_similar(rows, budget.content_neighbours, stream)
                yield graph(name, view, knn_graph(nearest, np.maximum(cosines, 0) ** 3))
        else:
            yield graph(view, view, given[view], tau)


def _attribute_rows(network: Network, random: np.random.Generator) -> dict[str, np.ndarray]:
    """A node's own attributes, and the same averaged over its part of the network."""
    features = Features.of(network.attributes, network.n_nodes)
    content = (
        features.content(CONTENT_DIMENSION, random) if features.width else np.zeros((network.n_nodes, 1), np.float32)
    )
    return {"content": content, "surroundings": normalize(smoothed(content, network.links, SMOOTHING))}
