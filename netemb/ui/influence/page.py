"""The order of the page, and its table of predictions."""

import numpy as np
import pandas as pd
import streamlit as st

from netemb.figures.theme import shortened
from netemb.models import MODELS
from netemb.models.influence.traces import CAVEAT
from netemb.runs.predictions import NO_EVIDENCE
from netemb.ui import networks, services, state, text, widgets
from netemb.ui.frame import page_link
from netemb.ui.influence import overview, setup, trace_panel
from netemb.ui.influence.case import Case
from netemb.ui.selection import Selection, search_box, search_matches

EXAMPLE = "calls"
MOST_ROWS = 1_000


def show() -> None:
    if state.get("network") is None:
        state.put("network", EXAMPLE)
    chosen = networks.network_from_sidebar()
    records = {record.id: record for record in chosen.records() if MODELS[record.spec.model].uses_labels}
    if not records:
        text.write("From a few known labels, predict the rest, and see who influenced each prediction.", "lead")
        networks.show_facts(chosen)
        with st.container(border=True):
            setup.show(chosen)
        if chosen.source.name != EXAMPLE:
            page_link("Influence", "Or try the example: fraud rings in a synthetic call log", network=EXAMPLE)
        return

    record = networks.pick_run(records)
    case, selection = services.derived(record, Case, chosen.network), Selection(chosen.network)
    known = np.count_nonzero(case.seen >= 0)
    with st.expander(
        f"{known:,} of {chosen.network.n_nodes:,} labels are known. Choose others",
        type="compact",
        key=f"setup_{record.id}",
    ):
        setup.show(chosen)

    left, right = st.columns([2, 3], gap="medium")
    with left:
        first = _predictions(case, selection)
    node = selection.node if selection.node is not None else first
    with right.container(key="trace"):
        trace_panel.show_graph(case, selection, node)
        text.write(CAVEAT)
    if case.has_traces:
        trace_panel.show_evidence(case, selection, node)
    overview.show(case, selection)


def _orders(case: Case) -> list[str]:
    if case.ranked_class is not None:
        return [f"Ranked by {case.classes[case.ranked_class]}"]
    by_class = [f"Ranked by {name}" for name in case.classes]
    usual = ["Most confident", "Least confident", *(["Wrong"] if "true" in case.predictions else [])]
    sizes = np.bincount(case.seen[case.seen >= 0])
    # Of two classes, the rarer is the one being looked for.
    return [by_class.pop(sizes.argmin()), *usual, *by_class] if len(by_class) == 2 else usual + by_class


def _ordered(case: Case, order: str, most: int | None = None) -> tuple[pd.DataFrame, int]:
    """The first rows in that order, and how many there are in all."""
    table = case.predictions
    if case.ranked_class is not None:
        rank = table.influence
    else:
        if order.startswith("Ranked by "):
            column = case.classes.index(order.removeprefix("Ranked by "))
            table = table.assign(probability=case.result.arrays["proba"][table.index, column])
        if order == "Wrong":
            table = table[table["true"].notna() & (table["true"] != table.predicted) & (table.predicted != NO_EVIDENCE)]
        # A node without evidence has only the class proportions, so it is the least sure whatever they are.
        rank = table.probability.mask(table.predicted == NO_EVIDENCE, -1)
    first = (-rank if order == "Least confident" else rank).nlargest(most or len(table))
    return table.loc[first.index], len(table)


def _predictions(case: Case, selection: Selection) -> int:
    """Returns the node to explain when none is selected."""
    order_slot, search_slot = st.columns(2)
    order = order_slot.selectbox(
        "Predictions", _orders(case), key=f"order_{case.result.record.id}", persist_state="session"
    )
    with search_slot:
        search_box(selection)
    search_matches(selection)
    if case.predictions.empty:
        st.info("Every label is known, so there is nothing to predict. Choose fewer above.")
        return 0
    table, count = _ordered(case, order, MOST_ROWS)
    shown = table.rename(columns=str.capitalize)
    shown["Node"] = [case.title(name) for name in shown["Node"]]
    note = f"{len(shown):,} of {count:,}. Click one for its trace."
    if case.ranked_class is not None:
        note = f"This is a ranking, not a probability. {note}"
    heading = f"P({shortened(order.removeprefix('Ranked by '), 10)})" if order.startswith("Ranked") else "P"
    config = {"Probability": widgets.number("%.2f", label=heading), "Influence": widgets.number("%.3f")}
    widgets.table(
        shown, "predictions", note, selection.choose, lambda: _ordered(case, order)[0], column_config=config, height=400
    )
    return int((table if len(table) else case.predictions).index[0])
