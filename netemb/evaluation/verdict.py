"""Whether one model's lead over another is more than the luck of the seeds."""

import warnings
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
    if min(len(first), len(second)) < 2:
        return Difference(lead, None)
    with warnings.catch_warnings():
        # SciPy warns where the seeds all give one score, which is ordinary.
        warnings.simplefilter("ignore", RuntimeWarning)
        low, high = stats.ttest_ind(first, second, equal_var=False).confidence_interval()
    return Difference(lead, float(np.nan_to_num(high - low)) / 2)
