"""Tables as CSV: exact for programs, and safe to open for spreadsheets."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd
import pyarrow
from pyarrow import csv as arrow_csv

ROWS_AT_ONCE = 20_000
# Without the byte-order mark, Excel reads a file in the system's old code page.
FOR_EXCEL = codecs.BOM_UTF8
_FORMULA_START = ("=", "+", "-", "@", "\t", "\r")
# Class names such as -1 and +1, but no phone number, which a spreadsheet would spoil.
_NUMBER = re.compile(r"\+\d|-(0|[1-9]\d{0,9})(\.\d{1,4})?", re.ASCII)


def vector_lines(embedding: np.ndarray, separator: str) -> Iterator[bytes]:
    """Each row as text that reads back exactly. Arrow writes numbers several times as fast as pandas."""
    options = arrow_csv.WriteOptions(include_header=False, delimiter=separator)
    for start in range(0, len(embedding), ROWS_AT_ONCE):
        columns, buffer = np.ascontiguousarray(embedding[start : start + ROWS_AT_ONCE].T), io.BytesIO()
        arrow_csv.write_csv(pyarrow.table({str(at): column for at, column in enumerate(columns)}), buffer, options)
        yield from buffer.getvalue().splitlines()


def embedding_lines(names: Iterable[str], embedding: np.ndarray) -> Iterator[bytes]:
    """The embedding as CSV, a line at a time, as the whole can be gigabytes."""
    yield ",".join(["node", *(f"dim_{column}" for column in range(embedding.shape[1]))]).encode() + b"\r\n"
    for name, vector in zip(names, vector_lines(embedding, ","), strict=True):
        cell = '"{}"'.format(name.replace('"', '""')) if re.search('[",\r\n]', name) else name
        yield b"%b,%b\r\n" % (cell.encode(), vector)


def exact_csv(table: pd.DataFrame) -> bytes:
    return table.to_csv(index=False, lineterminator="\r\n").encode()


def defused(value: Any) -> Any:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe. A number, such as -1, is none."""
    is_formula = (
        isinstance(value, str) and value.lstrip(" ").startswith(_FORMULA_START) and not _NUMBER.fullmatch(value)
    )
    return f"'{value}" if is_formula else value


def spreadsheet_csv(table: pd.DataFrame) -> bytes:
    safe = table.apply(lambda column: column if pd.api.types.is_numeric_dtype(column) else column.map(defused))
    return FOR_EXCEL + exact_csv(safe.rename(columns=defused))
