"""Who is near whom in the full space, and how much two embeddings differ about it."""

import numpy as np
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import normalize

NEIGHBOURS = 10


def nearest(
    embedding: np.ndarray, node: int, count: int = NEIGHBOURS, without: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """The other nodes with the largest cosines with this one, best first, and those cosines. It copies no rows."""
    lengths = np.maximum(np.sqrt(np.einsum("ij,ij->i", embedding, embedding)), 1e-30)
    similarity = embedding @ (embedding[node] / lengths[node]) / lengths
    similarity[node] = -np.inf
    if without is not None:
        similarity[without] = -np.inf
    count = min(count, int(np.isfinite(similarity).sum()))
    best = np.argpartition(-similarity, count)[:count]
    best = best[np.argsort(-similarity[best], kind="stable")]
    return best, similarity[best]


def neighbour_lists(embedding: np.ndarray, nodes: np.ndarray) -> np.ndarray:
    """(len(nodes), up to 10): the nodes' nearest others by cosine."""
    rows, count = normalize(embedding), min(NEIGHBOURS, len(embedding) - 1)
    found = NearestNeighbors(n_neighbors=count + 1, algorithm="brute").fit(rows).kneighbors(rows[nodes])[1]
    itself_last = np.argsort(found == nodes[:, None], axis=1, kind="stable")
    return np.take_along_axis(found, itself_last, axis=1)[:, :count]


def disagreement(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Per node, the share of its neighbours in one list that the other list lacks."""
    return 1 - (first[:, :, None] == second[:, None, :]).any(axis=2).mean(axis=1)
