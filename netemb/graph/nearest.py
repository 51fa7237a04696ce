"""Each row's most similar rows: exact on small networks, and within k-means cells on large ones."""

import numpy as np
from scipy import sparse
from sklearn.cluster import MiniBatchKMeans

# Up to this many rows are all compared with each other.
MAX_EXACT = 25_000
CELL = 2_000
BLOCK = 512


def most_similar(rows: np.ndarray, count: int, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """For unit rows (n, d): the `count` other rows with the largest cosine, and those cosines, each (n, count)."""
    count = min(count, len(rows) - 1)
    found, cosines = np.zeros((len(rows), count), np.int32), np.zeros((len(rows), count), np.float32)
    # Shuffled, so that a tie does not go to whichever node the file lists first.
    order = random.permutation(len(rows))
    for cell in [order] if len(rows) <= MAX_EXACT else _cells(rows, order, random):
        members = rows[cell]
        for start in range(0, len(cell), BLOCK):
            block = cell[start : start + BLOCK]
            distance = -rows[block] @ members.T
            np.fill_diagonal(distance[:, start:], np.inf)
            best = np.argpartition(distance, count - 1, axis=1)[:, :count]
            found[block], cosines[block] = cell[best], -np.take_along_axis(distance, best, axis=1)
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
