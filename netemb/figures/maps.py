"""Nodes on one or more maps, which share their colours, legend and selection."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import plotly.graph_objects as go

from netemb.figures import theme
from netemb.figures.colouring import Amounts, Categories, Colouring

# Browsers cap WebGL contexts, so only large maps use one.
MAX_SVG_NODES = 1_500
GAP = 0.04
CAPTION_STYLE = {"showarrow": False, "font": {"size": 11, "color": "white"}, "bgcolor": "rgba(45,50,62,0.72)"}


@dataclass(frozen=True)
class Panel:
    """nodes: sorted. links: (e, 2) nodes to join with lines. captions: groups to put their names over."""

    title: str
    axis: str
    nodes: np.ndarray
    positions: np.ndarray
    links: np.ndarray | None = None
    captions: Categories | None = None

    def locate(self, nodes: np.ndarray) -> np.ndarray:
        """The positions of these nodes; NaN for those that the map leaves out."""
        places = np.minimum(np.searchsorted(self.nodes, nodes), len(self.nodes) - 1)
        return np.where((self.nodes[places] == nodes)[..., None], self.positions[places], np.nan)


@dataclass(frozen=True)
class Emphasis:
    """The `lit` nodes keep their colour while the rest fade, and the `focus` gets a ring."""

    lit: np.ndarray = field(default_factory=lambda: np.empty(0, int))
    focus: int | None = None
    zoom: bool = False


def node_maps(
    panels: Sequence[Panel],
    colouring: Colouring,
    names: Sequence[str],
    emphasis: Emphasis | None = None,
    height: int = 430,
    lasso: bool = False,
    legend: bool = True,
) -> go.Figure:
    """Each point carries its node in `customdata`. A three-dimensional panel must be the only one."""
    emphasis = emphasis or Emphasis()
    traces: list[dict[str, Any]] = []
    layout: dict[str, Any] = {"annotations": [], "showlegend": legend}
    width = (1 - GAP * (len(panels) - 1)) / len(panels)
    for place, panel in enumerate(panels):
        suffix, left = str(place + 1) if place else "", place * (width + GAP)
        drawn = _links(panel) + _nodes(panel, colouring, names, emphasis, first=not place) + _ring(panel, emphasis)
        if panel.positions.shape[1] == 3:
            traces += [trace | {"type": "scatter3d"} for trace in drawn]
            axes = {
                f"{name}axis": {"title": f"{panel.axis} {at}", "showticklabels": False}
                for at, name in enumerate("xyz", 1)
            }
            layout["scene"] = axes | {"aspectmode": "cube", "camera": {"eye": {"x": 1.2, "y": 1.2, "z": 0.7}}}
        else:
            kind = "scatter" if len(panel.nodes) <= MAX_SVG_NODES else "scattergl"
            traces += [trace | {"type": kind, "xaxis": f"x{suffix}", "yaxis": f"y{suffix}"} for trace in drawn]
            across, up = _ranges(panel, emphasis)
            domain = [left, min(left + width, 1)]
            layout[f"xaxis{suffix}"] = theme.bare_axis(
                f"{panel.axis} 1", domain=domain, anchor=f"y{suffix}", range=across
            )
            layout[f"yaxis{suffix}"] = theme.bare_axis(f"{panel.axis} 2", anchor=f"x{suffix}", range=up)
            layout["dragmode"] = "lasso" if lasso else "pan"
            layout["annotations"] += _captions(panel, suffix)
        if panel.title:
            layout["annotations"].append(_heading(panel.title, left))
    layout["legend"] = {
        "title": {"text": theme.plain(colouring.title, 24)},
        "itemsizing": "constant",
        "tracegroupgap": 0,
        "y": 0.98,
    }
    layout["margin"] = {"l": 8, "r": 8, "t": 28 if panels[0].title else 4, "b": 8}
    return theme.figure(traces, height, **layout)


def empty_map(message: str, height: int) -> go.Figure:
    """It holds a map's place, and has the browser load its chart code before the first real one is due."""
    note = {"text": message, "showarrow": False, "xref": "paper", "yref": "paper", "x": 0.5, "y": 0.5}
    return theme.figure([], height, annotations=[note], xaxis={"visible": False}, yaxis={"visible": False})


def _coordinates(positions: np.ndarray) -> dict[str, np.ndarray]:
    return dict(zip("xyz", positions.astype(np.float32).T, strict=False))


def _point_size(panel: Panel) -> float:
    size = float(np.clip(26 / len(panel.nodes) ** 0.22, 3, 12))
    return size * 0.6 if panel.positions.shape[1] == 3 else size


def _nodes(
    panel: Panel, colouring: Colouring, names: Sequence[str], emphasis: Emphasis, first: bool
) -> list[dict[str, Any]]:
    lit = np.isin(panel.nodes, emphasis.lit)

    def points(places: np.ndarray, hover: str, marker: dict[str, Any]) -> dict[str, Any]:
        marker = {"size": _point_size(panel), "opacity": 0.85, "line": {"width": 0}} | marker
        trace = _coordinates(panel.positions[places]) | {
            "mode": "markers",
            "marker": marker,
            "customdata": panel.nodes[places].astype(np.int32),
            "text": np.array([theme.plain(names[node]) for node in panel.nodes[places]], object),
            "hovertemplate": f"<b>%{{text}}</b><br>{hover}<extra></extra>",
            "showlegend": False,
        }
        if lit.any() and panel.positions.shape[1] == 2:
            trace["selectedpoints"] = np.flatnonzero(lit[places]).tolist()
            trace["unselected"] = {"marker": {"opacity": 0.25 if len(panel.nodes) <= 5000 else 0.08}}
            trace["selected"] = {"marker": {"opacity": 1, "size": _point_size(panel) + (3 if lit.sum() < 100 else 0)}}
        return trace

    if isinstance(colouring, Amounts):
        values = colouring.values[panel.nodes].astype(float)
        order = np.argsort(values)[: np.isfinite(values).sum()]
        title = theme.plain(colouring.title, 24)
        hover = title if colouring.logarithmic else f"{title}: %{{marker.color:.4~g}}"
        blank = points(np.flatnonzero(np.isnan(values)), "blank", {"color": theme.GREY})
        return [blank, points(order, hover, _scale(colouring, values[order]) | {"showscale": first})]
    return [
        points(places, theme.plain(name), {"color": theme.class_colour(code), "symbol": theme.class_symbol(code)})
        | {"name": theme.plain(name, 26), "legendgroup": str(code), "showlegend": first}
        for code, name, places in colouring.groups(panel.nodes)
    ]


def _scale(colouring: Amounts, values: np.ndarray) -> dict[str, Any]:
    bar: dict[str, Any] = {
        "title": {"text": theme.plain(colouring.title, 24), "side": "right"},
        "thickness": 12,
    }
    if colouring.logarithmic:
        ticks = np.array([0, 1, 3, 10, 30, 100, 300, 1000, 10_000, 100_000])
        bar |= {"tickvals": np.log1p(ticks), "ticktext": [f"{tick:,}" for tick in ticks]}
        values = np.log1p(values)
    return {"color": values.astype(np.float32), "colorscale": theme.AMOUNTS, "colorbar": bar}


def segments(ends: np.ndarray) -> dict[str, np.ndarray]:
    """Coordinates that draw (e, 2, d) line segments as one trace, with a gap after each."""
    gapped = np.concatenate([ends, np.full_like(ends[:, :1], np.nan)], axis=1)
    return _coordinates(gapped.reshape(-1, ends.shape[2]))


def _links(panel: Panel) -> list[dict[str, Any]]:
    if panel.links is None or not len(panel.links):
        return []
    opacity = float(np.clip(8 / len(panel.links) ** 0.5, 0.07, 0.6))
    line = {"color": theme.translucent(theme.GREY, opacity), "width": 1}
    return [
        segments(panel.locate(panel.links)) | {"mode": "lines", "line": line, "hoverinfo": "skip", "showlegend": False}
    ]


def _ring(panel: Panel, emphasis: Emphasis) -> list[dict[str, Any]]:
    if emphasis.focus is None:
        return []
    marker = {
        "symbol": "circle-open",
        "size": _point_size(panel) + 13,
        "color": theme.ACCENT,
        "line": {"width": 3},
    }
    ring = {"mode": "markers", "marker": marker, "name": "selected", "hoverinfo": "skip", "showlegend": False}
    return [_coordinates(panel.locate(np.array([emphasis.focus]))) | ring]


def _ranges(panel: Panel, emphasis: Emphasis) -> list[list[float]]:
    """Fixed, so that the points stay where they are when a ring or a caption comes and goes."""
    lit = panel.positions[np.isin(panel.nodes, emphasis.lit)]
    shown = lit if emphasis.zoom and len(lit) > 1 else panel.positions
    low, high = shown.min(axis=0), shown.max(axis=0)
    margin = np.maximum(0.06 * (high - low), 1e-3)
    return np.column_stack([low - margin, high + margin]).tolist()


def _heading(title: str, left: float) -> dict[str, Any]:
    place = {"x": left, "y": 1, "xref": "paper", "yref": "paper", "xanchor": "left", "yanchor": "bottom"}
    return place | {"text": f"<b>{theme.plain(title, 56)}</b>", "showarrow": False, "font": {"size": 14}}


def _captions(panel: Panel, suffix: str) -> list[dict[str, Any]]:
    """Larger groups first. A caption that would cover another moves up or down, or is left out."""
    low, extent = panel.positions.min(axis=0), np.maximum(np.ptp(panel.positions, axis=0), 1e-9)
    placed: list[tuple[np.ndarray, float]] = []
    captions = []
    groups = panel.captions.groups(panel.nodes) if panel.captions else []
    for _, text, places in sorted(groups, key=lambda group: -len(group[2])):
        half_width = 0.008 * min(len(text), 26) + 0.01
        centre = (np.median(panel.positions[places], axis=0) - low) / extent
        centre[0] = np.clip(centre[0], half_width - 0.05, 1.05 - half_width)
        for spot in (centre + np.array([0, lift]) for lift in (0.05, -0.05, 0.11, -0.11)):
            if 0 < spot[1] < 1.03 and not any(
                abs(spot[0] - other[0]) < half_width + width and abs(spot[1] - other[1]) < 0.06
                for other, width in placed
            ):
                placed.append((spot, half_width))
                x, y = (low + spot * extent).tolist()
                where = {"x": x, "y": y, "xref": f"x{suffix}", "yref": f"y{suffix}"}
                captions.append(where | CAPTION_STYLE | {"text": theme.plain(text, 26)})
                break
    return captions
