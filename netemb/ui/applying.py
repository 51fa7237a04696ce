"""On the Runs page: apply a run to a later version of its network, and see what that changed."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from netemb.core.network import Network
from netemb.datasets.kept import network_names
from netemb.datasets.loading import read
from netemb.io.readers.content import File
from netemb.io.readers.options import ReadOptions
from netemb.runs.applying import apply_refusal
from netemb.runs.jobs import ApplyingJob, LaterNetwork
from netemb.runs.predictions import changes_table
from netemb.runs.result import Record, Result
from netemb.runs.source import Source
from netemb.ui import networks, place, progress, services, text, widgets

UPLOAD, NAMED = "Uploaded files", "A kept network"
MAX_ROWS = 1_000


def follow() -> None:
    """Move to the run that this tab asked for, once it is there."""
    job = st.session_state.get("applying")
    if not job or not job.run_id or not (record := services.store().record(job.run_id)):
        return
    del st.session_state["applying"]
    st.session_state[f"warnings_{record.id}"] = job.warnings
    place.go(network=networks.key_of(record), run=record.id, tab=None)
    if record.id == job.record.id:
        st.toast("That network is unchanged, so this is the same run.")


def show_form(record: Record) -> None:
    if reason := apply_refusal(record):
        text.write(reason, "lead")
        return
    text.write("Give a later version of the whole network. Its new nodes are placed and scored with no training.")
    way = st.segmented_control(
        "From", [UPLOAD, NAMED], default=UPLOAD, required=True, key="apply_from", label_visibility="collapsed"
    )
    later = _uploaded(record) if way == UPLOAD else _named()
    job = st.session_state.get("applying")
    job = job if job and job.record.id == record.id else None
    if job and job.active:
        progress.watch([job], "apply")
        return
    if job and job.run_id:
        # It ended while this page was being drawn.
        st.rerun()
    if job and job.error:
        text.error(job.error)
    if st.button("Apply", type="primary", icon=":material/add_circle:", disabled=later is None) and later:
        st.session_state["applying"] = services.trainer().submit(ApplyingJob(record, *later, services.store()))
        st.rerun()


def _uploaded(record: Record) -> tuple[LaterNetwork, Source] | None:
    left, right = st.columns(2, gap="medium")
    links = left.file_uploader("Links", accept_multiple_files=True, key=f"later_links_{record.id}")
    nodes = right.file_uploader("Node table, if the run had one", key=f"later_nodes_{record.id}")
    if not links:
        return None

    def network(reading: Mapping[str, Any]) -> tuple[Network, list[str]]:
        files = [File(upload.name, upload.getvalue()) for upload in links]
        later, report = read(files, nodes and File(nodes.name, nodes.getvalue()), ReadOptions(), reading)
        return later, report.warnings()

    return network, Source(links[0].name, ())


def _named() -> tuple[LaterNetwork, Source] | None:
    names = [name for name in reversed(network_names()) if networks.at_hand(name)]
    name = st.selectbox("Later network", names, None, key="later_network", placeholder="Choose one", width=320)
    return None if name is None else (lambda _: (networks.named(name), []), Source.named(name))


def show_changes(result: Result, network: Network) -> None:
    assert result.changes is not None
    with st.container(gap=None):
        for sentence in result.changes.sentences():
            text.write(sentence)
    text.warnings(st.session_state.get(f"warnings_{result.record.id}", []))
    whole = services.derived(result.record, changes_table, network)
    if len(whole):
        shown = whole.head(MAX_ROWS).rename(columns=str.capitalize)
        config = {"Probability": widgets.number("%.2f"), "Influence": widgets.number("%.3f")}
        note = f"{len(shown):,} of {len(whole):,} nodes, against the run {result.record.spec.applied_from}."
        widgets.table(
            shown, "changes", note, None, lambda: whole, column_config=config, height=min(37 + 28 * len(shown), 232)
        )
