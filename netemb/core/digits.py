"""Numbers as text, with enough digits to tell them from zero and from each other."""

import math

import numpy as np


def percent(share: float) -> str:
    """One decimal, or two significant digits under 1%."""
    if share and abs(share) < 0.01:
        return (
            f"{100 * share:.2g}%"
            if abs(share) < 1e-8
            else f"{np.format_float_positional(100 * share, 2, False, False, '-')}%"
        )
    return f"{share:.1%}"


def probability(value: float) -> str:
    """Two decimals, or more where those would claim certainty."""
    gap = min(value, 1 - value)
    return f"{value:.{2 if not 0 < gap < 0.005 else min(math.ceil(-math.log10(gap)), 8)}f}"


def apart(first: float, second: float) -> tuple[str, str]:
    """Both with the decimals that show their difference to two digits, and at least two."""
    gap = abs(first - second)
    decimals = 2 if gap < 1e-12 else max(2, math.ceil(-math.log10(gap)) + 1)
    return f"{first:.{decimals}f}", f"{second:.{decimals}f}"


def quantity(value: float) -> str:
    """Whole numbers exactly, and others to three digits. A missing one is a dash."""
    if math.isnan(value):
        return "–"
    return f"{value:,.0f}" if 100 <= abs(value) < 1e15 else f"{value:.3g}"
