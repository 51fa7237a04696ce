"""A node's tau-order neighbourhood in one view, weighted by how often walks meet each member."""

import numba
import numpy as np
from scipy import sparse

from netemb.graph.prefetch import prefetch
from netemb.graph.walks import draw, running_shares, transitions

DIRECT = -1


def neighbourhood(
    graph: sparse.csr_array, tau: int, cap: int, random: np.random.Generator
) -> tuple[sparse.csr_array, np.ndarray, np.ndarray]:
    """How often a walk of `tau` steps from i meets j, as (n, n) CSR; and per entry, how it gets there.

    Every direct neighbour is kept, with its exact chance. The whole of the rest can be nearly n x n, so
    walks sample it and the `cap` most met are kept. The two arrays give each entry's number of steps and
    the first node on the way (DIRECT for one step).
    """
    step = transitions(graph)
    if tau == 1:
        return step, np.ones(step.nnz, np.int8), np.full(step.nnz, DIRECT, np.int32)
    shares = running_shares(step.indptr, step.data)
    starts, members, met, hops, via = _walk(step.indptr, step.indices, step.data, shares, tau, cap, 4 * cap, random)
    return sparse.csr_array((met, members, starts), shape=graph.shape), hops, via


@numba.njit(cache=True, nogil=True)
def _paths(
    starts: np.ndarray, targets: np.ndarray, shares: np.ndarray, node: int, uniform: np.ndarray, paths: np.ndarray
) -> None:
    """Fills in (walks, tau). They go abreast, so that their waits for memory overlap."""
    for walk in range(len(paths)):
        # Evenly spaced first steps leave less to chance.
        paths[walk, 0] = targets[draw(starts, shares, node, (walk + uniform[walk, 0]) / len(paths))]
    for hop in range(1, paths.shape[1]):
        for walk in range(len(paths)):
            prefetch(shares, starts[paths[walk, hop - 1]])
            prefetch(targets, starts[paths[walk, hop - 1]])
        for walk in range(len(paths)):
            paths[walk, hop] = targets[draw(starts, shares, paths[walk, hop - 1], uniform[walk, hop])]


@numba.njit(cache=True, nogil=True)
def _walk(
    starts: np.ndarray,
    targets: np.ndarray,
    chances: np.ndarray,
    shares: np.ndarray,
    tau: int,
    cap: int,
    n_walks: int,
    random: np.random.Generator,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    n_nodes = len(starts) - 1
    capacity = len(targets) + n_nodes * cap
    row_starts, members, met = np.zeros(n_nodes + 1, np.int32), np.empty(capacity, np.int32), np.empty(capacity)
    hops, via = np.ones(capacity, np.int8), np.full(capacity, DIRECT, np.int32)
    visits, fewest_hops, first = np.zeros(n_nodes), np.zeros(n_nodes, np.int8), np.zeros(n_nodes, np.int32)
    found, paths, end = np.empty(n_walks * tau, np.int32), np.empty((n_walks, tau), np.int32), 0
    for node in range(n_nodes):
        direct, count = targets[starts[node] : starts[node + 1]], 0
        visits[direct], fewest_hops[direct] = chances[starts[node] : starts[node + 1]], 1
        if len(direct):
            _paths(starts, targets, shares, node, random.random((n_walks, tau)), paths)
            for here in paths.flat:
                prefetch(visits, here)
                prefetch(first, here)
        for walk in range(n_walks if len(direct) else 0):
            for hop in range(2, tau + 1):
                here = paths[walk, hop - 1]
                if here == node:
                    continue
                if fewest_hops[here] == 0:
                    found[count] = here
                    count += 1
                if fewest_hops[here] == 0 or hop < fewest_hops[here]:
                    fewest_hops[here], first[here] = hop, paths[walk, 0]
                visits[here] += 1 / n_walks
        further = found[:count][np.argsort(-visits[found[:count]] + 1e-9 * random.random(count))[:cap]]
        for member in np.sort(np.concatenate((direct, further))):
            members[end], met[end], hops[end] = member, visits[member], fewest_hops[member]
            if hops[end] > 1:
                via[end] = first[member]
            end += 1
        row_starts[node + 1] = end
        for touched in (direct, found[:count]):
            visits[touched], fewest_hops[touched] = 0, 0
    return row_starts, members[:end].copy(), met[:end].copy(), hops[:end].copy(), via[:end].copy()
