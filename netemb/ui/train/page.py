"""The choice of network, models and settings, and a card for each model."""

import streamlit as st

from netemb.core.errors import InputError
from netemb.core.network import Network
from netemb.evaluation.splits import Split, link_split_refusal
from netemb.figures.colouring import by_class
from netemb.models import MODELS
from netemb.runs.jobs import TrainingJob
from netemb.runs.result import Record
from netemb.runs.spec import Spec
from netemb.ui import controls, networks, place, run_picker, services, text, widgets
from netemb.ui.forms import known_percent, known_share, parameter_form, settings_of, with_settings
from netemb.ui.frame import page_link
from netemb.ui.networks import OpenNetwork
from netemb.ui.selection import Selection
from netemb.ui.train import card


def show() -> None:
    network_slot, model_slot, button_slot = st.columns([3, 5, 1.5], vertical_alignment="bottom")
    if not (opened := networks.pick_network(network_slot)):
        return
    if (asked := services.record(place.here().run)) and asked.spec.origin:
        st.info(text.literal(f"{asked.title} was made outside netemb, so it has no card here."))
        page_link("Runs", "See it on Runs")
    elif asked:
        _take_settings(asked)
    titles = {key: kind.title for key, kind in MODELS.items()}
    with model_slot:
        models = controls.several("models", "Models", titles, lambda chosen: place.go(models=tuple(chosen), run=None))
    networks.show_facts(opened)
    specs, scheduler = _specs(opened, models)
    valid = [spec for spec in specs.values() if isinstance(spec, Spec)]
    runnable = [spec for spec in valid if not card.refusal(spec, opened, scheduler)]
    can_start = bool(runnable) and len(valid) == len(specs)
    if (
        button_slot.button(
            "Train", key="train", type="primary", icon=":material/play_arrow:", width="stretch", disabled=not can_start
        )
        and can_start
    ):
        _start(runnable, opened, scheduler)
        asked = None
    with st.container():
        if (run := place.here().run) and not asked and run not in [spec.id for spec in valid]:
            run_picker.explain_absence(run, "")
            page_link("Runs", "See the stored runs", run=None)
        if not specs:
            st.info("Choose at least one model.")
            return
        _legend(opened)
    is_busy = bool({job.key for job in services.trainer().active()} & {spec.id for spec in valid})
    per_row = 2 if len(specs) == 4 else min(len(specs), 3)
    for at, (model, spec) in enumerate(specs.items()):
        if at % per_row == 0:
            columns = st.columns(per_row)
        with columns[at % per_row].container(border=True, key=f"card_{model}", height="stretch"), text.errors_shown():
            card.show(model, asked if asked and asked.spec.model == model else spec, opened, scheduler, is_busy)


def _take_settings(record: Record) -> None:
    """A run in the URL fills the form. A change to the form lets go of the run."""
    spec, here = record.spec, place.here()
    own = {name: value for name, value in spec.parameters if name in MODELS[spec.model].parameters()}
    models = here.models if {spec.model, MODELS[spec.model].title} & set(here.models) else (spec.model,)
    place.pin(
        models=models, settings=with_settings(spec.model, own), seed=spec.seed, hold_out=spec.split.hold_out_links
    )
    if MODELS[spec.model].uses_labels:
        place.pin(known=round(100 * (spec.split.known or 1), 10))


def _specs(opened: OpenNetwork, models: list[str]) -> tuple[dict[str, Spec | InputError], str | None]:
    """And the scheduler to send them to, if any."""
    if not models:
        return {}, None
    here, network, specs = place.here(), opened.network, dict[str, Spec | InputError]()
    percent, refusal = known_percent(network), link_split_refusal(network)
    # The browser would go through its dozens of widgets at every redraw of a training card, even while they are hidden.
    with st.expander("Settings", type="compact", key="settings", on_change="rerun") as settings:
        is_training = any(isinstance(job, TrainingJob) for job in services.trainer().active())
        if settings.open or not (is_training or st.session_state.get("train")):
            _form(network, models, percent, refusal)
    for model in models:
        try:
            split = Split(known_share(percent) if MODELS[model].uses_labels else None, here.hold_out and not refusal)
            specs[model] = Spec.of(network, model, settings_of(model), split, here.seed)
        except InputError as error:
            specs[model] = error
    return specs, st.session_state.get("scheduler", "").strip() or None


def _form(network: Network, models: list[str], percent: float, refusal: str | None) -> None:
    here = place.here()
    seed_slot, share_slot, links_slot, scheduler_slot = st.columns(4, vertical_alignment="bottom")
    with seed_slot:
        controls.number("seed", "Seed", here.seed, lambda seed: place.go(seed=seed, run=None))
    with share_slot:
        controls.number(
            "known",
            "Known labels (%)",
            percent,
            lambda known: place.go(known=known, run=None),
            step=1.0,
            format="%g",
            disabled=not any(MODELS[model].uses_labels for model in models),
            help="The share that a model which learns from labels may see. It is scored on the rest.",
        )
    with scheduler_slot:
        controls.scheduler()
    with links_slot:
        controls.toggle(
            "hold_out",
            "Hold out links",
            here.hold_out and not refusal,
            lambda is_on: place.go(hold_out=is_on, run=None),
            disabled=bool(refusal),
            help=refusal or "Hide 15% of the links from training, and score the model on finding them.",
        )
    for model, tab in zip(models, st.tabs([MODELS[model].title for model in models]), strict=True):
        with tab:
            parameter_form(model, network, run=None)


def _start(specs: list[Spec], opened: OpenNetwork, scheduler: str | None) -> None:
    jobs = [services.train(spec, opened.network, opened.source, scheduler) for spec in specs]
    place.go(run=specs[0].id)
    if not any(jobs):
        st.toast("These runs are stored already. Change the seed or a setting for new ones.")


def _legend(opened: OpenNetwork) -> None:
    """And the answer to a click on a card's map, in one line."""
    selection, network = Selection(opened.network), opened.network
    with st.container(horizontal=True, vertical_alignment="center", wrap=False, key="chosen"):
        if classes := by_class(network):
            widgets.legend(classes)
        if title := selection.title:
            with st.container(width="content"):
                text.write(title, "choice")
            st.button("Clear", on_click=selection.clear, type="tertiary", icon=":material/close:")
