"""The order of the page, and its first two parts: the verdict and the aligned maps."""

import numpy as np
import streamlit as st

from netemb.core.sampling import sample_note
from netemb.figures.colouring import by_class, by_degree
from netemb.figures.maps import Emphasis, Panel, node_maps
from netemb.maps.projections import aligned
from netemb.ui import map_view, networks, progress, text, widgets
from netemb.ui.compare import disagreement, links, scores
from netemb.ui.compare.sides import SEEDS, Side, missing_runs, pick_sides
from netemb.ui.networks import OpenNetwork
from netemb.ui.selection import Selection, node_title, search_box, search_matches


def show() -> None:
    opened = networks.network_from_sidebar()
    stored = opened.records()
    sides = pick_sides(opened, stored)
    if sides[0].title == sides[1].title:
        st.info("Choose two different models in the sidebar.")
        return
    for side in sides:
        if not side.records and (refusal := side.recipe.build().refusal(opened.network)):
            st.warning(text.literal(refusal))
            return

    ready = all(side.records for side in sides)
    with st.container(border=True, key="verdict"):
        if ready:
            scores.show_verdict(sides)
        else:
            names = " and ".join(side.title for side in sides)
            text.write(f"To compare {names} on {opened.source.name}, train each with {SEEDS} seeds.", "lead")
        if missing := missing_runs(sides):
            label = f"Train the {len(missing)} missing runs" if len(missing) > 1 else "Train the missing run"
            progress.offer_training(missing, opened.network, opened.source, label, "compare")
    if not ready:
        networks.show_facts(opened)
        return

    selection = Selection(opened.network)
    if have_embeddings := all(side.first.outputs.embedding for side in sides):
        _maps(opened, sides, selection)
        links.show_reconstruction(sides, opened.network.n_nodes)
    st.header("Scores", anchor=False)
    scores.show_table(sides, opened.source.name, "scores")
    if have_embeddings:
        links.show_held_out(opened, [side.with_links_held_out(stored) for side in sides])
        disagreement.show(sides, selection)


def _maps(opened: OpenNetwork, sides: list[Side], selection: Selection) -> None:
    network = opened.network
    with st.container(horizontal=True, vertical_alignment="bottom"):
        method = map_view.method_control()
        lasso = map_view.lasso_control()
        search_box(selection)
    search_matches(selection)

    node, results = selection.node, [side.first for side in sides]
    lit = np.array([node]) if node is not None else selection.group
    sampled, jobs = map_view.maps_or_pca(results, method)
    first, second = (
        found if node is None else found.including(np.array([node]), result.embedding)
        for found, result in zip(sampled, results, strict=True)
    )
    panels = [
        Panel(side.records[0].title, first.method, first.nodes, positions)
        for side, positions in zip(sides, (first.positions, aligned(second.positions, first.positions)), strict=True)
    ]
    emphasis = None if lit is None else Emphasis(lit, node)
    colouring = by_class(network) or by_degree(network)
    note = (
        "The right map is turned to match the left, and a selection on either shows on both; "
        f"{sample_note(len(sampled[0].nodes), network.n_nodes, 'nodes')} are drawn."
    ) + map_view.sample_caveat(sampled[0], first, network, lasso)
    figure = node_maps(panels, colouring, network.display_names, emphasis, 390, lasso)
    widgets.chart(figure, "compare_map", note, selection.from_chart)
    map_view.show_wait(jobs, "PCA stands in for it.", "projection")
    if lit is not None:
        with st.container(horizontal=True, vertical_alignment="center", wrap=False, key="selection"):
            text.write(f"{len(lit):,} nodes selected" if node is None else node_title(network, node), "name")
            st.button("Clear", on_click=selection.clear, type="tertiary", icon=":material/close:")
    if node is not None:
        disagreement.show_neighbours(sides, selection, node)
