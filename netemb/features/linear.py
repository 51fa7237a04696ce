"""The one linear classifier, for scoring embeddings and for the influence model's ablations."""

from contextlib import AbstractContextManager

import numpy as np
from sklearn import config_context
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize


def unchecked() -> AbstractContextManager[None]:
    """scikit-learn's checks take longer than hundreds of small fits. The setting is each thread's own."""
    return config_context(assume_finite=True, skip_parameter_validation=True)


def standard_rows(embedding: np.ndarray) -> np.ndarray:
    """Centred, then scaled to unit length."""
    return normalize(embedding - embedding.mean(axis=0), copy=False)


def linear_classifier() -> LogisticRegression:
    return LogisticRegression(C=10, max_iter=1000)


def linear_probabilities(rows: np.ndarray, seen: np.ndarray, n_classes: int) -> np.ndarray:
    """(n, classes), learned from the nodes whose `seen` label is not -1."""
    known = np.flatnonzero(seen >= 0)
    present = np.unique(seen[known])
    proba = np.zeros((len(rows), n_classes))
    proba[:, present] = linear_classifier().fit(rows[known], seen[known]).predict_proba(rows) if len(present) > 1 else 1
    return proba
