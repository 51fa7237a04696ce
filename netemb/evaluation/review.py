"""What to expect from reviewing the top of a run's list, when the known labels may be no fair sample."""

from dataclasses import dataclass
from numbers import Integral

import numpy as np
from scipy.optimize import brentq, isotonic_regression
from scipy.special import expit, logit

from netemb.core.digits import percent
from netemb.core.errors import InputError, listed, unknown
from netemb.evaluation.self_check import SelfCheck
from netemb.models.outputs import Predictions


@dataclass(frozen=True, eq=False)
class Review:
    """nodes: all the unknown ones, the likeliest first. precisions: for each length of list, the share to expect.

    base_rate: the class's share of those nodes, which is `assumed` if it follows from the known labels.
    """

    label: str
    cases: int
    base_rate: float
    assumed: bool
    nodes: np.ndarray
    precisions: np.ndarray

    @property
    def precision(self) -> float:
        return float(self.precisions[self.cases - 1])

    @property
    def recall(self) -> float:
        return min(1.0, self.precision * self.cases / max(self.base_rate * len(self.nodes), 1e-300))

    def __str__(self) -> str:
        premise = "If" + (" the known labels are a fair sample, so that" if self.assumed else "")
        return (
            f"{premise} {percent(self.base_rate)} of the {len(self.nodes):,} unknown nodes are {self.label}, expect "
            f"about {self.precision * self.cases:,.0f} among the top {self.cases:,}: a precision of "
            f"{self.precision:.0%}, and {self.recall:.0%} of them all."
        )


def review(
    predictions: Predictions, cases: int | None = None, base_rate: float | None = None, label: str | None = None
) -> Review:
    """By default, as many cases as there should be members of the class."""
    sought, nodes = _sought(predictions, label), np.flatnonzero(predictions.seen < 0)
    if not len(nodes):
        raise InputError("Every label is known, so there is nothing to review.")
    if base_rate is not None and not 0 < base_rate < 1:
        raise InputError(
            f"The base rate must be above 0 and under 100%. The share {base_rate:g} is {100 * base_rate:g}%."
        )
    if cases is not None and not (isinstance(cases, Integral) and 1 <= cases <= len(nodes)):
        raise InputError(f"The number of cases must be a whole number from 1 to {len(nodes):,}, not {cases!r}.")
    nodes = nodes[np.argsort(-predictions.proba[nodes, sought], kind="stable")]
    proba, lengths = predictions.proba[nodes, sought], np.arange(1, len(nodes) + 1)
    if predictions.ranked_class is not None:
        precisions = _from_recall(predictions, lengths, base_rate)
    else:
        precisions = np.cumsum(proba if base_rate is None else at_base_rate(proba, base_rate)) / lengths
    rate = float(proba.mean() if base_rate is None else base_rate)
    cases = cases or max(1, round(rate * len(nodes)))
    return Review(predictions.classes[sought], int(cases), rate, base_rate is None, nodes, precisions)


def at_base_rate(proba: np.ndarray, base_rate: float) -> np.ndarray:
    """With all the odds multiplied by the one factor that gives them this mean."""
    logits = logit(proba.clip(1e-12, 1 - 1e-12))
    return expit(logits + brentq(lambda shift: expit(logits + shift).mean() - base_rate, -800, 800))


def _from_recall(predictions: Predictions, lengths: np.ndarray, base_rate: float | None) -> np.ndarray:
    """A list holds the same share of the unknown members as it would of the held-out known ones."""
    held_out = predictions.held_out
    if not (held_out and held_out.is_ranking and SelfCheck.of(predictions)):
        raise InputError("This ranking has no self-check to go by. Train it again, with two known labels or more.")
    if base_rate is None:
        raise InputError("A ranking cannot tell how common its class is. Give a base rate.")
    members, rest = (held_out.proba[held_out.targets == target, 1] for target in (1, 0))
    rest = np.sort(rest)
    # How far down the list each member would stand, with a tie in the middle.
    depths = 1 - (np.searchsorted(rest, members, "left") + np.searchsorted(rest, members, "right")) / (2 * len(rest))
    steps = np.arange(len(members) + 2) / (len(members) + 1)
    recalls = np.interp(lengths / len(lengths), [0, *np.sort(depths).clip(0.5 / len(rest)), 1], steps)
    # A few members give a ragged curve, and no case should be likelier than one above it.
    chances = isotonic_regression(np.diff(recalls, prepend=0) * base_rate * len(lengths), increasing=False).x
    return np.cumsum(np.minimum(chances, 1)) / lengths


def _sought(predictions: Predictions, label: str | None) -> int:
    if label is None:
        if predictions.sought_class is None:
            raise InputError(f"Say which class to look for: {listed(map(repr, predictions.classes), 12)}.")
        return predictions.sought_class
    ranked = predictions.ranked_class
    allowed = predictions.classes if ranked is None else [predictions.classes[ranked]]
    if str(label) not in allowed:
        raise unknown("class", label, allowed)
    return predictions.classes.index(str(label))
