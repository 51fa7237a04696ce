import re
import subprocess
import sys
import threading
import time
from dataclasses import replace

import numpy as np
import pandas as pd
import psutil
import pytest
import torch
from command import free_port, netemb_command
from odd import quick

import netemb
from netemb import MODELS
from netemb.benchmark import cells
from netemb.benchmark.grid import Grid, Variant
from netemb.benchmark.grid_job import GridJob
from netemb.benchmark.presets import PRESETS
from netemb.benchmark.published import published
from netemb.benchmark.scoreboard import Scoreboard
from netemb.benchmark.survey import Survey
from netemb.jobs.worker import Cancelled, Job
from netemb.runs.remote import run_on_cluster
from netemb.runs.source import Source
from netemb.runs.spec import Spec
from netemb.runs.store import Store


def opened(name):
    return netemb.load(name), Source.named(name)


def benchmark(tmp_path, *arguments):
    assert netemb_command("benchmark", *arguments, "--out", tmp_path / "grid.csv") == 0
    return pd.read_csv(tmp_path / "grid.csv")


@pytest.mark.parametrize(("task", "metric"), [("nodes", "nmi"), ("links", "auc"), ("few-labels", "micro_f1")])
@pytest.mark.slow
def test_each_task_reports_what_a_single_run_would(task, metric, tmp_path):
    table = benchmark(
        tmp_path,
        "--networks",
        "karate",
        "planted",
        "--models",
        "svd",
        "label-propagation",
        "--seeds",
        2,
        "--task",
        task,
    )
    assert list(table) == ["network", "model", "seed", "metric", "value"]
    figures = table[table.metric == metric].set_index(["network", "model", "seed"]).value
    assert len(figures) == 8
    alone = netemb.train("planted", "svd", 1, 0.1 if task == "few-labels" else None, task == "links")
    assert figures["planted", "svd", 1] == pytest.approx(alone.scores[metric].value)


def test_a_cell_that_fails_gives_its_reason_and_the_rest_go_on(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(MODELS["grarep"], "node_limit", 10)
    (tmp_path / "bad.csv").write_text("")
    table = benchmark(tmp_path, "--networks", tmp_path / "bad.csv", "karate", "--models", "grarep", "svd", "--seeds", 1)
    assert set(table.model) == {"svd"}
    assert re.search("is empty.*grarep on karate failed: .* at most 10 nodes", capsys.readouterr().err, re.DOTALL)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--networks karate --models vae", "netvae"),
        ("--networks nowhere --models svd", "karate"),
        ("--preset x", "table-5"),
        ("--networks karate --models svd --task x", "few-labels"),
        ("--networks karate --models svd --seeds 0", "from 1"),
    ],
)
def test_a_bad_grid_is_refused_before_it_starts(arguments, message):
    assert message in netemb_command("benchmark", *arguments.split())
    assert Store().records() == []


def test_an_interrupted_grid_resumes():
    class Interrupted(GridJob):
        def checkpoint(self):
            if self.done >= 0.5:
                raise Cancelled

    grid = Grid(["karate"], [Variant("svd")], seeds=4)
    with pytest.raises(Cancelled):
        Interrupted(grid, opened, Store(), None).work()
    before = Store().records()
    GridJob(grid, opened, Store(), None).work()
    assert (len(before), len(Store().records()), Store().records()[2:]) == (2, 4, before)


def test_published_figures_stay_apart_and_the_misprint_is_left_out():
    board = Scoreboard(PRESETS["netvae-table-4"].grid, {}, Store()).board("cluster_accuracy")
    assert board.mean.isna().all(axis=None)
    assert board.published["wisconsin"].dropna().to_dict() == {"NetVAE": 66.83}
    assert board.published.loc["TLSC (reconstruction)", "texas"] == 65.02
    assert "TLSC, as published & 47.69" in board.latex()


@pytest.mark.parametrize("name", PRESETS)
@pytest.mark.slow
def test_every_preset_runs(name):
    grid = PRESETS[name].grid
    grid = replace(
        grid, variants=[replace(row, parameters=quick(row.model).settings() | row.parameters) for row in grid.variants]
    )
    job = GridJob(replace(grid, networks=["karate"], seeds=1), opened, Store(), None)
    job.work()
    assert job.failures == {}
    assert job.scoreboard().board(PRESETS[name].metric).mean.notna().any(axis=None)


def test_latex_keeps_a_name_as_text_and_bolds_the_best(karate):
    name = r"a_b & 5% \input{x}"
    job = GridJob(Grid([name], [Variant("svd"), Variant("line")], seeds=2), lambda _: opened("karate"), Store(), None)
    job.work()
    board = job.scoreboard().board("nmi")
    assert r"a\_b \& 5\% \textbackslash{}input\{x\}" in board.latex()
    assert rf"\textbf{{{board.mean[name].max():.1f} $\pm$" in board.latex()


@pytest.mark.parametrize("table", [2, 3, 4, 5])
def test_the_presets_have_a_row_for_every_published_one(table):
    figures, grid = published().query("paper == 'netvae' and table == @table"), PRESETS[f"netvae-table-{table}"].grid
    assert {variant.model for variant in grid.variants} == set(figures.model)
    for metric, rows in figures.groupby("metric"):
        assert Scoreboard(grid, {}, Store()).board(metric).published.count().sum() == len(rows)


def test_a_published_figure_stands_only_beside_the_same_variant():
    def beside(*variants):
        board = Scoreboard(Grid(["cora", "wiki"], variants, task="few-labels"), {}, Store()).board("micro_f1")
        return board.published.dropna().to_numpy().tolist()

    assert beside(Variant("influence"), Variant("gcn"), Variant("deepwalk")) == []
    assert beside(Variant("influence", {"views": ("links",)})) == [[75.32, 57.49]]
    assert beside(Variant("influence", {"views": ("links", "structure")})) == [[76.28, 55.23]]
    assert beside(Variant("gcn", {"use_attributes": False}, known=0.3)) == []


def test_the_floor_is_the_mean_over_seeds_and_a_table_says_what_it_holds(karate):
    job = GridJob(Grid(["karate"], [Variant("svd")], 3, "links"), opened, Store(), None)
    job.work()
    floors = [100 * record.scores["auc"].floor for record in Store().records()]
    assert np.ptp(floors) > 1
    assert job.scoreboard().board("auc").floors["karate"][0] == pytest.approx(np.mean(floors))
    Store().delete(Store().records()[0].id)
    board = job.scoreboard().board("auc")
    row = board.table().iloc[0]
    assert (row.score, row.unit, row.seeds, row.status) == (
        "Held-out link AUC",
        "per cent",
        2,
        "incomplete: 2 of 3 seeds",
    )
    assert all("(2 of 3 seeds)" in form and "in per cent" in form for form in (board.text(), board.latex()))


def test_a_cell_that_running_will_not_fill_has_its_reason(karate, monkeypatch):
    monkeypatch.setattr(MODELS["grarep"], "node_limit", 10)
    networks = {"karate": karate, "many": netemb.planted(600).replace(labels=np.arange(600) // 2, classes=None)}
    grid = Grid(list(networks), [*map(Variant, ("grarep", "leiden", "sci"))], 1)
    GridJob(grid, lambda name: (networks[name], Source.named(name)), Store(), None).work()
    scoreboard = Scoreboard(grid, {name: Survey.of(grid, network) for name, network in networks.items()}, Store())
    board = scoreboard.board("nmi")
    assert (scoreboard.finished, scoreboard.possible, board.caveat, board.mean.count().sum()) == (2, 2, None, 1)
    assert "at most 10 nodes" in board.reasons["GraRep", "karate"]
    assert "not told the true count" in board.reasons["Leiden", "karate"]
    assert "300 classes" in board.reasons["SCI", "many"]
    assert "no embedding" in scoreboard.board("linear_accuracy").reasons["SCI", "karate"]


def test_a_model_in_a_grid_can_have_settings(tmp_path):
    table = benchmark(tmp_path, "--networks", "karate", "--models", "svd", "svd:smoothing=0.8", "--seeds", 1)
    assert {record.spec.changes.get("smoothing") for record in Store().records()} == {None, 0.8}
    assert set(table.model) == {"svd", "svd (smoothing=0.8)"}


@pytest.mark.slow
def test_cells_in_a_helper_give_the_same_results_and_a_cancel_ends_it(tmp_path, monkeypatch):
    grid, asked = Grid(["karate"], [Variant("svd"), Variant("line")], seeds=2), threading.Event()
    alone, shared = (GridJob(grid, opened, Store(tmp_path / str(jobs)), None, jobs) for jobs in (1, 2))
    alone.work()
    ask, here = cells._Lanes._ask, cells._Lanes.here
    monkeypatch.setattr(cells._Lanes, "_ask", lambda *given: (ask(*given), asked.set())[0])
    monkeypatch.setattr(cells._Lanes, "here", lambda lanes: asked.wait(120) and here(lanes))
    shared.work()
    assert (asked.is_set(), shared.scoreboard().results().equals(alone.scoreboard().results())) == (True, True)

    before = psutil.Process().children()
    endless = GridJob(Grid(["karate"], [Variant("line", {"epochs": 100_000})], 9), opened, Store(), None, 2)
    monkeypatch.setattr(endless, "checkpoint", lambda: psutil.Process().children() == before or Job.checkpoint(endless))
    endless.cancel()
    with pytest.raises(Cancelled):
        endless.work()
    assert psutil.Process().children() == before


def test_one_run_on_a_worker_is_the_local_one_with_its_progress_and_the_workers_gpu(cluster, karate):
    address, steps = cluster[0], []
    spec = Spec.of(karate, "netvae", {"steps": 400})
    result = run_on_cluster(address, spec, karate, Source.named("karate"), steps.append)
    assert np.array_equal(result.embedding, netemb.train("karate", steps=400).embedding)
    assert any(0 < step.done < 1 and step.losses for step in steps)
    assert next(step.embed for step in steps if step.embed)(None).shape == (34, 64)
    assert netemb_command("train", "karate", "--model", "svd", "--scheduler", address) == 0
    assert Store().records()[0].scores == netemb.train("karate", "svd").scores
    said = netemb_command("train", "karate", "--device", "cuda", "--scheduler", address)
    assert said == 0 if torch.cuda.is_available() else "On the worker: The device 'cuda' needs a GPU" in said


def test_a_cluster_gives_the_local_results_though_a_worker_is_killed(cluster, tmp_path):
    address, (_, *workers) = cluster

    class Sabotaged(GridJob):
        def checkpoint(self):
            if self.done > 0.2:
                workers[0].kill()

    grid = Grid(["karate", "planted"], [Variant("netvae"), Variant("svd"), Variant("influence")], seeds=2)
    remote, local = Sabotaged(grid, opened, Store(), address), GridJob(grid, opened, Store(tmp_path / "local"), None)
    remote.work()
    local.work()
    boards = [job.scoreboard() for job in (remote, local)]
    assert (remote.failures, boards[0].finished, workers[0].wait(30) < 0) == ({}, 12, True)
    assert boards[0].results().equals(boards[1].results())
    assert not (tmp_path / "worker").exists()


def test_a_lost_scheduler_fails_the_command_by_name_and_marks_its_tables(cluster, tmp_path):
    address, (scheduler, *_) = cluster
    grid = f"benchmark --networks planted --models svd --seeds 80 --scheduler {address} --out t.csv --latex t.tex"
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    command = subprocess.Popen([sys.executable, "-m", "netemb", *grid.split()], cwd=tmp_path, **pipes)
    while command.poll() is None and not Store().records():
        time.sleep(0.1)
    scheduler.kill()
    printed, errors = command.communicate(timeout=240)
    assert (command.returncode, errors.strip().split(". ")[0]) == (1, f"Error: The scheduler at {address} went away")
    finished = len(Store().records())
    assert all(f"Incomplete: {finished} of 80" in table for table in (printed, (tmp_path / "t.tex").read_text()))
    assert (pd.read_csv(tmp_path / "t.csv").metric == "incomplete").sum() == 80 - finished


def test_a_grid_whose_workers_have_all_gone_says_so_though_the_scheduler_is_slow(cluster, monkeypatch):
    address, (scheduler, *workers) = cluster
    monkeypatch.setattr("netemb.jobs.cluster.LOST_SECONDS", 1)

    class Deserted(GridJob):
        def checkpoint(self):
            if workers and self.stage.endswith("cells"):
                while workers:
                    workers.pop().kill()
                psutil.Process(scheduler.pid).suspend()
                threading.Timer(2, psutil.Process(scheduler.pid).resume).start()

    with pytest.raises(netemb.NetembError, match="lost all its workers"):
        Deserted(Grid(["karate"], [Variant("svd")]), opened, Store(), address).work()


@pytest.mark.slow
def test_an_unreachable_scheduler_is_named():
    address = f"tcp://127.0.0.1:{free_port()}"
    assert f"No Dask scheduler answers at {address}" in netemb_command(
        "benchmark", "--networks", "karate", "--models", "svd", "--scheduler", address
    )
