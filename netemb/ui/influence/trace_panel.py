"""One node's trace: the sentence, the graph, the evidence, and what if."""

import numpy as np
import pandas as pd
import streamlit as st

from netemb.figures.colouring import Categories
from netemb.figures.sankey import sankey
from netemb.figures.summaries import bars
from netemb.figures.theme import class_colour
from netemb.figures.trace import reach_graph, trace_graph
from netemb.models.outputs.explainer import NO_TRACE, SOURCES_WITH_PATHS
from netemb.models.outputs.traces import Trace
from netemb.runs.predictions import trace_table
from netemb.ui import controls, text, widgets
from netemb.ui.influence.traced_run import TracedRun
from netemb.ui.selection import Selection, node_title

MAX_ROWS = 200
MAX_CLASSES = 6


def show_graph(traced: TracedRun, selection: Selection, node: int) -> None:
    text.write(node_title(traced.network, node), "name")
    if not traced.has_traces:
        st.info(NO_TRACE)
        return
    trace = traced.trace(traced.network.names[node])
    text.write(trace.sentence(traced.title), "lead")
    if residual := trace.residual_note():
        text.write(residual)
    if trace.is_known:
        reach = traced.reach(trace.node).head(SOURCES_WITH_PATHS)
        if reach.empty:
            text.write(f"It reaches no unknown node{' by more than a trifle' if traced.explainer.is_local else ''}.")
            return
        actors = traced.actors([trace.node, *reach.node])
        figure = reach_graph(trace.node, dict(zip(reach.node, reach.share, strict=True)), actors)
        note = f"The {len(reach)} of {len(traced.reach(trace.node)):,} nodes in whose traces it has the largest share."
    elif len(trace.sources):
        actors = traced.actors([trace.node, *trace.paths["from"]])
        figure = trace_graph(trace, actors)
        note = f"The {trace.paths.source.nunique()} strongest of {len(trace.sources):,} sources, by their main paths."
    else:
        return
    widgets.legend(
        Categories("Class", np.array([actor.label for actor in actors.values()]), traced.classes, "ranked only")
    )
    note += " Squares are known nodes, and a wider arrow is a larger share. Click a node for its own trace."
    widgets.chart(figure, "trace_graph", note, selection.choose)


def _by_node(traced: TracedRun, table: pd.DataFrame) -> pd.DataFrame:
    """The first rows, indexed by node so that a click can select one, with shares in per cent."""
    table = table.head(MAX_ROWS)
    shown = table.assign(node=table.node.map(traced.title), share=100 * table.share).rename(columns=str.capitalize)
    return shown.set_axis([traced.network.positions[name] for name in table.node])


def show_evidence(traced: TracedRun, selection: Selection, node: int) -> None:
    trace, percent = traced.trace(traced.network.names[node]), {"Share": widgets.number("%.2f%%")}
    if trace.is_known and len(reach := traced.reach(trace.node)):
        st.header("Whom it influences", anchor=False)
        note = f"Its share in each node's trace; {min(len(reach), MAX_ROWS):,} of {len(reach):,} nodes."
        if traced.explainer.is_local:
            note += " Found by local push, so the shares are lower bounds and the faintest are left out."
        widgets.table(
            _by_node(traced, reach),
            "influenced",
            note,
            selection.choose,
            lambda: traced.explainer.influenced_by(trace.node, exact=True),
            column_config=percent,
            height=260,
        )
    if trace.is_known or not trace.has_evidence:
        return

    left, right = st.columns([2, 3], gap="medium")
    with left:
        st.header("For and against", anchor=False)
        _classes(trace)
    with right:
        st.header("From sources through views to classes", anchor=False)
        note = "A band's width is its share of the trace, and they add up to 100%."
        widgets.chart(sankey(trace, traced.title), "sankey", note)
    if trace.sources.empty:
        return

    st.header("Sources and their paths", anchor=False)
    table = trace_table(trace)
    shown = _by_node(traced, table[["node", "label", "share", "path"]])
    shown.insert(2, "Evidence", np.where(shown["Label"] == trace.prediction, "for", "against"))
    note = f"{len(shown):,} of {len(table):,} sources. A share covers every path; the strongest one is spelled out."
    config = percent | {"Path": st.column_config.TextColumn("Strongest path", width=620)}

    def exact_table() -> pd.DataFrame:
        return trace_table(traced.explainer.explain(trace.node, exact=True))

    widgets.table(shown, "sources", note, selection.choose, exact_table, column_config=config, height=262)
    _what_if(traced, trace)


def _classes(trace: Trace) -> None:
    classes = trace.classes[trace.classes.share > 0].sort_values("proba", ascending=False)
    top = classes.head(MAX_CLASSES)
    names = [f"{'for' if label == trace.prediction else 'against'}: {label}" for label in top.label]
    values, colours = top.share.tolist(), [class_colour(index) for index in top.index]
    if len(classes) > len(top):
        names, values = [*names, "against: others"], [*values, classes.share[MAX_CLASSES:].sum()]
    colours += [class_colour(-1)] * 2
    figure = bars(
        [*names, "unexplained"],
        [*values, trace.unexplained - trace.residual],
        colours,
        "Share of the trace",
        "Evidence",
        ".1%",
    )
    widgets.chart(figure, "for_and_against", "Unexplained is the share of walks that fade before a known node.")
    if not trace.is_ranking:
        table = classes.set_axis(["Class", "Share", "Class scale", "Probability"], axis=1)
        config = {name: widgets.number("%.3f") for name in table.columns[1:]}
        note = "Share × scale, normalised, gives the probability."
        widgets.table(table, "rescaling", note, column_config=config, height=min(36 + 28 * len(table), 148))


def _what_if(traced: TracedRun, trace: Trace) -> None:
    st.header("What if", anchor=False)
    boxes, outcome = st.columns([2, 3], gap="medium")
    sources = {
        name: f"{node_title(traced.network, traced.network.positions[name])} ({label}, {share:.1%})"
        for name, label, share in trace.sources.head(MAX_ROWS)[["node", "label", "share"]].itertuples(index=False)
    }
    labels = {f"class {name}": name for name in ([] if trace.is_ranking else traced.classes)}
    with boxes:
        changed = controls.several("what_if", "These sources", sources, placeholder="Choose one or more")
        options = {"withdrawn": "withdrawn"} | {key: f"labelled {name}" for key, name in labels.items()}
        label = labels.get(controls.view_select("were", "were", options))
    with outcome.container(key="what_if"):
        if changed:
            with st.spinner("Following every walk"):
                after = traced.what_if(trace.node, tuple(changed), label)
            index = traced.classes.index(trace.prediction)
            measure = "influence" if trace.is_ranking else "probability"
            before_value, after_value = (found.classes.proba[index] for found in (trace, after))
            text.write(
                f"The {measure} of {trace.prediction} moves from {before_value:.2f} to {after_value:.2f}.", "name"
            )
            text.write(after.sentence(traced.title), "lead")
        text.write(
            "Nothing is refitted: the learned influence S, the view weights and the class scales are held fixed."
        )
