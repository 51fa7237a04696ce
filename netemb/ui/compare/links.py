"""How well each side gives back links: those it trained on, and those it never saw."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st
from scipy.stats import ks_2samp

from netemb.core.sampling import sample_note
from netemb.evaluation.links import HeldOutCurves
from netemb.evaluation.reconstruction import MAX_RANKED_NODES, Reconstruction, chance_of_link
from netemb.evaluation.splits import link_split_refusal
from netemb.figures.curves import degree_distributions, precision_curves
from netemb.ui import controls, place, progress, text, widgets
from netemb.ui.compare import pairs, scores
from netemb.ui.compare.sides import Side, missing_runs
from netemb.ui.networks import OpenNetwork
from netemb.ui.selection import Selection

GRAPHS = {"pairs": "Top pairs", "decoder": "Own decoder"}
DECODER_NOTE = (
    "Links drawn from NetVAE's own decoder. It is given each node's true degree, so a close match says little of the "
    "embedding."
)


def _curves(by_side: Mapping[str, Sequence[Reconstruction | HeldOutCurves]]) -> tuple[np.ndarray, dict[str, Any]]:
    """Each side's curves at one set of k. Runs with other links held out can have another."""
    ks = min((seed.ks for seeds in by_side.values() for seed in seeds), key=max)
    return ks, {
        title: np.array([np.interp(ks, seed.ks, seed.precision) for seed in seeds]) for title, seeds in by_side.items()
    }


def _rule(ks: np.ndarray, seeds: Sequence[Any], name: str) -> dict[str, np.ndarray]:
    """A trivial rule's mean curve, if these runs have it."""
    curves = [np.interp(ks, seed.ks, curve) for seed in seeds if (curve := getattr(seed, name)) is not None]
    return {name.replace("_", " ").capitalize(): np.mean(curves, axis=0)} if curves else {}


def _choose_k(k: int | None) -> None:
    place.go(k=k)


def show_reconstruction(sides: list[Side], selection: Selection) -> None:
    found, network = {side.title: side.reconstructions for side in sides}, selection.network
    if not all(found.values()):
        return
    st.header("Reconstruction: the links they trained on", anchor=False)
    (ks, curves), seeds = _curves(found), [seed for own in found.values() for seed in own]
    k = int(np.clip(place.here().k or ks[0], 1, ks[-1]))
    left, right = st.columns(2, gap="medium")
    with left:
        chance = np.full(len(ks), chance_of_link(network, seeds[0].ks[-1]))
        figure = precision_curves(ks, curves, _rule(ks, seeds, "degree_product") | {"Chance": chance}, k)
        note = f"Higher is better, and the band spans the seeds. Click a k to see its pairs. {seeds[0].score.method}"
        widgets.curves(figure, "precision", note, _choose_k)
    with right:
        degrees = _show_degrees(found, network.n_nodes)
    original = seeds[0].true_degrees
    rows: list[tuple[Any, ...]] = [("Original", None, np.sum(original == 0), original.max())]
    for title, drawn in degrees.items():
        distances = [ks_2samp(original, row, method="asymp").statistic for row in drawn]
        rows.append((title, np.mean(distances), *np.mean([(np.sum(row == 0), row.max()) for row in drawn], 0)))
    table = pd.DataFrame(rows, columns=["Graph", "KS distance", "Nodes with no link", "Largest degree"])
    config = {name: widgets.number("%.3f" if "KS" in name else "%,.0f") for name in table.columns[1:]}
    note = "Means over seeds. KS is 0 for equal degree distributions. Log axes hide the nodes with no link."
    widgets.table(table, "degree-distributions", note, column_config=config)
    pairs.show(sides, selection, k, int(ks[-1]))


def _show_degrees(found: Mapping[str, list[Reconstruction]], n_nodes: int) -> dict[str, list[np.ndarray]]:
    """Returns the degrees that it drew, by each graph's name."""
    drawn = {title: [seed.drawn_degrees for seed in seeds] for title, seeds in found.items()}
    drawn = {title: rows for title, rows in drawn.items() if all(row is not None for row in rows)}
    slot = st.container()
    with st.container(horizontal=True):
        ccdf = controls.segments("degrees", "Degrees as", ["CCDF", "Histogram"], label_visibility="collapsed") == "CCDF"
        is_own = drawn and controls.segments("graph", "Graph from", GRAPHS, label_visibility="collapsed") == "decoder"
    degrees: dict[str, Any] = {}
    for title, seeds in found.items():
        if is_own and title in drawn:
            degrees[f"{title}, own decoder"] = drawn[title]
        else:
            degrees[f"{title}, top pairs" if is_own else title] = [seed.degrees for seed in seeds]
    note = (
        DECODER_NOTE if is_own else "The degrees in the graph of the top pairs. The closer to the original, the better."
    )
    if len(original := next(iter(found.values()))[0].true_degrees) < n_nodes:
        note += f" All count only the links among {sample_note(len(original), n_nodes, 'nodes')}."
    with slot:
        widgets.curves(degree_distributions(original, degrees, ccdf), "degrees", note)
    return degrees


def show_held_out(opened: OpenNetwork, sides: list[Side]) -> None:
    if sides[0].recipe == sides[1].recipe:
        return
    st.header("Held-out links: the links they never saw", anchor=False)
    if refusal := link_split_refusal(opened.network):
        st.info(refusal)
        return
    ready = all(side.records for side in sides)
    if not all(side.records or side.missing() for side in sides):
        if any(side.recipe.origin for side in sides if not side.records):
            how = "Train your model on a split with links held out, and import it under the same name, on Runs."
        else:
            how = "They cannot be trained for an applied run, or for an older revision."
        text.write(f"These need runs of their own. {how}")
        return
    if not ready:
        text.write("These need runs of their own, with 15% of the links hidden from training.")
    if missing := missing_runs(sides):
        label = f"Train {len(missing)} with links held out"
        progress.offer_training(missing, opened.network, opened.source, label, "held_out")
    if not ready:
        return
    scores.show_table(sides, scores.held_out_rows(sides), opened.source.name, "held-out-scores")
    if all((found := {side.title: side.held_out for side in sides}).values()):
        (ks, curves), seeds = _curves(found), [seed for own in found.values() for seed in own]
        rules = _rule(ks, seeds, "degree_product") | _rule(ks, seeds, "common_neighbours")
        figure = precision_curves(ks, curves, rules | {"Chance": np.full(len(ks), seeds[0].chance)})
        ranked = min(opened.network.n_nodes, MAX_RANKED_NODES)
        among = f" among a random {ranked:,} nodes" if ranked < opened.network.n_nodes else ""
        note = f"Of the top k pairs{among} that were not links in training, the share that are held-out links."
        widgets.curves(figure, "held_out_precision", note)
