"""A colouring as a map paints it: a byte for each node, which picks one of a few marks."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import numpy as np
from plotly.colors import sample_colorscale

from netemb.figures import theme
from netemb.figures.colouring import Amounts, Categories, Colouring

STEPS, FAINT = 64, 0.02
_TICKS = np.array([0, 1, 3, 10, 30, 100, 300, 1000, 10_000, 100_000])


@dataclass(frozen=True)
class Mark:
    """id: for the place, where the legend can hide it. The steps of a scale have none, and no label.

    weight: its say in the colour of a pixel that it shares. A few known nodes, or hubs, must show among many others.
    """

    colour: str
    weight: float = 1
    shape: str = "circle"
    label: str = ""
    id: str = ""


@dataclass(frozen=True, eq=False)
class Paint:
    """codes: (n,) uint8 into `marks`. Amounts have `values` to hover, and plotly's colour `scale` and `ticks`."""

    title: str
    codes: np.ndarray
    marks: list[Mark]
    values: np.ndarray | None = None
    scale: dict[str, Any] = field(default_factory=dict)
    ticks: dict[str, Any] = field(default_factory=dict)


@lru_cache(maxsize=8)
def paint_of(colouring: Colouring) -> Paint:
    return _of_amounts(colouring) if isinstance(colouring, Amounts) else _of_categories(colouring)


def _of_categories(colouring: Categories) -> Paint:
    codes, names = colouring.pooled
    marks = [
        Mark(
            theme.class_colour(code),
            FAINT if code < 0 else 1,
            theme.class_symbol(code),
            name,
            f"{colouring.title}:{code}",
        )
        for code, name in names.items()
    ]
    return Paint(colouring.title, np.searchsorted(list(names), codes).astype(np.uint8), marks)


def _of_amounts(colouring: Amounts) -> Paint:
    values = colouring.values.astype(float)
    scaled, is_known = np.log1p(values) if colouring.logarithmic else values, np.isfinite(values)
    low, high = (float(scaled[is_known].min()), float(scaled[is_known].max())) if is_known.any() else (0.0, 1.0)
    steps = np.where(is_known, np.rint((scaled - low) / (high - low or 1) * (STEPS - 1)), STEPS)
    marks = [*map(Mark, sample_colorscale(theme.AMOUNTS, STEPS), np.geomspace(1, 100, STEPS)), Mark(theme.GREY, FAINT)]
    ticks = (
        {"tickvals": np.log1p(_TICKS), "ticktext": [f"{tick:,}" for tick in _TICKS]} if colouring.logarithmic else {}
    )
    scale = {"cmin": low, "cmax": high, "colorscale": theme.AMOUNTS}
    return Paint(colouring.title, steps.astype(np.uint8), marks, values, scale, ticks)
