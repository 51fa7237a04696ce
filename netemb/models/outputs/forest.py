"""A forest as evidence: in each tree, a node takes equal shares from the known nodes in its leaf."""

from dataclasses import dataclass

import numpy as np

from netemb.core.cores import by_rows
from netemb.core.matrices import TALL
from netemb.features.profile import Column


@dataclass(frozen=True, eq=False)
class Forest:
    """leaves: (trees, n). importances: how much each of the profile's `columns` mattered; they sum to 1.

    among_all: whether a leaf is shared among all its nodes, as in a ranking, so that unknown ones dilute it.
    """

    name: str
    leaves: np.ndarray
    among_all: bool
    columns: list[Column]
    importances: np.ndarray
    weight: float = 1

    def _sizes(self, leaves: np.ndarray, free: np.ndarray) -> np.ndarray:
        """For each leaf of one tree, the nodes that it is shared among."""
        return np.bincount(leaves, None if self.among_all else ~free)

    def influence(self, labels: np.ndarray, n_classes: int, unseen: np.ndarray | None = None) -> np.ndarray:
        """(n, c): each class's summed shares. A known node has its own label.

        unseen: (trees, n), whether a tree was grown without a node. With it, each node is estimated by those trees
        alone, and without its own label.
        """
        known = np.flatnonzero(labels >= 0)
        found, own = np.zeros((len(labels), n_classes)), np.eye(n_classes)[labels[known]]

        def tally(leaves: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            sizes, cells = (
                self._sizes(leaves, labels < 0)[:, None],
                leaves[known].astype(int) * n_classes + labels[known],
            )
            return np.bincount(cells, minlength=len(sizes) * n_classes).reshape(-1, n_classes), sizes

        def add(part: slice) -> None:
            cases = np.flatnonzero(labels[part] >= 0)
            marks = np.eye(n_classes)[labels[part][cases]]
            for tree, (leaves, (counts, sizes)) in enumerate(zip(self.leaves[:, part], tallies, strict=True)):
                shares = (counts / np.maximum(sizes, 1)).take(leaves, axis=0)
                if unseen is not None:
                    shares[cases] = (counts[leaves[cases]] - marks) / np.maximum(sizes[leaves[cases]] - 1, 1)
                    shares[~unseen[tree, part]] = 0
                found[part] += shares

        tallies = [*map(tally, self.leaves)]
        by_rows(add, len(labels), TALL)
        if unseen is not None:
            return found / np.maximum(unseen.sum(axis=0), 1)[:, None]
        found /= len(self.leaves)
        found[known] = own
        return found

    def shares(self, start: np.ndarray, free: np.ndarray) -> np.ndarray:
        """(n,): the shares that each node would have as a source, summed over the nodes of the mask `start`.

        Sharing a leaf is mutual, so from one known node it also gives that node's share in each of the others.
        """
        found = np.zeros(len(free))
        for leaves in self.leaves:
            sizes = self._sizes(leaves, free)
            found += (np.bincount(leaves[start], minlength=len(sizes)) / np.maximum(sizes, 1)).take(leaves)
        return found / len(self.leaves)
