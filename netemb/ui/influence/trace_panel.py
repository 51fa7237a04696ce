"""One node's trace: the sentence, the graph, and the evidence."""

import numpy as np
import pandas as pd
import streamlit as st

from netemb.core.digits import percent, probability, quantity
from netemb.figures.colouring import Categories
from netemb.figures.sankey import MAX_UNEXPLAINED, sankey
from netemb.figures.summaries import bars
from netemb.figures.theme import class_colour
from netemb.figures.trace import reach_graph, trace_graph
from netemb.models.outputs.explainer import SOURCES_WITH_PATHS
from netemb.models.outputs.traces import Trace
from netemb.runs.predictions import links_summary, named, own_links, path_texts, trace_table
from netemb.runs.report import case_report
from netemb.ui import text, widgets
from netemb.ui.influence.traced_run import TracedRun
from netemb.ui.influence.what_if import WhatIf
from netemb.ui.selection import Selection

MAX_ROWS = 200
MAX_CLASSES = 6


def report_button(traced: TracedRun, node: int) -> None:
    def report() -> bytes:
        trace = traced.explainer.explain(traced.network.names[node], exact=True)
        return case_report(traced.result, traced.network, trace, traced.explainer.importances)

    name = "".join(mark if mark.isalnum() else "-" for mark in traced.network.names[node])[:60]
    st.download_button(
        "Case report", report, f"case-{name}.html", "text/html", on_click="ignore", icon=":material/description:"
    )


def show_sentence(traced: TracedRun, trace: Trace) -> None:
    text.write(trace.sentence(traced.title), "lead")
    if residual := trace.residual_note():
        text.write(residual)


def show_graph(traced: TracedRun, selection: Selection, trace: Trace, key: str = "trace_graph") -> None:
    if trace.is_known:
        reach = traced.reach(trace.node).head(SOURCES_WITH_PATHS)
        if reach.empty:
            text.write(f"It reaches no unknown node{' by more than a trifle' if traced.explainer.is_local else ''}.")
            return
        actors = traced.actors([trace.node, *reach.node], trace)
        figure = reach_graph(trace.node, dict(zip(reach.node, reach.share, strict=True)), actors)
        note = f"The {len(reach)} of {len(traced.reach(trace.node)):,} nodes in whose traces it has the largest share."
    elif len(trace.sources):
        actors = traced.actors([trace.node, *trace.paths["from"]], trace)
        figure = trace_graph(trace, actors)
        note = f"The {trace.paths.source.nunique()} strongest of {len(trace.sources):,} sources, by their main paths."
    else:
        return
    widgets.legend(
        Categories("Class", np.array([actor.label for actor in actors.values()]), traced.classes, "ranked only")
    )
    note += " Squares are known nodes, and a wider arrow is a larger share. Click a node for its own trace."
    widgets.chart(figure, key, note, selection.choose)


def _height(table: pd.DataFrame) -> int:
    return 37 + 28 * min(max(len(table), 1), 8)


def _with_shares(traced: TracedRun, table: pd.DataFrame) -> pd.DataFrame:
    table = table.head(MAX_ROWS)
    return traced.by_node(table.assign(share=100 * table.share))


def _share_column(shares: pd.Series) -> dict[str, object]:
    """With as many decimals as the rest of the page gives the largest."""
    decimals = len(percent(shares.max()).partition(".")[2].rstrip("%"))
    return {"Share": widgets.number(f"%.{max(decimals, 1) + 1}f%%", width=76)}


def show_evidence(supposed: WhatIf, selection: Selection) -> None:
    traced, trace = supposed.traced, supposed.trace
    is_alike = not trace.is_known and len(trace.alike) > 0
    left, right = st.columns(2, gap="medium") if is_alike or trace.is_known else (st.container(), None)
    with left:
        show_own_links(traced, selection, traced.network.positions[trace.node])
    if right:
        with right:
            (_alike if is_alike else _reach)(traced, selection, trace)
    if not trace.is_known and trace.has_evidence:
        left, right = st.columns([2, 3], gap="medium")
        with left:
            st.header("For and against", anchor=False)
            _classes(trace)
        with right:
            st.header("From sources through views to classes", anchor=False)
            note = "A band's width is its share of the trace, and they add up to 100%."
            if trace.unexplained > MAX_UNEXPLAINED:
                note = f"A band's width is its share. The unexplained {percent(trace.unexplained)} is left out."
            widgets.chart(sankey(trace, traced.title), "sankey", note)
    if not trace.is_known and len(trace.sources):
        _sources(traced, selection, trace, is_exact=bool(supposed.changed) or not traced.explainer.is_local)
    if not trace.is_known and len(supposed.actual.sources):
        st.header("What if", anchor=False)
        left, right = st.columns([2, 3], gap="medium")
        with left:
            supposed.show_controls()
        if supposed.changed:
            with right:
                show_graph(traced, selection, trace, "what_if_graph")


def show_own_links(traced: TracedRun, selection: Selection, node: int) -> None:
    st.header("Its own links", anchor=False)
    links = own_links(traced.network, node, traced.result.predictions)
    note = links_summary(links) + f" The first {5 * MAX_ROWS:,} are shown." * (len(links) > 5 * MAX_ROWS)
    shown = links.head(5 * MAX_ROWS).rename(columns=str.capitalize)
    config = {
        "Direction": st.column_config.TextColumn("Link", width=48),
        "Label": st.column_config.TextColumn("Known as"),
    }
    if "time" in links and links.time.dtype.kind == "M":
        config["Time"] = st.column_config.DatetimeColumn(format="YYYY-MM-DD HH:mm")
    widgets.table(
        shown, "own-links", note, selection.choose, lambda: links, column_config=config, height=_height(shown)
    )


def _reach(traced: TracedRun, selection: Selection, trace: Trace) -> None:
    if not len(reach := traced.reach(trace.node)):
        return
    st.header("Whom it influences", anchor=False)
    note = f"Its share in each node's trace; {min(len(reach), MAX_ROWS):,} of {len(reach):,} nodes."
    if traced.explainer.is_local:
        note += " Found by local push, so the shares are lower bounds and the faintest are left out."
    shown = _with_shares(traced, reach)
    widgets.table(
        shown,
        "influenced",
        note,
        selection.choose,
        lambda: named(traced.explainer.influenced_by(trace.node, exact=True), traced.network),
        column_config=_share_column(reach.share),
        height=_height(shown),
    )


def _alike(traced: TracedRun, selection: Selection, trace: Trace) -> None:
    st.header("How they are alike", anchor=False)
    alike = trace.alike.drop_duplicates(["from", "to", "column"])
    pairs = [
        traced.network.title(start) + ("" if end == trace.node else f" and {traced.network.title(end)}")
        for start, end in zip(alike["from"], alike.to, strict=True)
    ]
    values = (
        alike[["from_value", "to_value", "typical"]].map(quantity).set_axis(["Theirs", "Its own", "Median"], axis=1)
    )
    shown = pd.concat([alike.assign(Influencer=pairs)[["Influencer", "column"]], values], axis=1)
    shown = shown.rename(columns=str.capitalize).set_axis([traced.network.positions[name] for name in alike["from"]])
    config = {name: st.column_config.TextColumn(width=56, alignment="right") for name in values}
    config["Influencer"] = st.column_config.TextColumn(width=min(150, max(80, 7 * max(map(len, pairs)))))
    note = "Columns that matter, in which the two are close in rank. A value for other nodes is their mean by rank."
    widgets.table(
        shown, "alike", note, selection.choose, lambda: trace.alike, column_config=config, height=_height(shown)
    )


def _sources(traced: TracedRun, selection: Selection, trace: Trace, is_exact: bool) -> None:
    st.header("Sources and their paths", anchor=False)
    table = trace.sources.head(MAX_ROWS).assign(
        evidence=lambda rows: np.where(rows.label == trace.prediction, "for", "against"),
        path=lambda rows: rows.node.map(path_texts(trace)),
    )
    shown = _with_shares(traced, table[["node", "label", "evidence", "share", "path"]])
    note = f"{len(shown):,} of {len(trace.sources):,} sources. A share covers every path; the strongest is spelled out."
    config = _share_column(table.share) | {"Path": st.column_config.TextColumn("Strongest path", width=560)}

    def exact_table() -> pd.DataFrame:
        return trace_table(trace if is_exact else traced.explainer.explain(trace.node, exact=True), traced.network)

    widgets.table(shown, "sources", note, selection.choose, exact_table, column_config=config, height=_height(shown))


def _classes(trace: Trace) -> None:
    classes = trace.classes[trace.classes.share > 0].sort_values("proba", ascending=False)
    top = classes.head(MAX_CLASSES)
    names = [f"{'for' if label == trace.prediction else 'against'}: {label}" for label in top.label]
    values, colours = top.share.tolist(), [class_colour(index) for index in top.index]
    if len(classes) > len(top):
        names, values = [*names, "against: others"], [*values, classes.share[MAX_CLASSES:].sum()]
    values.append(trace.unexplained - trace.residual)
    figure = bars([*names, "unexplained"], values, colours + [class_colour(-1)] * 2, "Share of the trace", "Evidence")
    figure.update_traces(text=[*map(percent, values)], texttemplate="%{text}")
    widgets.chart(figure, "for_and_against", "Unexplained is the share that reaches no known node.")
    if trace.is_adjusted and trace.is_ranking:
        text.write(trace.calibration_note())
    elif trace.is_adjusted:
        st.subheader("Calibration", anchor=False)
        classes = trace.classes[trace.classes.proba > 0].sort_values("proba", ascending=False)
        shown = classes.assign(share=classes.share.map(percent), proba=classes.proba.map(probability))
        shown = shown.set_axis(["Class", "Share", "Prop.", "Lift", "Scale", "P"], axis=1)
        config = {name: widgets.number("%.3g", width=54) for name in shown.columns[2:5]}
        config |= {
            name: st.column_config.TextColumn(width=width) for name, width in (("Class", 86), ("Share", 56), ("P", 64))
        }
        height = _height(shown.head(4))
        widgets.table(
            shown, "calibration", trace.calibration_note(), None, lambda: classes, column_config=config, height=height
        )
