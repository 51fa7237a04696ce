"""The Runs page: every stored run, to open, export, repeat, apply or delete."""

from datetime import datetime
from functools import partial

import pandas as pd
import streamlit as st

from netemb.core.network import Network
from netemb.evaluation.scores import TITLES
from netemb.io.exports.formats import FORMATS
from netemb.jobs.worker import Job
from netemb.maps.projections import MAX_NODES
from netemb.runs.command import repeat_command
from netemb.runs.exporting import RunExporter
from netemb.runs.result import Record
from netemb.runs.spec import setting_text
from netemb.ui import applying, map_view, networks, services, state, text, widgets
from netemb.ui.frame import page_link

HEADLINES = {"linear_accuracy": "Accuracy", "nmi": "NMI", "micro_f1": "Micro-F1", "auc": "Link AUC"}


def show() -> None:
    store = services.store()
    applying.follow()
    for entry in store.unreadable():
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            text.error(entry.reason)
            if widgets.confirmed_delete(entry.id, "Delete this file?"):
                store.delete(entry.id)
                st.rerun()
    records = {record.id: record for record in store.records()}
    if not records:
        st.info("No run is stored yet. Every finished run appears here, from the pages and from the command.")
        page_link("Train", "Train a model")
        return
    _listing(records)
    record = records.get(state.get("run") or "") or next(iter(records.values()))
    with st.container(border=True, key="run_details"), text.errors_shown():
        _details(record)


def _row(record: Record) -> dict[str, object]:
    row = {"Network": record.source.name, "Model": record.spec.title, "Seed": record.spec.seed}
    row |= {title: 100 * record.scores[key].value if key in record.scores else None for key, title in HEADLINES.items()}
    when = datetime.fromisoformat(record.created).astimezone().strftime("%Y-%m-%d %H:%M")
    return row | {"Seconds": record.seconds, "Trained": when, "Run": record.id}


def _listing(records: dict[str, Record]) -> None:
    def select(row: int) -> None:
        record = list(records.values())[row]
        state.put("network", networks.key_of(record))
        state.put("run", record.id)

    table = pd.DataFrame(map(_row, records.values())).dropna(axis=1, how="all")
    config = {name: widgets.number("%.1f") for name in (*HEADLINES.values(), "Seconds")}
    note = f"{len(table):,} stored, the newest first, with scores in per cent. Click one for its details."
    widgets.table(table, "runs", note, select, column_config=config, height=min(37 + 28 * len(table), 232))


def _details(record: Record) -> None:
    place = {"network": networks.key_of(record), "run": record.id}
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        text.write(f"{record.title}, on {record.source.name}", "name")
        if "embedding" in record.outputs:
            page_link("Explore", "Open", **place)
        if "predictions" in record.outputs:
            page_link("Influence", **place)
        if widgets.confirmed_delete(record.id, "Delete this run?"):
            services.store().delete(record.id)
            state.put("run", None)
            st.rerun()
    if not record.spec.is_current:
        text.write(
            "Another revision of this model made it, so it is never reused for today's runs, or averaged with them."
        )
    network = networks.open_network(place["network"], record.source).network
    titles = ["What changed"] * bool(record.spec.applied_from) + [
        "Export and repeat",
        "Apply to new nodes",
        "Scores",
        "Settings",
    ]
    *changes_tab, export_tab, apply_tab, score_tab, settings_tab = st.tabs(titles, key=f"tabs_{len(titles)}")
    for tab in changes_tab:
        with tab:
            applying.show_changes(services.result(record), network)
    with apply_tab:
        applying.show_form(record)
    with export_tab:
        _export(record, network)
        if command := repeat_command(record):
            st.code(command, "bash", wrap_lines=True)
        else:
            text.write("Its network came from Python or an upload, so no command repeats it.")
    with score_tab:
        rows = [
            (TITLES[key], 100 * score.value, 100 * score.floor, score.floor_name)
            for key, score in record.scores.items()
        ]
        table = pd.DataFrame(rows, columns=["Score", "Value", "Floor", "The floor is"])
        config = {name: widgets.number("%.1f") for name in ("Value", "Floor")}
        widgets.table(table, "run-scores", "In per cent.", column_config=config)
        widgets.methods({TITLES[key]: score.method for key, score in record.scores.items()})
    with settings_tab:
        text.facts((name, setting_text(value) or "all") for name, value in record.spec.parameters)
        text.write(", ".join(f"{name} {version}" for name, version in record.versions.items()))


def _export(record: Record, network: Network) -> None:
    result = services.result(record)
    formats = [key for key, format in FORMATS.items() if format.needs in (None, *record.outputs)]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = FORMATS[st.selectbox("Format", formats, format_func=lambda key: FORMATS[key].title, width=320)]
        is_placed = chosen.has_positions and "embedding" in record.outputs
        method = st.selectbox("Positions from", ["PCA", "UMAP", "t-SNE"], width=140) if is_placed else "PCA"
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
        map_view.show_wait([found], "", "export")
    sampled = is_placed and network.n_nodes > MAX_NODES[method]
    text.write(chosen.names + (f" A random {MAX_NODES[method]:,} nodes get positions." if sampled else ""))
