"""Whether one model's lead over another is more than the luck of the seeds."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import stats

# A smaller lead is no lead, however steady the seeds are.
MIN_LEAD = 0.005


@dataclass(frozen=True)
class Difference:
    """The first side's mean less the second's, and the half-width of its 95% interval (None for one seed)."""

    lead: float
    margin: float | None

    @property
    def is_clear(self) -> bool:
        return self.margin is not None and abs(self.lead) > max(self.margin, MIN_LEAD)


def difference(first: Sequence[float], second: Sequence[float]) -> Difference:
    """By Welch's t interval, which does not assume that the two models vary alike."""
    lead = float(np.mean(first) - np.mean(second))
    counts = np.array([len(first), len(second)])
    if counts.min() < 2:
        return Difference(lead, None)
    errors = np.array([np.var(first, ddof=1), np.var(second, ddof=1)]) / counts
    if errors.sum() < 1e-18:
        return Difference(lead, 0.0)
    freedom = errors.sum() ** 2 / (errors**2 / (counts - 1)).sum()
    return Difference(lead, float(stats.t.ppf(0.975, freedom) * np.sqrt(errors.sum())))
