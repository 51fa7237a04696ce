"""The known labels in five folds, so that each can be estimated without itself."""

import numpy as np
from scipy import sparse

from netemb.core.budget import Budget
from netemb.core.labels import class_sizes
from netemb.core.matrices import with_values
from netemb.graph.absorbing import one_hot, rough_estimate

FOLDS = 5
ALL_LABELS = FOLDS
# Unknown nodes that stand for the rest in a ranking: this many, or as many as are known.
MIN_BACKGROUND = 2_000


class Folds:
    """The cases are the nodes whose targets a model learns from and is checked on: the known ones and their classes.

    In a ranking the target is 1 for the `ranked` class and 0 for the rest, which a sample of unknown nodes joins.
    folds: (n,), each case's stratified fold, and ALL_LABELS for the other nodes.
    """

    def __init__(self, labels: np.ndarray, n_classes: int, ranked: int | None, random: np.random.Generator) -> None:
        self.labels, self.n_classes, self.ranked, self.unknown = labels, n_classes, ranked, labels < 0
        self.cases, sizes = np.flatnonzero(~self.unknown), class_sizes(labels, n_classes)
        self.proportions = sizes / sizes.sum()
        if ranked is not None:
            background = random.permutation(np.flatnonzero(self.unknown))[: max(MIN_BACKGROUND, sizes.sum())]
            self.cases = np.union1d(self.cases, background)
        self.targets = labels[self.cases] if ranked is None else (labels[self.cases] == ranked).astype(int)
        self.target_sizes = np.bincount(self.targets, minlength=n_classes if ranked is None else 2)
        self.folds = np.full(len(labels), ALL_LABELS, np.int8)
        by_target = self.cases[np.lexsort((random.random(len(self.cases)), self.targets))]
        self.folds[by_target] = np.arange(len(by_target)) % FOLDS
        # (n, folds + 1, c), and which of those rows are free to change.
        self.clamped = np.repeat(one_hot(labels, n_classes).astype(np.float32)[:, None], FOLDS + 1, axis=1)
        self.clamped[self.cases, self.folds[self.cases]] = 0
        self.free = self.clamped.sum(axis=2, keepdims=True) == 0

    def estimate(self, steps: sparse.csr_array, damping: float) -> np.ndarray:
        """(n, folds + 1, c): eq. 3 in one view, for every fold at once."""
        chances, length = with_values(steps, steps.data.astype(np.float32)), Budget.of(len(self.folds)).rough_steps
        estimate = rough_estimate(chances, self.clamped, self.free, damping, length)
        # A fold that holds more of a class out would count against that very class.
        sizes = self.clamped.sum(axis=0)
        left = sizes / np.maximum(sizes.sum(axis=1, keepdims=True), 1)
        estimate *= np.divide(self.proportions, left, out=np.ones_like(left), where=left > 0)
        return estimate

    def held_out(self, estimate: np.ndarray) -> np.ndarray:
        """(n, c): each node's estimate from the fold that left it out."""
        return estimate[np.arange(len(estimate)), self.folds]

    def for_targets(self, evidence: np.ndarray) -> np.ndarray:
        """From a column for each class to one for each target. Nothing is evidence for the rest of a ranking."""
        if self.ranked is None:
            return evidence
        return np.stack([np.zeros_like(evidence[..., 0]), evidence[..., self.ranked]], axis=-1)

    def sample(self, limit: int, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        """About `limit` places among the cases, with small classes whole, and how many cases each stands for."""
        most = len(self.cases) if len(self.cases) <= limit else max(20, limit // len(np.unique(self.targets)))
        order = np.lexsort((random.random(len(self.cases)), self.targets))
        starts = np.cumsum(self.target_sizes) - self.target_sizes
        taken = np.sort(order[np.arange(len(order)) - starts[self.targets[order]] < most])
        return taken, np.maximum(self.target_sizes / most, 1)[self.targets[taken]]
