"""The evidence behind predictions: absorbing walks and forests, whose weights and calibration are held fixed.

It is a linear map from known labels to evidence, so it can be read in either direction.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

import numpy as np
from scipy import sparse

from netemb.core.budget import Budget
from netemb.core.cores import each, together
from netemb.core.labels import class_sizes, only_class
from netemb.graph.absorbing import EXACT, Push, arrivals, one_hot, propagate
from netemb.graph.views import Graph
from netemb.models.outputs.calibration import calibrated
from netemb.models.outputs.forest import Forest

MAX_STEPS = 1000


@dataclass(frozen=True, eq=False)
class Evidence:
    """graphs, forests: those with weight. lengths: how many steps each graph's walk was followed.

    labels: -1 where unknown. proportions: the known classes', or in a ranking 1 for the ranked class.
    scales, power, floor: the calibration. influence: (n, c), each class's summed shares.
    totals: `source_totals`, once it has been worked out.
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
    forests: list[Forest] = field(default_factory=list)
    power: float = 1.0
    floor: float = 0.0

    @classmethod
    def solve(
        cls,
        graphs: Sequence[Graph],
        weights: np.ndarray,
        damping: float,
        labels: np.ndarray,
        n_classes: int,
        forests: Sequence[Forest] = (),
        ranked: int | None = None,
    ) -> "Evidence":
        """Follow each walk until it settles. It is not calibrated."""
        used, forests = np.flatnonzero(weights).tolist(), [forest for forest in forests if forest.weight]
        clamped, free, sizes = one_hot(labels, n_classes), labels[:, None] < 0, class_sizes(labels, n_classes)
        influence, lengths, tolerance = np.zeros_like(clamped), [], Budget.of(len(labels)).tolerance
        solved = each(lambda at: propagate(graphs[at].steps, clamped, free, damping, MAX_STEPS, tolerance), used)
        for at, (estimate, length) in zip(used, solved, strict=True):
            influence += weights[at] * estimate
            lengths.append(length)
        for forest in forests:
            influence += forest.weight * forest.influence(labels, n_classes)
        walks = ([graphs[at] for at in used], weights[used], np.array(lengths, int), damping)
        proportions = sizes / sizes.sum() if ranked is None else np.eye(n_classes)[ranked]
        return cls(*walks, labels, proportions, np.ones(n_classes), influence, forests=forests)

    @cached_property
    def free(self) -> np.ndarray:
        return self.labels < 0

    @property
    def ranked_class(self) -> int | None:
        """The class by whose influence the nodes are ranked, if there is nothing to weigh it against."""
        return only_class(self.proportions)

    @property
    def is_ranking(self) -> bool:
        return self.ranked_class is not None

    def proba(self, influence: np.ndarray, is_known: np.ndarray) -> np.ndarray:
        """From each class's summed shares (..., c).

        In a ranking, its class's shares count by their part of all the shares, so that cleared nodes weigh against
        it. The rest is spread over any other classes.
        """
        if self.is_ranking:
            others, totals = self.proportions == 0, influence.sum(axis=-1, keepdims=True)
            own = influence[..., ~others] * (influence[..., ~others] / np.where(totals > 0, totals, 1))
            spread = np.where(others, (1 - own) / max(others.sum(), 1), own)
            return np.where(is_known[..., None], influence > 0, spread)
        proba = calibrated(influence, self.proportions, self.scales, self.power, self.floor)
        return np.where(is_known[..., None], influence > 0, proba)

    def shares_of(self, node: int, push: Push = EXACT) -> np.ndarray:
        """(graphs + forests, n): w_v B_v[node, s]. A known node is its own source."""
        if not self.free[node]:
            return np.outer([*self.weights, *(forest.weight for forest in self.forests)], self._only(node))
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
        walks = [
            partial(
                arrivals,
                step,
                weight * start,
                self.free,
                self.damping,
                length,
                Push(push.least, weight * push.max_work),
            )
            for step, weight, length in zip(steps, self.weights, self.lengths, strict=True)
        ]
        found = together(*walks, *(partial(forest.shares, start, self.free) for forest in self.forests))
        return np.array(found) * np.array([1] * len(walks) + [forest.weight for forest in self.forests])[:, None]

    def relabelled(self, changes: Mapping[int, int]) -> "Evidence":
        """With some nodes given another class, or -1 to withdraw their label. Only `shares_of` then holds."""
        labels = self.labels.copy()
        labels[list(changes)] = list(changes.values())
        return replace(self, labels=labels, totals=None)
