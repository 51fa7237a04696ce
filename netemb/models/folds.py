"""The label estimates that Algorithm 1 iterates on, made for five held-out folds at once."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from netemb.core.budget import Budget
from netemb.core.labels import class_sizes, only_class
from netemb.core.matrices import with_values
from netemb.graph.absorbing import SHARPNESS, class_scales, normalised, one_hot, propagate

FOLDS = 5
ALL_LABELS = FOLDS


class KnownLabels:
    """The known labels, whole and with each of five stratified folds held out."""

    def __init__(self, labels: np.ndarray, n_classes: int, random: np.random.Generator) -> None:
        self.nodes = np.flatnonzero(labels >= 0)
        self.classes = labels[self.nodes]
        self.proportions = class_sizes(labels, n_classes) / len(self.nodes)
        self.one_class = only_class(self.proportions) is not None
        self.folds = np.full(len(labels), ALL_LABELS, np.int8)
        by_class = self.nodes[np.lexsort((random.random(len(self.nodes)), self.classes))]
        self.folds[by_class] = np.arange(len(by_class)) % FOLDS
        self.unknown = labels < 0
        # (n, folds + 1, c), and which of those rows are free to change.
        self.clamped = np.repeat(one_hot(labels, n_classes).astype(np.float32)[:, None], FOLDS + 1, axis=1)
        self.clamped[self.nodes, self.folds[self.nodes]] = 0
        self.free = self.clamped.sum(axis=2, keepdims=True) == 0

    def estimate(self, steps: sparse.csr_array, damping: float) -> np.ndarray:
        """(n, folds + 1, c): eq. 3 in one view, for every fold at once."""
        chances, length = with_values(steps, steps.data.astype(np.float32)), Budget.of(len(self.folds)).rough_steps
        return propagate(chances, self.clamped, self.free, damping, length)[0]

    def held_out(self, estimate: np.ndarray) -> np.ndarray:
        """(known, c): each known node's estimate from the fold that left it out."""
        return estimate[self.nodes, self.folds[self.nodes]]

    def scales(self, evidence: np.ndarray) -> np.ndarray:
        return class_scales(evidence[self.unknown], self.proportions)

    def sharpened(self, evidence: np.ndarray) -> np.ndarray:
        """A long walk's estimates are far flatter than their accuracy warrants."""
        return normalised(normalised(evidence, self.proportions) ** SHARPNESS, self.proportions)

    def likelihood(self, estimate: np.ndarray) -> np.ndarray:
        """(known,): how much a view's held-out estimate favours each known label, as a multiple of chance's."""
        held_out, own = self.held_out(estimate), (np.arange(len(self.nodes)), self.classes)
        if self.one_class:
            # Every label is right, so what counts is reaching the held-out nodes more than the rest.
            typical = estimate[self.unknown, :FOLDS, self.classes[0]].mean() if self.unknown.any() else 1
            return held_out[own] / max(typical, 1e-12)
        scaled = held_out * self.scales(estimate[:, ALL_LABELS])
        return self.sharpened(scaled)[own] / self.proportions[self.classes]


@dataclass(frozen=True)
class Mix:
    """Eq. 6 for every fold: evidence (n, folds + 1, c), already multiplied by the class scales."""

    known: KnownLabels
    evidence: np.ndarray

    @classmethod
    def of(cls, known: KnownLabels, estimates: Sequence[np.ndarray], weights: np.ndarray) -> "Mix":
        evidence = np.zeros_like(estimates[0])
        for weight, estimate in zip(weights, estimates, strict=True):
            evidence += np.float32(weight) * estimate
        evidence *= known.scales(evidence[:, ALL_LABELS])
        return cls(known, evidence)

    def beliefs(self) -> np.ndarray:
        """(n, folds + 1, c): what S is trained against. With one class known, the other column is the rest."""
        if self.known.one_class:
            influence = self.evidence.sum(axis=2, keepdims=True).clip(0, 1)
            return np.concatenate([influence, 1 - influence], axis=2)
        by_fold = [self.known.sharpened(self.evidence[:, fold]).astype(np.float32) for fold in range(FOLDS + 1)]
        return np.stack(by_fold, axis=1)

    def predictions(self) -> np.ndarray:
        """(n,): a class for each node, with each known node predicted from the other folds."""
        evidence = self.evidence[np.arange(len(self.evidence)), self.known.folds]
        return normalised(evidence, self.known.proportions).argmax(axis=1)
