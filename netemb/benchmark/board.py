"""One metric of a grid as a table: for a terminal, a spreadsheet or LaTeX."""

import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from netemb.core.errors import listed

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
    """Each frame has a row for each model and a column for each network.

    counts: the seeds behind each mean, of `seeds`. reasons: why a cell is empty, where running will not fill it.
    floors: by network, the best trivial rule's mean and name. papers: those that the published figures are from.
    """

    title: str
    unit: str
    seeds: int
    mean: pd.DataFrame
    spread: pd.DataFrame
    counts: pd.DataFrame
    published: pd.DataFrame
    reasons: dict[tuple[str, str], str]
    floors: dict[str, tuple[float, str]]
    papers: list[str]
    lower_is_better: bool
    # Where cells are missing, a sentence that every form of the table carries.
    caveat: str | None = None

    def is_best(self, model: str, network: str) -> bool:
        """Among our own figures, as rounded."""
        column = self.mean[network].round(1)
        return bool(column[model] == (column.min() if self.lower_is_better else column.max()))

    def is_partial(self, model: str, network: str) -> bool:
        return bool(0 < self.counts.loc[model, network] < self.seeds)

    @property
    def method(self) -> str:
        over = f"mean and standard deviation over {self.seeds} seeds" if self.seeds > 1 else "one seed"
        return f"{self.title}, in {self.unit}: {over}."

    def table(self) -> pd.DataFrame:
        """A row for each cell, which says what it holds."""
        rows = []
        for network in self.mean:
            for model in self.mean.index:
                count, floor = self.counts.loc[model, network], self.floors.get(network, (None, None))
                status = "complete" if count == self.seeds else f"incomplete: {count} of {self.seeds} seeds"
                figures = (frame.loc[model, network] for frame in (self.mean, self.spread))
                cell = (*figures, count, *floor, self.published.loc[model, network])
                rows.append((network, model, self.title, self.unit, *cell, self.reasons.get((model, network), status)))
        columns = "network model score unit mean sd seeds floor floor_rule published status"
        return pd.DataFrame(rows, columns=columns.split()).round(2)

    def _rows(self, ours: Callable[[str, str], str]) -> list[list[str]]:
        """Our rows, the floor, and then the published ones, each starting with its name."""
        rows = [[model, *(ours(model, name) for name in self.mean)] for model in self.mean.index]
        if self.floors:
            rows.append(
                ["Floor", *(f"{self.floors[name][0]:.1f}" if name in self.floors else "--" for name in self.mean)]
            )
        for model, figures in self.published.dropna(how="all").iterrows():
            name = f"{str(model).partition(' (reconstruction')[0]}, as published"
            rows.append([name, *("--" if np.isnan(value) else f"{value:.2f}" for value in figures)])
        return rows

    def _figure(self, model: str, network: str, plus_minus: str = "±") -> str:
        mean, spread = self.mean.loc[model, network], self.spread.loc[model, network]
        figure = "--" if np.isnan(mean) else f"{mean:.1f}" + ("" if np.isnan(spread) else f" {plus_minus} {spread:.1f}")
        return figure + f" ({self.counts.loc[model, network]} of {self.seeds} seeds)" * self.is_partial(model, network)

    def _notes(self) -> list[str]:
        notes = [self.method, *([self.caveat] if self.caveat else [])]
        for rule in dict.fromkeys(rule for _, rule in self.floors.values()):
            notes.append(f"Floor on {listed(name for name, floor in self.floors.items() if floor[1] == rule)}: {rule}.")
        for model, reason in dict.fromkeys((model, reason) for (model, _), reason in self.reasons.items()):
            networks = (network for network in self.mean if self.reasons.get((model, network)) == reason)
            notes.append(f"{model} on {listed(networks)}: {reason}")
        return notes

    def text(self) -> str:
        table = pd.DataFrame(self._rows(self._figure), columns=[self.title, *self.mean]).to_string(index=False)
        return "\n".join([table, *self._notes()])

    def latex(self) -> str:
        def ours(model: str, network: str) -> str:
            figure = self._figure(model, network, r"$\pm$")
            return rf"\textbf{{{figure}}}" if self.is_best(model, network) else figure

        rows = [[self.title, *map(latex_text, self.mean)], *self._rows(ours)]
        head, *body = (" & ".join([latex_text(name), *cells]) + r" \\" for name, *cells in rows)
        begin = rf"\begin{{tabular}}{{l{'r' * self.mean.shape[1]}}}"
        foot = [
            rf"\multicolumn{{{len(rows[0])}}}{{p{{0.9\linewidth}}}}{{{latex_text(note)}}} \\" for note in self._notes()
        ]
        return "\n".join([begin, r"\hline", head, r"\hline", *body, r"\hline", *foot, r"\end{tabular}", ""])
