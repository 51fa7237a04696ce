"""A trace as a directed graph."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import plotly.graph_objects as go

from netemb.core.digits import percent
from netemb.figures import theme
from netemb.models.outputs.traces import Trace

DASHES = {
    "linked to": "solid",
    "links away": "14px,5px",
    "alike in role": "9px,4px,2px,4px",
    "alike in content": "2px,4px",
    "alike in surroundings": "6px,5px",
    "alike in profile": "3px,3px",
    "alike in regression score": "10px,3px,2px,3px,2px,3px",
    "incoming links": "22px,3px",
    "outgoing links": "18px,3px,3px,3px",
    "negative links in common": "7px,9px",
}
OTHER_DASH = "16px,4px,2px,4px,2px,4px"
NODE_SIZE = 17


@dataclass(frozen=True)
class Actor:
    """A node as a trace graph draws it. `label` is its known or predicted class."""

    node: int
    title: str
    label: int
    label_name: str
    known: bool


@dataclass(frozen=True)
class Arrow:
    start: str
    end: str
    share: float
    style: str
    relation: str


def trace_graph(trace: Trace, actors: Mapping[str, Actor]) -> go.Figure:
    """The strongest sources on the left, the node on the right, and the nodes that pass influence on between."""
    shares = dict(zip(trace.sources.node, trace.sources.share, strict=True))
    sources = list(dict.fromkeys(trace.paths.source))
    flows: dict[tuple[str, str, str, str], float] = defaultdict(float)
    rows: dict[str, list[int]] = defaultdict(list)
    depths: dict[str, int] = defaultdict(int)
    for row, source in enumerate(sources):
        steps = trace.paths[trace.paths.source == source][["view", "from", "to", "relation"]].to_numpy()
        for depth, (view, start, end, relation) in enumerate(steps[::-1]):
            style = view if view != "links" else "linked to" if relation == "linked to" else "links away"
            flows[start, end, style, relation] += shares[source]
            rows[end].append(row)
            depths[end] = max(depths[end], depth)
    places = {source: (0.0, float(row)) for row, source in enumerate(sources)}
    for name in sorted(rows, key=lambda name: np.mean(rows[name])):
        across, down = 1 - depths[name] / (max(depths.values()) + 1), float(np.mean(rows[name]))
        above = [y for x, y in places.values() if x == across]
        places[name] = (across, max(down, max(above, default=-1) + 0.9))
    arrows = [Arrow(start, end, share, *words) for (start, end, *words), share in flows.items()]
    return _directed(places, arrows, actors, {source: shares[source] for source in sources})


def reach_graph(source: str, shares: Mapping[str, float], actors: Mapping[str, Actor]) -> go.Figure:
    """A known node on the left, and the nodes in whose traces it weighs most on the right."""
    places = {source: (0.0, (len(shares) - 1) / 2)} | {name: (1.0, float(row)) for row, name in enumerate(shares)}
    arrows = [Arrow(source, name, share, "all views together", "by every path") for name, share in shares.items()]
    return _directed(places, arrows, actors, shares)


def _directed(
    places: Mapping[str, tuple[float, float]],
    arrows: Sequence[Arrow],
    actors: Mapping[str, Actor],
    shares: Mapping[str, float],
) -> go.Figure:
    heaviest, traces = max(arrow.share for arrow in arrows), []
    dashes = DASHES | {"all views together": "solid"}
    for arrow in arrows:
        width, colour = 1.2 + 5 * arrow.share / heaviest, theme.class_colour(actors[arrow.start].label)
        start, end = places[arrow.start], places[arrow.end]
        # An arrow keeps to its own row until the last column on its way, so that it crosses no other node.
        bend = max(across for across, _ in places.values() if across < end[0])
        x, y = zip(start, *([(bend, start[1])] if bend > start[0] else []), end, strict=True)
        only_last = np.arange(len(x)) == len(x) - 1
        head = {
            "symbol": "arrow",
            "angleref": "previous",
            "size": only_last * (9 + width),
            "standoff": only_last * (NODE_SIZE / 2 + 2),
        }
        line = {"color": theme.translucent(colour, 0.7), "width": width, "dash": dashes.get(arrow.style, OTHER_DASH)}
        traces.append(
            {"x": x, "y": y, "mode": "lines+markers", "line": line, "marker": head | {"color": colour, "opacity": 1}}
            | {"name": theme.plain(arrow.relation), "hoverinfo": "skip", "showlegend": False}
        )
    for style in dict.fromkeys(arrow.style for arrow in arrows):
        line = {"color": theme.GREY, "width": 2, "dash": dashes.get(style, OTHER_DASH)}
        name = "two or more links away" if style == "links away" else theme.plain(style, 30)
        traces.append({"x": [None], "y": [None], "mode": "lines", "line": line, "name": name})
    traces.append(_actors(places, actors, shares))
    lowest = max(y for _, y in places.values())
    return theme.figure(
        traces,
        340,
        xaxis={"visible": False, "range": [-0.62, 1.5], "fixedrange": True},
        yaxis={"visible": False, "range": [lowest + 0.6, -0.8], "fixedrange": True},
        legend={"orientation": "h", "x": 0, "y": 0, "yanchor": "top", "itemclick": False, "itemwidth": 40},
        margin={"l": 0, "r": 0, "t": 4, "b": 4},
        showlegend=True,
    )


def _actors(
    places: Mapping[str, tuple[float, float]], actors: Mapping[str, Actor], shares: Mapping[str, float]
) -> dict[str, Any]:
    cast = [actors[name] for name in places]
    across, down = zip(*places.values(), strict=True)
    crowded = len(set(across)) > 4
    captions = [
        theme.plain(actor.title, 18) + (f"  <b>{percent(shares[name])}</b>" if name in shares else "")
        if x in (0, 1) or not crowded
        else ""
        for name, actor, x in zip(places, cast, across, strict=True)
    ]
    return {
        "x": across,
        "y": down,
        "name": "nodes",
        "mode": "markers+text",
        "text": captions,
        "textposition": [{0: "middle left", 1: "middle right"}.get(x, "top left") for x in across],
        "textfont": {"size": [12 if x in (0, 1) else 10 for x in across]},
        "hovertext": [
            f"{theme.plain(actor.title)}<br>{'known' if actor.known else 'predicted'}: {theme.plain(actor.label_name)}"
            for actor in cast
        ],
        "hoverinfo": "text",
        "customdata": [actor.node for actor in cast],
        "marker": {
            "size": NODE_SIZE,
            "symbol": ["square" if actor.known else "circle" for actor in cast],
            "color": [theme.class_colour(actor.label) for actor in cast],
        },
        "cliponaxis": False,
        "showlegend": False,
    }
