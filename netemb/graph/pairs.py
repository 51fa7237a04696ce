"""The top k of all node pairs, exactly, without ever holding all the scores."""

import threading

import numpy as np
from scipy import sparse

from netemb.core.cores import each
from netemb.core.matrices import entry_rows

TILE = 1024


def pair_count(sides: np.ndarray) -> int:
    """The pairs whose sides differ."""
    sizes = np.bincount(sides).astype(np.int64)
    return int(sizes.sum() ** 2 - sizes @ sizes) // 2


def tie_order(pairs: np.ndarray) -> np.ndarray:
    """A fixed shuffle of pairs (a 64-bit integer hash).

    Files often list linked nodes together, so breaking ties by position would favour links.
    """
    mixed = (pairs[:, 0].astype(np.uint64) << np.uint64(32)) + pairs[:, 1].astype(np.uint64) + np.uint64(1)
    for multiplier in (0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB):
        mixed *= np.uint64(multiplier)
        mixed ^= mixed >> np.uint64(31)
    return mixed


class _Leaders:
    """A running top k. No pair that scores under `threshold` can enter it."""

    def __init__(self, k: int) -> None:
        self.k, self.threshold, self.held = k, -np.inf, 0
        self._lock = threading.Lock()
        self.pairs: list[np.ndarray] = []
        self.scores: list[np.ndarray] = []

    def offer(self, rows: np.ndarray, columns: np.ndarray, scores: np.ndarray) -> None:
        upper = rows < columns
        with self._lock:
            self.pairs.append(np.column_stack([rows[upper], columns[upper]]))
            self.scores.append(scores[upper])
            self.held += len(self.scores[-1])
            if self.held > 2 * self.k:
                self._prune()

    def _prune(self) -> None:
        pairs, scores = np.concatenate(self.pairs), np.concatenate(self.scores)
        if len(scores) > self.k:
            self.threshold = np.partition(scores, -self.k)[-self.k]
            above, tied = np.flatnonzero(scores > self.threshold), np.flatnonzero(scores == self.threshold)
            places = self.k - len(above)
            kept = np.concatenate([above, tied[np.argpartition(tie_order(pairs[tied]), places - 1)[:places]]])
            pairs, scores = pairs.take(kept, axis=0), scores[kept]
        self.pairs, self.scores, self.held = [pairs], [scores], len(scores)

    def ranked(self) -> np.ndarray:
        self._prune()
        return self.pairs[0][np.lexsort((tie_order(self.pairs[0]), -self.scores[0]))]


def tiles(count: int) -> list[tuple[int, int]]:
    """The corners of the pieces of an upper triangle, each of which fits the processor's cache."""
    return [(top, left) for top in range(0, count, TILE) for left in range(top, count, TILE)]


def top_pairs(vectors: np.ndarray, k: int, kinds: np.ndarray | None = None) -> np.ndarray:
    """(k, 2): the pairs i < j with the largest dot products, best first. With `kinds`, only pairs of two kinds."""
    leaders = _Leaders(k)

    def offer(corner: tuple[int, int]) -> None:
        top, left = corner
        # The copy keeps numpy from using a symmetric kernel, which rounds differently, on the diagonal.
        scores = vectors[top : top + TILE].copy() @ vectors[left : left + TILE].T
        wanted = scores >= leaders.threshold
        if kinds is not None:
            wanted &= kinds[top : top + TILE, None] != kinds[left : left + TILE]
        places = np.flatnonzero(wanted)
        rows, columns = np.divmod(places.astype(np.int32), scores.shape[1])
        leaders.offer(rows + top, columns + left, scores.take(places))

    each(offer, tiles(len(vectors)))
    return leaders.ranked()


def top_degree_products(degrees: np.ndarray, k: int, kinds: np.ndarray | None = None) -> np.ndarray:
    """`top_pairs` for one column of counts. With the nodes sorted, a row of pairs need only be read so far."""
    order = np.lexsort((np.random.default_rng(0).random(len(degrees)), -degrees))
    is_first = np.ones(len(order), bool) if kinds is None else kinds[order] == np.bincount(kinds).argmin()
    leaders, second = _Leaders(k), order[~is_first]
    for at, node in enumerate(order[is_first]):
        others = (order[at + 1 :] if kinds is None else second)[: k // (at + 1) + 1]
        scores = degrees[others] * float(degrees[node])
        if not (high := scores > leaders.threshold).any():
            break
        leaders.offer(np.minimum(others[high], node), np.maximum(others[high], node), scores[high])
    return leaders.ranked()


def top_common_neighbours(links: sparse.csr_array, k: int) -> np.ndarray:
    """The pairs with the most common neighbours: up to k, as pairs with none are left out."""
    leaders = _Leaders(k)
    height = max(1, 4 * TILE * TILE // links.shape[0])
    for top in range(0, links.shape[0], height):
        counts = links[top : top + height] @ links
        high = counts.data >= leaders.threshold
        leaders.offer(entry_rows(counts)[high] + top, counts.indices[high], counts.data[high])
    return leaders.ranked()


def are_linked(adjacency: sparse.csr_array, pairs: np.ndarray) -> np.ndarray:
    return adjacency[pairs[:, 0], pairs[:, 1]] != 0 if len(pairs) else np.zeros(0, bool)
