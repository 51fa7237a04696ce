"""Training that diverges can leave every node with one vector. The loss stays finite, but the run has failed."""

import numpy as np
from sklearn.preprocessing import normalize

from netemb.core.network import Network
from netemb.core.sampling import sample

SAMPLE = 2_000
# Directions that differ by less are the same but for float32's rounding.
ROUNDING = 1e-5


def collapse(embedding: np.ndarray, network: Network) -> str | None:
    """In words, if nine nodes in ten point the same way though their links differ. A star's leaves rightly do."""
    nodes = sample(network.n_nodes, SAMPLE)
    directions = normalize(embedding[nodes].astype(float))
    same = nodes[np.linalg.norm(directions - np.median(directions, axis=0), axis=1) < ROUNDING]
    if len(same) < 0.9 * len(nodes):
        return None
    # Nodes with the same neighbours, with or without each other, get the same sum of marks.
    marks = np.random.default_rng(0).integers(2**30, size=network.n_nodes).astype(float)
    sums = network.links[same] @ marks
    twins = max(np.unique(found, return_counts=True)[1].max() for found in (sums, sums + marks[same]))
    if 2 * twins >= len(same):
        return None
    return f"The embedding collapsed: {len(same) / len(nodes):.0%} of the nodes have the same vector."
