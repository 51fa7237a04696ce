"""Choosing a projection, and waiting for it."""

from collections.abc import Sequence

import streamlit as st

from netemb.core.network import Network
from netemb.figures.maps import Panel
from netemb.jobs.worker import Job
from netemb.maps.cache import Map
from netemb.maps.projections import MAX_FITTED
from netemb.models import model_class
from netemb.models.collapse import collapse
from netemb.runs.result import Record, Result
from netemb.ui import controls, progress, services, text


def method_control() -> str:
    return controls.segments("projection", "Projection", list(MAX_FITTED), wrap=False)


def maps_or_pca(results: Sequence[Result], method: str, dimensions: int = 2) -> tuple[list[Map], list[Job]]:
    """The runs' maps. Until all are ready, PCA stands in, and their jobs come too."""
    found = [services.maps().of_run(result, method, dimensions) for result in results]
    if jobs := [item for item in found if isinstance(item, Job)]:
        return [services.maps().pca(result, dimensions) for result in results], jobs
    return [item for item in found if isinstance(item, Map)], []


def panel(result: Result, found: Map, title: str) -> Panel:
    return Panel(f"{result.stamp} {found.method}", title, found.method, found.positions)


def _collapse(result: Result, network: Network) -> str | None:
    can_diverge = result.outputs.embedding and model_class(result.record.spec.model).can_diverge()
    return collapse(result.embedding, network.without_negative_links()) if can_diverge else None


def show_failure(record: Record, network: Network) -> bool:
    """An earlier release stored such runs. A projection would draw regions in them that mean nothing."""
    if failure := services.derived(record, _collapse, network):
        text.error(f"The run {record.id} failed, so it has no map. {failure} Train it with a lower learning rate.")
    return bool(failure)


def coverage(found: Map) -> str:
    count = len(found.positions)
    placed = f": {found.method} was fitted to a random {found.n_fitted:,}, and the rest stand among their neighbours"
    return f"all {count:,} nodes are drawn" + placed * (found.n_fitted < count)


def show_wait(jobs: Sequence[Job], meanwhile: str, key: str) -> None:
    if not jobs:
        return
    if stopped := [job for job in jobs if job.error or job.cancelled.is_set()]:
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            text.write(stopped[0].error or f"{stopped[0].title} was cancelled. {meanwhile}")
            st.button("Try again", key=f"retry_{key}", on_click=_forget, args=(stopped,), type="tertiary")
    else:
        progress.watch(jobs, key, f"{jobs[0].title} is being worked out. {meanwhile}")


def _forget(jobs: Sequence[Job]) -> None:
    for job in jobs:
        services.maps().worker.forget(job)
