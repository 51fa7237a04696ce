"""One palette and one layout. Every colour here reads on a light page and on a dark one."""

import html
from typing import Any

import numpy as np
import plotly.graph_objects as go

# Ten hues that differ in lightness too, for colour-blind readers. Past ten classes the marker's shape changes.
PALETTE = (
    "#578DE1", "#F1B809", "#0DB870", "#CC3506", "#8A48DF", "#93D5F8", "#FF83BE", "#93553E", "#C2BD5E", "#3F509C",
)  # fmt: skip
SYMBOLS = ("circle", "diamond", "square", "cross")
MAX_CATEGORIES = len(PALETTE) * len(SYMBOLS)
# Models get colours of their own, so that a curve is never taken for a class.
MODEL_COLOURS = ("#6F6AE8", "#E8702A")
GREY = "#8E949E"
INK = "#6B7280"
FAINT = "rgba(142, 148, 158, 0.35)"
ACCENT = "#E8336D"
AMOUNTS = [[0, "#3B4FA8"], [0.35, "#2A93A8"], [0.7, "#6CC25F"], [1, "#F2C318"]]
HEAT = [[0, "rgba(63, 144, 218, 0.05)"], [1, "rgba(37, 110, 210, 1)"]]


def class_colour(index: int) -> str:
    return GREY if index < 0 else PALETTE[index % len(PALETTE)]


def class_symbol(index: int) -> str:
    return SYMBOLS[max(index, 0) // len(PALETTE) % len(SYMBOLS)]


def translucent(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red}, {green}, {blue}, {opacity})"


def shortened(text: str, longest: int) -> str:
    """Cut from the middle, as URLs and module paths differ at their ends."""
    half = longest // 2
    return text if len(text) <= longest else f"{text[: half - 1]}…{text[-half:]}"


def plain(text: str, longest: int = 90) -> str:
    """Users' text for a chart, where plotly would otherwise render HTML and fill in %{templates}."""
    return html.escape(shortened(text, longest), quote=False).replace("%{", "%&#123;")


def coordinates(positions: np.ndarray) -> dict[str, Any]:
    return dict(zip("xyz", positions.astype(np.float32).T.copy(), strict=False))


def segments(ends: np.ndarray) -> dict[str, Any]:
    """Coordinates that draw (e, points, d) lines as one trace, with a gap after each."""
    gapped = np.concatenate([ends, np.full_like(ends[:, :1], np.nan)], axis=1)
    return coordinates(gapped.reshape(-1, ends.shape[2]))


def figure(traces: list[Any], height: int, **layout: Any) -> go.Figure:
    defaults = {
        "height": height,
        "margin": {"l": 8, "r": 8, "t": 28, "b": 8},
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
        "hoverlabel": {"namelength": -1},
    }
    return go.Figure(traces, defaults | layout)


def axis(title: str, **settings: Any) -> dict[str, Any]:
    return {"title": {"text": title, "standoff": 16, "font": {"size": 12}}, "automargin": True} | settings


def bare_axis(title: str, **settings: Any) -> dict[str, Any]:
    """For maps, whose coordinates mean nothing by themselves."""
    bare = axis(title, showticklabels=False, showgrid=False, zeroline=False, **settings)
    bare["title"]["standoff"] = 4
    return bare
