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
    shares, capacity = running_shares(step.indptr, step.data), step.nnz + step.shape[0] * cap
    entries = [np.empty(capacity, kind) for kind in (np.int32, float, np.int8, np.int32)]
    starts = _walk(step.indptr, step.indices, step.data, shares, tau, cap, 4 * cap, random, *entries)
    places = sparse.csr_array((np.arange(starts[-1], dtype=np.int32), entries[0][: starts[-1]], starts), graph.shape)
    places.sort_indices()
    met, hops, via = (values[places.data] for values in entries[1:])
    return sparse.csr_array((met, places.indices.copy(), starts), graph.shape), hops, via


@numba.njit(cache=True, nogil=True)
def _paths(
    starts: np.ndarray, targets: np.ndarray, shares: np.ndarray, node: int,
    random: np.random.Generator, uniform: np.ndarray, paths: np.ndarray,
) -> None:  # fmt: skip
    """Fills in the last two, each (walks, tau). Walks go abreast, so that their waits for memory overlap."""
    for walk in range(len(paths)):
        for hop in range(paths.shape[1]):
            uniform[walk, hop] = random.random()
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
    starts: np.ndarray, targets: np.ndarray, chances: np.ndarray, shares: np.ndarray,
    tau: int, cap: int, n_walks: int, random: np.random.Generator,
    members: np.ndarray, met: np.ndarray, hops: np.ndarray, via: np.ndarray,
) -> np.ndarray:  # fmt: skip
    """Fills in the last four, unsorted, and returns where each row starts."""
    n_nodes, row_starts, end = len(starts) - 1, np.zeros(len(starts), np.int32), 0
    paths, uniform = np.empty((n_walks, tau), np.int32), np.empty((n_walks, tau))
    visits, fewest_hops, first = np.zeros(n_nodes), np.zeros(n_nodes, np.int8), np.zeros(n_nodes, np.int32)
    found, keys = np.empty(n_walks * tau, np.int32), np.empty(n_walks * tau)
    for node in range(n_nodes):
        is_linked, count = starts[node] < starts[node + 1], 0
        for entry in range(starts[node], starts[node + 1]):
            visits[targets[entry]], fewest_hops[targets[entry]], members[end] = chances[entry], 1, targets[entry]
            end += 1
        if is_linked:
            _paths(starts, targets, shares, node, random, uniform, paths)
        for walk in range(n_walks * is_linked):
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
        for at in range(count):
            keys[at] = -visits[found[at]] + 1e-9 * random.random()
        for _ in range(min(cap, count)):
            best = keys[:count].argmin()
            members[end], keys[best] = found[best], np.inf
            end += 1
        row_starts[node + 1] = end
        for entry in range(row_starts[node], end):
            member = members[entry]
            met[entry], hops[entry] = visits[member], fewest_hops[member]
            via[entry] = first[member] if hops[entry] > 1 else DIRECT
            visits[member], fewest_hops[member] = 0, 0
        for at in range(count):
            visits[found[at]], fewest_hops[found[at]] = 0, 0
    return row_starts
