"""The strongest path from a source to a node, and each step of it in plain words."""

import heapq
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numba
import numpy as np

from netemb.graph.views import Graph

RESEMBLANCES = {
    "role": "alike in role",
    "content": "alike in content",
    "surroundings": "alike in surroundings",
    "profile": "alike in profile",
    "score": "alike in regression score",
}
# What an influencer is to the node that it influences.
_KINDS_OF_LINK = {
    "incoming links": "links to",
    "outgoing links": "is linked from",
    "negative from": "both have a negative link from {}",
    "negative to": "both have a negative link to {}",
    "negative with": "both have a negative link with {}",
}
_COUNTS = {2: "two", 3: "three", 4: "four", 5: "five", 6: "six"}


class Hop(NamedTuple):
    """Influence passing from one node to the next."""

    influencer: int
    influenced: int
    relation: str


def graph_title(graph: Graph) -> str:
    if graph.is_resemblance:
        return RESEMBLANCES[graph.name]
    if graph.name != graph.view:
        return "negative links in common" if graph.view == "negative" else graph.name
    return "links" if graph.view == "links" else f"view {graph.view}"


def relation(graph: Graph, influencer: int, influenced: int, names: Sequence[str]) -> str:
    if graph.is_resemblance:
        return RESEMBLANCES[graph.name]
    first, last = graph.steps.indptr[influenced : influenced + 2]
    entry = first + np.flatnonzero(graph.steps.indices[first:last] == influencer)[0]
    hops, via = int(graph.hops[entry]), graph.via[entry]
    if graph.name != graph.view:
        return _KINDS_OF_LINK[graph.name].format(names[via])
    if graph.view == "links":
        return "linked to" if hops == 1 else f"{_COUNTS[hops]} links away by way of {names[via]}"
    # A user's own view may be links or likeness, so it is called neither.
    return (
        f"paired in {graph.view}" if hops == 1 else f"{_COUNTS[hops]} steps away in {graph.view} by way of {names[via]}"
    )


def strongest_paths(
    graph: Graph, free: np.ndarray, damping: float, node: int, sources: Sequence[int], names: Sequence[str]
) -> dict[int, tuple[float, list[Hop]]]:
    """Per source, the chance of its likeliest single walk to the node, and that walk's hops from the source on."""
    steps = graph.steps
    lengths, before = _dijkstra(steps.indptr, steps.indices, steps.data, free, damping, node, np.array(sources))
    paths = {}
    for source in sources:
        chain = [source]
        while chain[-1] != node:
            chain.append(int(before[chain[-1]]))
        hops = [Hop(first, second, relation(graph, first, second, names)) for first, second in pairwise(chain)]
        paths[source] = (float(np.exp(-lengths[source])), hops)
    return paths


@numba.njit(cache=True, nogil=True)
def _dijkstra(
    starts: np.ndarray, members: np.ndarray, chances: np.ndarray,
    free: np.ndarray, damping: float, node: int, sources: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:  # fmt: skip
    """Lengths, as -log(chance), and predecessors. Unlike SciPy's, it stops once it has found the sources."""
    lengths, before = np.full(len(free), np.inf), np.full(len(free), -1)
    lengths[node], queue, missing = 0, [(0.0, np.int64(node))], len(sources)
    while queue and missing:
        length, here = heapq.heappop(queue)
        if length > lengths[here]:
            continue
        # A walk ends at the first known node, so nothing leads out of one.
        if not free[here]:
            missing -= here in sources
            continue
        for entry in range(starts[here], starts[here + 1]):
            there, further = np.int64(members[entry]), length - np.log(max(damping * chances[entry], 1e-300))
            if further < lengths[there]:
                lengths[there], before[there] = further, here
                heapq.heappush(queue, (further, there))
    return lengths, before
