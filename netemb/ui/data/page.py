"""The Data page: upload files, see what was read, and keep the network."""

import re

import streamlit as st

from netemb.core.errors import AmbiguousInput, InputError
from netemb.core.network import Network
from netemb.datasets import kept
from netemb.io.readers.content import File
from netemb.io.readers.report import Report
from netemb.ui import place, text, widgets
from netemb.ui.data import corrections, doubt, preview
from netemb.ui.data.upload import HELD, Outcome, Upload
from netemb.ui.frame import page_link

FORMATS = (
    "Edge tables, matrices and adjacency lists as text, a workbook or Parquet; GraphML, GEXF, GML, DOT, GDF, Pajek, "
    "UCINET DL, node-link JSON, Matrix Market, SIF, .npz and .mat; gzipped, zipped or not. Files stay on this computer."
)


def show() -> None:
    round_ = st.session_state.get("upload_round", 0)
    if name := st.session_state.get("just_kept"):
        with st.container(horizontal=True, vertical_alignment="center", border=True):
            text.write(f"{name} is kept, and is now in every network picker.", "lead")
            page_link("Train", "Train on it", network=name, run=None)
    left, right = st.columns(2, gap="medium")
    links = left.file_uploader(
        "Links: one file, or several for separate views", accept_multiple_files=True, key=f"links_{round_}"
    )
    nodes = right.file_uploader("Node table (optional)", key=f"nodes_{round_}")
    if links:
        st.session_state.pop("just_kept", None)
        with text.errors_shown():
            _import(Upload(links, nodes))
    else:
        st.session_state.pop(HELD, None)
        text.write("A node table needs a file of links beside it." if nodes else FORMATS)
    _kept_networks()


def _import(upload: Upload) -> None:
    # Each part has its place from the start, so that the options stay mounted, and open, whatever is read.
    top, options, bottom = st.container(), st.container(), st.container()
    with top:
        outcome = _reading(upload)
    if isinstance(outcome, tuple):
        st.session_state[upload.key("report")] = outcome[1]
    elif not isinstance(outcome, AmbiguousInput):
        st.session_state[upload.key("was_refused")] = True
    with options.expander("Columns and options", st.session_state.get(upload.key("was_refused"), False)):
        corrections.show(upload, st.session_state.get(upload.key("report")))
    if isinstance(outcome, tuple):
        with bottom:
            preview.show(*outcome)


def _reading(upload: Upload) -> Outcome:
    try:
        outcome = upload.once("outcome", upload.read)
    except InputError as error:
        outcome = error
    if isinstance(outcome, AmbiguousInput):
        doubt.ask(upload, outcome)
    elif isinstance(outcome, InputError):
        text.error(str(outcome))
    else:
        _report(upload, *outcome)
    return outcome


def _report(upload: Upload, network: Network, report: Report) -> None:
    with st.container(border=True, key="report"):
        heading, name_slot, button_slot = st.columns([5, 3, 1.6], vertical_alignment="bottom")
        with heading:
            text.write(preview.headline(report), "name")
        usual = re.sub(r"[^\w .-]+", "-", File(upload.links[0].name, b"").stem)[:60].strip(" .-")
        name = name_slot.text_input("Keep as", usual, key=upload.key("name"), persist_state="page").strip()
        if button_slot.button("Keep", type="primary", icon=":material/save:", width="stretch"):
            with text.errors_shown():
                _keep(network, name)
        text.facts([(meaning, f"{count:,}") for meaning, count in report.counts() if count], value_first=True)
        with st.container(gap=None):
            for sentence in report.sentences():
                text.write(sentence)
        text.warnings(report.warnings())


def _keep(network: Network, name: str) -> None:
    kept.keep(network, name)
    place.go(network=name)
    st.session_state["just_kept"] = name
    st.session_state["upload_round"] = st.session_state.get("upload_round", 0) + 1
    del st.session_state[HELD]
    st.rerun()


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
            page_link("Train", network=name, run=None)
            if widgets.confirmed_delete(f"network_{name}", f"Delete the network {name}? Its stored runs stay."):
                kept.forget(name)
                st.session_state.pop("just_kept", None)
                if place.here().network == name:
                    place.go(network=None)
                st.rerun()
