"""The order of the page, and its table of predictions."""

from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from netemb.figures.theme import shortened
from netemb.models.outputs import NO_EVIDENCE
from netemb.models.outputs.traces import CAVEAT
from netemb.ui import controls, networks, place, run_picker, services, text, widgets
from netemb.ui.influence import overview, setup, trace_panel
from netemb.ui.influence.traced_run import TracedRun
from netemb.ui.selection import Selection, search_box, search_matches

EXAMPLE = "calls"
MAX_ROWS = 1_000


def show() -> None:
    if not (opened := networks.pick_network(st.sidebar, EXAMPLE)):
        return
    if not (record := run_picker.pick_run(opened.records("predictions"), "predictions")):
        text.write("From a few known labels, predict the rest, and see who influenced each prediction.", "lead")
        networks.show_facts(opened)
        with st.container(border=True):
            setup.show(opened)
        if opened.source.name != EXAMPLE:
            label, icon = "Or try the example: fraud rings in a synthetic call log", ":material/account_tree:"
            st.button(label, on_click=partial(place.go, network=EXAMPLE), type="tertiary", icon=icon)
        return

    traced, selection = services.derived(record, TracedRun, opened.network), Selection(opened.network)
    known = np.count_nonzero(traced.seen >= 0)
    with st.expander(
        f"{known:,} of {opened.network.n_nodes:,} labels are known. Choose others",
        type="compact",
        key=f"setup_{record.id}",
    ):
        setup.show(opened)

    left, right = st.columns([2, 3], gap="medium")
    with left:
        first = _predictions(traced, selection)
    node = first if place.here().node is None else selection.node
    with right.container(key="trace"):
        if node is None:
            selection.show_absence()
        else:
            trace_panel.show_graph(traced, selection, node)
            text.write(CAVEAT)
    if traced.has_traces and node is not None:
        trace_panel.show_evidence(traced, selection, node)
    overview.show(traced, selection)


def _orders(traced: TracedRun) -> list[str]:
    if traced.ranked_class is not None:
        return [f"Ranked by {traced.classes[traced.ranked_class]}"]
    by_class = [f"Ranked by {name}" for name in traced.classes]
    usual = ["Most confident", "Least confident", *(["Wrong"] if "true" in traced.predictions else [])]
    sizes = np.bincount(traced.seen[traced.seen >= 0])
    # Of two classes, the rarer is the one being looked for.
    return [by_class.pop(sizes.argmin()), *usual, *by_class] if len(by_class) == 2 else usual + by_class


def _ordered(traced: TracedRun, order: str, limit: int | None = None) -> tuple[pd.DataFrame, int]:
    """The first rows in that order, and how many there are in all."""
    table = traced.predictions
    if traced.ranked_class is not None:
        rank = table.influence
    else:
        if order.startswith("Ranked by "):
            column = traced.classes.index(order.removeprefix("Ranked by "))
            table = table.assign(probability=traced.proba[table.index, column])
        if order == "Wrong":
            table = table[table["true"].notna() & (table["true"] != table.predicted) & (table.predicted != NO_EVIDENCE)]
        # A node without evidence has only the class proportions, so it is the least sure whatever they are.
        rank = table.probability.mask(table.predicted == NO_EVIDENCE, -1)
    first = (-rank if order == "Least confident" else rank).nlargest(limit or len(table))
    return table.loc[first.index], len(table)


def _predictions(traced: TracedRun, selection: Selection) -> int:
    """Returns the node to explain when none is selected."""
    order_slot, search_slot = st.columns(2)
    with order_slot:
        order = controls.view_select("order", "Predictions", _orders(traced))
    with search_slot:
        search_box(selection)
    with st.container():
        search_matches(selection)
    if traced.predictions.empty:
        st.info("Every label is known, so there is nothing to predict. Choose fewer above.")
        return 0
    table, count = _ordered(traced, order, MAX_ROWS)
    shown = table.rename(columns=str.capitalize)
    shown["Node"] = [traced.title(name) for name in shown["Node"]]
    note = f"{len(shown):,} of {count:,}. Click one for its trace."
    if traced.ranked_class is not None:
        note = f"This is a ranking, not a probability. {note}"
    heading = f"P({shortened(order.removeprefix('Ranked by '), 10)})" if order.startswith("Ranked") else "P"
    config = {"Probability": widgets.number("%.2f", label=heading), "Influence": widgets.number("%.3f")}
    widgets.table(
        shown,
        "predictions",
        note,
        selection.choose,
        lambda: _ordered(traced, order)[0],
        column_config=config,
        height=400,
    )
    return int((table if len(table) else traced.predictions).index[0])
