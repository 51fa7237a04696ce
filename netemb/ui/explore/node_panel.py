"""One node: what it is, who is near it, who it links to, and who it might."""

from typing import Any

import numpy as np
import pandas as pd

from netemb.core.edges import EdgeList
from netemb.core.network import Network
from netemb.core.sampling import sample, sample_note
from netemb.figures.colouring import Categories
from netemb.figures.subgraph import subgraph
from netemb.figures.theme import shortened
from netemb.ui import controls, text, widgets
from netemb.ui.explore.explored_run import ExploredRun
from netemb.ui.selection import Selection, node_table

MAX_EGO_NODES = 80
MAX_ATTRIBUTES = 16
NEAREST, EGO, MISSING = "Nearest neighbours", "Ego network", "Missing links"


def show(explored: ExploredRun, communities: Categories, selection: Selection, node: int) -> None:
    network = explored.network
    selection.show_heading()
    _facts(network, communities, node)
    has_embedding, linked = bool(explored.result.outputs.embedding), network.neighbours(node)
    near, similarity = explored.nearest(node) if has_embedding else (linked[:0], None)
    config = {"Cosine": widgets.number("%.3f"), "Score": widgets.number("%.3f")}
    title, tab = controls.tabs([NEAREST, EGO, MISSING] if has_embedding else [EGO])
    with tab:
        if title == NEAREST:
            table = node_table(network, near).assign(Cosine=similarity, Linked=np.isin(near, linked))
            note = "In the full space. Click one to go there."
            widgets.table(table, "neighbours", note, selection.choose, narrow=True, column_config=config)
        elif title == MISSING:
            likely, scores = explored.nearest(
                node, np.append(linked, np.flatnonzero(network.sides == network.sides[node]))
            )
            common = [len(np.intersect1d(network.neighbours(other), linked)) for other in likely]
            table = node_table(network, likely).assign(Score=scores, Common=common)
            note = "Nodes it has no link to, by cosine, with the number of neighbours in common."
            if network.is_two_sided:
                table, note = table.drop(columns="Common"), "Nodes of the other kind that it has no link to, by cosine."
            widgets.table(table, "missing-links", note, selection.choose, narrow=True, column_config=config)
        else:
            both = np.intersect1d(near, linked)
            shown = np.union1d(linked[sample(len(linked), MAX_EGO_NODES)], both)
            note = f"The star is the node, among {sample_note(len(shown), len(linked), 'nodes it links to')}. "
            note += "Rings mark those that are also nearest neighbours." * has_embedding
            note = note if len(linked) else "It has no links."
            widgets.chart(subgraph(network, np.append(shown, node), both, node), "ego", note, selection.choose)
    _attributes(explored, node)


def _facts(network: Network, communities: Categories, node: int) -> None:
    facts = [
        ("Links", f"{network.degrees[node]:,}"),
        ("Community", communities.names[communities.codes[node]]),
    ]
    if network.edge_list and (network.directed or network.n_negative):
        facts[1:1] = _link_facts(network.edge_list, node)
    if network.labels is not None:
        facts.insert(0, ("Class", [*network.classes, "unknown"][network.labels[node]]))
    text.facts(facts)


def _cell(value: Any) -> str:
    if pd.isna(value):
        return "blank"
    return f"{value:.12g}" if isinstance(value, float) else shortened(str(value), 160)


def _attributes(explored: ExploredRun, node: int) -> None:
    """Its columns as the user gave them, and then the attributes that are no column."""
    columns = explored.network.columns
    if columns.shape[1]:
        text.facts((str(name), _cell(cells.iloc[node])) for name, cells in columns.iloc[:, :MAX_ATTRIBUTES].items())
    if columns.shape[1] > MAX_ATTRIBUTES:
        text.write(f"Those are the first {MAX_ATTRIBUTES} of its {columns.shape[1]:,} columns.")
    if explored.network.blocks and (items := explored.contrast.distinctive(node)):
        most = f"The {MAX_ATTRIBUTES} most distinctive of its {len(items):,} attributes"
        text.write(f"{most if len(items) > MAX_ATTRIBUTES else 'Attributes'}: {', '.join(items[:MAX_ATTRIBUTES])}")


def _link_facts(edges: EdgeList, node: int) -> list[tuple[str, str]]:
    outgoing, incoming = edges.ends[:, 0] == node, edges.ends[:, 1] == node
    facts = []
    for name, rows in (
        {"Out": outgoing, "In": incoming}.items() if edges.directed else [("Listed", outgoing | incoming)]
    ):
        negative = np.count_nonzero(edges.is_negative[rows])
        facts.append((name, f"{rows.sum():,}" + (f" ({negative:,} negative)" if negative else "")))
    return facts
