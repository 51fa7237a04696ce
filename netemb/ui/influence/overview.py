"""The run as a whole: its scores, its views, and who and which classes carry the most influence."""

import numpy as np
import pandas as pd
import streamlit as st

from netemb.core.network import UNKNOWN
from netemb.figures import theme
from netemb.figures.curves import round_scores
from netemb.figures.summaries import bars, heat_map
from netemb.runs.predictions import named
from netemb.ui import text, widgets
from netemb.ui.influence.traced_run import TracedRun
from netemb.ui.selection import Selection

MAX_ROWS = 200
MAX_CLASSES, MAX_COLUMNS = 40, 8
RANKING_SCORES = ("roc_auc", "average_precision")


def show(traced: TracedRun, selection: Selection) -> None:
    views = traced.result.outputs.views
    st.header("The whole run", anchor=False)
    wanted = RANKING_SCORES if traced.ranked_class is not None else ("micro_f1", "macro_f1", *RANKING_SCORES)
    if scores := {key: score for key, score in traced.result.record.scores.items() if key in wanted}:
        widgets.score_tiles(scores, limit=4)
        text.write(next(iter(scores.values())).method)
    else:
        text.write("No true labels were hidden from this run, so the self-check above is its only score.")

    left, right = st.columns(2, gap="medium")
    if views:
        with left:
            st.subheader("The weight of each view", anchor=False)
            names, weights = list(views.weights), list(views.weights.values())
            figure = bars(names, weights, [theme.MODEL_COLOURS[0]] * len(names), "Weight", "View", ".0%")
            widgets.chart(
                figure.update_layout(height=max(200, figure.layout.height)),
                "view_weights",
                "A view earns weight by predicting known labels that it was not shown.",
            )
    if views and views.round_predictions is not None and traced.ranked_class is None:
        with right:
            _rounds(traced, views.round_predictions)
    if not traced.has_traces:
        return
    if len(columns := traced.explainer.importances):
        _importances(columns)

    left, right = st.columns(2, gap="medium")
    with left:
        st.subheader("The most influential nodes", anchor=False)
        whole = traced.explainer.most_influential
        table = traced.by_node(whole.head(MAX_ROWS))
        note = "Influence is a node's shares summed over all traces. Click one to see whom it reaches."
        config = {"Influence": widgets.number("%.1f")}
        widgets.table(
            table,
            "most-influential",
            note,
            selection.choose,
            lambda: named(whole, traced.network),
            column_config=config,
            height=290,
        )
    if traced.ranked_class is None and len(traced.classes) <= MAX_CLASSES:
        with right:
            _class_to_class(traced)


def _importances(columns: pd.DataFrame) -> None:
    st.subheader("The columns that mattered most", anchor=False)
    top = columns.head(MAX_COLUMNS)
    figure = bars(
        top.column.tolist(), top.importance, [theme.MODEL_COLOURS[0]] * len(top), "Importance", "Column", ".2f", 70
    )
    widgets.chart(
        figure, "importances", "Each column's part in how well the profile view tells the known labels apart."
    )


def _rounds(traced: TracedRun, predictions: np.ndarray) -> None:
    st.subheader("The score by round of training", anchor=False)
    truth, note = (
        traced.result.evaluation.hidden_labels,
        "On the hidden labels. Each EM round learns S, the strength of each pair's influence.",
    )
    if truth is None or (truth == UNKNOWN).all():
        truth, note = (
            traced.seen,
            "On held-out folds of the known labels. Rounds after 0 learn from them too, so they flatter it.",
        )
    right = (predictions == truth)[:, truth != UNKNOWN]
    widgets.chart(round_scores(right.mean(axis=1).tolist()), "rounds", note)


def _class_to_class(traced: TracedRun) -> None:
    st.subheader("From class to class", anchor=False)
    titles = ("Predicted class", "Class of the sources", "Share of evidence")
    figure = heat_map(traced.class_flows, traced.classes, traced.classes, titles, ".0%")
    widgets.chart(figure, "class_to_class", "Each row shows where the evidence for one predicted class comes from.")
