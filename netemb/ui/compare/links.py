"""How well each side gives back links: those it trained on, and those it never saw."""

from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from netemb.core.sampling import sample_note
from netemb.evaluation.reconstruction import ks_distance
from netemb.evaluation.splits import link_split_refusal
from netemb.figures.curves import degree_distributions, precision_curves
from netemb.ui import progress, text, widgets
from netemb.ui.compare import scores
from netemb.ui.compare.sides import Side, missing_runs
from netemb.ui.networks import OpenNetwork


def _curves(sides: list[Side], ks_name: str, name: str) -> tuple[np.ndarray, dict[str, Any]]:
    """Each side's curves at one set of k. Runs with other links held out can have another."""
    ks = min((seed[ks_name] for side in sides for seed in side.curves), key=max)
    return ks, {
        side.title: np.array([np.interp(ks, seed[ks_name], seed[name]) for seed in side.curves]) for side in sides
    }


def _all_have(sides: list[Side], name: str) -> bool:
    return all(name in seed for side in sides for seed in side.curves)


def show_reconstruction(sides: list[Side]) -> None:
    if not _all_have(sides, "precision"):
        return
    st.header("Reconstruction: the links they trained on", anchor=False)
    score = sides[0].records[0].scores["reconstruction"]
    degrees = {side.title: [seed["degrees"] for seed in side.curves] for side in sides}
    original = sides[0].curves[0]["true_degrees"]
    n_nodes = len(sides[0].first.embedding)
    left, right = st.columns(2, gap="medium")
    with left:
        note = f"Higher is better, and the band spans the seeds. {score.method}"
        widgets.chart(precision_curves(*_curves(sides, "ks", "precision"), score.floor), "precision", note)
    with right:
        ccdf = st.session_state.get("degree_form", "CCDF") == "CCDF"
        note = "The degrees in the graph of those top pairs. The closer to the original, the better."
        if len(original) < n_nodes:
            note += f" Both count only the links among {sample_note(len(original), n_nodes, 'nodes')}."
        widgets.chart(degree_distributions(original, degrees, ccdf), "degrees", note)
        st.segmented_control(
            "Degrees as",
            ["CCDF", "Histogram"],
            default="CCDF",
            required=True,
            key="degree_form",
            label_visibility="collapsed",
        )
    rows: list[tuple[Any, ...]] = [("Original", None, np.sum(original == 0), original.max())]
    for side in sides:
        pairs = [(seed["true_degrees"], seed["degrees"]) for seed in side.curves]
        seeds = [(ks_distance(true, found), np.sum(found == 0), found.max()) for true, found in pairs]
        rows.append((side.title, *np.mean(seeds, axis=0)))
    table = pd.DataFrame(rows, columns=["Graph", "KS distance", "Nodes with no link", "Largest degree"])
    config = {name: widgets.number("%.3f" if "KS" in name else "%,.0f") for name in table.columns[1:]}
    note = "Means over seeds. KS is 0 for equal degree distributions. Log axes hide the nodes with no link."
    widgets.table(table, "degree-distributions", note, column_config=config)


def show_held_out(opened: OpenNetwork, sides: list[Side]) -> None:
    if sides[0].title == sides[1].title:
        return
    st.header("Held-out links: the links they never saw", anchor=False)
    if refusal := link_split_refusal(opened.network):
        st.info(refusal)
        return
    ready = all(side.records for side in sides)
    if not all(side.records or side.missing() for side in sides):
        text.write("These need runs of their own, which only today's models can be trained for.")
        return
    if not ready:
        text.write("These need runs of their own, with 15% of the links hidden from training.")
    if missing := missing_runs(sides):
        label = f"Train {len(missing)} with links held out"
        progress.offer_training(missing, opened.network, opened.source, label, "held_out")
    if not ready:
        return
    scores.show_table(sides, opened.source.name, "held-out-scores")
    if _all_have(sides, "held_out_precision"):
        _, common = _curves(sides, "held_out_ks", "held_out_common")
        ks, curves = _curves(sides, "held_out_ks", "held_out_precision")
        arrays = sides[0].curves[0]
        figure = precision_curves(ks, curves, float(arrays["held_out_chance"]), common[sides[0].title].mean(axis=0))
        ranked = len(arrays.get("degrees", opened.network.degrees))
        among = f" among a random {ranked:,} nodes" if ranked < opened.network.n_nodes else ""
        note = f"Of the top k pairs{among} that were not links in training, the share that are held-out links."
        widgets.chart(figure, "held_out_precision", note)
