"""The order of the page, and its first two parts: the verdict and the aligned maps."""

from dataclasses import replace
from functools import lru_cache

import numpy as np
import pandas as pd
import streamlit as st

from netemb.figures.colouring import by_class, by_degree
from netemb.maps.cache import Map
from netemb.maps.projections import aligned
from netemb.ui import live_map, networks, progress, projections, text, widgets
from netemb.ui.compare import disagreement, links, scores, wins
from netemb.ui.compare.sides import SEEDS, Side, missing_runs, pick_sides
from netemb.ui.selection import Selection, search_box, search_matches, show_members


def show() -> None:
    if not (opened := networks.pick_network(st.sidebar)):
        return
    stored = opened.records()
    if not (sides := pick_sides(opened, stored)):
        return
    if sides[0].recipe == sides[1].recipe:
        st.info("Choose two different models above.")
        return
    for side in sides:
        if not side.records and (refusal := side.recipe.build().refusal(opened.network)):
            st.warning(text.literal(refusal))
            return

    ready = all(side.records for side in sides)
    held_out = [side.with_links_held_out(stored) for side in sides]
    with st.container(border=True, key="verdict"):
        if ready:
            matched = [side.against(other, opened.network) for side, other in (sides, sides[::-1])]
            rows = scores.node_rows(sides, matched)
            unseen = scores.held_out_rows(held_out) if held_out[0].recipe != held_out[1].recipe else []
            scores.show_verdict(sides, unseen + rows, matched)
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
        if any([projections.show_failure(side.shown, opened.network) for side in sides]):  # noqa: C419 (both are told)
            return
        left, right = st.columns([63, 37])
        ranks = None if (node := selection.node) is None else disagreement.neighbour_ranks(sides, node)
        with left:
            _maps(sides, selection, None if ranks is None else ranks.index.to_numpy())
        with right.container(key="selection"):
            _answer(selection, ranks)
        links.show_reconstruction(sides, selection)
    st.header("Scores", anchor=False)
    scores.show_table(sides, rows, opened.source.name, "scores")
    scores.show_communities(sides)
    wins.show(sides, matched, opened.network)
    if have_embeddings:
        links.show_held_out(opened, held_out)
        disagreement.show(sides, selection)


@lru_cache(maxsize=2)
def _turned(found: Map, reference: Map) -> np.ndarray:
    return aligned(found.positions, reference.positions)


def _maps(sides: list[Side], selection: Selection, near: np.ndarray | None) -> None:
    network, results = selection.network, [side.first for side in sides]
    maps, jobs = projections.maps_or_pca(results, projections.method_control())
    left, right = (projections.panel(side.first, found, side.title) for side, found in zip(sides, maps, strict=True))
    panels = [left, replace(right, id=f"{right.id} on {left.id}", positions=_turned(maps[1], maps[0]))]
    seeds = " and ".join(dict.fromkeys(str(side.shown.spec.seed) for side in sides))
    note = f"Seed {seeds}. The right map is turned to match the left; {projections.coverage(maps[0])}."
    colouring = by_class(network) or by_degree(network)
    live_map.show("compare_map", panels, colouring, network, note, 420, live_map.emphasis_of(selection, near))
    projections.show_wait(jobs, "PCA stands in for it.", "projection")


def _answer(selection: Selection, ranks: pd.DataFrame | None) -> None:
    search_box(selection)
    with st.container():
        search_matches(selection)
    if ranks is not None:
        selection.show_heading()
        disagreement.show_neighbours(selection, ranks)
    elif (group := selection.group) is not None:
        selection.show_heading()
        if classes := by_class(selection.network):
            widgets.mix(classes, group)
        show_members(selection, group, 260)
    elif not selection.show_absence():
        live_map.show_gestures()
