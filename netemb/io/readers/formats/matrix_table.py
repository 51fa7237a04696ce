"""A RawTable that is an adjacency matrix, or an incidence matrix of two kinds of node."""

import re
from typing import Any

import numpy as np
import pandas as pd
from pyarrow import compute
from scipy import sparse

from netemb.core.edges import has_direction
from netemb.core.errors import InputError
from netemb.io.readers.cells import TRUTHS, among, chunked, is_missing, is_total, looks_numeric, numbers, stacked
from netemb.io.readers.draft import Draft
from netemb.io.readers.headers import header_above, named_ends, numbered_ends
from netemb.io.readers.limits import check_nodes
from netemb.io.readers.options import ReadOptions, is_given
from netemb.io.readers.raw_table import RawTable

SAMPLE = 200
# Short words for yes and no could as well be names.
_MARKS = [text for text in TRUTHS if len(text) > 3]


def matrix_draft(
    matrix: Any, rows: Any = None, columns: Any = None, first: int = 0, two_kinds: bool = False, size: int | None = None
) -> Draft:
    """Unnamed nodes count from `first`. Rows and columns with the same name are one node. `size` is the file's."""
    check_nodes(max(matrix.shape, default=0), size)
    entries = sparse.coo_array(matrix)
    if entries.ndim != 2 or entries.dtype.kind not in "biuf" or not np.isfinite(entries.data).all():
        raise InputError("The matrix must have two dimensions, and hold finite real numbers.")
    entries.eliminate_zeros()
    n_rows, n_columns = entries.shape
    if rows is None and columns is None:
        rows, columns = (pd.RangeIndex(first, first + count).astype(str) for count in entries.shape)
    elif rows is None or columns is None:
        given = columns if rows is None else rows
        others = [
            f"{'row' if rows is None else 'column'} {at + 1}" for at in range(n_rows if rows is None else n_columns)
        ]
        others = given if n_rows == n_columns and not two_kinds else others
        rows, columns = (others, given) if rows is None else (given, others)
    rows, columns = pd.Index(rows, dtype=str), pd.Index(columns, dtype=str)
    for names in (rows, columns):
        if not names.is_unique:
            raise InputError(
                f"The matrix names {names[names.duplicated()][0]!r} twice. Give each node one row and column."
            )
    if among(rows, columns).any() and (two_kinds or (n_rows != n_columns and rows.str.isdecimal().all())):
        rows, columns = "row " + rows, "column " + columns
    names = rows.union(columns, sort=False)
    ends = np.column_stack([names.get_indexer(rows)[entries.row], names.get_indexer(columns)[entries.col]])
    draft = Draft(names, ends, None if (entries.data == 1).all() else entries.data.astype(float))
    if among(rows, columns).any():
        draft.format = "adjacency matrix"
        draft.directed = has_direction(sparse.csr_array((entries.data, tuple(ends.T)), shape=(len(names),) * 2))
    else:
        draft.format, draft.directed = "incidence matrix, whose rows and columns are both nodes", False
        draft.kinds = pd.Series(np.where(among(names, rows), "row", "column"), names, dtype=str)
    return draft


def read_matrix_table(raw: RawTable, options: ReadOptions) -> Draft | None:
    """None if the grid is better read as a table of links."""
    forced = options.layout in ("adjacency", "incidence")
    top = raw.headers or raw.row(0)
    wants_edges = (
        options.layout in ("edges", "adjacency-list")
        or named_ends(top)
        or any(map(is_given, (options.source, options.target)))
    )
    if wants_edges and not forced:
        return None
    body, columns = raw.cells, raw.headers if raw.headers and any(raw.headers) else None
    if raw.headers is None:
        if _is_header(raw.cells) if options.header is None else options.header:
            body, columns = body.iloc[1:], top
        else:
            columns = header_above(raw)
    # A long table of two or three columns is links.
    if body.empty or (not forced and len(body) > 10 * SAMPLE and body.shape[1] < 4):
        return None
    body, rows, columns = _without_row_names(body, columns)
    same_nodes = bool(rows and columns and 2 * len(set(rows) & set(columns)) > len(rows) > 1)
    if not (
        forced or same_nodes or (_all_numbers(body.iloc[:SAMPLE, :SAMPLE]) and _is_matrix(body, rows, columns, top))
    ):
        return None
    if rows and is_total(rows[-1]):
        raw.remarks.append(f"Skipped as a total: line {body.index[-1]:,}.")
        body, rows = body.iloc[:-1], rows[:-1]
    if columns and is_total(columns[-1]):
        raw.remarks.append(f"Skipped as a total: the column {columns[-1]!r}.")
        body, columns = body.iloc[:, :-1], columns[:-1]
    if rows and "" in rows:
        raise InputError(
            f"Line {body.index[rows.index('')]:,} of the matrix has no node's name. Fill it in or remove it."
        )
    if options.layout == "adjacency" and body.shape[0] != body.shape[1]:
        raise InputError(f"An adjacency matrix is square, and this one is {body.shape[0]:,} x {body.shape[1]:,}.")
    values = _values(body, raw.comma_is_decimal)
    if not forced and body.shape[0] < body.shape[1] and _is_cut_off(values, rows, columns):
        raise InputError(
            f"The matrix ends at line {body.index[-1]:,}, after {len(body):,} of its {body.shape[1]:,} rows. "
            "If it is not cut off, set the layout to 'incidence'."
        )
    return matrix_draft(values, rows, columns, two_kinds=options.is_incidence)


def _loosely(name: str) -> str:
    """R turns the column names '1' and 'a b' into 'X1' or 'V1', and 'a.b'. People change the letter case."""
    return re.sub(r"\W", ".", re.sub(r"^[XV](?=\d)", "", name)).casefold()


def _without_row_names(
    body: pd.DataFrame, columns: list[str] | None
) -> tuple[pd.DataFrame, list[str] | None, list[str] | None]:
    """The values, the row names if a column holds them, and the column names as the rows spell them."""
    texts = [at for at in (0, body.shape[1] - 1) if not _all_numbers(body.iloc[:SAMPLE, [at]])]
    if columns and (not columns[0] or body.shape[1] == len(body) + 1) and not texts:
        texts = [0]
    if not texts:
        return body, None, columns
    rows, others = body.iloc[:, texts[0]].tolist(), [at for at in range(body.shape[1]) if at != texts[0]]
    columns = columns and [columns[at] for at in others]
    if columns and len(rows) == len(columns) and list(map(_loosely, rows)) == list(map(_loosely, columns)):
        columns = rows
    return body.iloc[:, others], rows, columns


def _all_numbers(cells: pd.DataFrame) -> bool:
    values = stacked(cells)
    return bool((looks_numeric(values) | is_missing(values) | values.str.lower().isin(_MARKS)).all())


def _is_header(cells: pd.DataFrame) -> bool:
    top = cells.iloc[0]
    counts_up = top.tolist() in ([str(at + first) for at in range(len(top))] for first in (0, 1))
    # A last column of text has text in its first row too.
    end = None if len(top) < 3 or _all_numbers(cells.iloc[1:SAMPLE, -1:]) else -1
    return not top[0] or not _all_numbers(cells.iloc[:1, 1:end]) or (counts_up and len(cells) == len(top) + 1)


def _is_matrix(body: pd.DataFrame, rows: list[str] | None, columns: list[str] | None, top: list[str]) -> bool:
    height, width = body.shape
    if width < 2 or (rows and len(set(rows[:5000])) < len(rows[:5000])):
        return False
    values = np.nan_to_num(_values(body.iloc[:SAMPLE, :SAMPLE], True))
    binary = bool(np.isin(values, (0, 1)).all())
    if rows is None and height == width:
        # Three links with weights are a square too.
        return width > 4 or (width > 2 and (binary or not values.diagonal().any() or (values == values.T).all()))
    # In a table of links, the first two columns are names, and few names are zero.
    has_holes = (values == 0).mean() > 0.3 and (values[:, :2] == 0).mean() > 0.25
    if rows is None:
        return width > 3 and (binary or has_holes) and not numbered_ends(top)
    return bool(columns) and (
        binary or (width > 2 and has_holes) or (width > 3 and not top[0] and not numbered_ends(top))
    )


def _is_cut_off(values: np.ndarray, rows: list[str] | None, columns: list[str] | None) -> bool:
    if rows and columns:
        return rows == columns[: len(rows)] and not rows[0].isdecimal()
    square = values[:, : len(values)]
    return len(values) > 2 and bool((square == square.T).all()) and not square.diagonal().any()


def _values(body: pd.DataFrame, comma_is_decimal: bool | None) -> np.ndarray:
    encoded = compute.dictionary_encode(chunked(body))
    cells = pd.Series(encoded.chunk(0).dictionary, dtype=str)
    cells = cells.mask(is_missing(cells), "0")
    cells = cells.str.lower().map(TRUTHS).fillna(cells).astype(str)
    distinct, values, start = numbers(cells, comma_is_decimal), np.empty(body.size), 0
    for chunk in encoded.chunks:
        values[start : start + len(chunk)], start = distinct[chunk.indices], start + len(chunk)
    values = values.reshape(body.shape[::-1]).T
    if np.isnan(values).any():
        row, column = np.argwhere(np.isnan(values))[0]
        raise InputError(
            f"Line {body.index[row]:,} of the matrix has {body.iat[row, column]!r}, which is not a number."
        )
    return values
