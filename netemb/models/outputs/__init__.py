"""What a fitted model gives. Scores, exports and pages ask which of these a run has, never which model made it."""

from dataclasses import dataclass, field, fields
from functools import cached_property

import numpy as np
import pandas as pd

from netemb.core.labels import class_sizes, only_class, sought_class
from netemb.core.network import UNKNOWN
from netemb.models.outputs.evidence import Evidence

NO_EVIDENCE = "no evidence"


@dataclass(frozen=True, eq=False)
class Embedding:
    """vectors: (n, d) float32. uncertainty: (n,), each node's average posterior standard deviation."""

    vectors: np.ndarray
    uncertainty: np.ndarray | None = None


@dataclass(frozen=True, eq=False)
class Communities:
    """members: (n,) integers, found without labels.

    block_rates: (k, k), from a block model: how many times more often two communities link than their degrees
    alone would make them. Such communities are called modules.
    stability: how well those from other seeds agree, where the model has looked. told: the count that it was given.
    """

    members: np.ndarray
    block_rates: np.ndarray | None = None
    stability: float | None = None
    told: int | None = None


@dataclass(frozen=True, eq=False)
class HeldOut:
    """Predictions for known labels, each made without that label: what a self-check is scored on.

    targets: (cases,) classes; or in a ranking, 1 for its class and 0 for a sample of the other nodes.
    proba: (cases, targets). rivals: the same from each simpler model, by its name.
    """

    targets: np.ndarray
    proba: np.ndarray
    rivals: dict[str, np.ndarray]
    is_ranking: bool


@dataclass(frozen=True, eq=False)
class Predictions:
    """proba: (n, c). seen: the labels that the model was shown, -1 elsewhere. reached: the nodes with any evidence.

    ranked: the class that it was asked to rank by.
    """

    proba: np.ndarray
    classes: list[str]
    seen: np.ndarray
    reached: np.ndarray | None = None
    ranked: int | None = None
    held_out: HeldOut | None = None

    @cached_property
    def ranked_class(self) -> int | None:
        """`ranked`, or else the only class that was known. Its column of `proba` is then a ranking."""
        return only_class(class_sizes(self.seen, len(self.classes))) if self.ranked is None else self.ranked

    @cached_property
    def sought_class(self) -> int | None:
        """The class that is ranked by, or of two the one to look for."""
        sizes = class_sizes(self.seen, len(self.classes))
        return sought_class(self.classes, sizes) if self.ranked_class is None else self.ranked_class

    def table(self, names: list[str]) -> pd.DataFrame:
        """node, known, and then predicted and probability; or in a ranking, influence."""
        table = pd.DataFrame({"node": names, "known": self.seen != UNKNOWN})
        if self.ranked_class is not None:
            return table.assign(influence=self.proba[:, self.ranked_class])
        likeliest = np.array(self.classes, object)[self.proba.argmax(axis=1)]
        predicted = likeliest if self.reached is None else np.where(self.reached, likeliest, NO_EVIDENCE)
        return table.assign(predicted=predicted, probability=self.proba.max(axis=1))


@dataclass(frozen=True, eq=False)
class ViewWeights:
    """round_predictions: (rounds + 1, n), a class for each node after each round of training."""

    weights: dict[str, float]
    round_predictions: np.ndarray | None = None


@dataclass(frozen=True, eq=False)
class Outputs:
    """notes: what the model decided by itself, in words."""

    embedding: Embedding | None = None
    communities: Communities | None = None
    predictions: Predictions | None = None
    evidence: Evidence | None = None
    views: ViewWeights | None = None
    notes: list[str] = field(default_factory=list)

    @property
    def held_out(self) -> HeldOut | None:
        return self.predictions.held_out if self.predictions else None

    @property
    def present(self) -> tuple[str, ...]:
        return tuple(item.name for item in fields(self) if getattr(self, item.name))
