"""The influence model's views of a network, and which of their nodes a change to it touches."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from netemb.core.budget import Budget
from netemb.core.network import Network
from netemb.graph.diffusion import smoothed
from netemb.graph.growth import Growth
from netemb.graph.nearest import knn_graph, most_similar
from netemb.graph.views import Graph, role_graph, view_stream

BUILT_IN_VIEWS = ("links", "structure", "attributes")
CONTENT_DIMENSION = 48
SMOOTHING = 0.75


def allowed_views(network: Network) -> tuple[str, ...]:
    built_in = BUILT_IN_VIEWS if network.blocks else BUILT_IN_VIEWS[:2]
    return built_in + tuple(name for name in network.layers if name not in BUILT_IN_VIEWS)


def build_graphs(
    network: Network,
    views: Sequence[str],
    tau: int,
    content_rows: Callable[[np.random.Generator], np.ndarray],
    random: np.random.Generator,
) -> Iterator[Graph]:
    """The attributes view has two graphs: of a node's own content, and of that averaged over its surroundings."""
    seed = int(random.integers(2**32))
    for view in views:
        stream = view_stream(seed, view)
        if view == "structure":
            yield role_graph(network.links, stream)
        elif view == "attributes":
            content = content_rows(stream)
            surroundings = normalize(smoothed(content, network.links, SMOOTHING))
            for name, rows in (("content", content), ("surroundings", surroundings)):
                nearest, cosines = most_similar(rows, Budget.of(network.n_nodes).content_neighbours, stream)
                yield Graph.of(name, view, knn_graph(nearest, np.maximum(cosines, 0) ** 3), 1, stream)
        else:
            yield Graph.of(view, view, _matrix(network, view), tau, stream)


def touched_nodes(graph: Graph, growth: Growth, tau: int) -> np.ndarray:
    """The nodes whose entries in this graph no longer hold."""
    if graph.is_resemblance:
        relinked = growth.rewired(growth.before.links, growth.after.links)
        by_name = {"role": relinked, "content": growth.redescribed, "surroundings": relinked | growth.redescribed}
        return by_name[graph.name]
    matrix = _matrix(growth.after, graph.view)
    touched = growth.rewired(_matrix(growth.before, graph.view), matrix)
    for _ in range(tau - 1):
        touched |= matrix @ touched > 0
    return touched


def _matrix(network: Network, view: str) -> sparse.csr_array:
    return network.adjacency if view == "links" else network.layers[view]
