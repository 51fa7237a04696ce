"""Eq. 6 for every fold: the label estimates that Algorithm 1 iterates on."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from netemb.core.cores import by_rows
from netemb.models.folds import Folds
from netemb.models.influence.weights import Blend


@dataclass(frozen=True)
class Mix:
    """evidence: (n, folds + 1, c)."""

    known: Folds
    blend: Blend
    evidence: np.ndarray

    @classmethod
    def of(cls, known: Folds, blend: Blend, estimates: Sequence[np.ndarray]) -> "Mix":
        """A forest's estimate is (n, 1, c), as it serves every fold."""
        evidence = np.zeros_like(known.clamped)
        for weight, estimate in zip(blend.weights, estimates, strict=True):
            if weight:
                evidence += np.float32(weight) * estimate
        return cls(known, blend, evidence)

    def beliefs(self) -> np.ndarray:
        """(n, folds + 1, c): what S is trained against. In a ranking, the columns are its class and the rest."""
        known, beliefs = self.known, np.empty_like(self.evidence)

        def believe(part: slice) -> None:
            found = self.evidence[part]
            found = found if known.ranked is not None else self.blend.proba(found, known.proportions)
            beliefs[part] = np.where(known.free[part], found, known.clamped[part])

        by_rows(believe, len(beliefs), 2_000)
        if known.ranked is None:
            return beliefs
        influence = beliefs[:, :, [known.ranked]].clip(0, 1)
        return np.concatenate([influence, 1 - influence], axis=2)

    def predictions(self) -> np.ndarray:
        """(n,): a class for each node, with each known node predicted from the other folds."""
        if self.known.ranked is not None:
            return np.full(len(self.evidence), self.known.ranked)
        return self.blend.proba(self.known.held_out(self.evidence), self.known.proportions).argmax(axis=1)
