"""A lassoed group: who is in it, and what sets it apart."""

import numpy as np

from netemb.figures.colouring import Categories, by_class
from netemb.figures.subgraph import subgraph
from netemb.ui import controls, text, widgets
from netemb.ui.explore.explored_run import ExploredRun
from netemb.ui.selection import Selection, show_members

MAX_SUBGRAPH_NODES = 120
MEMBERS, APART, SUBGRAPH = "Members", "What sets it apart", "Subgraph"


def show(explored: ExploredRun, communities: Categories, selection: Selection, group: np.ndarray) -> None:
    network = explored.network
    is_member = np.zeros(network.n_nodes)
    is_member[group] = 1
    inside = (network.links @ is_member)[group]
    selection.show_heading()
    text.facts([("links among them", f"{inside.sum() / 2:,.0f}")], value_first=True)
    widgets.mix(by_class(network) or communities, group)
    title, tab = controls.tabs([MEMBERS, *[APART] * bool(network.blocks), SUBGRAPH])
    with tab:
        if title == MEMBERS:
            show_members(selection, group, 290)
        elif title == APART:
            config = {name: widgets.number("%.3g") for name in ("In the group", "Elsewhere")}
            table = explored.contrast.distinguishing(group, 9)
            widgets.table(table, "distinguishing", "Mean values, by the size of the gap.", column_config=config)
        else:
            shown = group[np.argsort(-inside, kind="stable")[:MAX_SUBGRAPH_NODES]]
            which = f"the {len(shown)} best-linked of the {len(group):,}" if len(shown) < len(group) else "its"
            figure = subgraph(network, shown, np.empty(0, int))
            widgets.chart(figure, "subgraph", f"The links among {which} nodes.", selection.choose)
