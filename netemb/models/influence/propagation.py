"""Eq. 3 as an absorbing walk, run forwards for everyone's estimate and backwards for one node's sources."""

import numpy as np
from scipy import sparse

# Scales are fitted to estimates raised to this power, and then applied at this strength.
SHARPNESS, SCALE_STRENGTH = 2, 0.3


def one_hot(labels: np.ndarray, n_classes: int) -> np.ndarray:
    return (labels[:, None] == np.arange(n_classes)).astype(float)


def propagate(
    steps: sparse.csr_array, clamped: np.ndarray, free: np.ndarray, damping: float, most: int, tolerance: float = 0
) -> tuple[np.ndarray, int]:
    """Eq. 3, repeated: a free node takes `damping` times the weighted mean of its neighbourhood.

    `clamped` (n, ...) holds the known nodes' values and `free` broadcasts against it. Returns the
    estimate and the number of steps taken.
    """
    estimate, factor = clamped, (damping * free).astype(clamped.dtype)
    for taken in range(1, most + 1):
        before, estimate = estimate, (steps @ estimate.reshape(len(clamped), -1)).reshape(clamped.shape)
        estimate *= factor
        estimate += clamped
        if tolerance and taken % 5 == 0 and np.abs(estimate - before).max() < tolerance:
            break
    return estimate, taken


def absorbed(steps: sparse.csr_array, start: np.ndarray, free: np.ndarray, damping: float, length: int) -> np.ndarray:
    """(n,): where walks of up to `length` steps from the mass `start` end on a known node.

    It is the transpose of `propagate`, step for step, which is what makes a trace exact.
    """
    moving, arrived = start * free, np.zeros(len(start))
    for _ in range(length):
        moving = damping * (moving @ steps)
        arrived += moving
        moving *= free
    return arrived * ~free


def normalised(evidence: np.ndarray, proportions: np.ndarray) -> np.ndarray:
    """Rows scaled to sum to 1. A row with no evidence gets the class proportions."""
    totals = evidence.sum(axis=-1, keepdims=True)
    return np.where(totals > 0, evidence / np.where(totals > 0, totals, 1), proportions)


def class_scales(evidence: np.ndarray, proportions: np.ndarray) -> np.ndarray:
    """(c,) factors that bring the predictions part of the way to the known labels' proportions.

    A class with well-linked known nodes would otherwise spread too far. Going the whole way would
    force on everyone the chance proportions of a small sample.
    """
    rows = evidence[evidence.sum(axis=1) > 0]
    scales = np.ones(len(proportions))
    if not len(rows):
        return scales
    rows = (rows / rows.max(axis=1, keepdims=True)).astype(float) ** SHARPNESS
    for _ in range(20):
        found = scales * (rows.T @ (1 / (rows @ scales))) / len(rows)
        scales *= np.clip(np.divide(proportions, found, out=np.ones_like(found), where=found > 0), 0.5, 2)
    return scales ** (SCALE_STRENGTH / SHARPNESS)
