"""An embedding that was made elsewhere, from a file or an object, before it is joined to a network."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from netemb.core.errors import InputError, listed
from netemb.core.matrices import dense
from netemb.io.readers import cells
from netemb.io.readers.content import File
from netemb.io.readers.detect import read_node_sheet
from netemb.io.readers.formats import arrays
from netemb.io.readers.node_table import KEYS
from netemb.io.readers.raw_table import TOP_ROWS, RawTable

_ROW_LABELS = ""
_MATRICES = ("embedding", "embeddings", "vectors")


@dataclass(frozen=True, eq=False)
class Vectors:
    """rows: (k, d). keys: by header, each column that could hold the rows' names. A table's own index has no header."""

    rows: np.ndarray
    keys: dict[str, pd.Series] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def read_vectors(source: Any) -> Vectors:
    if isinstance(source, File):
        return _of_file(source)
    if isinstance(source, pd.Series | Mapping):
        source = dict(source.items())
        return _of_array([*source.values()], [*source])
    if isinstance(source, pd.DataFrame):
        return _of_frame(source)
    # gensim's KeyedVectors.
    if hasattr(source, "index_to_key"):
        return _of_array(source.vectors, source.index_to_key)
    return _of_array(source.detach().cpu() if hasattr(source, "detach") else source)


def _of_array(values: Any, names: Any = None) -> Vectors:
    try:
        rows = np.asarray(dense(values) if hasattr(values, "toarray") else values)
    except ValueError:
        rows = np.empty(0)
    if rows.ndim != 2 or rows.dtype.kind not in "biuf" or not rows.size:
        raise InputError("An embedding must be a matrix of numbers, with a row of one length for each node.")
    if names is None:
        return Vectors(rows)
    names = [name.decode() if isinstance(name, bytes) else name for name in names]
    return Vectors(rows, {"names": cells.text_column(names)})


def _of_file(file: File) -> Vectors:
    if file.content.startswith(b"\x93NUMPY") or arrays.is_npz(file):
        try:
            loaded = np.load(file.stream(), allow_pickle=False)
            return _of_array(loaded) if isinstance(loaded, np.ndarray) else _of_archive(dict(loaded))
        except ValueError as error:
            if "pickle" not in str(error):
                raise
            raise InputError("It holds Python objects, which are never opened. Save names as astype(str).") from None
    if file.suffix == ".bin":
        raise InputError("Binary word2vec files are not read. Save it as text, with binary=False.")
    if size := re.match(rb"(?:\xef\xbb\xbf)?(\d+) (\d+)\s*\n(?=.+ .+ )", file.content[:1_000_000]):
        return _of_word2vec(file.text, int(size[1]), int(size[2]))
    return _of_table(read_node_sheet(file))


def _of_archive(found: dict[str, np.ndarray]) -> Vectors:
    matrices = [name for name, array in found.items() if array.ndim == 2 and array.dtype.kind == "f"]
    matrices = [name for name in matrices if name.casefold() in _MATRICES] or matrices
    if len(matrices) != 1:
        raise InputError(f"It holds the arrays {listed(found)}. Save the matrix as 'embedding', and names as 'names'.")
    rows = found.pop(matrices[0])
    lists = {name: array for name, array in found.items() if array.shape == (len(rows),) and array.dtype.kind in "iuSU"}
    return Vectors(rows, {name: _of_array(rows, array.tolist()).keys["names"] for name, array in lists.items()})


def _of_word2vec(text: str, count: int, width: int) -> Vectors:
    lines = [line.rstrip() for line in text.split("\n")[1:] if line.strip()]
    if len(lines) != count:
        raise InputError(f"Its first line promises {count:,} vectors, and it has {len(lines):,}. It may be cut off.")
    # A name may hold spaces.
    parts = [line.split(" ", line.count(" ") - width + 1) for line in lines]
    if short := [at for at, line in enumerate(lines, 1) if line.count(" ") < width]:
        raise InputError(f"Vector {short[0]:,} has fewer than the {width:,} numbers that the first line promises.")
    rows = np.loadtxt([part[-1] for part in parts], np.float32, comments=None, ndmin=2)
    return _of_array(rows, [" ".join(part[:-1]) for part in parts])


def _of_frame(frame: pd.DataFrame) -> Vectors:
    columns = [(str(name), column.reset_index(drop=True)) for name, column in frame.items()]
    return _of_columns([(str(frame.index.name or _ROW_LABELS), frame.index.to_series(range(len(frame)))), *columns])


def _of_table(raw: RawTable) -> Vectors:
    start = 0 if raw.headers else _first_vector(raw)
    width = raw.cells.shape[1]
    # R leaves out the header of the names.
    above = [["", *fields] for _, fields in raw.above[-1:] if len(fields) == width - 1 and not start]
    titles = [raw.row(start - 1)] if start and sum(map(bool, raw.row(start - 1))) >= width - 1 else []
    headers = (
        raw.headers
        or next(iter(titles + above), None)
        or ["column 1", *(f"column {at + 2}" for at in range(width - 1))]
    )
    columns = []
    for header, (_, texts) in zip(headers, raw.cells.iloc[start:].reset_index(drop=True).items(), strict=True):
        if header in raw.vectors:
            texts = pd.Series(list(raw.vectors[header]))
        elif (lists := cells.vectors(texts.rename(header))) is not None:
            texts = pd.Series(list(lists))
        elif (top := texts.head(500)).str.contains(r"[.,]\d|\de-").any() and cells.looks_numeric(top).mean() > 0.5:
            texts = pd.Series(cells.numbers(texts, raw.comma_is_decimal is not False))
        columns.append((header, texts))
    found = _of_columns(columns)
    return Vectors(found.rows, found.keys, raw.notes() + found.notes)


def _first_vector(raw: RawTable) -> int:
    """The first row of numbers that do not just count the columns."""
    for at in range(min(TOP_ROWS, len(raw.cells))):
        row = pd.Series(raw.row(at)[1:] or raw.row(at), dtype=str)
        counts = row[row.str.fullmatch(r"\d{1,6}")].astype(int)
        is_header = at == 0 or not all(raw.row(at - 1)[1:])
        if is_header and len(counts) > max(1, len(row) - 4) and (counts.diff()[1:] == 1).all() and counts.iloc[0] < 2:
            continue
        if 2 * cells.looks_numeric(row).sum() >= len(row) or row.str.match(r"(\w*\()?\[").any():
            return at
    raise InputError("No row of numbers was found. An embedding has a name and then a vector on each line.")


def _of_columns(columns: list[tuple[str, pd.Series]]) -> Vectors:
    """The vector is the columns of fractions, with those headed like them. So a class column never gets into it."""

    def stem(header: str) -> str:
        return re.sub(r"\d+", "0", header)

    lists = [at for at, (_, column) in enumerate(columns) if isinstance(column.iloc[0], np.ndarray | list | tuple)]
    fractions = [at for at, (_, column) in enumerate(columns) if column.dtype.kind == "f" and (column % 1 > 0).any()]
    stems = Counter(stem(columns[at][0]) for at in fractions or range(len(columns)) if columns[at][0])
    if len(lists) > 1 or not (lists or stems):
        raise InputError("It must hold one embedding: a column for each dimension, or one column of vectors.")
    if lists:
        taken, rows = lists, _of_array(columns[lists[0]][1].tolist()).rows
    else:
        [(usual, count)] = stems.most_common(1)
        taken = [at for at, (header, _) in enumerate(columns) if stem(header) == usual] if count > 1 else fractions
        # Without headers, the first column holds the names, unless it has fractions too.
        taken = [at for at in taken if at or at in fractions or usual == "0"]
        if not taken:
            raise InputError("No column holds a vector's numbers.")
        rows = np.column_stack([_numbers(*columns[at]) for at in taken])
    keys = {header: cells.text_column(column) for at, (header, column) in enumerate(columns) if at not in taken}
    return Vectors(rows, dict(sorted(keys.items(), key=lambda key: (cells.word(key[0]) not in KEYS, not key[0]))))


def _numbers(header: str, column: pd.Series) -> np.ndarray:
    if column.dtype.kind in "biuf":
        return column.to_numpy(float, na_value=np.nan)
    values = cells.numbers(texts := cells.text_column(column), False)
    if np.isnan(values).all():
        raise InputError(f"The column {header!r} holds text such as {texts.iloc[0]!r}, where numbers are expected.")
    return values
