"""What a selection lights on a map."""

import numpy as np

from netemb.core.sampling import sample
from netemb.figures.maps import Emphasis
from netemb.ui.selection import Selection

MAX_OWN_LINKS = 500


def emphasis_of(selection: Selection, near: np.ndarray | None = None) -> Emphasis | None:
    """A group; or a node with its links, and with those `near` it that a list beside the map shows."""
    network, node = selection.network, selection.node
    if node is None:
        return None if (group := selection.group) is None else Emphasis(group)
    if edges := network.edge_list:
        rows = np.flatnonzero((edges.ends[:, 0] == node) | (edges.ends[:, 1] == node))
        links = np.unique(np.column_stack([edges.ends[rows], edges.is_negative[rows]]), axis=0)
    else:
        others = network.neighbours(node)
        links = np.column_stack([np.full_like(others, node), others, np.zeros_like(others)])
    drawn = links[sample(len(links), MAX_OWN_LINKS)]
    lit = np.array([node]) if near is None else np.append(near, node)
    return Emphasis(lit, node, drawn[:, :2], drawn[:, 2] > 0, network.directed, len(links))
