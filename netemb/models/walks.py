"""Random walks that follow link weights."""

import numba
import numpy as np
from scipy import sparse

from netemb.network import with_values


def transitions(graph: sparse.csr_array) -> sparse.csr_array:
    """Each row scaled to sum to 1; an empty row stays empty."""
    totals = np.repeat(graph.sum(axis=1), np.diff(graph.indptr))
    return with_values(graph, graph.data / totals)


@numba.njit(cache=True, nogil=True)
def running_shares(starts: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """For each CSR entry, the share of its row's weight up to and including it."""
    shares = np.empty(len(weights), np.float32)
    for row in range(len(starts) - 1):
        part = np.cumsum(weights[starts[row] : starts[row + 1]].astype(np.float64))
        if len(part):
            shares[starts[row] : starts[row + 1]] = part / part[-1]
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
