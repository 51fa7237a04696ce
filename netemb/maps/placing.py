"""A projection is fitted to a sample. Every other node is put among its nearest neighbours in that sample."""

import numpy as np
from sklearn.cluster import MiniBatchKMeans
from sklearn.preprocessing import normalize

from netemb.graph.nearest import search

ANCHORS = 4
# A node looks for its anchors in the k-means cell that it falls in, and among so many anchors around that.
CELL, AROUND = 150, 450


def placed(embedding: np.ndarray, fitted: np.ndarray, positions: np.ndarray) -> np.ndarray:
    """(n, dimensions) for all the rows, from the positions of the `fitted` ones, which stay as they are."""
    if len(fitted) == len(embedding):
        return positions
    rows = normalize(embedding.astype(np.float32, copy=False))
    anchors, everyone = rows[fitted], np.empty((len(rows), positions.shape[1]), np.float32)
    kmeans = MiniBatchKMeans(max(1, len(fitted) // CELL), init="random", n_init=1, random_state=0).fit(anchors)
    cells = kmeans.predict(rows)
    around, _ = search(normalize(kmeans.cluster_centers_), anchors, AROUND)
    for cell, nodes in enumerate(np.split(np.argsort(cells, kind="stable"), np.cumsum(np.bincount(cells))[:-1])):
        nearby = np.union1d(around[cell], np.flatnonzero(cells[fitted] == cell))
        nearest, cosines = search(rows[nodes], anchors[nearby], ANCHORS)
        everyone[nodes] = _among(positions[nearby[nearest]], cosines)
    everyone[fitted] = positions
    return everyone


def _among(spots: np.ndarray, cosines: np.ndarray) -> np.ndarray:
    """A weighted mean of (n, k, d) spots, without those that lie apart: it must not land between two clusters."""
    apart = np.linalg.norm(spots[:, :, None] - spots[:, None], axis=3)
    from_middle = apart[np.arange(len(spots)), apart.sum(axis=2).argmin(axis=1)]
    is_near = from_middle <= 3 * np.sort(from_middle, axis=1)[:, :2].max(axis=1, keepdims=True)
    weights = is_near / np.maximum(1 - cosines, 1e-7) ** 2
    return (weights[:, :, None] * spots).sum(axis=1) / weights.sum(axis=1, keepdims=True)
