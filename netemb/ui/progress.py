"""Jobs on a page: their progress, their Cancel buttons, and a fresh page when they end."""

from collections.abc import Sequence

import streamlit as st

from netemb.core.network import Network
from netemb.core.resources import free_memory, memory_phrase
from netemb.jobs.worker import Job
from netemb.models.base import Model
from netemb.runs.source import Source
from netemb.runs.spec import Spec
from netemb.ui import place, services, text

POLL_SECONDS = 0.5


def cancel(jobs: Sequence[Job]) -> None:
    for job in jobs:
        job.cancel()


def watch(jobs: Sequence[Job], key: str, note: str | None = None) -> None:
    """One bar for the jobs. The whole page is drawn again when they have all ended."""

    @st.fragment(run_every=POLL_SECONDS)
    def bar() -> None:
        active = [job for job in jobs if job.active]
        if not active:
            st.rerun()
        done = sum(job.done if job.active else 1 for job in jobs) / len(jobs)
        count = f" ({len(jobs) - len(active) + 1} of {len(jobs)})" if len(jobs) > 1 else ""
        with st.container(horizontal=True, vertical_alignment="center", wrap=note is None):
            if note:
                text.write(note)
            else:
                st.progress(min(done, 1.0), text.literal(f"{active[0].stage}: {active[0].title}{count}"))
            st.button("Cancel", key=f"cancel_{key}", on_click=cancel, args=(active,), type="tertiary")

    st.session_state.setdefault("watched", set()).update(job.key for job in jobs)
    bar()


def redraw_after(job: Job) -> None:
    """Draw the page again when the job ends, showing nothing meanwhile."""

    @st.fragment(run_every=2 * POLL_SECONDS)
    def wait() -> None:
        if not job.active:
            st.rerun()

    wait()


def show_memory(models: Sequence[Model], network: Network) -> None:
    text.write(f"Needs {memory_phrase(max(model.memory(network) for model in models), free_memory(network))}.")


def offer_training(
    specs: Sequence[Spec],
    network: Network,
    source: Source,
    label: str,
    key: str,
    then_open: bool = False,
    with_memory: bool = True,
) -> None:
    """The one button that trains what a page lacks, or the progress of that training."""
    jobs = [job for spec in specs if (job := services.trainer().job(spec.id))]
    if active := [job for job in jobs if job.active]:
        if not {job.key for job in active} <= st.session_state["watched"]:
            watch(active, key)
        return
    for message in dict.fromkeys(job.error for job in jobs if job.error):
        text.error(message)
    models = [spec.build() for spec in specs]
    if refusal := next(filter(None, (model.machine_refusal(network) for model in models)), None):
        st.warning(text.literal(refusal))
    with st.container(horizontal=True, vertical_alignment="center", width="stretch" if with_memory else "content"):
        pressed = st.button(
            text.literal(label),
            key=f"train_{key}",
            type="primary",
            icon=":material/play_arrow:",
            disabled=bool(refusal),
        )
        if with_memory and not refusal:
            show_memory(models, network)
    if pressed:
        for spec in specs:
            services.train(spec, network, source)
        if then_open:
            place.go(run=specs[0].id)
        st.rerun()


def show_other_jobs() -> None:
    """Training that this page does not show itself."""
    watched = st.session_state.get("watched", set())
    if jobs := [job for job in services.trainer().active() if job.key not in watched]:
        # They may be other tabs', so Cancel stops only the one that it names.
        watch(jobs[:1], "elsewhere")
        if len(jobs) > 1:
            text.write(f"{len(jobs) - 1} more to follow.")
