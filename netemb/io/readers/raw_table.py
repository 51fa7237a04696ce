"""A table as a grid of text cells, before anything is taken for a header, a name or a number."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import compute

from netemb.core.errors import InputError, listed
from netemb.io.readers.cells import text_column

# Titles and notes are looked for in this many rows at the top.
TOP_ROWS = 60
_BLANK, _TEXT = pa.scalar("", pa.large_string()), pd.api.types.pandas_dtype(str)


@dataclass
class RawTable:
    """cells: stripped text with columns 0, 1, ..., indexed by line number. No row or column is all blank.

    headers: where the format itself tells them from the data. above: the lines above the table, split like it.
    vectors: by header, the arrays of typed columns of vectors. Such a column's cells are row numbers in its array.
    remarks: for the report.
    """

    cells: pd.DataFrame
    headers: list[str] | None = None
    above: list[tuple[int, list[str]]] = field(default_factory=list)
    blank_rows: int = 0
    comma_is_decimal: bool | None = None
    vectors: dict[str, np.ndarray] = field(default_factory=dict)
    encoding: str | None = None
    by_spaces: bool = False
    remarks: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, table: pd.DataFrame, headers: Sequence[str] | None = None, **more: Any) -> "RawTable":
        return cls.of_columns(
            [pa.array(text_column(cells)) for _, cells in table.items()], table.index, headers, **more
        )

    @classmethod
    def of_columns(
        cls, texts: Sequence[Any], lines: pd.Index, headers: Sequence[str] | None = None, **more: Any
    ) -> "RawTable":
        """From Arrow's arrays, as pandas takes a millisecond for each column, and a table can have thousands."""
        columns, rows = {}, np.zeros(len(lines), bool)
        for at, cells in enumerate(texts):
            trimmed = compute.utf8_trim_whitespace(cells)
            if (filled := np.asarray(compute.not_equal(trimmed, _BLANK))).any():
                # The copy is let go unless it differs.
                columns[at], rows = cells if trimmed.equals(cells) else trimmed, rows | filled
        if not columns:
            raise InputError("The table has no rows.")
        frame = pd.DataFrame(
            dict(enumerate(pd.array(cells, dtype=_TEXT) for cells in columns.values())), lines, copy=False
        )
        raw = cls(
            frame if rows.all() else frame[rows], None if headers is None else [headers[at] for at in columns], **more
        )
        raw.blank_rows += int((~rows).sum())
        if blank := [header for at, header in enumerate(headers or ()) if header and at not in columns]:
            raw.remarks.append(f"Columns that were not used, as they are blank: {listed(blank, 12)}.")
        return raw

    @classmethod
    def of_frame(cls, frame: pd.DataFrame) -> "RawTable":
        """From a DataFrame, whose index is a column too if it holds names."""
        if any(frame.index.names) or not pd.api.types.is_integer_dtype(frame.index):
            frame = frame.rename_axis([name or "" for name in frame.index.names]).reset_index(allow_duplicates=True)
        unnamed = isinstance(frame.columns, pd.RangeIndex)
        headers = [""] * frame.shape[1] if unnamed else [str(name) for name in frame.columns]
        frame, vectors = frame.set_axis(range(1, len(frame) + 1)), {}
        for at, (_, column) in enumerate(frame.items()):
            if headers[at] and (array := _vectors(column)) is not None:
                vectors[headers[at].strip()] = array
                frame.isetitem(
                    at, pd.Series(range(len(array)), column.dropna().index, dtype="Int64").reindex(frame.index)
                )
        return cls.of(frame, headers, comma_is_decimal=False, vectors=vectors)

    def row(self, at: int) -> list[str]:
        return [column.array[at] for _, column in self.cells.items()]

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
            remarks=self.remarks,
            by_spaces=self.by_spaces,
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
        return [f"Skipped as a title or note: line {listed(skipped, 9)}."] * bool(skipped) + self.remarks


def _vectors(column: pd.Series) -> np.ndarray | None:
    """(filled cells, d) float32, if each cell holds a list of d numbers."""
    if column.dtype.kind != "O" or column.dtype == "str" or not len(filled := column.dropna()):
        return None
    if isinstance(filled.iloc[0], str | dict) or not hasattr(filled.iloc[0], "__len__"):
        return None
    try:
        array = np.stack([np.asarray(cell) for cell in filled.to_numpy()])
    except ValueError:
        return None
    return array.astype(np.float32) if array.ndim == 2 and array.shape[1] and array.dtype.kind in "biuf" else None
