"""The controls and the two linked maps."""

import numpy as np
import streamlit as st
from scipy import sparse

from netemb.core.network import Network
from netemb.core.sampling import sample, sample_note
from netemb.figures.maps import Emphasis, Panel, node_maps
from netemb.maps.cache import Map
from netemb.maps.projections import MAX_NODES
from netemb.models import DEFAULT_MODEL, MODELS
from netemb.runs.spec import Spec
from netemb.ui import map_view, networks, progress, services, text, widgets
from netemb.ui.explore import group_panel, modules, node_panel
from netemb.ui.explore.explored_run import ExploredRun
from netemb.ui.networks import OpenNetwork
from netemb.ui.selection import Selection, search_box, search_matches

MAX_LINKS = 15_000
# Of the selected node's linked nodes, this many join a map whose sample left them out.
MAX_ADDED = 200


def show() -> None:
    opened = networks.network_from_sidebar()
    records = {record.id: record for record in opened.records("embedding")}
    if not records:
        _offer_first_run(opened)
        return
    record = networks.pick_run(records)
    explored = services.derived(record, ExploredRun, opened.network)
    selection = Selection(opened.network)

    # The answer is sent before the maps above it, as a browser shows nothing else while it redraws a large map.
    above = st.container()
    with st.container(key="selection"):
        if (node := selection.node) is not None:
            node_panel.show(explored, selection, node)
        elif (group := selection.group) is not None:
            group_panel.show(explored, selection, group)
        else:
            st.info("Click a node or search for one to see its neighbours, or lasso a group to see what it shares.")
    with above:
        _maps(explored, selection, record.title)
    modules.show(explored)


def _offer_first_run(opened: OpenNetwork) -> None:
    networks.show_facts(opened)
    if refusal := MODELS[DEFAULT_MODEL]().refusal(opened.network):
        st.warning(text.literal(refusal))
        return
    st.info("This network has no run to explore yet.")
    spec = Spec.of(opened.network, DEFAULT_MODEL)
    progress.offer_training([spec], opened.network, opened.source, f"Train {spec.title}", "explore")


def _maps(explored: ExploredRun, selection: Selection, title: str) -> None:
    # A layout of a sample can seldom show the selected node, and is slow to work out.
    is_whole = explored.network.n_nodes <= MAX_NODES["UMAP"]
    with st.sidebar, st.container(gap="xsmall"):
        with_layout = st.toggle("Network layout", is_whole, key=f"with_layout_{is_whole}", persist_state="session")
        with_names = st.toggle("Cluster names", True, key="with_names", persist_state="session")
        with_links = st.toggle("Links", key="with_links", persist_state="session")
        zoom = st.toggle("Zoom to selection", key="zoom", persist_state="session")
        solid = st.toggle("3-D", key="solid", persist_state="session")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        method = map_view.method_control()
        colour = st.selectbox("Colour by", list(explored.colourings), key="colour", bind="query-params", width=200)
        lasso = map_view.lasso_control(disabled=solid)
        search_box(selection)
    search_matches(selection)

    network, node = explored.network, selection.node
    [sampled], jobs = map_view.maps_or_pca([explored.result], method, 3 if solid else 2)
    layout = services.maps().of_network(network) if with_layout and not solid else None
    lit, found = selection.group, sampled
    if node is not None:
        lit = np.append(explored.nearest(node)[0], node)
        found = sampled.including(np.append(lit, network.neighbours(node)[:MAX_ADDED]), explored.result.embedding)
    links, n_links = _links_to_draw(network, found, node, with_links)
    captions = explored.clusters if with_names else None
    panels = [Panel(title, found.method, found.nodes, found.positions, links, captions)]
    if isinstance(layout, Map):
        layout_links, _ = _links_to_draw(network, layout, node, with_links or network.n_links <= 3000)
        panels.append(Panel("The network's own layout", "Layout", layout.nodes, layout.positions, layout_links))

    emphasis = None if lit is None else Emphasis(lit, node, zoom)
    figure = node_maps(
        panels, explored.colourings[colour](), network.display_names, emphasis, 560 if solid else 400, lasso
    )
    note = _note(sampled, network.n_nodes, len(panels) > 1, solid) + map_view.sample_caveat(
        sampled, found, network, lasso
    )
    if with_links and len(links) < network.n_links:
        note += f" The lines are {sample_note(len(links), n_links, 'links among the drawn nodes')}."
    widgets.chart(figure, "explore_map", note, None if solid else selection.from_chart)
    map_view.show_wait(jobs, "PCA stands in for it.", "projection")
    if layout is not None and not isinstance(layout, Map) and not any(job.active for job in jobs):
        map_view.show_wait([layout], "", "layout")


def _links_to_draw(network: Network, found: Map, node: int | None, everywhere: bool) -> tuple[np.ndarray, int]:
    """Links among the map's nodes, or else the selected node's; and how many there were to choose from."""
    if everywhere:
        pairs = found.nodes[np.column_stack(sparse.triu(network.adjacency[found.nodes][:, found.nodes]).nonzero())]
    else:
        others = np.empty(0, int) if node is None else network.neighbours(node)
        pairs = np.column_stack([np.full_like(others, node or 0), others])
    return pairs[sample(len(pairs), MAX_LINKS)], len(pairs)


def _note(found: Map, n_nodes: int, with_layout: bool, solid: bool) -> str:
    note = "Nearby points are alike to the model" + (
        " on the left, and close by links on the right" if with_layout else ""
    )
    note += f"; {sample_note(len(found.nodes), n_nodes, 'nodes')} are drawn."
    if found.trustworthiness is not None:
        note += (
            f" {found.method}'s trustworthiness is {found.trustworthiness:.2f}"
            " (1 if every neighbour on the map is a true one, 0.5 at random)."
        )
    return f"{note} A 3-D map takes no clicks, so select by search." if solid else note
