"""Communities for a run whose model gives none, found without labels or a given count."""

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

from netemb.core.matrices import entry_rows
from netemb.evaluation.scores import clusters
from netemb.graph.diffusion import diffused_noise

COUNTS = (2, 3, 4, 6, 8, 12, 16, 24, 32)


def modularity(links: sparse.csr_array, members: np.ndarray) -> float:
    """Newman's Q: the share of the links' weight inside communities, less what the degrees alone would put there."""
    inside = links.data[members[entry_rows(links)] == members[links.indices]].sum()
    return float(inside / links.sum() - np.sum((np.bincount(members, links.sum(axis=1)) / links.sum()) ** 2))


def find_communities(links: sparse.csr_array, vectors: np.ndarray | None) -> np.ndarray:
    """(n,): k-means, with the count that has the highest modularity. Without vectors, the links alone decide."""
    rows = diffused_noise(links, 48, np.random.default_rng(0)) if vectors is None else vectors
    with threadpool_limits(1):
        return max((clusters(rows, count) for count in COUNTS), key=lambda members: modularity(links, members))
