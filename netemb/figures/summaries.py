"""Bars, histograms and heat maps."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from netemb.figures import theme


def _named_ticks(names: Sequence[str], longest: int = 22) -> dict[str, Any]:
    """Ticks by position, as plotly would merge two names that are equal once shortened."""
    return {"tickvals": list(range(len(names))), "ticktext": [theme.plain(name, longest) for name in names]}


def bars(
    names: Sequence[str],
    values: Any,
    colours: Sequence[str],
    across: str,
    down: str,
    form: str = ",",
    longest: int = 26,
) -> go.Figure:
    """Horizontal bars, the first on top, each with its value in the d3 format `form`."""
    trace = {
        "type": "bar",
        "orientation": "h",
        "x": values,
        "y": list(range(len(names))),
        "marker": {"color": list(colours)},
        "texttemplate": f"%{{x:{form}}}",
        "textposition": "outside",
        "cliponaxis": False,
        "hoverinfo": "skip",
    }
    return theme.figure(
        [trace],
        max(140, 70 + 26 * len(names)),
        xaxis=theme.axis(across, showticklabels=False, range=[0, 1.2 * max(*values, 1e-9)]),
        yaxis=theme.axis(down, autorange="reversed", showgrid=False, **_named_ticks(names, longest)),
        margin={"l": 8, "r": 8, "t": 8, "b": 8},
    )


def heat_map(
    values: np.ndarray, rows: Sequence[str], columns: Sequence[str], titles: tuple[str, str, str], form: str
) -> go.Figure:
    """`titles` name the rows, the columns and the values."""
    down, across, meaning = titles
    cells = [[f"{theme.plain(row)} → {theme.plain(column)}" for column in columns] for row in rows]
    trace = {
        "type": "heatmap",
        "z": values,
        "text": cells,
        "zmin": 0,
        "xgap": 1,
        "ygap": 1,
        "colorscale": theme.HEAT,
        "colorbar": {"title": {"text": meaning, "side": "right"}, "thickness": 12, "tickformat": form},
        "hovertemplate": f"%{{text}}<br>{meaning}: %{{z:{form}}}<extra></extra>",
    }
    quiet = {"showgrid": False, "zeroline": False, "tickfont": {"size": 11}}
    return theme.figure(
        [trace],
        int(np.clip(170 + 16 * len(rows), 300, 640)),
        xaxis=theme.axis(across, **quiet, **_named_ticks(columns, 18)),
        yaxis=theme.axis(down, autorange="reversed", **quiet, **_named_ticks(rows, 18)),
        margin={"l": 8, "r": 8, "t": 8, "b": 8},
    )


def disagreement_histogram(shares: Mapping[str, np.ndarray], colours: Sequence[str], count: int) -> go.Figure:
    """How many of each node's `count` nearest neighbours differ, for several pairs of runs."""
    traces = [
        {
            "type": "bar",
            "name": theme.plain(name, 44),
            "x": np.arange(count + 1),
            "y": np.bincount(np.round(values * count).astype(int), minlength=count + 1) / len(values),
            "marker": {"color": colour},
        }
        for (name, values), colour in zip(shares.items(), colours, strict=False)
    ]
    return theme.figure(
        traces,
        320,
        xaxis=theme.axis(f"Of a node's {count} nearest neighbours, how many differ", dtick=1),
        yaxis=theme.axis("Share of nodes", tickformat=".0%"),
        showlegend=True,
    )


def paired_dots(table: pd.DataFrame, down: str, across: str, height: int) -> go.Figure:
    """For each row, the shares in its first two columns, joined by a line. The column Nodes goes beside its name."""
    rows, shares = list(range(len(table))), table.iloc[:, :2]
    ends = np.stack([shares.to_numpy(), np.column_stack([rows, rows])], axis=2)
    gaps = {"mode": "lines", "line": {"color": theme.FAINT, "width": 3}, "showlegend": False, "hoverinfo": "skip"}
    traces = [theme.segments(ends) | gaps]
    for (name, values), colour, size in zip(shares.items(), theme.MODEL_COLOURS, (12, 8), strict=True):
        marks = {"x": values.to_numpy(), "y": rows, "mode": "markers", "marker": {"color": colour, "size": size}}
        traces.append(marks | {"name": theme.plain(str(name), 44), "hovertemplate": "%{x:.1%}"})
    names = [f"{theme.shortened(str(name), 20)} ({count:,.0f})" for name, count in table.Nodes.items()]
    return theme.figure(
        traces,
        height,
        xaxis=theme.axis(across, tickformat="~%", showgrid=True),
        yaxis=theme.axis(down, range=[len(rows) - 0.4, -0.6], zeroline=False, **_named_ticks(names, 34)),
        hovermode="y unified",
    )
