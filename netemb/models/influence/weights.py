"""Eq. 7: how much each view counts, judged on known labels that it was not shown."""

import numpy as np

MAX_ITERATIONS = 300
# The log-likelihood that a view must add to be kept: the smaller of these two.
MIN_GAIN, MIN_GAIN_PER_NODE = 5, 0.15


def mixture_weights(likelihoods: np.ndarray) -> tuple[np.ndarray, float]:
    """For L (known, views): repeat w <- mean over i of w L[i] / (w . L[i]). Also the log-likelihood reached."""
    weights = np.full(likelihoods.shape[1], 1 / likelihoods.shape[1])
    for _ in range(MAX_ITERATIONS):
        before, weights = weights, weights * (likelihoods.T @ (1 / (likelihoods @ weights))) / len(likelihoods)
        if np.abs(weights - before).max() < 1e-5:
            break
    return weights, float(np.log(likelihoods @ weights).sum())


def view_weights(likelihoods: np.ndarray) -> np.ndarray:
    """(views,) weights that sum to 1. A view that adds too little gets none, so a useless one costs nothing.

    The likelihoods are multiples of chance's, and chance competes as one more view. Otherwise the vaguest view
    would earn weight just by softening the others' mistakes.
    """
    table = np.column_stack([likelihoods, np.ones(len(likelihoods))]) + 1e-9

    def fitted(views: list[int]) -> tuple[np.ndarray, float]:
        return mixture_weights(table[:, [*views, -1]])

    kept = list(range(likelihoods.shape[1]))
    while len(kept) > 1:
        # On a tie the earlier view stays.
        fewer = max(
            ([view for view in kept if view != gone] for gone in reversed(kept)),
            key=lambda views: round(fitted(views)[1], 3),
        )
        if fitted(kept)[1] - fitted(fewer)[1] > min(MIN_GAIN, MIN_GAIN_PER_NODE * len(table)):
            break
        kept = fewer
    weights = np.zeros(likelihoods.shape[1])
    weights[kept] = fitted(kept)[0][:-1] + 1e-12
    return weights / weights.sum()
