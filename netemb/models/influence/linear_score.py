"""A logistic regression for each fold, so that no node's score has seen its own label."""

from dataclasses import dataclass

import numpy as np
from scipy.special import log_softmax
from sklearn.linear_model import LogisticRegression

from netemb.core.cores import each
from netemb.core.matrices import Matrix, turned
from netemb.features.linear import unchecked
from netemb.models.folds import FOLDS, Folds

MAX_CASES, MAX_ITERATIONS, REWEIGHTINGS = 10_000, 60, 3
# The logit of a class that a fold holds wholly out.
ABSENT = -10


@dataclass(frozen=True, eq=False)
class LinearScore:
    """slopes: (folds + 1, d, targets). intercepts: (folds + 1, targets). The last of each is the folds' mean."""

    slopes: np.ndarray
    intercepts: np.ndarray

    @classmethod
    def fit(
        cls, rows: Matrix, known: Folds, strengths: tuple[float, ...], random: np.random.Generator
    ) -> "LinearScore":
        """It takes scikit-learn's C from `strengths`, rising until the held-out loss does.

        With several to choose from, it then penalises the columns with small slopes more, while that helps too.
        """
        taken, weights = known.sample(MAX_CASES, random)
        rows, targets, folds = rows[known.cases[taken]], known.targets[taken], known.folds[known.cases[taken]]

        def fitted(strength: float, earlier: LinearScore | None = None) -> tuple[float, LinearScore]:
            slopes = np.zeros((FOLDS + 1, rows.shape[1], len(known.target_sizes)), np.float32)
            intercepts = np.full((FOLDS + 1, len(known.target_sizes)), ABSENT, np.float32)

            def without(fold: int) -> None:
                seen = np.flatnonzero(folds != fold)
                emphasis = earlier._emphasis(fold) if earlier else np.ones(1, np.float32)
                table = rows[seen] * emphasis if earlier else rows[seen]
                _regress(table, targets[seen], weights[seen], strength, slopes[fold], intercepts[fold])
                slopes[fold] *= emphasis[:, None]

            each(without, range(FOLDS))
            slopes[-1], intercepts[-1] = slopes[:-1].mean(axis=0), intercepts[:-1].mean(axis=0)
            found = cls(slopes, intercepts)
            return -weights @ found.log_proba(rows, folds)[np.arange(len(targets)), targets], found

        (least, best), chosen = fitted(strengths[0]), strengths[0]
        for strength in strengths[1:]:
            if (found := fitted(strength))[0] > least:
                break
            (least, best), chosen = found, strength
        for _ in range(REWEIGHTINGS if len(strengths) > 1 else 0):
            if (found := fitted(chosen, best))[0] > least:
                break
            least, best = found
        return best

    def _emphasis(self, fold: int) -> np.ndarray:
        """(d,): factors for the columns, as in the adaptive lasso. They come from a fit that has not seen the fold."""
        sizes = np.linalg.norm(self.slopes[fold], axis=1)
        return np.sqrt(sizes / max(sizes.mean(), 1e-30))

    def log_proba(self, rows: Matrix, folds: np.ndarray) -> np.ndarray:
        """(n, targets), each row from the regression of its fold."""
        logits = turned(rows, self.slopes[-1]) + self.intercepts[-1]
        for fold in range(FOLDS):
            held_out = np.flatnonzero(folds == fold)
            logits[held_out] = rows[held_out] @ self.slopes[fold] + self.intercepts[fold]
        return log_softmax(logits, axis=1)


def _regress(
    rows: Matrix, targets: np.ndarray, weights: np.ndarray, strength: float, slopes: np.ndarray, intercepts: np.ndarray
) -> None:
    """Fills in the last two."""
    present = np.unique(targets)
    intercepts[present] = 0
    if len(present) < 2:
        return
    with unchecked():
        # Stopping early only regularises it.
        model = LogisticRegression(C=strength, max_iter=MAX_ITERATIONS, tol=1e-3)
        model.fit(rows, targets, weights / weights.mean())
    fitted = present[-len(model.coef_) :]
    slopes[:, fitted], intercepts[fitted] = model.coef_.T, model.intercept_
