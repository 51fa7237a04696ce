"""The place's run. No other is ever shown in its stead."""

from collections.abc import Sequence

import streamlit as st

from netemb.runs.names import run_names
from netemb.runs.result import Record
from netemb.runs.store import Unreadable
from netemb.ui import controls, place, progress, services, text
from netemb.ui.frame import beside_title, page_link


def pick_run(records: Sequence[Record], lacks: str) -> Record | None:
    """One of the records, the newest if the place names none. `lacks` is what a run that is not among them lacks."""
    by_id = {record.id: record for record in records}
    if place.here().run is None and records:
        place.pin(run=records[0].id)
    asked = place.here().run
    if records:
        names = run_names([record.spec for record in records])
        with beside_title():
            controls.select(
                "run", "Run", names, asked, label_visibility="collapsed", placeholder="Choose a run", width=520
            )
    if asked and asked not in by_id:
        if other := services.record(asked):
            st.warning(text.literal(f"The run {asked}, {other.title}, gives no {lacks}.{_offer(bool(records))}"))
        else:
            explain_absence(asked, _offer(bool(records)))
        if not records and services.store().records():
            page_link("Runs", "See the runs of other networks", run=None)
    return by_id.get(asked or "")


def _offer(has_others: bool) -> str:
    return " Choose another above." * has_others


def explain_absence(run_id: str, offer: str) -> None:
    """A run that is not stored: its progress if it is under way, and else what became of it."""
    job = services.trainer().job(run_id)
    entry = services.store().entry(run_id) if run_id.isalnum() else None
    if job and job.active:
        progress.watch([job], "awaited")
    elif isinstance(entry, Record):
        # It ended while this page was being drawn.
        st.rerun()
    elif reason := entry.reason if isinstance(entry, Unreadable) else job and job.error:
        text.error(f"The run {run_id} cannot be shown. {reason}{offer}")
    else:
        fate = "was cancelled, and nothing was stored" if job else "is not stored here. It may have been deleted"
        st.warning(text.literal(f"The run {run_id} {fate}.{offer}"))
