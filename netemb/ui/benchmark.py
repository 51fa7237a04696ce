"""The Benchmark page: a grid as one job, and its table filling as results arrive."""

from dataclasses import replace
from functools import lru_cache

import streamlit as st

from netemb.benchmark import grid_job
from netemb.benchmark.grid import TASKS, Grid, Variant
from netemb.benchmark.grid_job import GridJob
from netemb.benchmark.presets import PRESETS
from netemb.benchmark.published import CITATIONS
from netemb.benchmark.scoreboard import SECONDS, Scoreboard
from netemb.core.network import Network
from netemb.datasets.catalogue import CATALOGUE
from netemb.datasets.kept import network_names
from netemb.evaluation.scores import TITLES
from netemb.models import MODELS
from netemb.models.parameters import DEVICES
from netemb.runs.result import Source
from netemb.ui import controls, networks, place, progress, services, text, widgets
from netemb.ui.board import board_html

OWN_GRID = "own"
TASK_TITLES = {
    "nodes": "Classify and cluster",
    "communities": "Communities",
    "links": "Held-out links",
    "few-labels": "Few labels",
}


def _open(name: str) -> tuple[Network, Source]:
    return networks.named(name), Source.named(name)


@lru_cache(maxsize=200)
def _hash_and_size(name: str, _version: int) -> tuple[str, int]:
    network = networks.named(name)
    return network.hash, network.n_nodes


def _at_hand(names: list[str]) -> dict[str, tuple[str, int]]:
    found = {}
    for name in names:
        if networks.at_hand(name):
            with text.errors_shown(), st.spinner("Reading networks"):
                found[name] = _hash_and_size(name, networks.version(name))
    return found


def show() -> None:
    preset_slot, seeds_slot, button_slot = st.columns([6, 1.5, 1.5], vertical_alignment="bottom")
    grids = {OWN_GRID: "Your own choice of networks and models"} | {
        key: preset.title for key, preset in PRESETS.items()
    }
    with preset_slot:
        key = controls.select("grid", "Grid", grids, place.here().grid)
    if key is None:
        st.warning(text.literal(f"There is no grid {place.here().grid!r}. Choose one from the list."))
        return
    preset, seeds = PRESETS.get(key), place.here().seeds
    seeds = (preset.grid.seeds if preset else 3) if seeds is None else seeds
    with seeds_slot:
        controls.number("seeds", "Seeds", seeds)
    grid = replace(preset.grid, seeds=seeds) if preset else _own_grid(seeds)
    with st.expander("Run on a GPU or a Dask cluster", type="compact"), st.container(horizontal=True):
        device = controls.view_select("device", "Device for torch models", DEVICES, width=200)
        # It is no part of the place: someone else's link must not choose where a network is sent.
        scheduler = st.text_input(
            "Scheduler address", key="scheduler", placeholder="tcp://127.0.0.1:8786", persist_state="session", width=420
        )
    if grid is None:
        st.info("Choose at least one network and one model.")
        return

    grid = replace(grid, device=device)
    known = _at_hand(list(grid.networks))
    _warn_of_limits(grid, {name: size for name, (_, size) in known.items()})
    running = services.trainer().job(grid_job.KEY)
    busy = bool(running and running.active)
    if button_slot.button("Run", type="primary", icon=":material/play_arrow:", width="stretch", disabled=busy):
        st.session_state["grid_job"] = services.trainer().submit(
            GridJob(grid, _open, services.store(), scheduler.strip() or None)
        )
        st.rerun()
    if running and busy:
        st.session_state["grid_job"] = running
        progress.watch([running], "grid")

    metrics = {metric: TITLES.get(metric, "Seconds") for metric in [*TASKS[grid.task], SECONDS]}
    if preset and place.here().metric is None:
        place.pin(metric=preset.metric)
    metric = controls.segments("metric", "Score", metrics, label_visibility="collapsed")
    hashes = {name: network_hash for name, (network_hash, _) in known.items()}
    st.fragment(_results, run_every=2 if busy else None)(grid, hashes, metric)


def _own_grid(seeds: int) -> Grid | None:
    network_slot, model_slot, task_slot = st.columns([3, 4, 2])
    with network_slot:
        chosen = controls.several("networks", "Networks", {name: name for name in network_names()})
    with model_slot:
        models = controls.several("rivals", "Models", {key: kind.title for key, kind in MODELS.items()})
    with task_slot:
        task = controls.view_select("task", "Task", TASK_TITLES)
    return Grid(chosen, [Variant(model) for model in models], seeds, task) if chosen and models else None


def _warn_of_limits(grid: Grid, sizes: dict[str, int]) -> None:
    sizes = {name: entry.counts[0] for name, entry in CATALOGUE.items() if entry.counts} | sizes
    for model in dict.fromkeys(MODELS[variant.model] for variant in grid.variants):
        if too_large := [name for name in grid.networks if model.node_limit and sizes.get(name, 0) > model.node_limit]:
            st.warning(
                text.literal(
                    f"{model.title} takes at most {model.node_limit:,} nodes, so it will skip {', '.join(too_large)}."
                )
            )


def _results(grid: Grid, hashes: dict[str, str], metric: str) -> None:
    job = st.session_state.get("grid_job")
    job = job if job and job.grid == grid else None
    scoreboard = Scoreboard(grid, (job.hashes if job else {}) | hashes, services.store())
    board = scoreboard.board(metric)
    st.html(board_html(board))
    total = grid.n_cells
    note = f"{scoreboard.finished} of {total} cells are stored" + (
        ": press Run for the rest." if scoreboard.finished < total else "."
    )
    unit = "" if metric == SECONDS else " in per cent"
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        text.write(f"{note} Ours are the mean ± standard deviation over seeds{unit}, with the best in bold.")
        widgets.download(board.table(), "benchmark", "CSV")
        widgets.download(lambda: scoreboard.results(mark_missing=True), "benchmark-cells", "Every cell")
        st.download_button(
            "LaTeX", board.latex(), "benchmark.tex", on_click="ignore", type="tertiary", icon=":material/download:"
        )
    if board.published.notna().any(axis=None):
        paper = "influence" if grid.task == "few-labels" else "netvae"
        text.write(
            f"Published figures are as printed in {CITATIONS[paper]}."
            " They were not measured here, and their protocol differs."
        )
    if grid.task != "few-labels" and any(MODELS[variant.model].uses_labels for variant in grid.variants):
        text.write("A model that learns from labels saw 10% of them, and is scored on the rest.")
    scores = {name: records[0].scores.get(metric) for (name, _), records in scoreboard.records.items() if records}
    if methods := {
        name: f"{score.method} Floor ({score.floor_name}): {score.floor:.1%}."
        for name, score in scores.items()
        if score
    }:
        widgets.methods(methods)
    if job:
        for message in filter(None, [job.error]):
            text.error(message)
        for (network, model), reason in list(job.failures.items()):
            text.error(f"{model} on {network}: {reason}")
