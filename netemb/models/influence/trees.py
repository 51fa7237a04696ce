"""Extremely randomised trees, grown by scikit-learn and kept as arrays."""

import warnings
from dataclasses import dataclass

import numba
import numpy as np
from sklearn.tree import ExtraTreeClassifier

# The most cases that one tree is grown on, which also keeps its nodes within 16 bits.
MAX_BAG = 12_000
# In a ranking, a bag holds at most this many of the rest for each known node, and some more.
REST_PER_KNOWN, MORE_REST = 5, 50
SPLIT_SHARE, MAX_SPLIT_COLUMNS = 0.7, 150


@dataclass(frozen=True, eq=False)
class Trees:
    """All trees' nodes, of which tree t's begin at starts[t]. children: (nodes, 2) within a tree, -1 at a leaf."""

    starts: np.ndarray
    columns: np.ndarray
    thresholds: np.ndarray
    children: np.ndarray

    @classmethod
    def of(cls, grown: list[ExtraTreeClassifier]) -> "Trees":
        trees = [estimator.tree_ for estimator in grown]
        return cls(
            np.cumsum([0, *(tree.node_count for tree in trees[:-1])]),
            np.concatenate([tree.feature for tree in trees], dtype=np.int32),
            np.concatenate([tree.threshold for tree in trees]),
            np.vstack([np.column_stack([tree.children_left, tree.children_right]) for tree in trees], dtype=np.int32),
        )

    def leaves(self, rows: np.ndarray) -> np.ndarray:
        """(trees, n): the leaf that each of the rows (n, d) falls in."""
        return _descend(self.starts, self.columns, self.thresholds, self.children, rows)


def grow(
    rows: np.ndarray, targets: np.ndarray, count: int, leaf: int, is_ranking: bool, random: np.random.Generator
) -> tuple[Trees, np.ndarray, np.ndarray]:
    """The trees; (trees, cases), whether each was grown without a case; and each column's importance.

    Each class is drawn from apart, so that no bag misses a rare one.
    """
    members = [np.flatnonzero(targets == target) for target in np.unique(targets)]
    most = len(targets) if len(targets) <= MAX_BAG else max(1, MAX_BAG // len(members))
    if is_ranking:
        most = min(most, REST_PER_KNOWN * len(members[-1]) + MORE_REST)
    tried = min(max(1, round(SPLIT_SHARE * rows.shape[1])), MAX_SPLIT_COLUMNS)
    grown, unseen = [], np.ones((count, len(targets)), bool)
    splits = np.random.RandomState(random.integers(2**31))
    for at in range(count):
        drawn = np.concatenate([random.choice(nodes, min(len(nodes), most)) for nodes in members])
        bag, times = np.unique(drawn, return_counts=True)
        unseen[at, bag] = False
        tree = ExtraTreeClassifier(min_samples_leaf=leaf, max_features=tried, random_state=splits)
        with warnings.catch_warnings():
            # scikit-learn doubts classes that are nearly as many as the cases, which few labels make ordinary.
            warnings.simplefilter("ignore", UserWarning)
            grown.append(tree.fit(np.asfortranarray(rows[bag]), targets[bag], times, check_input=False))
    gains = sum(tree.tree_.compute_feature_importances(normalize=False) for tree in grown)
    return Trees.of(grown), unseen, np.maximum(gains, 0)


@numba.njit(cache=True, nogil=True)
def _descend(
    starts: np.ndarray, columns: np.ndarray, thresholds: np.ndarray, children: np.ndarray, rows: np.ndarray
) -> np.ndarray:
    leaves = np.empty((len(starts), len(rows)), np.uint16)
    # A few rows at a time, so that they and a tree both stay in the cache.
    for first in range(0, len(rows), 256):
        for tree, start in enumerate(starts):
            for row in range(first, min(first + 256, len(rows))):
                node = 0
                while children[start + node, 0] >= 0:
                    node = children[start + node, int(rows[row, columns[start + node]] > thresholds[start + node])]
                leaves[tree, row] = node
    return leaves
