"""What Explore and Compare share in showing maps: the controls, and the wait for a projection."""

from collections.abc import Sequence

import streamlit as st

from netemb.core.network import Network
from netemb.jobs.worker import Job
from netemb.maps.cache import Map
from netemb.runs.result import Result
from netemb.ui import progress, services, text


def _choice(label: str, options: Sequence[str], key: str, **extra: object) -> str:
    return st.segmented_control(  # type: ignore[call-overload]
        label, options, default=options[0], required=True, key=key, bind="query-params", wrap=False, **extra
    )


def method_control() -> str:
    return _choice("Projection", ["UMAP", "PCA", "t-SNE"], "projection")


def lasso_control(disabled: bool = False) -> bool:
    """Streamlit's charts take either clicks or lassos, never both at once."""
    return _choice("Select by", ["Click", "Lasso"], "tool", disabled=disabled) == "Lasso"


def maps_or_pca(results: Sequence[Result], method: str, dimensions: int = 2) -> tuple[list[Map], list[Job]]:
    """The runs' maps. Until all are ready, PCA stands in, and their jobs come too."""
    found = [services.maps().of_run(result, method, dimensions) for result in results]
    if jobs := [item for item in found if isinstance(item, Job)]:
        return [services.maps().pca(result, dimensions) for result in results], jobs
    return [item for item in found if isinstance(item, Map)], []


def sample_caveat(sampled: Map, drawn: Map, network: Network, lasso: bool) -> str:
    """What a selection means on a map that shows only a sample."""
    if len(drawn.nodes) > len(sampled.nodes):
        return " A model's map puts selected nodes from outside the sample among their nearest within it."
    return " A lasso takes only drawn nodes." if lasso and len(sampled.nodes) < network.n_nodes else ""


def show_wait(jobs: Sequence[Job], meanwhile: str, key: str) -> None:
    if not jobs:
        return
    if stopped := [job for job in jobs if job.error or job.cancelled.is_set()]:
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            text.write(stopped[0].error or f"{stopped[0].title} was cancelled. {meanwhile}")
            st.button("Try again", key=f"retry_{key}", on_click=_forget, args=(stopped,), type="tertiary")
    else:
        first_use = " UMAP compiles on first use, which takes about a minute." if services.maps().warming_up else ""
        progress.watch(jobs, key, f"{jobs[0].title} is being worked out.{first_use} {meanwhile}")


def _forget(jobs: Sequence[Job]) -> None:
    for job in jobs:
        services.maps().worker.forget(job)
