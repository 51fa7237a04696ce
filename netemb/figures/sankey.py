"""A trace as a flow from sources through views to classes."""

from collections import defaultdict
from collections.abc import Callable

import plotly.graph_objects as go

from netemb.figures import theme
from netemb.models.outputs.traces import Trace

NAMED_SOURCES = 8
# Classes with less are drawn as one, or their names would cover each other.
MIN_CLASS_SHARE = 0.02
# More, as is usual in a ranking, would leave no room for the evidence.
MAX_UNEXPLAINED = 0.6


def sankey(trace: Trace, title: Callable[[str], str]) -> go.Figure:
    """The flows add up to 1, with the unexplained rest as a flow of its own unless that is most of it."""
    classes = trace.classes.label.tolist()
    small = trace.classes[trace.classes.share.between(0, MIN_CLASS_SHARE * trace.classes.share.sum(), "neither")]
    faint = set(small.label) - {trace.prediction} if len(small) > 1 else set()
    nodes: dict[tuple[str, str], tuple[str, str]] = {}
    flows: dict[tuple[tuple[str, str], tuple[str, str], str], float] = defaultdict(float)
    strongest, weaker = trace.sources[:NAMED_SOURCES], trace.by_view[NAMED_SOURCES:]
    pooled = weaker.groupby(trace.sources.label[NAMED_SOURCES:], sort=False).sum()
    rows = [*zip(strongest.node, strongest.label, trace.by_view.to_numpy(), strict=False)]
    rows += [(None, label, shares) for label, shares in zip(pooled.index, pooled.to_numpy(), strict=True)]
    for name, label, shares in rows:
        colour = theme.class_colour(classes.index(label))
        source = ("rest", "") if name is None else ("source", name)
        nodes[source] = ("weaker sources", theme.GREY) if name is None else (title(name), colour)
        end = ("faint", "") if label in faint else ("class", label)
        nodes[end] = ("other classes", theme.GREY) if label in faint else (label, colour)
        colour = nodes[end][1]
        for view, share in zip(trace.by_view.columns, shares, strict=True):
            nodes["view", view] = (view, theme.GREY)
            flows[source, ("view", view), colour] += share
            flows[("view", view), end, colour] += share
    nodes["none", "start"] = ("no source", theme.FAINT)
    for name, share in (("unexplained", trace.unexplained - trace.residual), ("residual", trace.residual)):
        nodes["none", name] = (name, theme.FAINT)
        flows[("none", "start"), ("none", name), theme.GREY] = share * (trace.unexplained <= MAX_UNEXPLAINED)

    order = list(nodes)
    drawn = [
        (start, end, colour, share)
        for (start, end, colour), share in flows.items()
        if share > 1e-4 * trace.classes.share.sum()
    ]
    diagram = {
        "type": "sankey",
        "valueformat": ".3~p",
        "textfont": {"size": 12, "shadow": "none"},
        "node": {
            "label": [theme.plain(caption, 26) for caption, _ in nodes.values()],
            "color": [colour for _, colour in nodes.values()],
            "thickness": 12,
            "pad": 13,
            "line": {"width": 0},
        },
        "link": {
            "source": [order.index(flow[0]) for flow in drawn],
            "target": [order.index(flow[1]) for flow in drawn],
            "color": [theme.translucent(flow[2], 0.25) for flow in drawn],
            "value": [flow[3] for flow in drawn],
        },
    }
    return theme.figure([diagram], 340, margin={"l": 4, "r": 4, "t": 10, "b": 14})
