"""All of a live map but its points, as a plotly figure: the axes, the legend, and the selected node's links.

These are plain dicts, as the figure is made again at every click, and plotly's own classes take long to check one.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from netemb.core.sampling import sample
from netemb.figures import theme
from netemb.figures.colouring import Categories
from netemb.figures.paint import Paint
from netemb.runs.names import SHOWN

Json = dict[str, Any]
MAX_SOLID_NODES = 30_000
_BLANK: Json = {"x": [None], "y": [None], "mode": "markers"}


@dataclass(frozen=True)
class _Arrangement:
    """In shares of the figure. domains: each panel's, across and up. key: the legend's left, top and height."""

    domains: list[tuple[list[float], list[float]]]
    key: tuple[float, float, float]


_BELOW = (0, -0.07, 0.2)
# Each for a wide map, and for a phone.
_ALONE = _Arrangement([([0, 1], [0, 1])], (1.01, 1, 1)), _Arrangement([([0, 1], [0, 1])], _BELOW)
_PAIR = (
    _Arrangement([([0, 0.48], [0, 1]), ([0.52, 1], [0, 1])], _BELOW),
    _Arrangement([([0, 1], [0.56, 1]), ([0, 1], [0, 0.44])], _BELOW),
)
_WITH_INSET = (
    _Arrangement([([0, 0.66], [0, 1]), ([0.7, 1], [0.6, 1])], (0.68, 0.54, 0.54)),
    _Arrangement([([0, 1], [0.4, 1]), ([0, 0.4], [0, 0.28])], (0.42, 0.28, 0.28)),
)


@dataclass(frozen=True, eq=False)
class Panel:
    """id: a zoom is remembered by it. positions: (n, 2 or 3). captions: groups to name. links: (e, 2), faint."""

    id: str
    title: str
    axis: str
    positions: np.ndarray
    captions: Categories | None = None
    links: np.ndarray | None = None
    is_inset: bool = False


@dataclass(frozen=True, eq=False)
class Emphasis:
    """The `lit` nodes keep their colour while the rest fade, and the `focus` gets a ring.

    links: (e, 2), the focus's own, from source to target: a sample, if it has more. n_links: how many it has.
    """

    lit: np.ndarray
    focus: int | None = None
    links: np.ndarray | None = None
    is_negative: np.ndarray | None = None
    directed: bool = False
    n_links: int = 0


def flat_figure(
    panels: Sequence[Panel], paint: Paint, emphasis: Emphasis | None, hidden: Collection[str], legend: bool
) -> Json:
    """With a second layout, `narrow`."""
    traces = _key(paint, hidden) if legend else []
    for at, panel in enumerate(panels, 1):
        # plotly leaves out axes that have no trace.
        own = [_BLANK | {"showlegend": False}, *_own_links(panel, emphasis)]
        traces += [trace | {"xaxis": f"x{_suffix(at)}", "yaxis": f"y{_suffix(at)}"} for trace in own]
    layouts = []
    for arrangement in _ALONE if len(panels) == 1 else _WITH_INSET if panels[1].is_inset else _PAIR:
        layouts.append(
            _layout(panels, paint, arrangement) | {"dragmode": False, "hovermode": False, "showlegend": legend}
        )
        for at, (panel, (across, up)) in enumerate(zip(panels, arrangement.domains, strict=True), 1):
            layouts[-1][f"xaxis{_suffix(at)}"] = _axis(f"{panel.axis} 1", across, f"y{_suffix(at)}")
            layouts[-1][f"yaxis{_suffix(at)}"] = _axis(f"{panel.axis} 2", up, f"x{_suffix(at)}")
    return {"data": traces, "layout": layouts[0], "narrow": layouts[1]}


def _suffix(number: int) -> str:
    return str(number) if number > 1 else ""


def solid_figure(
    panel: Panel, paint: Paint, names: Sequence[str], emphasis: Emphasis | None, hidden: Collection[str]
) -> Json:
    """Here plotly draws the points too, so a large network is sampled. Each carries its node in `customdata`."""
    everyone = sample(len(panel.positions), MAX_SOLID_NODES)
    lit = everyone if emphasis is None else emphasis.lit[sample(len(emphasis.lit), MAX_SOLID_NODES)]
    is_shown = np.array([mark.id not in hidden for mark in paint.marks])
    colours, size = np.array([mark.colour for mark in paint.marks]), np.clip(16 / len(everyone) ** 0.22, 2, 7)
    traces: list[Json] = []
    for nodes, opacity in ((np.setdiff1d(everyone, lit), 0.12), (lit, 0.9)):
        nodes = nodes[is_shown[paint.codes[nodes]]]
        marker = {"color": colours[paint.codes[nodes]], "size": size, "opacity": opacity}
        hover = {"text": [theme.plain(names[node]) for node in nodes], "hovertemplate": "%{text}<extra></extra>"}
        traces.append(theme.coordinates(panel.positions[nodes]) | hover | {"marker": marker, "customdata": nodes})
    if emphasis and emphasis.focus is not None:
        ring = {"symbol": "circle-open", "size": size + 8, "color": theme.ACCENT}
        traces.append(theme.coordinates(panel.positions[[emphasis.focus]]) | {"marker": ring, "hoverinfo": "skip"})
    traces = [{"mode": "markers", "showlegend": False, **trace} for trace in traces + _own_links(panel, emphasis)]
    style: Json = {"showticklabels": False, "showbackground": False, "gridcolor": theme.GREY, "zeroline": False}
    axes: Json = {f"{name}axis": style | {"title": {"text": f"{panel.axis} {at}"}} for at, name in enumerate("xyz", 1)}
    scene = axes | {"aspectmode": "cube", "uirevision": panel.id, "camera": {"eye": {"x": 1.3, "y": 1.3, "z": 0.7}}}
    more = {"xaxis": {"visible": False}, "yaxis": {"visible": False}, "showlegend": True, "scene": scene}
    wide, narrow = (_layout([panel], paint, arrangement) | more for arrangement in _ALONE)
    solid = [{**trace, "type": "scatter3d"} for trace in traces]
    return {"data": solid + _key(paint, hidden), "layout": wide, "narrow": narrow}


def _layout(panels: Sequence[Panel], paint: Paint, arrangement: _Arrangement) -> Json:
    x, y, room = arrangement.key
    is_below, clear = y < 0, "rgba(0, 0, 0, 0)"
    spot = {"x": x, "y": y, "xanchor": "left", "yanchor": "top", "orientation": "h" if is_below else "v"}
    bar = {"title": {"text": theme.plain(paint.title, 24), "side": "top"}, "thickness": 12, "outlinewidth": 0}
    corners = [(across[0], up[1]) for across, up in arrangement.domains]
    return {
        "annotations": [_heading(panel.title, *corner) for panel, corner in zip(panels, corners, strict=True)],
        "margin": {"l": 20, "r": 2, "t": 24, "b": 20},
        "paper_bgcolor": clear,
        "plot_bgcolor": clear,
        "legend": spot | {"maxheight": room, "itemsizing": "constant", "itemdoubleclick": False, "bgcolor": clear},
        "coloraxis": paint.scale
        | {"colorbar": paint.ticks | spot | bar | {"len": 0.6 if is_below else min(room, 0.6)}},
    }


def _heading(title: str, left: float, top: float) -> Json:
    """Cut at the end, as names differ near their start."""
    spot = {"x": left, "y": top, "xref": "paper", "yref": "paper", "xanchor": "left", "yanchor": "bottom"}
    shown = title if len(title) <= SHOWN + 8 else f"{title[: SHOWN + 7]}…"
    return spot | {"text": f"<b>{theme.plain(shown)}</b>", "showarrow": False, "font": {"size": 13}}


def _axis(title: str, domain: list[float], anchor: str) -> Json:
    line = {"showline": True, "mirror": True, "linecolor": theme.FAINT, "automargin": False}
    return theme.bare_axis(title, domain=domain, anchor=anchor, **line)


def _key(paint: Paint, hidden: Collection[str]) -> list[Json]:
    """Traces without points, which only make the legend or the colour bar."""
    if paint.scale:
        return [_BLANK | {"marker": {"color": [paint.scale["cmin"]], "coloraxis": "coloraxis"}, "showlegend": False}]
    return [
        _BLANK
        | {"name": theme.plain(mark.label, 24), "meta": mark.id, "marker": {"color": mark.colour, "symbol": mark.shape}}
        | {"visible": "legendonly" if mark.id in hidden else True}
        for mark in paint.marks
    ]


def _own_links(panel: Panel, emphasis: Emphasis | None) -> list[Json]:
    """Negative links are dashed. An arrow stands short of its target, where a hub's would pile up."""
    if emphasis is None or emphasis.links is None or emphasis.is_negative is None:
        return []
    traces, opacity = [], float(np.clip(4 / (1 + len(emphasis.links)) ** 0.5, 0.15, 0.8))
    for name, rows in (("links", ~emphasis.is_negative), ("negative links", emphasis.is_negative)):
        ends, is_negative = panel.positions[emphasis.links[rows]], name != "links"
        colour = theme.translucent(theme.ACCENT if is_negative else theme.INK, opacity)
        line = {"color": colour, "width": 1, "dash": "dash" if is_negative else "solid"}
        trace: Json = {"mode": "lines", "line": line, "name": name, "hoverinfo": "skip", "showlegend": False}
        if emphasis.directed and ends.shape[2] == 2:
            tips = np.where((emphasis.links[rows, 1] == emphasis.focus)[:, None], 0.4, 0.6)
            ends = np.insert(ends, 1, (1 - tips) * ends[:, 0] + tips * ends[:, 1], axis=1)
            sizes = np.tile([0, 6 if panel.is_inset else 9, 0, 0], len(ends))
            marker = {"symbol": "arrow", "angleref": "previous", "size": sizes, "color": colour, "line": {"width": 0}}
            trace |= {"mode": "lines+markers", "marker": marker | {"opacity": 1}}
        traces += [theme.segments(ends) | trace] * bool(len(ends))
    return traces
