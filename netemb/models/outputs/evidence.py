"""The evidence behind predictions: absorbing walks, whose graphs, weights and class scales are held fixed.

It is a linear map from known labels to evidence, so it can be read in either direction.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse

from netemb.core.budget import Budget
from netemb.core.labels import only_class
from netemb.graph.absorbing import EXACT, Push, arrivals, normalised, one_hot, propagate
from netemb.graph.views import Graph

MAX_STEPS = 1000


@dataclass(frozen=True, eq=False)
class Evidence:
    """graphs: those with weight. lengths: how many steps each one's walk was followed. labels: -1 where unknown.

    influence: (n, c), each class's summed shares. totals: `source_totals`, once it has been worked out.
    """

    graphs: list[Graph]
    weights: np.ndarray
    lengths: np.ndarray
    damping: float
    labels: np.ndarray
    proportions: np.ndarray
    scales: np.ndarray
    influence: np.ndarray
    totals: np.ndarray | None = None

    @classmethod
    def solve(
        cls, graphs: Sequence[Graph], weights: np.ndarray, damping: float, labels: np.ndarray, proportions: np.ndarray
    ) -> "Evidence":
        """Follow each walk until it settles. The classes' scales are 1."""
        used = np.flatnonzero(weights).tolist()
        clamped, free = one_hot(labels, len(proportions)), labels[:, None] < 0
        tolerance = Budget.of(len(labels)).tolerance
        solved = [propagate(graphs[at].steps, clamped, free, damping, MAX_STEPS, tolerance) for at in used]
        estimates, lengths = zip(*solved, strict=True)
        return cls(
            [graphs[at] for at in used],
            weights[used],
            np.array(lengths),
            damping,
            labels,
            proportions,
            np.ones(len(proportions)),
            np.tensordot(weights[used], estimates, axes=1),
        )

    @cached_property
    def free(self) -> np.ndarray:
        return self.labels < 0

    @property
    def is_ranking(self) -> bool:
        """With one class known there is nothing to weigh it against: nodes are ranked by its influence."""
        return only_class(self.proportions) is not None

    def proba(self, influence: np.ndarray) -> np.ndarray:
        """From each class's summed shares (..., c). In a ranking, the rest is spread over any other classes."""
        if not self.is_ranking:
            return normalised(influence * self.scales, self.proportions)
        others = self.proportions == 0
        return influence + np.maximum(1 - influence.sum(axis=-1, keepdims=True), 0) * others / max(others.sum(), 1)

    def shares_of(self, node: int, push: Push = EXACT) -> np.ndarray:
        """(graphs, n): w_v B_v[node, s]. A known node is its own source."""
        if not self.free[node]:
            return np.outer(self.weights, self._only(node))
        return self._arrivals([graph.steps for graph in self.graphs], self._only(node), push) * ~self.free

    def reach_of(self, source: int, push: Push = EXACT) -> np.ndarray:
        """(n,): the share that a known node has in each unknown one, by walking against the arrows."""
        backwards = [graph.backwards for graph in self.graphs]
        return self._arrivals(backwards, self._only(source), push).sum(axis=0) * self.free

    def source_totals(self) -> np.ndarray:
        """(n,): each known node's shares, summed over all the unknown nodes."""
        if self.totals is not None:
            return self.totals
        return self._arrivals([graph.steps for graph in self.graphs], self.free, EXACT).sum(axis=0) * ~self.free

    def _only(self, node: int) -> np.ndarray:
        return np.arange(len(self.labels)) == node

    def _arrivals(self, steps: Sequence[sparse.csr_array], start: np.ndarray, push: Push) -> np.ndarray:
        """Each graph gets the part of the mass, and of the work, that its weight earns."""
        found = []
        for step, weight, length in zip(steps, self.weights, self.lengths, strict=True):
            part = Push(push.least, weight * push.max_work)
            found.append(arrivals(step, weight * start, self.free, self.damping, length, part))
        return np.array(found)

    def relabelled(self, changes: Mapping[int, int]) -> "Evidence":
        """With some nodes given another class, or -1 to withdraw their label. Only `shares_of` then holds."""
        labels = self.labels.copy()
        labels[list(changes)] = list(changes.values())
        return replace(self, labels=labels, totals=None)
