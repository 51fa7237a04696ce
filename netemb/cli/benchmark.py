"""netemb benchmark."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import pandas as pd
import typer
from typer.core import TyperCommand

from netemb.benchmark.board import Board
from netemb.benchmark.grid import TASKS, Grid, Variant
from netemb.benchmark.grid_job import GridJob
from netemb.benchmark.presets import PRESETS
from netemb.benchmark.scoreboard import SECONDS, Scoreboard
from netemb.cli.arguments import DeviceOption, Input, JobsOption, SchedulerOption
from netemb.cli.printing import progress_bar
from netemb.cli.settings import model_parameters
from netemb.core.errors import InputError, NetembError, unknown
from netemb.core.files import atomic_file, check_output
from netemb.core.network import Network
from netemb.datasets.loading import is_name, no_such_network
from netemb.io.exports.tables import exact_csv
from netemb.jobs.worker import Worker
from netemb.runs.source import Source
from netemb.runs.store import Store


class ListFlags(TyperCommand):
    """Lets --networks and --models take several values, which typer has no way to declare."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        spread: list[str] = []
        flag = ""
        for word in args:
            if word.startswith("--"):
                flag = word.partition("=")[0]
            elif flag in ("--networks", "--models") and spread[-1] != flag:
                spread.append(flag)
            spread.append(word)
        return super().parse_args(ctx, spread)


SETTINGS = {"benchmark": {"cls": ListFlags}}


def _variant(text: str) -> Variant:
    model, *assignments = text.split(":")
    settings = model_parameters(model, None, "cpu", assignments)
    settings.pop("device", None)
    return Variant(model, settings, note=", ".join(assignments))


def _grid(networks: list[str], models: list[str], seeds: int | None, task: str | None, preset: str | None) -> Grid:
    for name in networks:
        if not is_name(name) and not Path(name).expanduser().exists():
            raise no_such_network(name)
    given = {"networks": [*dict.fromkeys(networks)], "variants": [*map(_variant, dict.fromkeys(models))], "task": task}
    changes: dict[str, Any] = {name: value for name, value in given.items() if value}
    changes |= {} if seeds is None else {"seeds": seeds}
    if preset is None:
        return Grid(changes.pop("networks", []), changes.pop("variants", []), **changes)
    if preset not in PRESETS:
        raise unknown("preset", preset, PRESETS)
    return replace(PRESETS[preset].grid, **changes)


def _open(name: str) -> tuple[Network, Source]:
    return Input(name).read_and_warn(), Input(name).source


def benchmark(
    networks: Annotated[list[str] | None, typer.Option(help="Catalogue names, kept networks or files.")] = None,
    models: Annotated[
        list[str] | None, typer.Option(help="Model keys, each with any settings as in svd:smoothing=0.8.")
    ] = None,
    seeds: Annotated[int | None, typer.Option(help="How many seeds, from 0 up. The default is 3.")] = None,
    task: Annotated[str | None, typer.Option(help=f"One of: {', '.join(TASKS)}. The default is nodes.")] = None,
    preset: Annotated[str | None, typer.Option(help=f"One of: {', '.join(PRESETS)}.")] = None,
    device: DeviceOption = "cpu",
    jobs: JobsOption = None,
    scheduler: SchedulerOption = None,
    out: Annotated[Path | None, typer.Option(help="A CSV file: network, model, seed, metric, value.")] = None,
    latex: Annotated[Path | None, typer.Option(help="A file for the tables as LaTeX.")] = None,
) -> None:
    """Run networks x models x seeds. Finished cells are stored, so running it again resumes."""
    grid = replace(_grid(networks or [], models or [], seeds, task, preset), device=device)
    if out and latex and out.resolve() == latex.resolve():
        raise InputError("--out and --latex name the same file. Give each its own.")
    for path in filter(None, (out, latex)):
        check_output(path, [file for name in grid.networks for file in Input(name).source.files])
    job = GridJob(grid, _open, Store(), scheduler, jobs)
    worker = Worker()
    try:
        worker.submit(job)
        with progress_bar() as bar:
            line = bar.add_task("", total=1)
            while not job.finished.wait(0.2):
                bar.update(line, description=job.stage, completed=job.done)
    finally:
        worker.close()

    for (network, model), reason in job.failures.items():
        print(f"{model} on {network} failed: {reason}", file=sys.stderr)
    if unsaved := list(job.store.unsaved.values()):
        print(f"{len(unsaved)} cells are not in the store. {unsaved[-1].reason}", file=sys.stderr)
    scoreboard = job.scoreboard()
    if scoreboard.finished:
        _report(scoreboard, bool(job.error), out, latex)
    if job.error or not scoreboard.finished:
        raise NetembError(job.error or "No cell of the grid could be run.")


def _report(scoreboard: Scoreboard, was_stopped: bool, out: Path | None, latex: Path | None) -> None:
    boards = [scoreboard.board(metric) for metric in [*scoreboard.metrics, SECONDS]]
    try:
        _write(scoreboard.results(mark_missing=was_stopped), boards, out, latex)
    finally:
        for board in boards:
            print(f"\n{board.text()}")


def _write(results: pd.DataFrame, boards: list[Board], out: Path | None, latex: Path | None) -> None:
    for path, content in ((out, exact_csv(results)), (latex, "\n".join(board.latex() for board in boards).encode())):
        if path:
            with atomic_file(path) as file:
                file.write(content)
