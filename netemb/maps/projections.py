"""From an embedding to positions on a map."""

import sys
import warnings

import networkx as nx
import numpy as np
from scipy import sparse
from scipy.linalg import orthogonal_procrustes
from sklearn.manifold import TSNE
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import normalize

from netemb.core.cores import on_cores
from netemb.core.sampling import sample
from netemb.features.decomposition import principal_axes
from netemb.graph.nearest import nearest_others

# Of a larger network, each is fitted to a random sample. PCA is quick enough to take them all.
MAX_FITTED = {"UMAP": 30_000, "PCA": sys.maxsize, "t-SNE": 10_000}
MAX_RANKED = 30_000
# Too few points for a neighbourhood method get PCA.
MIN_POINTS = 8
NEIGHBOURS = 15
MAX_SPRING_NODES = 450


def project(embedding: np.ndarray, method: str, dimensions: int = 2) -> np.ndarray:
    """(n, dimensions). Rows are scaled to unit length first, so that near on the map means cosine-similar."""
    rows = normalize(embedding).astype(np.float32, copy=False)
    start = _pca(rows, dimensions)
    if method == "PCA" or len(rows) < MIN_POINTS or not start[:, 0].any():
        return start
    if method == "t-SNE":
        perplexity = min(30, (len(rows) - 1) / 3)
        initial = start / start[:, 0].std() * 1e-4
        return TSNE(dimensions, perplexity=perplexity, init=initial, max_iter=500, random_state=0).fit_transform(rows)
    return _umap(rows, start)


def _pca(rows: np.ndarray, dimensions: int) -> np.ndarray:
    centred = rows - rows.mean(axis=0)
    positions = centred @ principal_axes(centred, dimensions)
    return np.pad(positions, ((0, 0), (0, dimensions - positions.shape[1])))


def _umap(rows: np.ndarray, start: np.ndarray) -> np.ndarray:
    from umap import UMAP

    # Exact neighbours spare UMAP from compiling its own search, and Euclidean ones disconnect no point.
    count = min(NEIGHBOURS, len(rows) - 1)
    with on_cores():
        nearest, cosines = nearest_others(rows, np.arange(len(rows)), count - 1)
    distances = np.sqrt(np.maximum(2 - 2 * cosines, 0))
    # UMAP wants each row's first neighbour to be itself, which a search among equal rows does not promise.
    distances, nearest = np.pad(distances, ((0, 0), (1, 0))), np.column_stack([np.arange(len(rows)), nearest])
    jitter = np.random.default_rng(0).normal(scale=1e-4, size=start.shape)
    warnings.filterwarnings("ignore", "precomputed_knn")
    return UMAP(
        n_neighbors=count,
        n_components=start.shape[1],
        # The Cauchy kernel 1 / (1 + d^2) keeps more true neighbours than a curve fitted to min_dist, and is quicker.
        a=1.0,
        b=1.0,
        # The push of the usual five negatives, from four.
        negative_sample_rate=4,
        repulsion_strength=1.25,
        init=(start + jitter).astype(np.float32),
        precomputed_knn=(nearest.astype(np.int32), distances.astype(np.float32), None),
        force_approximation_algorithm=True,
        compatibility_layout=True,
        # A large map is as trustworthy after a hundred.
        n_epochs=int(np.clip(2_000_000 // len(rows), 100, 200)),
        random_state=0,
        n_jobs=1,
    ).fit_transform(rows)


def trustworthiness(embedding: np.ndarray, positions: np.ndarray, limit: int = 500) -> float | None:
    """Venna and Kaski's measure: 1 when every neighbour on the map is a true one, about 0.5 at random.

    It is averaged over a sample of nodes, each ranked against up to MAX_RANKED others. Ties share their ranks.
    """
    # Evenly spaced, so that these are not the nodes that the map was fitted to.
    step = -(-len(embedding) // MAX_RANKED)
    embedding, positions = embedding[::step], positions[::step]
    rows, n_nodes = normalize(embedding), len(embedding)
    count = min(10, (n_nodes - 1) // 2)
    if count < 1:
        return None
    nodes = sample(n_nodes, limit)
    on_map = NearestNeighbors(n_neighbors=count + 1).fit(positions).kneighbors(positions[nodes])[1]
    penalty = 0
    for node, near, similarity in zip(nodes, on_map, rows[nodes] @ rows.T, strict=True):
        similarity[node] = -np.inf
        theirs = similarity[near[near != node][:count], None]
        ranks = (1 + np.count_nonzero(similarity > theirs, axis=1) + np.count_nonzero(similarity >= theirs, axis=1)) / 2
        penalty += np.maximum(ranks - count, 0).sum()
    return float(1 - 2 * penalty / (len(nodes) * count * (2 * n_nodes - 3 * count - 1)))


def aligned(positions: np.ndarray, reference: np.ndarray) -> np.ndarray:
    """Rotate, flip and scale a map onto another of the same nodes. Its shape does not change."""
    centred, target = positions - positions.mean(axis=0), reference - reference.mean(axis=0)
    rotation, _ = orthogonal_procrustes(centred, target)
    scale = (np.linalg.norm(target) or 1) / (np.linalg.norm(centred) or 1)
    return (centred @ rotation * scale + reference.mean(axis=0)).astype(np.float32)


def spring_layout(adjacency: sparse.csr_array) -> np.ndarray:
    """A force layout, which is quadratic: for at most MAX_SPRING_NODES nodes."""
    graph = nx.from_scipy_sparse_array(adjacency)
    positions = np.array(list(nx.spring_layout(graph, weight=None, seed=0, method="energy").values()))
    # Stray components drift far out, and would leave the rest a knot in the middle.
    radii = np.linalg.norm(positions, axis=1, keepdims=True) + 1e-9
    reach = np.quantile(radii, 0.8)
    return positions / radii * np.tanh(radii / reach)
