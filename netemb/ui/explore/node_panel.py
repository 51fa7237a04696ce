"""One node: what it is, who is near it, who it links to, and who it might."""

import numpy as np
import streamlit as st

from netemb.core.edges import EdgeList
from netemb.core.sampling import sample, sample_note
from netemb.figures.subgraph import subgraph
from netemb.figures.theme import shortened
from netemb.ui import text, widgets
from netemb.ui.explore.explored_run import ExploredRun
from netemb.ui.selection import Selection, node_table, node_title

MAX_EGO_NODES = 80
MAX_ATTRIBUTES = 16


def show(explored: ExploredRun, selection: Selection, node: int) -> None:
    network = explored.network
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        text.write(node_title(network, node), "name")
        st.button("Clear", on_click=selection.clear, type="tertiary", icon=":material/close:")
    _facts(explored, node)

    lists, picture = st.columns([3, 2], gap="medium")
    near, similarity = explored.nearest(node)
    linked = network.neighbours(node)
    near_tab, missing_tab = lists.tabs(["Nearest neighbours", "Likely missing links"])
    config = {"Cosine": widgets.number("%.3f"), "Score": widgets.number("%.3f")}
    with near_tab:
        table = node_table(network, near).assign(Cosine=similarity, Linked=np.isin(near, linked))
        note = "Nearest in the full space, not on the map. Click a row to move there."
        widgets.table(table, "neighbours", note, selection.choose, column_config=config)
    with missing_tab:
        likely, scores = explored.nearest(node, np.append(linked, np.flatnonzero(network.sides == network.sides[node])))
        common = [len(np.intersect1d(network.neighbours(other), linked)) for other in likely]
        table = node_table(network, likely).assign(Score=scores, **{"Common neighbours": common})
        note = "The nodes it has no link to, ranked by cosine similarity."
        widgets.table(table, "missing-links", note, selection.choose, column_config=config)
    with picture:
        st.subheader("Ego network", anchor=False)
        both = np.intersect1d(near, linked)
        shown = np.union1d(linked[sample(len(linked), MAX_EGO_NODES)], both)
        note = f"The star is the node, among {sample_note(len(shown), len(linked), 'nodes it links to')}. "
        note = note + "Rings mark those that are also nearest neighbours." if len(linked) else "It has no links."
        widgets.chart(subgraph(network, np.append(shown, node), both, node), "ego", note, selection.from_chart)


def _facts(explored: ExploredRun, node: int) -> None:
    network = explored.network
    facts = [
        ("Links", f"{network.degrees[node]:,}"),
        ("Cluster", explored.clusters.names[explored.clusters.codes[node]]),
    ]
    if network.edge_list and (network.directed or network.n_negative):
        facts[1:1] = _link_facts(network.edge_list, node)
    if network.labels is not None:
        facts.insert(0, ("Class", [*network.classes, "unknown"][network.labels[node]]))
    for name, value in network.columns.iloc[node].dropna().head(MAX_ATTRIBUTES).items():
        facts.append((str(name), f"{value:.12g}" if isinstance(value, float) else shortened(str(value), 160)))
    text.facts(facts)
    if not network.blocks:
        return
    values = explored.contrast.distinctive(node)
    values, count = values[:MAX_ATTRIBUTES], len(values)
    items = [name if value == 1 else f"{name} = {value:.4g}" for name, value in values]
    heading = f"The {len(items)} most distinctive of its {count:,} attributes" if len(items) < count else "Attributes"
    text.write(f"{heading}: {', '.join(items) or 'none'}")


def _link_facts(edges: EdgeList, node: int) -> list[tuple[str, str]]:
    outgoing, incoming = (edges.ends == node).T
    facts = []
    for name, rows in (
        {"Out": outgoing, "In": incoming}.items() if edges.directed else [("Listed", outgoing | incoming)]
    ):
        negative = np.count_nonzero(edges.is_negative[rows])
        facts.append((name, f"{rows.sum():,}" + (f" ({negative:,} negative)" if negative else "")))
    return facts
