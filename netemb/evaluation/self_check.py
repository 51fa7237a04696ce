"""How far to trust a run, from its known labels alone: scores with intervals, beside the best simple rival's."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.stats import norm
from sklearn.metrics import average_precision_score, roc_auc_score

from netemb.core.labels import sought_class
from netemb.evaluation.scores import TITLES, Score
from netemb.models.outputs import HeldOut, Predictions

KEYS = ("cv_accuracy", "cv_roc_auc", "cv_average_precision", "calibration_error")
# With this share of the cases in one class, accuracy says little.
LOPSIDED = 0.75
# Folds learn from each other's labels, so their mean varies more than a fresh sample's: by about this factor.
SHARED_LABELS = 2
MAX_BINS, MIN_BIN = 10, 20
MAX_AVERAGED_CLASSES = 40
Estimate = tuple[float, tuple[float, float] | None]


def score_interval(value: float, variance: Callable[[np.ndarray], np.ndarray]) -> Estimate:
    """With the true values that it is within 95% sampling error of, as in Wilson's. It has width at 100% too."""
    truths = np.union1d(np.linspace(0, 1, 2001), [value])
    inside = truths[(truths - value) ** 2 <= norm.ppf(0.975) ** 2 * SHARED_LABELS * variance(truths)]
    return float(value), (float(inside[0]), float(inside[-1]))


def reliability(proba: np.ndarray, targets: np.ndarray, sought: int | None = None) -> pd.DataFrame:
    """probability, observed, cases: over bins of equal size, the top probability or else the `sought` class's."""
    said = proba.max(axis=1) if sought is None else proba[:, sought]
    is_right = targets == (proba.argmax(axis=1) if sought is None else sought)
    bins = np.array_split(np.argsort(said, kind="stable"), np.clip(len(targets) // MIN_BIN, 1, MAX_BINS))
    rows = [(said[cases].mean(), is_right[cases].mean(), len(cases)) for cases in bins]
    return pd.DataFrame(rows, columns=["probability", "observed", "cases"])


def calibration_error(proba: np.ndarray, targets: np.ndarray) -> float:
    bins = reliability(proba, targets)
    return float(np.average(abs(bins.probability - bins.observed), weights=bins.cases))


def _can_check(held_out: HeldOut) -> bool:
    """A class's only known node cannot be found from the others."""
    return int(np.count_nonzero(np.bincount(held_out.targets) > 1)) > 1


@dataclass(frozen=True, eq=False)
class SelfCheck:
    held_out: HeldOut
    classes: list[str]

    @classmethod
    def of(cls, predictions: Predictions | None) -> "SelfCheck | None":
        """None where there are no held-out predictions, or too few to tell two classes apart."""
        if predictions and predictions.held_out and _can_check(predictions.held_out):
            return cls(predictions.held_out, predictions.classes)
        return None

    @cached_property
    def sizes(self) -> np.ndarray:
        return np.bincount(self.held_out.targets, minlength=self.held_out.proba.shape[1])

    @cached_property
    def sought(self) -> int | None:
        """Of two targets, the one to look for."""
        return 1 if self.held_out.is_ranking else sought_class(self.classes[: len(self.sizes)], self.sizes)

    @cached_property
    def keys(self) -> tuple[str, ...]:
        """The one to go by comes first. A ranking has no verdicts or probabilities to check."""
        if self.held_out.is_ranking:
            return KEYS[2:0:-1]
        if self.sizes.max() < LOPSIDED * self.sizes.sum():
            return KEYS
        # The average precision of the commoner class is high whatever the model does.
        return (KEYS[1], KEYS[2], KEYS[0], KEYS[3]) if self.sought == self.sizes.argmax() else (*KEYS[2::-1], KEYS[3])

    @cached_property
    def rival(self) -> tuple[str, np.ndarray]:
        """The best by the leading score, and its probabilities."""
        trivial = np.tile(self.sizes / self.sizes.sum(), (self.sizes.sum(), 1))
        rivals = {"chance" if self.held_out.is_ranking else "majority class": trivial} | self.held_out.rivals
        return max(rivals.items(), key=lambda rival: self._measure(self.keys[0], rival[1])[0])

    @property
    def charted(self) -> str:
        """Whose probability a reliability chart shows."""
        return "the predicted class" if self.sought is None or self.held_out.is_ranking else self.classes[self.sought]

    def title(self, key: str) -> str:
        """Within a table of the self-check."""
        title = TITLES[key].removeprefix("Self-check ")
        is_of_one = key == "cv_average_precision" and self.sought is not None and not self.held_out.is_ranking
        return title[0].upper() + title[1:] + f" ({self.charted})" * is_of_one

    def scores(self) -> dict[str, Score]:
        (name, theirs), scores = self.rival, {}
        for key in self.keys:
            (value, interval), (floor, floor_interval) = (
                self._measure(key, found) for found in (self.held_out.proba, theirs)
            )
            scores[key] = Score(value, floor, name, self._method(key), interval, floor_interval)
        return scores

    def reliabilities(self) -> dict[str, pd.DataFrame]:
        """This model's and its rival's. Empty for a ranking."""
        both = {} if self.held_out.is_ranking else dict([("this model", self.held_out.proba), self.rival])
        return {name: reliability(proba, self.held_out.targets, self.sought) for name, proba in both.items()}

    def _measure(self, key: str, proba: np.ndarray) -> Estimate:
        targets, count = self.held_out.targets, len(proba)
        if key == "calibration_error":
            return calibration_error(proba, targets), None
        if key == "cv_accuracy":
            return score_interval(np.mean(proba.argmax(axis=1) == targets), lambda truth: truth * (1 - truth) / count)
        # Several classes are each set against the rest. One with a single case cannot be found from the others.
        largest = np.argsort(-self.sizes, kind="stable")[
            : np.clip(np.count_nonzero(self.sizes > 1), 1, MAX_AVERAGED_CLASSES)
        ]
        classes = largest if self.sought is None else np.array([self.sought])
        measure = roc_auc_score if key == "cv_roc_auc" else average_precision_score
        value = np.mean([measure(targets == target, proba[:, target]) for target in classes])
        inside = self.sizes[classes][:, None]

        def variance(truth: np.ndarray) -> np.ndarray:
            """A binomial's over the class's cases; for ROC-AUC, Hanley and McNeil's in Newcombe's symmetric form."""
            each = truth * (1 - truth) / inside
            if key == "cv_roc_auc":
                spread = (1 - truth) / (2 - truth) + truth / (1 + truth)
                each = each * (1 + (count / 2 - 1) * spread) / (count - inside)
            return each.sum(axis=0) / len(classes) ** 2

        return score_interval(value, variance)

    def _method(self, key: str) -> str:
        if self.held_out.is_ranking:
            return (
                f"The {self.sizes[1]:,} known members, each held out, against {self.sizes[0]:,} other nodes. Members "
                "that are not known count against it, so this is a lower bound."
            )
        method = f"On the {self.sizes.sum():,} known labels, each predicted without itself."
        if key == "calibration_error":
            bins = len(reliability(self.held_out.proba, self.held_out.targets))
            over = f"over {bins} bin{'s' * (bins > 1)}"
            return f"The mean gap between the top probability and accuracy, {over}. Lower is better. {method}"
        if key == "cv_accuracy":
            return method
        return f"{method} It is {'the mean over the classes' if self.sought is None else f'for {self.charted}'}."
