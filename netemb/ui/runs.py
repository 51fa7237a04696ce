"""The Runs page: every stored run, to open, export, repeat or delete."""

from datetime import datetime
from functools import partial

import pandas as pd
import streamlit as st

from netemb.core.network import Network
from netemb.evaluation.scores import TITLES
from netemb.io.exports.formats import FORMATS, Exporter
from netemb.maps.cache import Map
from netemb.maps.projections import MAX_NODES
from netemb.models import MODELS
from netemb.runs.command import repeat_command
from netemb.runs.result import Record
from netemb.runs.spec import setting_text
from netemb.ui import map_view, networks, services, state, text, widgets
from netemb.ui.frame import page_link

HEADLINES = {"linear_accuracy": "Accuracy", "nmi": "NMI", "micro_f1": "Micro-F1", "auc": "Link AUC"}


def show() -> None:
    store = services.store()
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
        page_link("Explore", "Open", **place)
        if MODELS[record.spec.model].uses_labels:
            page_link("Influence", **place)
        if widgets.confirmed_delete(record.id, "Delete this run?"):
            services.store().delete(record.id)
            state.put("run", None)
            st.rerun()
    export_tab, score_tab, settings_tab = st.tabs(["Export and repeat", "Scores", "Settings"])
    with export_tab:
        _export(record, networks.open_network(place["network"], record.source).network)
        if command := repeat_command(record):
            st.code(command, "bash", wrap_lines=True)
        else:
            text.write("Its network came from Python, so no command repeats it.")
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
    formats = [key for key, format in FORMATS.items() if format.needs in result.arrays]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        chosen = FORMATS[st.selectbox("Format", formats, format_func=lambda key: FORMATS[key].title, width=320)]
        method = st.selectbox("Positions from", ["PCA", "UMAP", "t-SNE"], width=140) if chosen.has_positions else "PCA"
        found = services.maps().of_run(result, method)
        ready = found if isinstance(found, Map) else None
        refusal = chosen.refusal(network)
        exporter = Exporter(result, network, lambda: ready)  # type: ignore[arg-type, return-value]
        st.download_button(
            "Download",
            partial(chosen.write, exporter),
            f"{record.id}-{chosen.file_name}",
            on_click="ignore",
            type="primary",
            icon=":material/download:",
            disabled=ready is None or bool(refusal),
        )
    if refusal:
        st.warning(text.literal(refusal))
    elif not isinstance(found, Map):
        map_view.show_wait([found], "", "export")
    sampled = chosen.has_positions and len(result.embedding) > MAX_NODES[method]
    text.write(chosen.names + (f" A random {MAX_NODES[method]:,} nodes get positions." if sampled else ""))
