"""The influence model's views of a network, and which of their nodes a change to it touches."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from netemb.core.budget import Budget
from netemb.core.cores import each
from netemb.core.network import Network
from netemb.features.link_statistics import Links
from netemb.graph.diffusion import smoothed
from netemb.graph.growth import Growth
from netemb.graph.nearest import knn_graph, most_similar
from netemb.graph.views import Graph, common_end_graph, role_graph, view_stream

# A layer of the network that has one of the later names takes that view's place.
RESERVED_VIEWS = ("links", "structure", "attributes")
BUILT_IN_VIEWS = (*RESERVED_VIEWS, "profile", "incoming", "outgoing", "negative")
NEEDS = {"attributes": "attributes", "negative": "negative links"} | dict.fromkeys(
    ("incoming", "outgoing"), "directed links"
)
SMOOTHING = 0.75


def allowed_views(network: Network) -> tuple[str, ...]:
    has = {"attributes": network.blocks, "directed links": network.directed, "negative links": network.n_negative}
    built_in = [view for view in BUILT_IN_VIEWS if view not in NEEDS or has[NEEDS[view]]]
    return tuple(dict.fromkeys([*built_in, *(name for name in network.layers if name not in RESERVED_VIEWS)]))


def is_layer(view: str, network: Network) -> bool:
    return view in network.layers and view not in RESERVED_VIEWS


def build_graphs(links: Links, views: Sequence[str], tau: int, content: np.ndarray | None, seed: int) -> list[Graph]:
    """The views that are walked, which the profile is not. content: the attributes as unit rows."""
    found = each(lambda view: [*_graphs_of(view, links, tau, content, view_stream(seed, view))], views)
    return [graph for graphs in found for graph in graphs]


def _graphs_of(
    view: str, links: Links, tau: int, content: np.ndarray | None, stream: np.random.Generator
) -> Iterator[Graph]:
    """The attributes view has two graphs: of a node's own content, and of that averaged over its surroundings."""
    network, ties = links.network, links.positive.links
    if is_layer(view, network):
        yield Graph.of(view, view, network.layers[view], tau, stream)
    elif view == "links":
        yield Graph.of(view, view, links.ties, tau, stream)
    elif view == "structure":
        yield role_graph(ties, stream)
    elif view == "attributes":
        content = np.zeros((network.n_nodes, 1), np.float32) if content is None else content
        for name, rows in (("content", content), ("surroundings", normalize(smoothed(content, ties, SMOOTHING)))):
            nearest, cosines = most_similar(rows, Budget.of(network.n_nodes).content_neighbours, stream)
            yield Graph.of(name, view, knn_graph(nearest, np.maximum(cosines, 0) ** 3), 1, stream)
    elif view == "negative":
        for name in ("negative from", "negative to") if links.directed else ("negative with",):
            yield common_end_graph(name, view, _matrix(links, name), stream)
    elif view != "profile":
        yield Graph.of(f"{view} links", view, _matrix(links, f"{view} links"), 1, stream)


def touched_nodes(graph: Graph, growth: Growth, before: Links, after: Links, tau: int) -> np.ndarray:
    """The nodes whose entries in this graph no longer hold."""
    if graph.is_resemblance:
        relinked = growth.rewired(before.positive.links, after.positive.links)
        by_name = {"role": relinked, "content": growth.redescribed, "surroundings": relinked | growth.redescribed}
        return by_name[graph.name]
    matrix = _matrix(after, graph.name)
    touched = growth.rewired(_matrix(before, graph.name), matrix)
    if graph.name == graph.view:
        for _ in range(tau - 1):
            touched |= matrix @ touched > 0
    elif graph.view == "negative":
        touched |= matrix @ growth.rewired(_matrix(before, graph.name).T.tocsr(), matrix.T.tocsr()) > 0
    return touched


def _matrix(links: Links, name: str) -> sparse.csr_array:
    """The links that the graph of this name is made from."""
    if is_layer(name, links.network):
        return links.network.layers[name]
    if name.startswith("negative"):
        return links.negative.T.tocsr() if name == "negative from" else links.negative
    return links.ties if name == "links" else links.incoming if name == "incoming links" else links.outgoing
