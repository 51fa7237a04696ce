"""How far to trust a run: its self-check, and the precision to expect from a review."""

import pandas as pd
import streamlit as st

from netemb.core.errors import InputError
from netemb.evaluation.scores import Score
from netemb.evaluation.self_check import KEYS
from netemb.figures.curves import reliability_chart, review_curve
from netemb.runs.predictions import named
from netemb.ui import controls, place, text, widgets
from netemb.ui.influence.traced_run import TracedRun


def _scores(traced: TracedRun) -> dict[str, Score]:
    scores, check = traced.result.record.scores.items(), traced.self_check
    return {check.title(key): score for key, score in scores if check and key in KEYS}


def _figure(value: float, interval: tuple[float, float] | None) -> str:
    return f"{100 * value:.1f}" + (f" ({100 * interval[0]:.1f} to {100 * interval[1]:.1f})" if interval else "")


def headline(traced: TracedRun) -> str | None:
    for title, score in _scores(traced).items():
        ours, theirs = _figure(score.value, score.interval), _figure(score.floor, None)
        caveat = " Unknown members count as misses, so both are lower bounds." * (traced.ranked_class is not None)
        return f"Self-check. {title}: {ours}, against {theirs} for {score.floor_name}.{caveat}"
    return None


def show(traced: TracedRun) -> None:
    st.header("How far to trust it", anchor=False)
    left, right = st.columns(2, gap="medium")
    with left:
        st.subheader("The self-check", anchor=False)
        _self_check(traced)
    if not traced.predictions.empty:
        with right.container(key="review"):
            st.subheader("What a review would find", anchor=False)
            _review(traced)


def _self_check(traced: TracedRun) -> None:
    if not (scores := _scores(traced)):
        text.write(
            "This run has none. The influence model and label propagation give one, from two labels of a class or more."
        )
        return
    lead = next(iter(scores.values()))
    rows = [
        (title, _figure(score.value, score.interval), _figure(score.floor, score.floor_interval))
        for title, score in scores.items()
    ]
    table = pd.DataFrame(rows, columns=["Score", "This model", "Best simple rival"])
    widgets.table(
        table, "self-check", f"In per cent, with 95% intervals. The rival is {lead.floor_name}. {lead.method}"
    )
    if traced.self_check and (bins := traced.reliabilities):
        note = "Honest probabilities lie on the diagonal. Each point is an equal part of the known labels."
        widgets.chart(reliability_chart(bins, traced.self_check.charted), "reliability", note)


def _review(traced: TracedRun) -> None:
    here = place.here()
    slots = st.columns(3)
    with slots[0]:
        label = controls.view_select("sought", "Looking for", traced.seekable)
    with slots[1]:
        about = "The class's share of the unknown nodes. Known labels are seldom a fair sample of them."
        controls.number(
            "base_rate", "Base rate, %", here.base_rate, placeholder="Not given", step=1.0, format="%g", help=about
        )
    with slots[2]:
        controls.number("cases", "Cases to review", here.cases, placeholder="Not given", step=10)
    if traced.ranked_class is not None and here.base_rate is None:
        text.write("A ranking cannot tell how common its class is. Give a base rate to see the precision to expect.")
        return
    try:
        expected = traced.review(here.cases, None if here.base_rate is None else here.base_rate / 100, label)
    except InputError as error:
        text.error(str(error))
        return
    text.write(str(expected), "lead")
    note = "It holds if the unknown members of the class resemble the known ones."
    widgets.chart(review_curve(expected.precisions, expected.cases), "review_curve", note)
    cases = expected.nodes[: expected.cases]
    widgets.download(lambda: named(traced.predictions.loc[cases], traced.network), "cases", "These cases as CSV")
