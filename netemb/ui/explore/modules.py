"""A block model's modules: how they link to each other, and how they line up with the classes."""

import numpy as np
import plotly.graph_objects as go
import streamlit as st

from netemb.core.network import Network
from netemb.figures.summaries import heat_map
from netemb.runs.result import Result
from netemb.ui import services, widgets
from netemb.ui.explore.explored_run import ExploredRun

MAX_MODULES = 30
MAX_CLASSES = 40


def show(explored: ExploredRun) -> None:
    if not (charts := services.derived(explored.result.record, _charts, explored.network)):
        return
    st.header("Modules", anchor=False)
    # Only when asked for: a page's first chart loads Streamlit's own plotly, which holds the map up for seconds.
    title = "The block matrix" + ", and each module's classes" * (len(charts) > 1)
    with st.expander(title, key="modules", on_change="rerun") as section:
        if section.open:
            for column, chart in zip(st.columns(len(charts), gap="medium"), charts, strict=True):
                with column:
                    widgets.chart(*chart)


def _charts(result: Result, network: Network) -> list[tuple[go.Figure, str, str]]:
    """Each with its key, and how to read it."""
    communities = result.outputs.communities
    if not communities or (rates := communities.block_rates) is None:
        return []
    modules = communities.members
    sizes = np.bincount(modules, minlength=len(rates))
    used = np.argsort(-sizes, kind="stable")[: min(np.count_nonzero(sizes), MAX_MODULES)]
    mix = None
    if network.labels is not None and 0 < len(network.classes) <= MAX_CLASSES:
        mix = np.zeros((len(rates), len(network.classes)))
        np.add.at(mix, (modules[network.known], network.labels[network.known]), 1)
        # Modules of one class sit together, so that blocks show.
        used = used[np.argsort(mix[used].argmax(axis=1), kind="stable")]
    names = [f"{module} ({sizes[module]:,})" for module in used]

    titles = ("Module (nodes)", "Module", "log₂(1 + link rate)")
    figure = heat_map(np.log2(1 + rates[np.ix_(used, used)]), names, [str(module) for module in used], titles, ".1f")
    largest = f", and the largest {len(used)} are shown" if len(used) < np.count_nonzero(sizes) else ""
    note = (
        "The block matrix: a stronger cell means that two modules link more often, and 1 is what their degrees "
        f"alone would give. {np.count_nonzero(sizes)} of the {len(rates)} modules hold nodes{largest}."
    )
    charts = [(figure, "block_matrix", note)]
    if mix is not None:
        shares = mix[used] / np.maximum(mix[used].sum(axis=1, keepdims=True), 1)
        figure = heat_map(shares, names, network.classes, ("Module (nodes)", "Class", "Share of module"), ".0%")
        note = "Each row is one module's class mix. The model saw no labels, so a pure row is a class it found."
        charts.append((figure, "modules_by_class", note))
    return charts
