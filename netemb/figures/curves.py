"""Line charts: losses, precision@k and degree distributions."""

from collections.abc import Iterator, Mapping, Sequence
from html import escape
from typing import Any
from urllib.parse import quote

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from netemb.figures import theme

TERM_COLOURS = {"structure": "#6F6AE8", "attributes": "#E8702A", "prior": "#2AA89A", "energy": theme.GREY}
RULE_DASHES = {"Chance": "dot", "Common neighbours": "dash", "Degree product": "dashdot"}


def curve_table(figure: go.Figure) -> pd.DataFrame:
    """A row for each point of each named trace, under the axes' titles."""
    across, up = figure.layout.xaxis.title.text, figure.layout.yaxis.title.text
    named = [trace for trace in figure.data if trace.name]
    return pd.concat(pd.DataFrame({"curve": trace.meta or trace.name, across: trace.x, up: trace.y}) for trace in named)


def _line(name: str, x: Any, y: Any, colour: str, dash: str = "solid") -> dict[str, Any]:
    line = {"color": colour, "dash": dash, "width": 2}
    return {
        "type": "scatter",
        "mode": "lines",
        "name": theme.plain(name, 44),
        "meta": name,
        "x": x,
        "y": y,
        "line": line,
    }


def _loss_lines(losses: Mapping[str, Any]) -> Iterator[tuple[str, str, np.ndarray, np.ndarray, np.ndarray]]:
    """Each term's name, colour, steps, values and heights. Terms differ a thousandfold, so each has its own scale."""
    for name, history in losses.items():
        # A long run is drawn as the means of stretches of steps.
        stretches = np.array_split(np.asarray(history, float), min(len(history), 50))
        steps, values = np.cumsum([*map(len, stretches)]), np.array([stretch.mean() for stretch in stretches])
        yield name, TERM_COLOURS.get(name, theme.ACCENT), steps, values, (values - values.min()) / (np.ptp(values) or 1)


def loss_sketch(losses: Mapping[str, Any]) -> str:
    """The same as HTML, for a run under way. A plotly chart would take a core from the training to keep redrawn."""
    lines, names = [], []
    for name, colour, steps, values, heights in _loss_lines(losses):
        points = " ".join(f"{x:.1f},{y:.1f}" for x, y in zip(100 * steps / steps[-1], 97 - 94 * heights, strict=True))
        lines.append(f'<polyline points="{points}" stroke="{colour}" vector-effect="non-scaling-stroke"/>')
        names.append(f'<span><i class="circle" style="background:{colour}"></i>{escape(name)} {values[-1]:.3g}</span>')
    frame = 'viewBox="0 0 100 100" preserveAspectRatio="none" fill="none" stroke-width="2"'
    picture = quote(f'<svg xmlns="http://www.w3.org/2000/svg" {frame}>{"".join(lines)}</svg>')
    return (
        f'<div class="sketch"><div class="legend">{"".join(names)}</div>'
        f'<img alt="The loss at each step" src="data:image/svg+xml,{picture}">'
        f'<div class="note">The loss over {steps[-1]:,} steps, each term on its own scale.</div></div>'
    )


def loss_curves(losses: Mapping[str, Any]) -> go.Figure:
    traces = [
        _line(name, steps, heights, colour) | {"customdata": values, "hovertemplate": "%{customdata:.4~g}"}
        for name, colour, steps, values, heights in _loss_lines(losses)
    ]
    return theme.figure(
        traces,
        190,
        xaxis=theme.axis("Step"),
        yaxis=theme.bare_axis("Loss, low to high"),
        legend={"orientation": "h", "y": 1, "yanchor": "bottom", "font": {"size": 11}, "itemwidth": 30},
        showlegend=True,
        hovermode="x unified",
    )


def precision_curves(
    ks: np.ndarray, models: Mapping[str, np.ndarray], rules: Mapping[str, np.ndarray], chosen: int | None = None
) -> go.Figure:
    """Each model's (seeds, len(ks)) precisions as their mean, in a band from the lowest to the highest.

    rules: the trivial ones' curves. With a `chosen` k, which is marked, a click on a curve reports its k.
    """
    clickable = {"mode": "lines+markers", "marker": {"size": 4}, "customdata": ks.tolist()} if chosen else {}
    traces = []
    for (name, seeds), colour in zip(models.items(), theme.MODEL_COLOURS, strict=False):
        outline = np.concatenate([seeds.max(axis=0), seeds.min(axis=0)[::-1]])
        band = _line("", np.concatenate([ks, ks[::-1]]), outline, "rgba(0,0,0,0)")
        band |= {"fill": "toself", "fillcolor": theme.translucent(colour, 0.18)}
        traces += [
            band | {"showlegend": False, "hoverinfo": "skip"},
            _line(name, ks, seeds.mean(axis=0), colour) | clickable,
        ]
    # A click goes to whichever curve plotly lists first, so these have points too, unseen.
    unseen = clickable and clickable | {"marker": {"opacity": 0}}
    traces += [_line(name, ks, curve, theme.GREY, RULE_DASHES[name]) | unseen for name, curve in rules.items()]
    mark = {"type": "line", "x0": chosen, "x1": chosen, "yref": "paper", "y0": 0, "y1": 1}
    return theme.figure(
        traces,
        320,
        xaxis=theme.axis("k, the number of top-ranked pairs", **_log_ticks(ks.max())),
        yaxis=theme.axis("Precision@k", rangemode="tozero", tickformat="~%", hoverformat=".2%"),
        hovermode="x unified",
        shapes=[mark | {"line": {"color": theme.ACCENT, "width": 1}}] if chosen else [],
    )


def _log_ticks(largest: float) -> dict[str, Any]:
    steps = (1,) if largest > 3000 else (1, 3) if largest > 100 else (1, 2, 5)
    return {
        "type": "log",
        "tickvals": [step * 10**power for power in range(8) for step in steps],
        "tickformat": ",",
    }


def degree_distributions(original: np.ndarray, models: Mapping[str, Sequence[np.ndarray]], ccdf: bool) -> go.Figure:
    """On log-log axes, with each model's seeds pooled."""
    pooled = {"Original": original} | {name: np.concatenate(seeds) for name, seeds in models.items()}
    traces = []
    for (name, degrees), colour in zip(pooled.items(), (theme.GREY, *theme.MODEL_COLOURS), strict=False):
        shares = np.bincount(degrees) / len(degrees)
        present = np.flatnonzero(shares[1:]) + 1
        heights = shares[::-1].cumsum()[::-1] if ccdf else shares
        trace = _line(name, present, heights[present], colour)
        traces.append(
            trace
            | {
                "mode": "lines+markers" if ccdf else "markers",
                "marker": {"size": 3 if ccdf else 6, "color": colour},
            }
        )
    largest = max(degrees.max() for degrees in pooled.values())
    height = "Share of nodes, this degree or more" if ccdf else "Share of nodes"
    return theme.figure(
        traces,
        320,
        xaxis=theme.axis("Degree", **_log_ticks(largest)),
        yaxis=theme.axis(height, type="log", dtick=1, tickformat="~%", hoverformat=".2%"),
    )


def round_scores(accuracies: Sequence[float]) -> go.Figure:
    """Round 0 is the estimate with fixed weights, before any S is learned."""
    line = _line("Accuracy", list(range(len(accuracies))), list(accuracies), theme.MODEL_COLOURS[0])
    middle, reach = (max(accuracies) + min(accuracies)) / 2, max(np.ptp(accuracies), 0.02)
    return theme.figure(
        [line | {"mode": "lines+markers"}],
        200,
        xaxis=theme.axis("EM round", dtick=max(1, len(accuracies) // 8), zeroline=False),
        yaxis=theme.axis("Micro-F1", tickformat=".1%", range=[middle - reach, min(middle + reach, 1.002)]),
        margin={"l": 8, "r": 8, "t": 8, "b": 8},
    )


def reliability_chart(bins_by_model: Mapping[str, pd.DataFrame], label: str) -> go.Figure:
    diagonal = {"x": [0, 1], "y": [0, 1], "mode": "lines", "line": {"color": theme.GREY, "width": 1, "dash": "dot"}}
    traces = [diagonal | {"showlegend": False, "hoverinfo": "skip"}]
    for (name, bins), colour in zip(bins_by_model.items(), theme.MODEL_COLOURS, strict=False):
        traces.append(_line(name, bins.probability, bins.observed, colour) | {"mode": "lines+markers"})
    shares = {"tickformat": ".0%", "range": [-0.03, 1.03], "zeroline": False}
    return theme.figure(
        traces,
        280,
        xaxis=theme.axis(f"Probability given to {theme.plain(label, 30)}", **shares),
        yaxis=theme.axis("Share that was so", **shares),
    )


def review_curve(precisions: np.ndarray, cases: int) -> go.Figure:
    """The precision to expect at each length of list, with the chosen one marked."""
    lengths = np.unique(np.geomspace(1, len(precisions), 200).round().astype(int))
    mark = {"x": [cases], "y": [precisions[cases - 1]], "name": "Chosen", "marker": {"size": 10, "color": theme.ACCENT}}
    return theme.figure(
        [_line("Precision", lengths, precisions[lengths - 1], theme.MODEL_COLOURS[0]), mark | {"mode": "markers"}],
        280,
        xaxis=theme.axis("Cases reviewed, the likeliest first", **_log_ticks(len(precisions))),
        yaxis=theme.axis("Precision to expect", tickformat=".0%", range=[0, 1.04]),
        showlegend=False,
    )
