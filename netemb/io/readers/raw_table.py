"""A table as a grid of text cells, before anything is taken for a header, a name or a number."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from netemb.core.errors import InputError
from netemb.io.readers.cells import text_column

# Titles and notes are looked for in this many rows at the top.
TOP_ROWS = 60


@dataclass
class RawTable:
    """cells: stripped text with columns 0, 1, ..., indexed by line number. No row or column is all blank.

    headers: where the format itself tells them from the data. above: the lines above the table, split like it.
    """

    cells: pd.DataFrame
    headers: list[str] | None = None
    above: list[tuple[int, list[str]]] = field(default_factory=list)
    blank_rows: int = 0
    comma_is_decimal: bool | None = None

    @classmethod
    def of(cls, table: pd.DataFrame, headers: Sequence[str] | None = None, **more: Any) -> "RawTable":
        columns = [text_column(table.iloc[:, at]).str.strip() for at in range(table.shape[1])]
        filled = [(column != "").to_numpy(bool) for column in columns]
        kept = [at for at in range(len(columns)) if filled[at].any()]
        if not kept:
            raise InputError("The table has no rows.")
        rows = np.logical_or.reduce(filled)
        cells = pd.concat([columns[at] for at in kept], axis=1, ignore_index=True)
        raw = cls(
            cells if rows.all() else cells[rows], None if headers is None else [headers[at] for at in kept], **more
        )
        raw.blank_rows += int((~rows).sum())
        return raw

    @classmethod
    def of_frame(cls, frame: pd.DataFrame) -> "RawTable":
        """From a DataFrame, whose index is a column too if it holds names."""
        if any(frame.index.names) or not pd.api.types.is_integer_dtype(frame.index):
            frame = frame.rename_axis([name or "" for name in frame.index.names]).reset_index(allow_duplicates=True)
        unnamed = isinstance(frame.columns, pd.RangeIndex)
        headers = [""] * frame.shape[1] if unnamed else [str(name) for name in frame.columns]
        return cls.of(frame.set_axis(range(1, len(frame) + 1)), headers, comma_is_decimal=False)

    def row(self, at: int) -> list[str]:
        return self.cells.iloc[at].tolist()

    def from_row(self, at: int) -> "RawTable":
        """With the rows before this one moved above the table."""
        if at == 0:
            return self
        above = [(int(self.cells.index[row]), [cell for cell in self.row(row) if cell]) for row in range(at)]
        return RawTable.of(
            self.cells.iloc[at:],
            above=self.above + above,
            blank_rows=self.blank_rows,
            comma_is_decimal=self.comma_is_decimal,
        )

    def with_headers(self, headers: Sequence[str] | None, skip: int = 0) -> pd.DataFrame:
        """The cells under unique headers. A column without one goes by its number."""
        names: dict[str, None] = {}
        for number, header in enumerate(headers or [""] * self.cells.shape[1], 1):
            name = header.lstrip("#%").strip() or f"column {number}"
            names[f"{name} ({number})" if name in names else name] = None
        return self.cells.iloc[skip:].set_axis(list(names), axis=1)

    def notes(self) -> list[str]:
        skipped = [line for line, cells in self.above if cells and not cells[0].startswith(("#", "%"))]
        return [f"Skipped as a title or note: line {', '.join(map(str, skipped[:9]))}."] if skipped else []
