"""A whole grid as one job. Each finished cell is stored at once, so a grid that is interrupted resumes."""

from collections.abc import Callable
from contextlib import closing

from netemb.benchmark.cells import Cell, run_here, run_on_cluster
from netemb.benchmark.grid import Grid
from netemb.benchmark.scoreboard import Scoreboard
from netemb.benchmark.survey import Survey
from netemb.core.errors import NetembError
from netemb.core.network import Network
from netemb.jobs.worker import SAVING, Job
from netemb.runs.source import Source
from netemb.runs.store import Store

KEY = "grid"


class GridJob(Job):
    """surveys: by network, once it is read. failures: the reason, by network and variant name."""

    def __init__(
        self,
        grid: Grid,
        open_network: Callable[[str], tuple[Network, Source]],
        store: Store,
        scheduler: str | None,
        n_jobs: int | None = None,
    ) -> None:
        super().__init__(KEY, "the benchmark")
        self.grid, self.open_network, self.store, self.scheduler = grid, open_network, store, scheduler
        self.n_jobs = n_jobs
        self.surveys: dict[str, Survey] = {}
        self.failures: dict[tuple[str, str], str] = {}

    def work(self) -> None:
        self.stage = "Reading networks"
        cells, places = self._missing_cells()
        total = self.grid.n_cells
        left = len(cells)
        if self.scheduler and cells:
            outcomes = run_on_cluster(cells, self.checkpoint, self.scheduler)
        else:
            outcomes = run_here(cells, self.checkpoint, self.n_jobs)
        self._report(total - left, total)
        with closing(outcomes):
            for cell, outcome in outcomes:
                if isinstance(outcome, str):
                    self.failures[places[cell.spec.id]] = outcome
                else:
                    self.stage = SAVING
                    self.store.save_or_hold(outcome, cell.network)
                left -= 1
                self._report(total - left, total)

    def scoreboard(self) -> Scoreboard:
        return Scoreboard(self.grid, self.surveys, self.store, self.failures)

    def _report(self, ended: int, total: int) -> None:
        self.stage, self.done = f"{ended} of {total} cells", ended / total

    def _missing_cells(self) -> tuple[list[Cell], dict[str, tuple[str, str]]]:
        cells, places = [], {}
        for name in self.grid.networks:
            self.checkpoint()
            try:
                network, source = self.open_network(name)
            except NetembError as error:
                self.failures |= {(name, variant.name): str(error) for variant in self.grid.variants}
                continue
            survey = self.surveys[name] = Survey.of(self.grid, network)
            for variant in self.grid.variants:
                if reason := survey.refusals.get(variant.name):
                    self.failures[name, variant.name] = reason
                    continue
                for spec in self.grid.specs(network.hash, variant):
                    if spec.id not in places and not self.store.record(spec.id):
                        cells.append(Cell(spec, network, source))
                        places[spec.id] = (name, variant.name)
        return cells, places
