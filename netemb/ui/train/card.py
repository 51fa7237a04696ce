"""One model's card. It shows the run that the settings describe, and no other."""

from dataclasses import replace

import streamlit as st

from netemb.core.errors import InputError
from netemb.core.sampling import sample_note
from netemb.figures.colouring import Colouring, by_class, by_degree
from netemb.figures.curves import loss_curves, loss_sketch
from netemb.figures.maps import Panel
from netemb.maps.cache import Map
from netemb.models import DEFAULT_RIVALS, MODELS
from netemb.runs.communities import decisions
from netemb.runs.jobs import TrainingJob
from netemb.runs.result import Record, Result
from netemb.runs.spec import Spec
from netemb.ui import live_map, progress, projections, services, text, widgets
from netemb.ui.compare.sides import recipe_key
from netemb.ui.explore.explored_run import EXPLORED, ExploredRun
from netemb.ui.frame import page_link
from netemb.ui.networks import OpenNetwork
from netemb.ui.selection import Selection

MAP_HEIGHT = 255
# Every card polls, and the browser shares its cores with the training.
POLL_SECONDS = 0.8
LOSS_NOTE = "Each term on its own scale; hover for values."


def refusal(spec: Spec, opened: OpenNetwork, scheduler: str | None) -> str | None:
    """A worker has memory and a GPU of its own."""
    return (spec.build().data_refusal if scheduler else spec.build().refusal)(opened.network)


def show(
    model: str, asked: Record | Spec | InputError, opened: OpenNetwork, scheduler: str | None, is_busy: bool
) -> None:
    """is_busy: whether any of the page's cards is training."""
    # The job is looked up first, as one that ends meanwhile has left its run by then.
    job = services.trainer().job(asked.id) if isinstance(asked, Spec) else None
    record = services.record(asked.id) if isinstance(asked, Spec) else asked
    if isinstance(record, Record):
        _finished(record, opened, is_busy)
        return
    if isinstance(job, TrainingJob) and job.active:
        st.session_state["watched"].add(job.key)
        _live(job, opened)
        return
    text.write(asked.title if isinstance(asked, Spec) else MODELS[model].title, "name")
    text.write(MODELS[model].summary)
    if not isinstance(asked, Spec):
        text.error(str(asked))
    elif reason := refusal(asked, opened, scheduler):
        st.warning(text.literal(reason))
    else:
        if job and job.error:
            text.error(job.error)
        elif job:
            st.info("Cancelled. Nothing was stored.")
        else:
            live_map.show_placeholder(
                f"empty_{model}", "Press Train to see the network as this model lays it out.", MAP_HEIGHT
            )
        if scheduler:
            text.write(f"Needs about {asked.build().memory(opened.network) / 1e9:,.1f} GB on a worker of {scheduler}.")
        else:
            progress.show_memory([asked.build()], opened.network)
    if others := [record for record in opened.records() if record.spec.model == model]:
        label = f"{len(others)} stored with other settings"
        page_link("Runs", label, run=others[0].id)


def _colouring(opened: OpenNetwork) -> Colouring:
    return by_class(opened.network) or by_degree(opened.network)


@st.fragment(run_every=POLL_SECONDS)
def _live(job: TrainingJob, opened: OpenNetwork) -> None:
    preview, losses, model, network = job.preview, list(job.losses), job.spec.model, opened.network
    if not job.active:
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.subheader(MODELS[model].title, anchor=False, width="content")
        st.progress(job.done, job.stage)
        st.button("Cancel", key=f"cancel_{model}", on_click=job.cancel)
    if preview is None:
        live_map.show_placeholder(f"empty_{model}", "Its map takes shape here as it trains.", MAP_HEIGHT)
    else:
        note = f"The embedding of {sample_note(len(preview), network.n_nodes, 'nodes')}"
        note += ", taking shape." if job.scores is None else ". Its scores follow."
        panels = [Panel(f"live {job.key}", "", "PCA", preview)]
        live_map.show(
            f"live_{model}",
            panels,
            _colouring(opened),
            network,
            note,
            MAP_HEIGHT - 40,
            legend=False,
            nodes=job.preview_nodes,
        )
    if (scores := job.scores) is not None:
        widgets.score_tiles(scores, limit=2)
    elif losses:
        st.html(loss_sketch({name: [step[name] for step in losses] for name in losses[0]}))


def _finished(record: Record, opened: OpenNetwork, is_busy: bool) -> None:
    result, model = services.result(record), record.spec.model
    text.write(record.spec.title, "name")
    if result.outputs.embedding and not projections.show_failure(record, opened.network):
        _map(result, opened, is_busy)
    elif not result.outputs.embedding and result.outputs.communities:
        _layout(result, opened)
    elif not result.outputs.embedding:
        live_map.show_placeholder(
            f"empty_{model}", "It gives predictions and no embedding, so it has no map.", MAP_HEIGHT
        )
    widgets.score_tiles(record.scores, limit=2)
    with st.container(horizontal=True):
        if set(EXPLORED) & set(record.outputs):
            page_link("Explore", run=record.id)
        if result.outputs.predictions:
            page_link("Influence", run=record.id)
        else:
            side = "second" if model in DEFAULT_RIVALS else "first"
            page_link(
                "Compare",
                None,
                None,
                run=record.id,
                **{"first": None, "second": None, side: recipe_key(record.spec, opened.network)},
            )
    title = f"{record.timing.capitalize()} with seed {record.spec.seed}"
    with st.expander(title, type="compact", key=f"losses_{model}", on_change="rerun") as details:
        if result.losses and details.open:
            widgets.chart(loss_curves(result.losses), f"loss_{model}", LOSS_NOTE)
        for line in [*decisions(result), f"Run {record.id}"]:
            text.write(line)


def _map(result: Result, opened: OpenNetwork, is_busy: bool) -> None:
    # UMAP would take a core from the cards that are still training, each of which redraws the page as it ends.
    is_held = is_busy and not services.maps().has(result, "UMAP")
    [found], jobs = projections.maps_or_pca([result], "PCA" if is_held else "UMAP")
    note = f"Near means alike; {projections.coverage(found)}."
    if is_held or (jobs and jobs[0].active):
        note += " UMAP follows."
    panels, emphasis = [projections.panel(result, found, "")], live_map.emphasis_of(Selection(opened.network))
    key = f"map_{result.record.spec.model}"
    live_map.show(key, panels, _colouring(opened), opened.network, note, MAP_HEIGHT, emphasis, legend=False)
    if jobs and jobs[0].active:
        progress.redraw_after(jobs[0])
    elif is_held and not services.trainer().active():
        # The last one ended while this page was being drawn.
        st.rerun()


def _layout(result: Result, opened: OpenNetwork) -> None:
    """Communities without an embedding are shown on the network's own layout."""
    network, key = opened.network, f"map_{result.record.spec.model}"
    if not isinstance(layout := services.maps().of_network(network), Map):
        live_map.show_placeholder(f"empty_{key}", layout.error or "Laying out the network.", MAP_HEIGHT)
        if layout.active:
            progress.redraw_after(layout)
        return
    communities = services.derived(result.record, ExploredRun, network).partition(None).colouring
    # Where there are classes, the cards share their legend, so the communities are named and not coloured.
    colouring, emphasis = by_class(network) or communities, live_map.emphasis_of(Selection(network))
    numbers = replace(communities, names=[f"No. {number}" for number in range(len(communities.names))])
    panels, note = (
        [Panel(network.hash, "", "Layout", layout.positions, numbers)],
        "Its communities, on the network's own layout.",
    )
    live_map.show(key, panels, colouring, network, note, MAP_HEIGHT, emphasis, legend=False)
