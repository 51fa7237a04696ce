"""Who is near whom in the full space, and how much two embeddings differ about it."""

import numpy as np
from sklearn.preprocessing import normalize

from netemb.graph.nearest import nearest_others

NEIGHBOURS = 10


def nearest(
    directions: np.ndarray, node: int, count: int = NEIGHBOURS, without: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """The other nodes with the largest cosines with this one, best first, and those cosines. Rows have unit length."""
    without = np.empty(0, int) if without is None else without
    [found], [cosines] = nearest_others(directions, np.array([node]), count + len(without))
    kept = np.flatnonzero(~np.isin(found, without))[:count]
    return found[kept], cosines[kept]


def neighbour_lists(embedding: np.ndarray, nodes: np.ndarray) -> np.ndarray:
    """(len(nodes), up to 10): the nodes' nearest others by cosine."""
    return nearest_others(normalize(embedding), nodes, NEIGHBOURS)[0]


def disagreement(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Per node, the share of its neighbours in one list that the other list lacks."""
    return 1 - (first[:, :, None] == second[:, None, :]).any(axis=2).mean(axis=1)
