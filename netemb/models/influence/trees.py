"""Extremely randomised trees, grown by scikit-learn and kept as arrays."""

from copy import deepcopy
from dataclasses import dataclass

import numba
import numpy as np
from sklearn.tree import ExtraTreeClassifier

from netemb.core.cores import by_rows, each
from netemb.features.linear import unchecked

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
        leaves, arrays = np.empty((len(self.starts), len(rows)), np.uint16), vars(self).values()
        by_rows(lambda part: np.copyto(leaves[:, part], _descend(*arrays, rows[part])), len(rows), 4096)  # type: ignore[call-arg]
        return leaves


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
    plans, unseen = [], np.ones((count, len(targets)), bool)
    splits = np.random.RandomState(random.integers(2**31))
    for at in range(count):
        drawn = np.concatenate([random.choice(nodes, min(len(nodes), most)) for nodes in members])
        plans.append((*np.unique(drawn, return_counts=True), deepcopy(splits)))
        # A tree draws one number, so each gets the stream as the one before would leave it.
        splits.randint(2**31 - 1)
        unseen[at, plans[-1][0]] = False

    def fitted(plan: tuple[np.ndarray, np.ndarray, np.random.RandomState]) -> ExtraTreeClassifier:
        bag, times, seed = plan
        tree = ExtraTreeClassifier(min_samples_leaf=leaf, max_features=tried, random_state=seed)
        with unchecked():
            return tree.fit(np.asfortranarray(rows[bag]), targets[bag], times, check_input=False)

    grown = each(fitted, plans)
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
