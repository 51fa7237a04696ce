"""A lassoed group: what it is made of, and what sets it apart."""

import numpy as np
import streamlit as st

from netemb.figures.colouring import by_class
from netemb.figures.subgraph import subgraph
from netemb.figures.summaries import bars
from netemb.figures.theme import class_colour
from netemb.ui import text, widgets
from netemb.ui.explore.explored_run import ExploredRun
from netemb.ui.selection import Selection, node_table

MAX_SUBGRAPH_NODES = 120
MAX_BARS = 9


def show(explored: ExploredRun, selection: Selection, group: np.ndarray) -> None:
    network = explored.network
    inside = network.links[group][:, group]
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        text.write(f"{len(group):,} nodes selected, with {inside.nnz // 2:,} links among them", "name")
        widgets.download(
            lambda: node_table(network, group).assign(Degree=network.degrees[group]), "group", "Nodes as CSV"
        )
        st.button("Clear", on_click=selection.clear, type="tertiary", icon=":material/close:")

    columns = st.columns(3 if network.blocks else 2, gap="medium")
    with columns[0]:
        categories = by_class(network) or explored.clusters
        st.subheader(f"{categories.title} mix", anchor=False)
        parts = sorted(categories.groups(group), key=lambda part: -len(part[2]))
        codes, names, members = zip(*parts[:MAX_BARS], strict=True)
        figure = bars(names, [len(part) for part in members], [*map(class_colour, codes)], "Nodes", categories.title)
        rest = f"; the largest {MAX_BARS} of {len(parts)} are shown" if len(parts) > MAX_BARS else ""
        widgets.chart(figure, "class_mix", f"How the group divides{rest}.")
    if network.blocks:
        with columns[1]:
            st.subheader("What sets it apart", anchor=False)
            config = {name: widgets.number("%.3g") for name in ("In the group", "Elsewhere")}
            table = explored.contrast.distinguishing(group, 9)
            widgets.table(table, "distinguishing", "Mean values, by the size of the gap.", column_config=config)
    with columns[-1]:
        st.subheader("Its subgraph", anchor=False)
        shown = group[np.argsort(-np.diff(inside.indptr), kind="stable")[:MAX_SUBGRAPH_NODES]]
        which = f"the {len(shown)} best-linked of the {len(group):,}" if len(shown) < len(group) else "its"
        figure = subgraph(network, shown, np.empty(0, int))
        widgets.chart(figure, "subgraph", f"The links among {which} nodes.", selection.from_chart)
