"""The structure view: nodes that play a like role, after struc2vec (Ribeiro et al., 2017)."""

import numba
import numpy as np
from scipy import sparse

CANDIDATES_PER_BIT = 30
# Degrees within a fifth of each other share a bin, so a sequence is at most 80 long whatever the degree.
BIN_RATIO = 1.2


def ring_sequences(links: sparse.csr_array) -> tuple[list[sparse.csr_array], np.ndarray]:
    """For rings 1 and 2, each node's sorted degree sequence, compressed to (n, bins) shares; and the bins' degrees.

    Ring 2 counts where two-link walks end, which takes one sparse product and no search from each node.
    """
    degrees = np.diff(links.indptr)
    bins = np.round(np.log1p(degrees) / np.log(BIN_RATIO)).astype(int)
    own = sparse.csr_array((np.ones(len(bins)), (np.arange(len(bins)), bins)))
    first = links @ own
    rings = [first, links @ first - sparse.csr_array(own * degrees[:, None])]
    for ring in rings:
        ring.sort_indices()
    return rings, BIN_RATIO ** np.arange(own.shape[1])


@numba.njit(cache=True, nogil=True)
def warping_distance(
    first: np.ndarray, first_counts: np.ndarray, second: np.ndarray, second_counts: np.ndarray
) -> float:
    """Dynamic time warping of two compressed sequences: a match costs (max / min - 1) times the larger count."""
    above = np.full(len(second) + 1, np.inf)
    above[0] = 0
    for i in range(len(first)):
        diagonal, above[0] = above[0], np.inf
        for j in range(len(second)):
            cost = (max(first[i], second[j]) / min(first[i], second[j]) - 1) * max(first_counts[i], second_counts[j])
            diagonal, above[j + 1] = above[j + 1], cost + min(diagonal, above[j], above[j + 1])
    return above[-1]


@numba.njit(cache=True, nogil=True)
def _ring_distances(starts: np.ndarray, degrees: np.ndarray, counts: np.ndarray, candidates: np.ndarray) -> np.ndarray:
    """The warping cost per member, which judges hubs as leniently as leaves, plus the log ratio of the sizes.

    Warping alone takes a ring for one ten times as large. The size of ring 1 is the degree: struc2vec's ring 0.
    """
    distances = np.zeros(candidates.shape, np.float32)
    for node in range(len(candidates)):
        ours = slice(starts[node], starts[node + 1])
        for place, other in enumerate(candidates[node]):
            theirs = slice(starts[other], starts[other + 1])
            sizes = counts[ours].sum(), counts[theirs].sum()
            distances[node, place] = abs(np.log1p(sizes[0]) - np.log1p(sizes[1]))
            if min(sizes) > 0:
                distances[node, place] += warping_distance(
                    degrees[ours], counts[ours], degrees[theirs], counts[theirs]
                ) / max(sizes)
    return distances


def alike_in_role(links: sparse.csr_array, count: int, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """(n, count): each node's nearest by role among O(log n) candidates of similar degree; and their distances."""
    n_nodes, degrees = links.shape[0], np.diff(links.indptr)
    order = np.lexsort((random.random(n_nodes), links @ degrees, degrees))
    window = min(n_nodes - 1, max(count, int(CANDIDATES_PER_BIT * np.log2(n_nodes))))
    # The window slides inwards at the ends of the order, and skips the node itself.
    ranks = np.argsort(order).astype(np.int32)[:, None]
    places = np.clip(ranks - window // 2, 0, n_nodes - 1 - window) + np.arange(window, dtype=np.int32)
    candidates = order.astype(np.int32)[places + (places >= ranks)]

    distances = np.zeros(candidates.shape, np.float32)
    rings, bin_degrees = ring_sequences(links)
    for ring in rings:
        distances += _ring_distances(ring.indptr, bin_degrees[ring.indices], ring.data, candidates)
    best = np.argsort(distances, axis=1, kind="stable")[:, :count]
    return np.take_along_axis(candidates, best, axis=1), np.take_along_axis(distances, best, axis=1)
