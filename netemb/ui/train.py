"""The Train page: from a choice of network and models to a picture of each."""

import pandas as pd
import streamlit as st

from netemb.core.sampling import sample_note
from netemb.evaluation.splits import Split, link_split_refusal, usual_split
from netemb.figures.colouring import Colouring, by_class, by_degree
from netemb.figures.curves import loss_curves
from netemb.figures.maps import Panel, empty_map, node_maps
from netemb.models import DEFAULT_RIVALS, FEATURED_MODELS, MODELS
from netemb.models.base import MAX_SEED
from netemb.runs.jobs import TrainingJob
from netemb.runs.result import Record, Result
from netemb.runs.spec import Spec
from netemb.ui import map_view, networks, progress, services, state, text, widgets
from netemb.ui.forms import parameter_form
from netemb.ui.frame import page_link
from netemb.ui.networks import OpenNetwork

MAP_HEIGHT = 260
LOSS_NOTE = "Each term on its own scale; hover for values."


def show() -> None:
    network_slot, model_slot, button_slot = st.columns([3, 5, 1.5], vertical_alignment="bottom")
    with network_slot:
        picked = networks.pick_network()
    models = model_slot.multiselect(
        "Models",
        list(MODELS),
        FEATURED_MODELS,
        lambda key: MODELS[key].title,
        key="models",
        bind="query-params",
        select_all=False,
    )
    opened = networks.open_network(*picked)
    networks.show_facts(opened)
    specs = _specs(opened, models)
    refusals = {spec.model: spec.build().refusal(opened.network) for spec in specs}
    runnable = [spec for spec in specs if not refusals[spec.model]]
    if button_slot.button(
        "Train", type="primary", icon=":material/play_arrow:", width="stretch", disabled=not runnable
    ):
        _start(runnable, opened)
    if not specs:
        st.info("Choose at least one model.")
        return

    classes = by_class(opened.network)
    if classes:
        widgets.legend(classes)
    per_row = 2 if len(specs) == 4 else min(len(specs), 3)
    for place, spec in enumerate(specs):
        if place % per_row == 0:
            columns = st.columns(per_row)
        with columns[place % per_row].container(border=True, key=f"card_{spec.model}", height="stretch"):
            _card(spec, refusals[spec.model], opened, classes or by_degree(opened.network))


def _specs(opened: OpenNetwork, models: list[str]) -> list[Spec]:
    if not models:
        return []
    with st.expander("Settings", type="compact"):
        seed_slot, share_slot, links_slot, _ = st.columns(4, vertical_alignment="bottom")
        seed = seed_slot.number_input("Seed", 0, MAX_SEED, key="seed", persist_state="session")
        refusal = link_split_refusal(opened.network)
        hold_out = links_slot.toggle(
            "Hold out links",
            key="hold_out",
            persist_state="session",
            disabled=bool(refusal),
            help=refusal or "Hide 15% of the links from training, and score the model on finding them.",
        )
        percent = share_slot.number_input(
            "Known labels (%)",
            1,
            100,
            round(100 * (usual_split(opened.network, True).known or 1)),
            key=f"known_{opened.network.hash}",
            disabled=not any(MODELS[model].uses_labels for model in models),
            help="The share that a model which learns from labels may see. It is scored on the rest.",
        )
        specs = []
        for model, tab in zip(models, st.tabs([MODELS[model].title for model in models]), strict=True):
            known = percent / 100 if MODELS[model].uses_labels and percent < 100 else None
            with tab:
                parameters = parameter_form(model, opened.network)
            specs.append(Spec.of(opened.network, model, parameters, Split(known, hold_out and not refusal), seed))
    return specs


def _start(specs: list[Spec], opened: OpenNetwork) -> None:
    jobs = [services.train(spec, opened.network, opened.source) for spec in specs]
    state.put("run", specs[0].id)
    if not any(jobs):
        st.toast("These runs are stored already. Change the seed or a setting for new ones.")


def _card(spec: Spec, refusal: str | None, opened: OpenNetwork, colouring: Colouring) -> None:
    """The model's run under way; or else its stored run with these settings; or else its latest."""
    model = MODELS[spec.model]
    for job in services.trainer().active():
        if isinstance(job, TrainingJob) and (job.spec.network, job.spec.model) == (spec.network, spec.model):
            st.session_state["watched"].add(job.key)
            _live(job, opened, colouring)
            return
    ended = services.trainer().job(spec.id)
    latest = next((record for record in opened.records() if record.spec.model == spec.model), None)
    record = services.store().record(spec.id) or latest
    if record is None:
        st.subheader(model.title, anchor=False)
        text.write(model.summary)
    if ended and record is None and ended.cancelled.is_set():
        st.info("Cancelled. Nothing was stored.")
    elif ended and ended.error:
        text.error(ended.error)
    elif refusal:
        st.warning(text.literal(refusal))
    elif record is None:
        _placeholder("Press <b>Train</b> to see the network as this model lays it out.", spec.model)
    if record:
        with text.errors_shown():
            _finished(record, opened, colouring)
    if not refusal and (record is None or record.id != spec.id):
        progress.show_memory([spec.build()], opened.network)


def _placeholder(message: str, model: str) -> None:
    st.plotly_chart(empty_map(message, MAP_HEIGHT), key=f"empty_{model}", config={"staticPlot": True})


# A changed chart is drawn from nothing, so a quicker beat would leave it blank half the time.
@st.fragment(run_every=2 * progress.POLL_SECONDS)
def _live(job: TrainingJob, opened: OpenNetwork, colouring: Colouring) -> None:
    preview, losses, model = job.preview, list(job.losses), job.spec.model
    if not job.active:
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.subheader(MODELS[model].title, anchor=False, width="content")
        st.progress(job.done, job.stage)
        jobs = [other for other in services.trainer().active() if isinstance(other, TrainingJob)]
        together = [other for other in jobs if other.spec.network == job.spec.network]
        st.button("Cancel", key=f"cancel_{model}", on_click=progress.cancel, args=(together,))
    if preview is None:
        _placeholder("", model)
    else:
        panel = Panel("", "PCA", job.preview_nodes, preview)
        figure = node_maps([panel], colouring, opened.network.display_names, height=MAP_HEIGHT - 40, legend=False)
        shown = sample_note(len(preview), opened.network.n_nodes, "nodes")
        widgets.chart(figure, f"live_{model}", f"The embedding of {shown}, taking shape.")
    if losses:
        widgets.chart(loss_curves(dict(pd.DataFrame(losses).items())), f"live_loss_{model}", LOSS_NOTE)


def _finished(record: Record, opened: OpenNetwork, colouring: Colouring) -> None:
    result, model = services.result(record), record.spec.model
    text.write(record.spec.title, "name")
    if result.outputs.embedding:
        _map(result, opened, colouring)
    widgets.score_tiles(record.scores, limit=2)
    with st.container(horizontal=True):
        if result.outputs.embedding:
            page_link("Explore", run=record.id)
        if result.outputs.predictions:
            page_link("Influence", run=record.id)
        else:
            page_link("Compare", **{"second" if model in DEFAULT_RIVALS else "first": record.spec.title})
    verb = "Applied" if record.spec.applied_from else "Trained"
    with st.expander(f"{verb} in {record.seconds:.1f} s with seed {record.spec.seed}", type="compact"):
        if result.losses:
            widgets.chart(loss_curves(result.losses), f"loss_{model}", LOSS_NOTE)
        text.write(f"Run {record.id}")


def _map(result: Result, opened: OpenNetwork, colouring: Colouring) -> None:
    [found], jobs = map_view.maps_or_pca([result], "UMAP")
    panel = Panel("", found.method, found.nodes, found.positions)
    figure = node_maps([panel], colouring, opened.network.display_names, height=MAP_HEIGHT, legend=False)
    note = f"Near means alike; {sample_note(len(found.nodes), opened.network.n_nodes, 'nodes')}."
    if jobs and jobs[0].active:
        note += " UMAP follows."
        progress.redraw_after(jobs[0])
    widgets.chart(figure, f"map_{result.record.spec.model}", note)
