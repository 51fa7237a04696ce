"""The one search for nearest rows, by cosine: exact, or within k-means cells for all the rows of a large network."""

import math

import numpy as np
from scipy import sparse
from sklearn.cluster import MiniBatchKMeans

from netemb.core.cores import by_rows, each

# Up to this many rows are all compared with each other.
MAX_EXACT = 25_000
CELL = 2_000
# The queries that are compared at once: so many, or as many as fit that number of cosines.
BLOCK, MAX_COSINES = 128, 25_000_000


def search(
    queries: np.ndarray, rows: np.ndarray, count: int, own: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """For each query, the `count` rows with the largest dot products, best first, and those products.

    `own` is each query's place among the rows, which is then left out.
    """
    count = min(count, len(rows) - (own is not None))
    found, products = np.zeros((len(queries), count), np.int32), np.zeros((len(queries), count), rows.dtype)

    def block(part: slice) -> None:
        scores = queries[part] @ rows.T
        if own is not None:
            scores[np.arange(len(scores)), own[part]] = -np.inf
        found[part] = _largest(scores, count)
        products[part] = np.take_along_axis(scores, found[part], axis=1)

    by_rows(block, len(queries), max(1, min(BLOCK, MAX_COSINES // len(rows))))
    return found, products


def _largest(scores: np.ndarray, count: int) -> np.ndarray:
    """Each row's `count` largest places, best first. They lie in the groups of columns with the largest maxima."""
    size = math.isqrt(scores.shape[1] // max(count, 1))
    if size < 8:
        best = np.argpartition(-scores, count - 1, axis=1)[:, :count]
    else:
        groups, rest = divmod(scores.shape[1], size)
        maxima = scores[:, : groups * size].reshape(len(scores), size, groups).max(axis=1)
        members = np.argpartition(-maxima, count - 1, axis=1)[:, :count, None] + groups * np.arange(size)
        left_over = np.broadcast_to(groups * size + np.arange(rest), (len(scores), rest))
        places = np.hstack([members.reshape(len(scores), -1), left_over])
        best = np.take_along_axis(
            places, np.argpartition(-np.take_along_axis(scores, places, 1), count - 1)[:, :count], 1
        )
    return np.take_along_axis(best, (-np.take_along_axis(scores, best, 1)).argsort(axis=1, kind="stable"), 1)


def nearest_others(rows: np.ndarray, nodes: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """`search` for some of the unit rows themselves."""
    return search(rows[nodes], rows, count, nodes)


def most_similar(rows: np.ndarray, count: int, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """For unit rows (n, d): the `count` other rows with the largest cosine, and those cosines, each (n, count)."""
    count = min(count, len(rows) - 1)
    found, cosines = np.zeros((len(rows), count), np.int32), np.zeros((len(rows), count), np.float32)
    # Shuffled, so that a tie does not go to whichever node the file lists first.
    order = random.permutation(len(rows))

    def within(cell: np.ndarray) -> None:
        best, cosines[cell] = nearest_others(rows[cell], np.arange(len(cell)), count)
        found[cell] = cell[best]

    each(within, [order] if len(rows) <= MAX_EXACT else _cells(rows, order, random))
    return found, cosines


def _cells(rows: np.ndarray, members: np.ndarray, random: np.random.Generator) -> list[np.ndarray]:
    """Cluster, and cluster again, until no cell is much larger than CELL. Small cells join their siblings."""
    if len(members) <= 2 * CELL:
        return [members]
    kmeans = MiniBatchKMeans(min(16, len(members) // CELL), n_init=1, random_state=random.integers(2**31))
    found = kmeans.fit(rows[members[: 10 * CELL]]).predict(rows[members])
    ends = np.cumsum(np.bincount(found))
    cuts = [0]
    for end in ends:
        if min(end - cuts[-1], len(members) - end) >= CELL // 10:
            cuts.append(end)
    parts = np.split(members[np.argsort(found, kind="stable")], cuts[1:] or [len(members) // 2])
    return [cell for part in parts for cell in _cells(rows, part, random)]


def knn_graph(nearest: np.ndarray, weights: np.ndarray) -> sparse.csr_array:
    """From (n, k) nearest neighbours to a symmetric graph, in which a pair chosen from both ends counts twice."""
    n_nodes, count = nearest.shape
    starts = np.arange(n_nodes + 1, dtype=np.int32) * count
    chosen = sparse.csr_array((weights.ravel().astype(float), nearest.ravel(), starts), shape=(n_nodes, n_nodes))
    graph = (chosen + chosen.T).tocsr()
    graph.data[graph.data < 1e-12] = 0
    graph.eliminate_zeros()
    graph.sort_indices()
    return graph
