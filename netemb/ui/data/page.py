"""The Data page: upload files, see what was read, and keep the network."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from netemb.core.errors import InputError
from netemb.core.network import Network
from netemb.datasets import kept
from netemb.datasets.loading import read
from netemb.io.readers.content import File
from netemb.io.readers.options import NO_COLUMN, ReadOptions
from netemb.io.readers.report import Report
from netemb.ui import state, text, widgets
from netemb.ui.frame import page_link
from netemb.ui.selection import node_table

PREVIEW_ROWS = 100
FORMATS = (
    "Edge tables and matrices as CSV, TSV, text, Excel or Parquet; GraphML, GEXF, GML, Pajek, node-link JSON, "
    "Matrix Market, SIF, .npz and .mat; gzipped or not. Files stay on this computer."
)


def show() -> None:
    round_ = st.session_state.get("upload_round", 0)
    if name := st.session_state.get("just_kept"):
        with st.container(horizontal=True, vertical_alignment="center", border=True):
            text.write(f"{name} is kept, and is now in every network picker.", "lead")
            page_link("Train", "Train on it", network=name)
    left, right = st.columns(2, gap="medium")
    links = left.file_uploader(
        "Links: one file, or several for separate views", accept_multiple_files=True, key=f"links_{round_}"
    )
    nodes = right.file_uploader("Node table (optional)", key=f"nodes_{round_}")
    if links:
        st.session_state.pop("just_kept", None)
        with text.errors_shown():
            _import(links, nodes)
    else:
        text.write("A node table needs a file of links beside it." if nodes else FORMATS)
    _kept_networks()


def _read(links: Sequence[Any], nodes: Any, options: ReadOptions) -> tuple[Network, Report] | InputError:
    """Read once for each choice of files and options."""
    key = ([upload.file_id for upload in links], nodes and nodes.file_id, options)
    if st.session_state.get("import_key") != key:
        files = [File(upload.name, upload.getvalue()) for upload in links]
        try:
            with st.spinner("Reading"):
                st.session_state["import"] = read(files, nodes and File(nodes.name, nodes.getvalue()), options)
        except InputError as error:
            st.session_state["import"] = error.with_traceback(None)
        st.session_state["import_key"] = key
    return st.session_state["import"]


def _import(links: Sequence[Any], nodes: Any) -> None:
    prefix = f"read_{links[0].file_id}_{nodes and nodes.file_id}_"
    options = ReadOptions(
        **{
            str(key).removeprefix(prefix): value
            for key, value in st.session_state.items()
            if str(key).startswith(prefix) and value is not None
        }
    )
    outcome = _read(links, nodes, options)
    if isinstance(outcome, InputError):
        text.error(str(outcome))
        last = st.session_state.get("last_report", (None, None))
        with st.expander("Columns and options", expanded=True):
            _mapping(prefix, last[1] if last[0] == prefix else None)
        return
    network, report = outcome
    st.session_state["last_report"] = (prefix, report)

    with st.container(border=True, key="report"):
        heading, name_slot, button_slot = st.columns([5, 3, 1.6], vertical_alignment="bottom")
        with heading:
            text.write(f"{report.nodes:,} nodes, {report.edges:,} links and {report.attributes:,} attributes", "name")
        usual = re.sub(r"[^\w .-]+", "-", File(links[0].name, b"").stem)[:60].strip(" .-")
        name = name_slot.text_input("Keep as", usual, key=f"name_{prefix}").strip()
        if button_slot.button("Keep", type="primary", icon=":material/save:", width="stretch"):
            with text.errors_shown():
                _keep(network, name)
        text.facts([(meaning, f"{count:,}") for meaning, count in report.counts()], value_first=True)
        with st.container(gap=None):
            for sentence in report.sentences():
                text.write(sentence)
    with st.expander("Columns and options"):
        _mapping(prefix, report)
    _preview(network, report)


def _keep(network: Network, name: str) -> None:
    kept.keep(network, name)
    state.put("network", name)
    st.session_state["just_kept"] = name
    st.session_state["upload_round"] = st.session_state.get("upload_round", 0) + 1
    for key in ("import", "import_key"):
        del st.session_state[key]
    st.rerun()


def _mapping(prefix: str, report: Report | None) -> None:
    """A box left empty shows the guess. Any column can be typed, as a file that was refused has listed none."""
    guesses = report.chosen if report else {}
    link_columns, node_columns = (report.link_columns, list(report.node_columns)) if report else ([], [])

    def column(slot: Any, option: str, label: str, choices: Sequence[str]) -> None:
        guess = f"guessed: {guesses.get(option) or NO_COLUMN}" if report else "a header, or a number"
        slot.selectbox(label, choices, None, key=prefix + option, placeholder=guess, accept_new_options=True)

    def choice(slot: Any, option: str, label: str, choices: dict[Any, str]) -> None:
        slot.selectbox(label, choices, None, choices.__getitem__, key=prefix + option, placeholder="automatic")

    slots: Sequence[Any] = st.columns(5)
    column(slots[0], "source", "Source", link_columns)
    column(slots[1], "target", "Target", link_columns)
    column(slots[2], "weight", "Weight", [NO_COLUMN, *link_columns])
    column(slots[3], "time", "Time", [NO_COLUMN, *link_columns])
    column(slots[4], "link_type", "Link type", [NO_COLUMN, *link_columns])
    slots = st.columns(5)
    column(slots[0], "node_id", "Node names", [*filter(None, [guesses.get("node_id")]), *node_columns])
    column(slots[1], "class_column", "Class", [NO_COLUMN, *node_columns])
    column(slots[2], "display_column", "Display name", [NO_COLUMN, *node_columns])
    ends = (guesses.get("source"), guesses.get("target"))
    others = [*dict.fromkeys([*node_columns, *(name for name in link_columns if name not in ends)])]
    slots[3].multiselect("Ignore", others, key=prefix + "ignore", placeholder="none")
    choice(slots[4], "two_kinds", "Sources and targets", {False: "are one kind", True: "are two kinds"})
    slots, first_row = st.columns(5), {True: "is a header", False: "is data"}
    choice(slots[0], "directed", "Direction", {True: "directed", False: "undirected"})
    negative = {"signed": "keep the sign", "unweighted": "use no weights", "drop": "drop those links"}
    choice(slots[1], "negative", "Negative weights", negative | {"absolute": "use their size"})
    layouts = {"edges": "one link a row", "adjacency": "adjacency matrix", "incidence": "incidence matrix"}
    choice(slots[2], "layout", "Layout", layouts)
    choice(slots[3], "header", "The links' first row", first_row)
    choice(slots[4], "node_header", "The nodes' first row", first_row)
    slots = st.columns(5)
    slots[0].text_input("Sheet", None, key=prefix + "sheet", placeholder="automatic")
    encodings = ["utf-8", "utf-16", "cp1252", "cp1250", "cp1251", "gb18030", "cp932"]
    slots[1].selectbox(
        "Encoding", encodings, None, key=prefix + "encoding", placeholder="automatic", accept_new_options=True
    )


def _preview(network: Network, report: Report) -> None:
    left, right = st.columns(2, gap="medium")
    with left:
        st.subheader("Links as read", anchor=False)
        table = network.edges.head(PREVIEW_ROWS).dropna(axis=1, how="all").rename(columns=str.capitalize)
        table = table if report.weighted else table.drop(columns="Weight", errors="ignore")
        widgets.table(table, "link-preview", f"The first {len(table):,} of {len(network.edges):,}.", height=232)
    with right:
        st.subheader("Nodes as read", anchor=False)
        nodes = np.arange(min(PREVIEW_ROWS, network.n_nodes))
        table = node_table(network, nodes).join(network.columns.iloc[nodes, :30], rsuffix=" (column)")
        widgets.table(table, "node-preview", f"The first {len(table):,} of {network.n_nodes:,}.", height=232)
    if report.node_columns:
        table = pd.DataFrame(report.node_columns.items(), columns=["Node column", "Read as"])
        widgets.table(
            table,
            "node-columns",
            "Numbers, dates, categories and words become attributes.",
            height=min(36 + 28 * len(table), 260),
        )


def _kept_networks() -> None:
    st.header("Kept networks", anchor=False)
    if not (names := kept.kept_names()):
        text.write("None yet. A kept network survives a restart, and appears in every network picker.")
    for name in names:
        with st.container(horizontal=True, vertical_alignment="center", border=True, wrap=False):
            with st.container(gap=None):
                text.write(name, "lead")
                with text.errors_shown():
                    text.write(kept.summary(name))
            page_link("Train", network=name)
            if widgets.confirmed_delete(f"network_{name}", "Delete this network? Its stored runs stay."):
                kept.forget(name)
                st.session_state.pop("just_kept", None)
                if state.get("network") == name:
                    state.put("network", None)
                st.rerun()
