"""How well each side gives back links: those it trained on, and those it never saw."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st
from scipy.stats import ks_2samp

from netemb.core.sampling import sample_note
from netemb.evaluation.links import HeldOutCurves
from netemb.evaluation.reconstruction import MAX_RANKED_NODES, Reconstruction
from netemb.evaluation.splits import link_split_refusal
from netemb.figures.curves import degree_distributions, precision_curves
from netemb.ui import controls, place, progress, text, widgets
from netemb.ui.compare import scores
from netemb.ui.compare.sides import Side, missing_runs
from netemb.ui.networks import OpenNetwork


def _curves(by_side: Mapping[str, Sequence[Reconstruction | HeldOutCurves]]) -> tuple[np.ndarray, dict[str, Any]]:
    """Each side's curves at one set of k. Runs with other links held out can have another."""
    ks = min((seed.ks for seeds in by_side.values() for seed in seeds), key=max)
    return ks, {
        title: np.array([np.interp(ks, seed.ks, seed.precision) for seed in seeds]) for title, seeds in by_side.items()
    }


def show_reconstruction(sides: list[Side], n_nodes: int) -> None:
    found = {side.title: side.reconstructions for side in sides}
    if not all(found.values()):
        return
    st.header("Reconstruction: the links they trained on", anchor=False)
    score, original = found[sides[0].title][0].score, found[sides[0].title][0].true_degrees
    degrees = {title: [seed.degrees for seed in seeds] for title, seeds in found.items()}
    left, right = st.columns(2, gap="medium")
    with left:
        note = f"Higher is better, and the band spans the seeds. {score.method}"
        widgets.chart(precision_curves(*_curves(found), score.floor), "precision", note)
    with right:
        ccdf = place.here().degrees.casefold() != "histogram"
        note = "The degrees in the graph of those top pairs. The closer to the original, the better."
        if len(original) < n_nodes:
            note += f" Both count only the links among {sample_note(len(original), n_nodes, 'nodes')}."
        widgets.chart(degree_distributions(original, degrees, ccdf), "degrees", note)
        controls.segments("degrees", "Degrees as", ["CCDF", "Histogram"], label_visibility="collapsed")
    rows: list[tuple[Any, ...]] = [("Original", None, np.sum(original == 0), original.max())]
    for title, seeds in found.items():
        distances = [ks_2samp(seed.true_degrees, seed.degrees, method="asymp").statistic for seed in seeds]
        rows.append((title, np.mean(distances), *np.mean([(np.sum(row == 0), row.max()) for row in degrees[title]], 0)))
    table = pd.DataFrame(rows, columns=["Graph", "KS distance", "Nodes with no link", "Largest degree"])
    config = {name: widgets.number("%.3f" if "KS" in name else "%,.0f") for name in table.columns[1:]}
    note = "Means over seeds. KS is 0 for equal degree distributions. Log axes hide the nodes with no link."
    widgets.table(table, "degree-distributions", note, column_config=config)


def show_held_out(opened: OpenNetwork, sides: list[Side]) -> None:
    if sides[0].recipe == sides[1].recipe:
        return
    st.header("Held-out links: the links they never saw", anchor=False)
    if refusal := link_split_refusal(opened.network):
        st.info(refusal)
        return
    ready = all(side.records for side in sides)
    if not all(side.records or side.missing() for side in sides):
        text.write(
            "These need runs of their own, which cannot be trained for an applied run, or for an older revision."
        )
        return
    if not ready:
        text.write("These need runs of their own, with 15% of the links hidden from training.")
    if missing := missing_runs(sides):
        label = f"Train {len(missing)} with links held out"
        progress.offer_training(missing, opened.network, opened.source, label, "held_out")
    if not ready:
        return
    scores.show_table(sides, opened.source.name, "held-out-scores")
    if all((found := {side.title: side.held_out for side in sides}).values()):
        (ks, curves), seeds = _curves(found), found[sides[0].title]
        common = np.mean([np.interp(ks, seed.ks, seed.common_neighbours) for seed in seeds], axis=0)
        figure = precision_curves(ks, curves, seeds[0].chance, common)
        ranked = min(opened.network.n_nodes, MAX_RANKED_NODES)
        among = f" among a random {ranked:,} nodes" if ranked < opened.network.n_nodes else ""
        note = f"Of the top k pairs{among} that were not links in training, the share that are held-out links."
        widgets.chart(figure, "held_out_precision", note)
