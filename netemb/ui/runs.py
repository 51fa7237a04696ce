"""The Runs page: every stored run, to open, export, repeat, apply or delete."""

from datetime import datetime
from functools import partial

import pandas as pd
import streamlit as st

from netemb.core.network import Network
from netemb.evaluation.scores import TITLES
from netemb.evaluation.splits import Split
from netemb.io.exports.formats import FORMATS
from netemb.jobs.worker import Job
from netemb.maps.projections import MAX_FITTED
from netemb.models import DEFAULT_MODEL
from netemb.runs.command import repeat_command
from netemb.runs.exporting import RunExporter
from netemb.runs.names import run_names
from netemb.runs.result import Record
from netemb.runs.spec import setting_text
from netemb.ui import applying, controls, importing, networks, place, projections, run_picker, services, text, widgets
from netemb.ui.explore.explored_run import EXPLORED
from netemb.ui.frame import page_link

HEADLINES = {"linear_accuracy": "Accuracy", "ami": "AMI", "nmi": "NMI", "micro_f1": "Micro-F1", "auc": "Link AUC"}


def show() -> None:
    store = services.store()
    applying.follow()
    importing.show()
    for entry in store.unreadable():
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            text.error(entry.reason)
            if widgets.confirmed_delete(entry.id, f"Delete the file of the run {entry.id}?"):
                store.delete(entry.id)
                st.rerun()
    records = {record.id: record for record in store.records()}
    if place.here().run is None and records:
        place.pin(run=next(iter(records)))
    asked = place.here().run
    if records:
        _listing(records)
    if record := records.get(asked or ""):
        place.pin(network=networks.key_of(record))
        with st.container(border=True, key="run_details"), text.errors_shown():
            _details(record)
    elif asked:
        run_picker.explain_absence(asked, " Click another above." * bool(records))
    if not records:
        st.info("No run is stored yet. Every finished run appears here, from the pages and from the command.")
        page_link("Train", "Train a model", run=None)


def _row(record: Record, name: str) -> dict[str, object]:
    row = {"Network": record.source.name, "Model": name, "Seed": record.spec.seed}
    row |= {title: 100 * record.scores[key].value if key in record.scores else None for key, title in HEADLINES.items()}
    when = datetime.fromisoformat(record.created).astimezone().strftime("%Y-%m-%d %H:%M")
    return row | {"Seconds": record.seconds if record.timing else None, "Trained": when, "Run": record.id}


def _listing(records: dict[str, Record]) -> None:
    def select(row: int) -> None:
        record = list(records.values())[row]
        place.go(network=networks.key_of(record), run=record.id)

    # A model's seeds share a name, as the seed has a column.
    recipes = {key: record.spec.recipe for key, record in records.items()}
    names: dict[str, str] = {}
    for network in {recipe.network for recipe in recipes.values()}:
        names |= run_names({recipe for recipe in recipes.values() if recipe.network == network}, with_seeds=False)
    table = pd.DataFrame(_row(record, names[recipes[key].id]) for key, record in records.items()).dropna(
        axis=1, how="all"
    )
    config = {name: widgets.number("%.1f", width=68) for name in (*HEADLINES.values(), "Seconds")}
    config |= {"Model": st.column_config.TextColumn(width=250), "Seed": widgets.number("%d", width=48)}
    note = f"{len(table):,} stored, the newest first, with scores in per cent. Click one for its details."
    widgets.table(table, "runs", note, select, column_config=config, height=min(37 + 28 * len(table), 232))


def _details(record: Record) -> None:
    name = f"{record.title}, on {record.source.name}"
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        text.write(name, "name")
        if set(EXPLORED) & set(record.outputs):
            page_link("Explore", "Open", tab=None)
        if "predictions" in record.outputs:
            page_link("Influence", tab=None)
        if record.spec.origin:
            page_link("Compare", tab=None, first=record.id, second=DEFAULT_MODEL)
        if widgets.confirmed_delete(record.id, f"Delete the run {record.id}: {name}?"):
            services.store().delete(record.id)
            place.go(run=None)
            st.rerun()
    if not record.spec.is_current:
        text.write(
            "Another revision of this model made it, so it is never reused for today's runs, or averaged with them."
        )
    network = networks.open_network(networks.key_of(record), record.source).network
    if record.spec.origin:
        text.warnings(services.result(record).outputs.notes)
    parts = {
        "What changed": lambda: applying.show_changes(services.result(record), network),
        "Export and repeat": lambda: _export(record, network),
        "Apply to new nodes": lambda: applying.show_form(record),
        "Scores": lambda: _scores(record),
        "Settings": lambda: _settings(record),
    }
    if record.spec.applied_from:
        # In the same place as the earlier run's tabs, these could keep its open one, which is empty by now.
        st.empty()
    title, tab = controls.tabs(list(parts)[0 if record.spec.applied_from else 1 :])
    with tab:
        parts[title]()


def _scores(record: Record) -> None:
    rows = [
        (TITLES[key], 100 * score.value, 100 * score.floor, score.floor_name) for key, score in record.scores.items()
    ]
    table = pd.DataFrame(rows, columns=["Score", "Value", "Floor", "The floor is"])
    config = {name: widgets.number("%.1f") for name in ("Value", "Floor")}
    widgets.table(table, "run-scores", "In per cent.", column_config=config)
    widgets.methods({TITLES[key]: score.method for key, score in record.scores.items()})


def _settings(record: Record) -> None:
    text.facts(
        (name, setting_text(value) or ("all" if value == () else "none")) for name, value in record.spec.parameters
    )
    text.write(", ".join(f"{name} {version}" for name, version in record.versions.items()))


def _export(record: Record, network: Network) -> None:
    result = services.result(record)
    formats = {key: format.title for key, format in FORMATS.items() if record.has(format.needs)}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = FORMATS[controls.view_select("format", "Format", formats, width=320)]
        is_placed = chosen.has_positions and "embedding" in record.outputs
        method = (
            controls.view_select("positions", "Positions from", sorted(MAX_FITTED), width=140) if is_placed else "PCA"
        )
        found = services.maps().of_run(result, method) if is_placed else None
        refusal = chosen.refusal(network)
        exporter = RunExporter(result, network, lambda: found)  # type: ignore[arg-type, return-value]
        st.download_button(
            "Download",
            partial(chosen.write, exporter),
            f"{record.id}-{chosen.file_name}",
            on_click="ignore",
            type="primary",
            icon=":material/download:",
            disabled=isinstance(found, Job) or bool(refusal),
        )
    if refusal:
        st.warning(text.literal(refusal))
    elif isinstance(found, Job):
        projections.show_wait([found], "", "export")
    text.write(chosen.names)
    if record.spec.split != Split() and not record.spec.applied_from:
        importing.offer_splits(
            lambda: network, record.spec.split, [record.spec.seed], "Its split, for a model of your own"
        )
    if command := repeat_command(record):
        st.code(command, "bash", wrap_lines=True)
    elif not record.spec.origin:
        text.write("Its network came from Python or an upload, so no command repeats it.")
