"""Random walks that follow link weights."""

import numba
import numpy as np
from scipy import sparse

from netemb.core.matrices import with_values


def _summable(graph: sparse.csr_array) -> sparse.csr_array:
    """The same shares within each row, in weights whose sum cannot overflow."""
    if graph.data.max(initial=0) < 1e30:
        return graph
    return with_values(graph, graph.data / np.repeat(graph.max(axis=1).toarray(), np.diff(graph.indptr)))


def transitions(graph: sparse.csr_array) -> sparse.csr_array:
    """Each row scaled to sum to 1; an empty row stays empty."""
    graph = _summable(graph)
    totals = np.repeat(graph.sum(axis=1), np.diff(graph.indptr))
    return with_values(graph, graph.data / totals)


@numba.njit(cache=True, nogil=True, error_model="numpy")
def running_shares(starts: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """For each CSR entry, the share of its row's weight up to and including it."""
    shares = np.empty(len(weights), np.float32)
    for row in range(len(starts) - 1):
        total = so_far = 0.0
        for entry in range(starts[row], starts[row + 1]):
            total += weights[entry]
        for entry in range(starts[row], starts[row + 1]):
            so_far += weights[entry]
            shares[entry] = so_far / total
    return shares


@numba.njit(cache=True, nogil=True)
def draw(starts: np.ndarray, shares: np.ndarray, row: int, uniform: float) -> int:
    """The entry of a non-empty row that a uniform number in [0, 1) picks, by weight."""
    low, high = starts[row], starts[row + 1] - 1
    while low < high:
        middle = (low + high) // 2
        if shares[middle] > uniform:
            high = middle
        else:
            low = middle + 1
    return low


def walks(graph: sparse.csr_array, length: int, p: float, q: float, random: np.random.Generator) -> np.ndarray:
    """(n, length): one node2vec walk from each node, in random order. An unlinked node's walk stays where it is."""
    shares = running_shares(graph.indptr, _summable(graph).data)
    return _walks(graph.indptr, graph.indices, shares, random.permutation(graph.shape[0]), length, p, q, random)


@numba.njit(cache=True, nogil=True)
def _walks(
    starts: np.ndarray, targets: np.ndarray, shares: np.ndarray, firsts: np.ndarray,
    length: int, p: float, q: float, random: np.random.Generator,
) -> np.ndarray:  # fmt: skip
    """A step is drawn by weight, then accepted in proportion to 1 / p if it goes back, 1 if it stays beside the
    last node, and 1 / q if it moves away. That is exact, and needs no table for each pair of links."""
    paths, max_bias = np.empty((len(firsts), length), np.int32), max(1 / p, 1.0, 1 / q)
    for walk, here in enumerate(firsts):
        before = -1
        for step in range(length):
            paths[walk, step] = here
            while starts[here] < starts[here + 1]:
                to, bias = targets[draw(starts, shares, here, random.random())], max_bias
                if to == before:
                    bias = 1 / p
                elif before >= 0:
                    beside = targets[starts[before] : starts[before + 1]]
                    bias = 1.0 if beside[min(np.searchsorted(beside, to), len(beside) - 1)] == to else 1 / q
                if random.random() * max_bias < bias:
                    before, here = here, to
                    break
    return paths


def draw_neighbours(links: sparse.csr_array, nodes: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """A neighbour of each node, whatever the weights. An unlinked node gets itself."""
    first, count = links.indptr[nodes], links.indptr[nodes + 1] - links.indptr[nodes]
    entries = np.minimum(first + (random.random(len(nodes)) * count).astype(int), links.nnz - 1)
    return np.where(count > 0, links.indices[entries], nodes)
