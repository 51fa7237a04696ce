"""Eq. 7 and the calibration, fitted together to known labels that the views were not shown.

Together, because a walk's estimate can be nearly flat and still be the best: only once sharpened does it show that.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import brentq, minimize
from scipy.special import log_softmax, softmax

from netemb.core.sampling import sample
from netemb.models.folds import FOLDS, Folds
from netemb.models.outputs.calibration import calibrated

MAX_CASES = 10_000
# The log-likelihood that a view must add to be kept.
MIN_GAIN = 0.5
# Or the held-out cases that it alone must reach: enough to fit its weight to.
MIN_REACHED = 20
# Priors, which decide where labels are few: Dirichlet counts for the first view and the others, and then the mean
# and standard deviation of the logs of the power, the floor and the scales.
FIRST_COUNT, OTHER_COUNT = 1.0, 0.3
LOG_POWER, LOG_FLOOR, LOG_SCALE = (0.5, 1.0), (-1.0, 2.0), (0.0, 0.3)
# A ranking's scales only place the known class against the rest.
RANKING_LOG_SCALE = (0.0, 5.0)


@dataclass(frozen=True, eq=False)
class Blend:
    """weights: (views,), which sum to 1. The next three are `calibrated`'s. loss: the negative log-likelihood."""

    weights: np.ndarray
    scales: np.ndarray
    power: float
    floor: float
    loss: float

    def proba(self, evidence: np.ndarray, proportions: np.ndarray) -> np.ndarray:
        return calibrated(evidence, proportions, self.scales, self.power, self.floor)

    def as_sure_on(self, after: np.ndarray, before: np.ndarray, proportions: np.ndarray) -> "Blend":
        """With the power that gives the evidence `after` the mean top probability that this gives `before`.

        S sharpens the evidence more than it improves it, and has seen every label that could show so.
        """

        def sureness(evidence: np.ndarray, factor: float) -> float:
            return float(replace(self, power=factor * self.power).proba(evidence, proportions).max(axis=1).mean())

        def excess(factor: float) -> float:
            return sureness(after, factor) - target

        if not len(after):
            return self
        target = sureness(before, 1)
        return replace(self, power=self.power * brentq(excess, 0.5, 2)) if excess(0.5) < 0 < excess(2) else self


class Blender:
    """held_out: for each view, (n, c), each node's evidence without its own label. The first view is the last to go."""

    def __init__(self, held_out: list[np.ndarray], known: Folds, random: np.random.Generator) -> None:
        self.known, self.proportions = known, known.target_sizes / len(known.cases)
        self.evidence = np.array([known.for_targets(view[known.cases]) for view in held_out])
        some = sample(len(known.folds), MAX_CASES)
        self.spreads = np.array([self._spread(known.for_targets(view[some])) for view in held_out])
        taken, weights = known.sample(MAX_CASES, random)
        # The only known node of a class cannot be found from the others, however good the view.
        has_company = known.target_sizes[known.targets[taken]] > 1
        self.taken, self.case_weights = taken[has_company], (weights / weights.mean())[has_company]

    def _spread(self, evidence: np.ndarray) -> float:
        """How far a view's evidence strays from the class proportions. The priors count in this unit."""
        strays = evidence - evidence.sum(axis=1, keepdims=True) * self.proportions
        return float(np.sqrt(strays.var(axis=0).sum())) or np.inf

    def blend(self) -> Blend:
        """A view that adds too little gets no weight, so a useless one costs nothing.

        One stays if it is all that many nodes have, as those in small components without a known label.
        """
        kept, reaches = self._usable(), self.evidence[:, self.taken].sum(axis=2) > 0
        best = self._fit(kept)
        for view in sorted(kept, key=lambda view: (view == 0, best.weights[view] * self.spreads[view])):
            fewer = [other for other in kept if other != view]
            if not fewer or np.count_nonzero(reaches[view] & ~reaches[fewer].any(axis=0)) >= MIN_REACHED:
                continue
            if (found := self._fit(fewer)).loss - best.loss < MIN_GAIN:
                kept, best = fewer, found
        return best

    def cross_validated(self) -> np.ndarray:
        """(cases, targets): each case's probabilities, under a blend that was fitted to the other folds."""
        folds, proba = self.known.folds[self.known.cases], np.zeros(self.evidence.shape[1:])
        for fold in np.intersect1d(folds, range(FOLDS)):
            blend = self._fit(self._usable(), folds[self.taken] != fold)
            mixed = np.tensordot(blend.weights, self.evidence[:, folds == fold], axes=1)
            if self.known.ranked is not None:
                # In a ranking, a node without evidence comes last instead of taking the proportions.
                mixed[:, 1] += 1e-30
            proba[folds == fold] = blend.proba(mixed, self.proportions)
        return proba

    def _usable(self) -> list[int]:
        return np.flatnonzero(np.isfinite(self.spreads)).tolist() or [0]

    def _fit(self, views: list[int], among: np.ndarray | slice = slice(None)) -> Blend:
        cases, present = self.taken[among], np.flatnonzero(self.proportions)
        spreads = np.nan_to_num(self.spreads[views], posinf=1)
        found = fit_blend(
            self.evidence[np.ix_(np.array(views), cases, present)] / spreads[:, None, None],
            np.searchsorted(present, self.known.targets[cases]),
            self.case_weights[among],
            self.proportions[present],
            np.where(np.array(views) == 0, FIRST_COUNT, OTHER_COUNT),
            LOG_SCALE if self.known.ranked is None else RANKING_LOG_SCALE,
        )
        weights, scales = np.zeros(len(self.spreads)), np.ones(len(self.proportions))
        weights[views], scales[present] = found.weights / spreads, found.scales
        return replace(found, weights=weights / weights.sum(), scales=scales, floor=found.floor / weights.sum())


def fit_blend(
    evidence: np.ndarray,
    targets: np.ndarray,
    case_weights: np.ndarray,
    proportions: np.ndarray,
    counts: np.ndarray,
    log_scale: tuple[float, float],
) -> Blend:
    """The most probable blend for evidence (views, cases, c), under the priors."""
    n_views, n_cases, n_classes = evidence.shape
    unmixed, truth = (evidence / proportions).reshape(n_views, -1), np.eye(n_classes)[targets]
    means, deviations = np.array([LOG_POWER, LOG_FLOOR, *[log_scale] * n_classes]).T

    def likelihood(point: np.ndarray) -> tuple[float, np.ndarray]:
        """Its negative log, and the gradient of that."""
        weights, (power, floor) = softmax(point[:n_views]), np.exp(point[n_views : n_views + 2])
        lifts = (weights @ unmixed).reshape(n_cases, n_classes) + floor
        log_lifts = np.log(lifts)
        logs = log_softmax(power * log_lifts + point[n_views + 2 :] + np.log(proportions), axis=1)
        errors = (np.exp(logs) - truth) * case_weights[:, None]
        by_lift = (power * errors / lifts).ravel()
        by_weight = unmixed @ by_lift
        gradient = [
            weights * (by_weight - weights @ by_weight),
            [power * np.vdot(errors, log_lifts), floor * by_lift.sum()],
            errors.sum(axis=0),
        ]
        return -float(case_weights @ logs[np.arange(n_cases), targets]), np.concatenate(gradient)

    def posterior(point: np.ndarray) -> tuple[float, np.ndarray]:
        (loss, gradient), strays = likelihood(point), (point[n_views:] - means) / deviations
        log_weights = log_softmax(point[:n_views])
        by_prior = np.append(counts.sum() * np.exp(log_weights) - counts, strays / deviations)
        return loss - counts @ log_weights + strays @ strays / 2, gradient + by_prior

    start = np.append(np.log(counts), means)
    point = minimize(posterior, start, jac=True, method="L-BFGS-B", bounds=[(-20, 12)] * len(start), tol=1e-7).x
    power, floor = np.exp(point[n_views : n_views + 2]).tolist()
    return Blend(softmax(point[:n_views]), np.exp(point[n_views + 2 :]), power, floor, likelihood(point)[0])
