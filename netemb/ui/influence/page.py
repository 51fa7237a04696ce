"""The order of the page, and its table of predictions."""

from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from netemb.figures.theme import shortened
from netemb.models.outputs import NO_EVIDENCE
from netemb.models.outputs.explainer import NO_TRACE
from netemb.models.outputs.traces import CAVEAT
from netemb.runs.predictions import named
from netemb.ui import controls, networks, place, run_picker, services, text, widgets
from netemb.ui.influence import marks, overview, setup, trace_panel, trust
from netemb.ui.influence.traced_run import TracedRun
from netemb.ui.influence.what_if import WhatIf
from netemb.ui.selection import Selection, node_title, search_box, search_matches

EXAMPLE = "calls"
EXAMPLES = {
    EXAMPLE: "the example: fraud rings in a synthetic call log",
    "bitcoin-otc": "a real example: ratings among Bitcoin traders",
}
MAX_ROWS = 1_000
# A longer name leaves no room for the buttons beside it.
MAX_TITLE_BESIDE = 12


def show() -> None:
    if not (opened := networks.pick_network(st.sidebar, EXAMPLE)):
        return
    if not (record := run_picker.pick_run(opened.records("predictions"), "predictions")):
        text.write("From a few known labels, predict the rest, and see who influenced each prediction.", "lead")
        networks.show_facts(opened)
        with st.container(border=True):
            setup.show(opened)
        for name, about in EXAMPLES.items():
            if name != opened.source.name:
                go = partial(place.go, network=name)
                st.button(f"Or try {about}", on_click=go, type="tertiary", icon=":material/account_tree:")
        return

    traced, selection = services.derived(record, TracedRun, opened.network), Selection(opened.network)
    known = np.count_nonzero(traced.seen >= 0)
    summary = f"{known:,} of {opened.network.n_nodes:,} labels are known. Choose others"
    with st.expander(summary, type="compact", key=f"setup_{record.id}"):
        setup.show(opened, record)

    left, right = st.columns([2, 3], gap="medium")
    with left:
        first = _predictions(traced, selection)
        if headline := trust.headline(traced):
            text.write(headline)
    node = first if place.here().node is None else selection.node
    with right.container(key="trace"):
        supposed = None if node is None else _case(traced, opened, selection, node)
        if node is None:
            selection.show_absence()
    if supposed:
        trace_panel.show_evidence(supposed, selection)
    elif node is not None:
        trace_panel.show_own_links(traced, selection, node)
    trust.show(traced)
    overview.show(traced, selection)


def _case(traced: TracedRun, opened: networks.OpenNetwork, selection: Selection, node: int) -> WhatIf | None:
    """One node's verdict and what can be done with it. Returns its trace, if the run has traces."""
    title = node_title(traced.network, node)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        with st.container(width="stretch" if len(title) <= MAX_TITLE_BESIDE else 2000):
            text.write(title, "name")
        if traced.seen[node] < 0:
            marks.show_buttons(traced, node)
        if traced.has_traces:
            trace_panel.report_button(traced, node)
    # Both keep their slots when empty, so that the graph below is not mounted afresh.
    with st.container():
        marks.show_rerun(traced, opened)
    if not traced.has_traces:
        st.info(NO_TRACE)
        return None
    supposed = WhatIf(traced, traced.trace(traced.network.names[node]))
    with st.container():
        supposed.show_banner()
        trace_panel.show_sentence(traced, supposed.trace)
    trace_panel.show_graph(traced, selection, supposed.trace)
    text.write(CAVEAT)
    return supposed


def _orders(traced: TracedRun) -> list[str]:
    if traced.ranked_class is not None:
        return [f"Ranked by {traced.classes[traced.ranked_class]}"]
    by_class = [f"Ranked by {name}" for name in traced.classes]
    usual = ["Most confident", "Least confident", *(["Wrong"] if "true" in traced.predictions else [])]
    sought = traced.result.predictions.sought_class
    return usual + by_class if sought is None else [by_class.pop(sought), *usual, *by_class]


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
    if marked := marks.marked(traced):
        table = table.assign(marked=table.node.map(marked))
    shown = traced.by_node(table)
    note = f"{len(shown):,} of {count:,}. Click one for its trace."
    if traced.ranked_class is not None:
        note = f"This is a ranking, not a probability. {note}"
    heading = f"P({shortened(order.removeprefix('Ranked by '), 10)})" if order.startswith("Ranked") else "P"
    config = {
        "Probability": widgets.number(
            "%.5f" if "probability" in table and table.probability.max() > 0.999 else "%.3f", label=heading
        ),
        "Influence": widgets.number("%.4f"),
    }
    widgets.table(
        shown,
        "predictions",
        note,
        selection.choose,
        lambda: named(_ordered(traced, order)[0], traced.network),
        column_config=config,
        height=400,
    )
    return int((table if len(table) else traced.predictions).index[0])
