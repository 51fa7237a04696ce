"""The structure view: nodes that play a like role, after struc2vec (Ribeiro et al., 2017)."""

import numba
import numpy as np
from scipy import sparse

from netemb.core.cores import by_rows

CANDIDATES_PER_BIT, ROWS = 30, 500
# Degrees within a fifth of each other share a bin, so a sequence is short whatever the degree.
BIN_RATIO, MAX_BINS = 1.2, 128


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


@numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy", inline="always")
def warping_distance(
    first: np.ndarray, first_counts: np.ndarray, second: np.ndarray, second_counts: np.ndarray, above: np.ndarray
) -> float:
    """Dynamic time warping of two compressed sequences: a match costs (max / min - 1) times the larger count.

    above: room for one more than the second's length.
    """
    never = 1e300
    for j in range(len(second)):
        above[j + 1] = never
    above[0] = 0
    for i in range(len(first)):
        diagonal, above[0] = above[0], never
        for j in range(len(second)):
            cost = (max(first[i], second[j]) / min(first[i], second[j]) - 1) * max(first_counts[i], second_counts[j])
            diagonal, above[j + 1] = above[j + 1], cost + min(diagonal, above[j], above[j + 1])
    return above[len(second)]


@numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _warping_costs(
    starts: np.ndarray, degrees: np.ndarray, counts: np.ndarray, candidates: np.ndarray, first: int
) -> np.ndarray:
    """Per member of the larger ring, which judges hubs as leniently as leaves."""
    costs, scratch = np.zeros(candidates.shape, np.float32), np.empty(MAX_BINS + 1)
    for node in range(len(candidates)):
        ours = slice(starts[first + node], starts[first + node + 1])
        for place, other in enumerate(candidates[node]):
            theirs = slice(starts[other], starts[other + 1])
            sizes = counts[ours].sum(), counts[theirs].sum()
            if min(sizes) > 0:
                cost = warping_distance(degrees[ours], counts[ours], degrees[theirs], counts[theirs], scratch)
                costs[node, place] = cost / max(sizes)
    return costs


@numba.njit(cache=True, nogil=True)
def _keys(summaries: np.ndarray, start: int, firsts: np.ndarray, keys: np.ndarray) -> None:
    """Fills in (nodes, window) with numbers that sort by the gap, then by a hash, and end in 16 bits of place."""
    gaps = np.empty(keys.shape[1], np.float32)
    for row, first in enumerate(firsts):
        gaps[:] = 0
        for column in range(len(summaries)):
            own, around = summaries[column, start + row], summaries[column, first : first + len(gaps)]
            for place in range(len(gaps)):
                gaps[place] += abs(own - around[place])
        gaps[start + row - first], bits = np.inf, gaps.view(np.int32)
        for place in range(len(gaps)):
            # Without the hash, a class of equal nodes would all choose the same few of its members.
            mixed = ((start + row) << 16 | place) * 2654435761
            mixed = (mixed ^ mixed >> 15) * 2246822519
            keys[row, place] = np.int64(bits[place]) << 32 | mixed & 0xFFFF0000 | place


def _shortlist(summaries: np.ndarray, window: int, count: int, part: slice) -> np.ndarray:
    """For some columns of (d, n), the `count` nearest among the `window` around each, which slides in at the ends."""
    firsts = (np.arange(part.start, part.stop) - window // 2).clip(0, summaries.shape[1] - 1 - window)
    _keys(summaries, part.start, firsts, keys := np.empty((len(firsts), window + 1), np.int64))
    keys.partition(count - 1)
    return (firsts[:, None] + (np.sort(keys[:, :count]) & 0xFFFF)).astype(np.int32)


def alike_in_role(links: sparse.csr_array, count: int, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """(n, count): each node's nearest by role among O(log n) candidates of similar degree; and their distances.

    A distance adds, for each ring, the warping cost and the log ratio of the sizes: warping alone would take a
    ring for one ten times as large. Ring 1's size is the degree, which is struc2vec's ring 0. Warping is slow,
    so only the candidates nearest by the rings' sizes and mean degrees get it.
    """
    n_nodes, (rings, bin_degrees) = links.shape[0], ring_sequences(links)
    sizes = np.column_stack([ring.sum(axis=1) for ring in rings])
    means = np.column_stack([ring @ np.log(bin_degrees) for ring in rings]) / np.maximum(sizes, 1)
    log_sizes = np.log1p(sizes).astype(np.float32)
    order = np.lexsort((random.random(n_nodes), sizes[:, 1], sizes[:, 0])).astype(np.int32)
    window = min(n_nodes - 1, max(count, int(CANDIDATES_PER_BIT * np.log2(n_nodes))))
    # In that order, a node's candidates are near it in memory too.
    rings, log_sizes = [ring[order] for ring in rings], log_sizes[order]
    summaries = np.vstack([log_sizes.T, means[order].T], dtype=np.float32).copy()
    degrees = [bin_degrees[ring.indices] for ring in rings]

    def nearest(part: slice) -> tuple[np.ndarray, np.ndarray]:
        candidates = _shortlist(summaries, window, min(window, 2 * count), part)
        distances = np.zeros(candidates.shape, np.float32)
        for ring, ring_degrees, log_size in zip(rings, degrees, log_sizes.T, strict=True):
            distances += _warping_costs(ring.indptr, ring_degrees, ring.data, candidates, part.start)
            distances += np.abs(log_size[part, None] - log_size[candidates])
        best = np.argsort(distances, axis=1, kind="stable")[:, :count]
        return np.take_along_axis(candidates, best, axis=1), np.take_along_axis(distances, best, axis=1)

    found, distances = zip(*by_rows(nearest, n_nodes, ROWS), strict=True)
    places = np.argsort(order)
    return order[np.vstack(found)][places], np.vstack(distances)[places]
