"""A few nodes with the links among them."""

import numpy as np
import plotly.graph_objects as go
from scipy import sparse

from netemb.core.network import Network
from netemb.figures import theme
from netemb.maps.projections import spring_layout


def subgraph(network: Network, nodes: np.ndarray, ringed: np.ndarray, focus: int | None = None) -> go.Figure:
    """Coloured by class, with a ring on some. Each point carries its node in `customdata`."""
    links = network.links[nodes][:, nodes]
    positions = spring_layout(links)
    labels = np.zeros(len(nodes), int) if network.labels is None else network.labels[nodes]
    size = float(np.clip(44 / len(nodes) ** 0.35, 7, 16))
    sizes = np.where(nodes == focus, size + 7, size)
    ring = np.isin(nodes, ringed)
    ends = positions[np.column_stack(sparse.triu(links).nonzero())]
    traces = [
        theme.segments(ends) | {"mode": "lines", "line": {"color": theme.FAINT, "width": 1}, "hoverinfo": "skip"},
        {
            "mode": "markers",
            "x": positions[ring, 0],
            "y": positions[ring, 1],
            "marker": {
                "symbol": "circle-open",
                "size": size + 8,
                "color": theme.ACCENT,
                "line": {"width": 2},
            },
            "name": "near and linked",
            "hoverinfo": "skip",
        },
        {
            "mode": "markers",
            "x": positions[:, 0],
            "y": positions[:, 1],
            "customdata": nodes.astype(np.int32),
            "text": [theme.plain(network.display_names[node]) for node in nodes],
            "hovertemplate": "%{text}<extra></extra>",
            "marker": {
                "size": sizes,
                "opacity": 1,
                "line": {"width": 0},
                "color": [theme.class_colour(label) for label in labels],
                "symbol": [
                    "star" if node == focus else theme.class_symbol(label)
                    for node, label in zip(nodes, labels, strict=True)
                ],
            },
        },
    ]
    return theme.figure(
        traces,
        300,
        xaxis=theme.bare_axis("Layout 1"),
        yaxis=theme.bare_axis("Layout 2"),
        showlegend=False,
        dragmode="pan",
        margin={"l": 8, "r": 8, "t": 4, "b": 8},
    )
