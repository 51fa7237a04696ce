"""The controls, the two linked maps, and the answer beside them."""

from dataclasses import replace
from functools import lru_cache

import numpy as np
import streamlit as st

from netemb.core.network import Network
from netemb.core.sampling import sample, sample_note
from netemb.figures.colouring import Colouring
from netemb.figures.maps import MAX_SOLID_NODES, Emphasis, Panel
from netemb.maps.cache import Map
from netemb.models import DEFAULT_MODEL, MODELS
from netemb.runs.spec import Spec
from netemb.ui import controls, live_map, networks, place, progress, projections, run_picker, services, text
from netemb.ui.explore import communities, group_panel, modules, node_panel
from netemb.ui.explore.explored_run import COMMUNITY, EXPLORED, ExploredRun, Partition
from netemb.ui.networks import OpenNetwork
from netemb.ui.selection import Selection, search_box, search_matches

HEIGHT = 540
MAX_LINKS = 15_000
# Up to these sizes, the network's layout starts switched on, and shows its links.
LAYOUT_NODES, LAYOUT_LINKS = 100_000, 3_000


def show() -> None:
    if not (opened := networks.pick_network(st.sidebar)):
        return
    records = opened.records(*EXPLORED)
    if not (record := run_picker.pick_run(records, "embedding or communities")):
        if not records:
            _offer_first_run(opened)
        return
    if projections.show_failure(record, opened.network):
        return
    explored, selection = services.derived(record, ExploredRun, opened.network), Selection(opened.network)
    partition = communities.chosen(explored)
    left, right = st.columns([63, 37])
    with left:
        (_maps if explored.result.outputs.embedding else _layout)(explored, partition, selection)
    with right.container(key="selection"):
        search_box(selection)
        with st.container():
            search_matches(selection)
        if (node := selection.node) is not None:
            node_panel.show(explored, partition.colouring, selection, node)
        elif (group := selection.group) is not None:
            group_panel.show(explored, partition.colouring, selection, group)
        elif not selection.show_absence():
            communities.show_list(explored, partition, selection)
            live_map.show_gestures(place.here().solid)
    communities.show_table(explored, partition)
    modules.show(explored)


def _offer_first_run(opened: OpenNetwork) -> None:
    networks.show_facts(opened)
    if refusal := MODELS[DEFAULT_MODEL]().refusal(opened.network):
        st.warning(text.literal(refusal))
        return
    st.info("This network has no run to explore yet.")
    spec = Spec.of(opened.network, DEFAULT_MODEL)
    progress.offer_training([spec], opened.network, opened.source, f"Train {spec.title}", "explore", then_open=True)


def _pick_colouring(explored: ExploredRun, partition: Partition) -> Colouring:
    colour = controls.view_select("colour", "Colour by", list(explored.colourings), width=260)
    return partition.colouring if colour == COMMUNITY else explored.colouring(colour)


def _layout(explored: ExploredRun, partition: Partition, selection: Selection) -> None:
    """A model without an embedding has no map of its own."""
    network, colouring = explored.network, _pick_colouring(explored, partition)
    if not isinstance(layout := services.maps().of_network(network), Map):
        projections.show_wait([layout], "", "layout")
        return
    links = _some_links(network) if network.n_links <= LAYOUT_LINKS else None
    panels = [Panel(network.hash, "The network's own layout", "Layout", layout.positions, partition.colouring, links)]
    note = f"It gives no embedding. Nearby points are close by links; {projections.coverage(layout)}."
    live_map.show("explore_map", panels, colouring, network, note, HEIGHT, live_map.emphasis_of(selection))


def _maps(explored: ExploredRun, partition: Partition, selection: Selection) -> None:
    here, network, node = place.here(), explored.network, selection.node
    with st.sidebar, st.container(gap="xsmall"):
        usual = network.n_nodes <= LAYOUT_NODES
        with_layout = controls.toggle("layout", "Network layout", usual if here.layout is None else here.layout)
        controls.toggle("captions", "Community names", here.captions)
        controls.toggle("links", "All links", here.links)
        controls.toggle("solid", "3-D", here.solid)
    with st.container(horizontal=True):
        method = projections.method_control()
        colouring = _pick_colouring(explored, partition)

    [found], jobs = projections.maps_or_pca([explored.result], method, 3 if here.solid else 2)
    links = _some_links(network) if here.links or network.n_links <= LAYOUT_LINKS else None
    panel = projections.panel(explored.result, found, "The model's map")
    panels = [
        replace(panel, captions=partition.colouring if here.captions else None, links=links if here.links else None)
    ]
    layout = services.maps().of_network(network) if with_layout and not here.solid else None
    if isinstance(layout, Map):
        panels.append(Panel(network.hash, "The network's own layout", "Layout", layout.positions, None, links, True))

    emphasis = live_map.emphasis_of(selection, None if node is None else explored.nearest(node)[0])
    note = _note(found, network, emphasis, len(panels) > 1)
    live_map.show("explore_map", panels, colouring, network, note, HEIGHT, emphasis)
    projections.show_wait(jobs, "PCA stands in for it.", "projection")
    if layout is not None and not isinstance(layout, Map) and not any(job.active for job in jobs):
        projections.show_wait([layout], "", "layout")


@lru_cache(maxsize=2)
def _some_links(network: Network) -> np.ndarray:
    return network.pairs[sample(network.n_links, MAX_LINKS)]


def _note(found: Map, network: Network, emphasis: Emphasis | None, with_layout: bool) -> str:
    here, drawn = place.here(), projections.coverage(found)
    if here.solid and network.n_nodes > MAX_SOLID_NODES:
        drawn = f"in 3-D, {sample_note(MAX_SOLID_NODES, network.n_nodes, 'nodes')} are drawn"
    note = f"Nearby points are alike to the model{', or close by links in the layout' * with_layout}; {drawn}."
    if found.trustworthiness is not None:
        note += (
            f" {found.method}'s trustworthiness is {found.trustworthiness:.2f}"
            " (1 if every neighbour on the map is a true one, 0.5 at random)."
        )
    if here.links and not here.solid and network.n_links > MAX_LINKS:
        note += f" The faint lines are {sample_note(MAX_LINKS, network.n_links, 'links')}."
    if emphasis and emphasis.links is not None and len(emphasis.links) < emphasis.n_links:
        note += f" The selected node shows {sample_note(len(emphasis.links), emphasis.n_links, 'links')}."
    return note
