"""A grid's stored results as tables, with the papers' figures in columns of their own."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import product

import numpy as np
import pandas as pd

from netemb.benchmark.grid import TASKS, Grid
from netemb.benchmark.published import published
from netemb.evaluation.scores import TITLES
from netemb.models import MODELS
from netemb.runs.result import Record
from netemb.runs.store import Store

SECONDS = "seconds"
_LATEX = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "]": "{]}",
}


def latex_text(text: str) -> str:
    return re.sub(r"[\\~^<>|\[\]&%$#_{}]", lambda mark: _LATEX.get(mark[0], "\\" + mark[0]), " ".join(text.split()))


@dataclass(frozen=True)
class Board:
    """One metric, with a row for each model and a column for each network. Scores are in per cent."""

    title: str
    mean: pd.DataFrame
    spread: pd.DataFrame
    published: pd.DataFrame
    lower_is_better: bool
    # Where cells are missing, a sentence that every form of the table carries.
    caveat: str | None = None

    def is_best(self, model: str, network: str) -> bool:
        """Among our own figures, as rounded."""
        column = self.mean[network].round(1)
        return bool(column[model] == (column.min() if self.lower_is_better else column.max()))

    def table(self) -> pd.DataFrame:
        columns: dict[str, pd.Series] = {}
        for network in self.mean:
            columns |= {network: self.mean[network], f"{network} sd": self.spread[network]}
            columns[f"{network} (published)"] = self.published[network]
        table = pd.DataFrame(columns).round(2).dropna(axis=1, how="all").reset_index(names="model")
        return table.assign(note=self.caveat) if self.caveat else table

    def _rows(self, ours: Callable[[str, str], str]) -> list[list[str]]:
        """Our rows, and then the published ones, each starting with its name."""
        rows = [[model, *(ours(model, name) for name in self.mean)] for model in self.mean.dropna(how="all").index]
        for model, figures in self.published.dropna(how="all").iterrows():
            rows.append([f"{model}, as published", *("--" if np.isnan(value) else f"{value:.2f}" for value in figures)])
        return rows

    def _figure(self, model: str, network: str, plus_minus: str = "±") -> str:
        mean, spread = self.mean.loc[model, network], self.spread.loc[model, network]
        return "--" if np.isnan(mean) else f"{mean:.1f}" + ("" if np.isnan(spread) else f" {plus_minus} {spread:.1f}")

    def text(self) -> str:
        table = pd.DataFrame(self._rows(self._figure), columns=[self.title, *self.mean]).to_string(index=False)
        return f"{table}\n{self.caveat}" if self.caveat else table

    def latex(self) -> str:
        def ours(model: str, network: str) -> str:
            figure = self._figure(model, network, r"$\pm$")
            return rf"\textbf{{{figure}}}" if self.is_best(model, network) else figure

        rows = [[self.title, *map(latex_text, self.mean)], *self._rows(ours)]
        head, *body = (" & ".join([latex_text(name), *cells]) + r" \\" for name, *cells in rows)
        begin = rf"\begin{{tabular}}{{l{'r' * self.mean.shape[1]}}}"
        foot = [rf"\multicolumn{{{len(rows[0])}}}{{l}}{{{self.caveat}}} \\"] if self.caveat else []
        return "\n".join([begin, r"\hline", head, r"\hline", *body, r"\hline", *foot, r"\end{tabular}", ""])


class Scoreboard:
    """`hashes` holds the networks that are at hand."""

    def __init__(self, grid: Grid, hashes: Mapping[str, str], store: Store) -> None:
        self.grid = grid
        self.records: dict[tuple[str, int], list[Record]] = {
            (name, row): [record for spec in grid.specs(hashes[name], variant) if (record := store.record(spec.id))]
            for name in grid.networks
            if name in hashes
            for row, variant in enumerate(grid.variants)
        }

    @property
    def finished(self) -> int:
        return sum(map(len, self.records.values()))

    def results(self, mark_missing: bool = False) -> pd.DataFrame:
        """A row for each figure, from 0 to 1. With `mark_missing`, also one without a value for each missing cell."""
        rows = [
            (name, self.grid.variants[row].name, record.spec.seed, metric, record.scores[metric].value)
            for (name, row), records in self.records.items()
            for record in records
            for metric in TASKS[self.grid.task]
            if metric in record.scores
        ]
        for name, (row, variant) in product(self.grid.networks if mark_missing else (), enumerate(self.grid.variants)):
            done = {record.spec.seed for record in self.records.get((name, row), ())}
            rows += [
                (name, variant.name, seed, "incomplete", np.nan) for seed in range(self.grid.seeds) if seed not in done
            ]
        return pd.DataFrame(rows, columns=["network", "model", "seed", "metric", "value"])

    def board(self, metric: str) -> Board:
        theirs = self._published(metric)
        titles = [variant.title for variant in self.grid.variants]
        mean = pd.DataFrame(np.nan, list(dict.fromkeys([*titles, *theirs.index])), list(self.grid.networks))
        spread = mean.copy()
        for (name, row), records in self.records.items():
            values = pd.Series(
                [
                    record.seconds if metric == SECONDS else 100 * record.scores[metric].value
                    for record in records
                    if metric == SECONDS or metric in record.scores
                ],
                dtype=float,
            )
            mean.loc[titles[row], name], spread.loc[titles[row], name] = values.mean(), values.std()
        title = "Seconds to train" if metric == SECONDS else TITLES[metric]
        missing = f"Incomplete: {self.finished} of {self.grid.n_cells} cells, so a figure may rest on fewer seeds."
        caveat = missing if self.finished < self.grid.n_cells else None
        return Board(title, mean, spread, theirs.reindex_like(mean), metric == SECONDS, caveat)

    def _published(self, metric: str) -> pd.DataFrame:
        """A preset has all of its table, with the rivals that are not built here. Other grids have their own models."""
        figures, rows = published(), {variant.model: variant.title for variant in self.grid.variants}
        figures = figures[(figures.metric == metric) & figures.network.isin(self.grid.networks)]
        if self.grid.paper_table:
            figures = figures[(figures.paper == self.grid.paper_table[0]) & (figures.table == self.grid.paper_table[1])]
        else:
            figures = figures[figures.model.isin(rows)]
        titles = figures.model.map(lambda model: rows.get(model) or (MODELS[model].title if model in MODELS else model))
        return figures.assign(model=titles).pivot_table("percent", "model", "network", "max")
