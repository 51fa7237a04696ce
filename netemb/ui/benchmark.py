"""The Benchmark page: a grid as one job, and its table filling as results arrive."""

import threading
from dataclasses import replace
from itertools import product

import streamlit as st
from cachetools import LRUCache, cached

from netemb.benchmark import grid_job
from netemb.benchmark.grid import TASKS, Grid, Variant
from netemb.benchmark.grid_job import GridJob
from netemb.benchmark.presets import PRESETS
from netemb.benchmark.published import CITATIONS
from netemb.benchmark.scoreboard import SECONDS, Scoreboard
from netemb.benchmark.survey import Survey
from netemb.core.errors import joined
from netemb.core.network import Network
from netemb.core.resources import memory_phrase, stated_memory, unused_memory
from netemb.datasets.catalogue import CATALOGUE
from netemb.datasets.kept import network_names
from netemb.evaluation.scores import TITLES
from netemb.io.exports.tables import spreadsheet_csv
from netemb.models import MODELS
from netemb.models.parameters import DEVICES
from netemb.runs.source import Source
from netemb.ui import controls, networks, place, progress, saver, services, text, widgets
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


@cached(LRUCache(200), lambda grid, name, version: (repr(grid.variants), grid.task, name, version), threading.Lock())
def _survey(grid: Grid, name: str, _version: int) -> Survey:
    return Survey.of(grid, networks.named(name))


def _at_hand(grid: Grid) -> dict[str, Survey]:
    found = {}
    for name in grid.networks:
        if networks.at_hand(name):
            with text.errors_shown(), st.spinner("Reading networks"):
                found[name] = _survey(grid, name, networks.version(name))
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
        scheduler = controls.scheduler(width=420)
    if grid is None:
        st.info("Choose at least one network and one model.")
        return

    grid = replace(grid, device=device)
    surveys = _at_hand(grid)
    _warn_of_limits(grid, surveys)
    running = services.trainer().job(grid_job.KEY)
    busy = bool(running and running.active)
    if button_slot.button("Run", type="primary", icon=":material/play_arrow:", width="stretch", disabled=busy):
        st.session_state["grid_job"] = services.trainer().submit(GridJob(grid, _open, services.store(), scheduler))
        st.rerun()
    # The slot stays when the bar goes, or Streamlit would build the table and its links anew under the pointer.
    with st.container():
        if running and busy:
            st.session_state["grid_job"] = running
            progress.watch([running], "grid")

    # A score that no finished cell has would be a tab of reasons.
    scoreboard = Scoreboard(grid, surveys, services.store())
    is_whole = scoreboard.finished == scoreboard.possible
    offered = [key for key in TASKS[grid.task] if key in (*scoreboard.metrics, place.here().metric) or not is_whole]
    metrics = {metric: TITLES.get(metric, "Seconds") for metric in [*(offered or TASKS[grid.task][:1]), SECONDS]}
    if preset and place.here().metric is None:
        place.pin(metric=preset.metric)
    metric = controls.segments("metric", "Score", metrics, label_visibility="collapsed")
    st.fragment(_results, run_every=2 if busy else None)(grid, surveys, metric)


def _own_grid(seeds: int) -> Grid | None:
    network_slot, model_slot, task_slot = st.columns([3, 4, 2])
    with network_slot:
        chosen = controls.several("networks", "Networks", {name: name for name in network_names()})
    with model_slot:
        models = controls.several("rivals", "Models", {key: kind.title for key, kind in MODELS.items()})
    with task_slot:
        task = controls.view_select("task", "Task", TASK_TITLES)
    return Grid(chosen, [Variant(model) for model in models], seeds, task) if chosen and models else None


def _warn_of_limits(grid: Grid, surveys: dict[str, Survey]) -> None:
    """For the networks that are still to be downloaded. The others' cells say it themselves."""
    sizes = {name: entry.counts[0] for name, entry in CATALOGUE.items() if entry.counts and name not in surveys}
    for model in dict.fromkeys(MODELS[variant.model] for variant in grid.variants):
        if too_large := [name for name in grid.networks if model.node_limit and sizes.get(name, 0) > model.node_limit]:
            st.warning(
                text.literal(
                    f"{model.title} takes at most {model.node_limit:,} nodes, so it will skip {', '.join(too_large)}."
                )
            )


def _state(scoreboard: Scoreboard, is_running: bool) -> str:
    finished, possible, refused = (
        scoreboard.finished,
        scoreboard.possible,
        scoreboard.grid.n_cells - scoreboard.possible,
    )
    if not possible:
        return "No cell of this grid can be run."
    needs = [
        (scoreboard.surveys[name].memory[key], key, name)
        for (name, key), records in scoreboard.records.items()
        if name in scoreboard.surveys
        and len(records) < scoreboard.grid.seeds
        and (name, key) not in scoreboard.failures
    ]
    is_open = any(
        len(records) < scoreboard.grid.seeds and cell not in scoreboard.failures
        for cell, records in scoreboard.records.items()
    )
    state = f"{finished} of {possible} cells are stored" + (
        ": press Run for the rest." if is_open and not is_running else "."
    )
    if needs:
        need, key, name = max(needs)
        state += f" The largest, {key} on {name}, needs {memory_phrase(need, stated_memory() or unused_memory())}."
    return state + f" Another {refused} cannot be run." * bool(refused)


def _results(grid: Grid, surveys: dict[str, Survey], metric: str) -> None:
    job = st.session_state.get("grid_job")
    job = job if job and job.grid == grid else None
    scoreboard = Scoreboard(grid, (job.surveys if job else {}) | surveys, services.store(), job and job.failures)
    board = scoreboard.board(metric)
    st.html(board_html(board))
    with st.container(horizontal=True, vertical_alignment="top", wrap=False):
        text.write(f"{board.method} The best is in bold. {_state(scoreboard, bool(job and job.active))}")
        files = {
            "CSV": (f"benchmark-{metric}.csv", spreadsheet_csv(board.table())),
            "Every seed": ("benchmark-cells.csv", spreadsheet_csv(scoreboard.results(mark_missing=True))),
            "LaTeX": (f"benchmark-{metric}.tex", board.latex().encode()),
        }
        saver.show("benchmark_files", files)
    for paper in board.papers:
        text.write(
            f"Published figures are as printed in {CITATIONS[paper]}."
            " They were not measured here, and their protocol differs."
        )
    if grid.task != "few-labels" and any(MODELS[variant.model].uses_labels for variant in grid.variants):
        text.write("A model that learns from labels saw 10% of them, and is scored on the rest.")
    rows: dict[tuple[str, str], list[str]] = {}
    for variant, name in product(grid.variants, grid.networks):
        if (records := scoreboard.records[name, variant.name]) and (score := records[0].scores.get(metric)):
            rows.setdefault((name, score.method), []).append(variant.title)
    if rows:
        widgets.methods({f"{joined(titles)} on {name}": method for (name, method), titles in rows.items()})
    if job and job.error:
        text.error(job.error)
    for (name, key), reason in scoreboard.failures.items():
        if scoreboard.records[name, key]:
            text.error(f"A seed of {key} on {name} failed: {reason}")
