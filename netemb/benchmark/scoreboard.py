"""A grid's stored results, with the papers' figures kept apart from them."""

from collections.abc import Mapping
from itertools import product

import numpy as np
import pandas as pd

from netemb.benchmark.board import Board
from netemb.benchmark.grid import TASKS, Grid
from netemb.benchmark.published import published_figure
from netemb.benchmark.survey import Survey
from netemb.evaluation.scores import TITLES, mean_floor
from netemb.runs.result import Record
from netemb.runs.store import Store

SECONDS = "seconds"


class Scoreboard:
    """surveys: of the networks that are at hand. failures: what went wrong in running, by network and variant name."""

    def __init__(
        self,
        grid: Grid,
        surveys: Mapping[str, Survey],
        store: Store,
        failures: Mapping[tuple[str, str], str] | None = None,
    ) -> None:
        self.grid, self.surveys = grid, dict(surveys)
        self.refused = {(name, key): why for name, found in self.surveys.items() for key, why in found.refusals.items()}
        self.failures = dict(failures or {}) | self.refused
        self.records: dict[tuple[str, str], list[Record]] = {}
        for name, variant in product(grid.networks, grid.variants):
            is_open = name in self.surveys and (name, variant.name) not in self.refused
            specs = grid.specs(self.surveys[name].hash, variant) if is_open else []
            self.records[name, variant.name] = [record for spec in specs if (record := store.record(spec.id))]

    @property
    def finished(self) -> int:
        return sum(map(len, self.records.values()))

    @property
    def possible(self) -> int:
        """The cells that are not known to be refused."""
        return self.grid.n_cells - self.grid.seeds * len(self.refused)

    @property
    def metrics(self) -> list[str]:
        """Those of the task that some cell has."""
        have = {metric for records in self.records.values() for record in records for metric in record.scores}
        return [metric for metric in TASKS[self.grid.task] if metric in have]

    def results(self, mark_missing: bool = False) -> pd.DataFrame:
        """A row for each figure, from 0 to 1. With `mark_missing`, also one without a value for each missing cell."""
        rows = [
            (*cell, record.spec.seed, metric, record.scores[metric].value)
            for cell, records in self.records.items()
            for record in records
            for metric in TASKS[self.grid.task]
            if metric in record.scores
        ]
        for cell, records in self.records.items() if mark_missing else ():
            done, mark = {record.spec.seed for record in records}, "refused" if cell in self.refused else "incomplete"
            rows += [(*cell, seed, mark, np.nan) for seed in range(self.grid.seeds) if seed not in done]
        return pd.DataFrame(rows, columns=["network", "model", "seed", "metric", "value"])

    def board(self, metric: str) -> Board:
        grid, reasons, floors, papers = self.grid, {}, dict[str, tuple[float, str]](), []
        mean = pd.DataFrame(np.nan, [variant.title for variant in grid.variants], list(grid.networks))
        spread, theirs, counts = mean.copy(), mean.copy(), mean.fillna(0).astype(int)
        for name, variant in product(grid.networks, grid.variants):
            records, cell = self.records[name, variant.name], (variant.title, name)
            scores = [record.scores[metric] for record in records if metric in record.scores]
            values = pd.Series(
                _seconds(records) if metric == SECONDS else [100 * score.value for score in scores], dtype=float
            )
            mean.loc[cell], spread.loc[cell], counts.loc[cell] = values.mean(), values.std(), len(values)
            if scores:
                # A model that saw labels is scored on fewer nodes, so the rows' floors can differ.
                floors[name] = max(floors.get(name, (-1.0, "")), mean_floor(scores))
            elif records and metric != SECONDS:
                reasons[cell] = self.surveys[name].why_unscored(records[0], metric)
            elif not records and (name, variant.name) in self.failures:
                reasons[cell] = self.failures[name, variant.name]
            if found := published_figure(name, grid.specs("", variant)[0], metric):
                theirs.loc[cell] = found[1]
                papers.append(found[0])
        title, unit = ("Time to train", "seconds") if metric == SECONDS else (TITLES[metric], "per cent")
        missing = f"Incomplete: {self.finished} of {self.possible} cells, so a figure may rest on fewer seeds."
        caveat = missing if self.finished < self.possible else None
        frames = mean, spread, counts, theirs
        return Board(title, unit, grid.seeds, *frames, reasons, floors, sorted(set(papers)), metric == SECONDS, caveat)


def _seconds(records: list[Record]) -> list[float]:
    return [record.seconds for record in records]
