"""Matrix Market, also as the Network Repository writes it: with its size in a comment, or nowhere."""

import io
import re

import numpy as np
from scipy import sparse

from netemb.core.errors import InputError
from netemb.io.readers import limits
from netemb.io.readers.content import File
from netemb.io.readers.draft import Draft
from netemb.io.readers.formats.matrix_table import matrix_draft
from netemb.io.readers.options import ReadOptions


def _entries(body: str, comments: str) -> sparse.coo_array:
    """The entries as listed. SciPy's reader wants the size line, and can crash on a line that it does not expect."""
    first, _, rest = body.partition("\n")
    count = sum(1 for _ in re.finditer(r"(?m)^[ \t]*\d", rest))
    stated = [int(size) for size in first.split()] if re.fullmatch(r"\s*\d+\s+\d+\s+\d+\s*", first) else []
    commented = [[*map(int, sizes)] for sizes in re.findall(r"(?m)^%+\s*(\d+)\s+(\d+)\s+(\d+)\s*$", comments)]
    sizes = next((sizes for sizes in commented if count + 1 in sizes), None)
    if stated and (stated[2] == count or not sizes):
        if stated[2] != count:
            state = "may be cut off" if count < stated[2] else "has more"
            raise InputError(f"It declares {stated[2]:,} entries and holds {count:,}, so it {state}.")
        body, shape = rest, stated[:2]
    else:
        shape = sizes[:2] if sizes and sizes[2] == count + 1 else (sizes or [0, 0, 0])[1:]
    limits.refuse_past(max(shape), limits.MAX_NODES, f"It declares {max(shape):,} rows or columns")
    has_entries = re.search(r"(?m)^[ \t]*[^%\s]", body)
    table = np.loadtxt(io.BytesIO(body.encode()), comments="%", ndmin=2) if has_entries else np.ones((0, 2))
    if (
        table.shape[1] not in (2, 3)
        or not np.isfinite(table).all()
        or (table[:, :2] % 1 != 0).any()
        or (table[:, :2] < 1).any()
    ):
        raise InputError("Each entry must be a row and a column, numbered from 1, and at most one real value.")
    largest = table[:, :2].max(axis=0, initial=0)
    shape = shape if any(shape) else [int(largest.max())] * 2
    limits.refuse_past(max(shape), limits.MAX_NODES, f"It numbers {max(shape):,} rows or columns")
    if (largest > shape).any():
        raise InputError(f"It declares {shape[0]:,} rows and {shape[1]:,} columns, and has an entry outside them.")
    values = table[:, 2] if table.shape[1] == 3 else np.ones(len(table))
    return sparse.coo_array((values, tuple(table[:, :2].T.astype(np.int32) - 1)), shape=tuple(shape))


def read_matrix_market(file: File, options: ReadOptions) -> Draft:
    text = file.text.lstrip()
    limits.check_table(text.count("\n"), 2, len(file.content))
    header = re.match(r"(?:%[^\n]*|\s)*+", text)
    assert header
    banner, body = text.partition("\n")[0].lower().split(), text[header.end() :]
    if "complex" in banner:
        raise InputError("Its values are complex numbers, which are no weights.")
    if "array" in banner:
        rows, columns, *values = body.split()
        if len(values) < int(rows) * (int(columns) - 1) // 2:
            raise InputError(
                f"It declares {rows} x {columns} values and is too short to hold them, so it may be cut off."
            )
        matrix = np.zeros((int(rows), int(columns)))
        # By columns; of a symmetric matrix, only those of the lower triangle.
        filled = (
            np.ones_like(matrix, bool)
            if banner[-1] == "general"
            else np.tri(*matrix.shape, -("skew" in banner[-1]), bool)
        )
        if len(values) != filled.sum():
            raise InputError(f"It holds {len(values):,} values where {filled.sum():,} belong.")
        matrix.T[filled.T] = np.array(values, float)
    else:
        matrix = _entries(body, header[0])
    draft = matrix_draft(matrix, first=1, two_kinds=options.is_incidence, size=len(file.content))
    draft.format = f"Matrix Market {draft.format}"
    draft.directed = draft.directed and banner[-1] == "general"
    return draft
