"""From each class's summed shares to its probability."""

import numpy as np
from scipy.special import softmax


def lifts(shares: np.ndarray, proportions: np.ndarray, floor: float) -> np.ndarray:
    """(..., c): a class's share over its proportion among the known labels, plus the floor."""
    return shares / _usable(proportions) + floor * (proportions > 0)


def calibrated(
    shares: np.ndarray, proportions: np.ndarray, scales: np.ndarray, power: float, floor: float
) -> np.ndarray:
    """(..., c): proportion x scale x lift ^ power, normalised. A row with no evidence gets the proportions.

    With a power of 1 and no floor, that is share x scale.
    """
    has_evidence = shares.any(axis=-1, keepdims=True)
    with np.errstate(divide="ignore"):
        logits = power * np.log(np.where(has_evidence, lifts(shares, proportions, floor), 1))
    return np.where(has_evidence, softmax(logits + np.log(_usable(proportions) * scales), axis=-1), proportions)


def _usable(proportions: np.ndarray) -> np.ndarray:
    """A class with no known node can get one in a what-if, and then counts as the rarest."""
    return np.maximum(proportions, proportions[proportions > 0].min())
