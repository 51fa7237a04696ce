"""Formats that hold matrices: Matrix Market, NumPy's .npz and MATLAB's .mat."""

import io
import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy import io as scipy_io
from scipy import sparse

from netemb.core.errors import InputError, listed
from netemb.io.readers.cells import first_named, text_column
from netemb.io.readers.content import MAX_CELLS, MAX_NODES, File, refuse_past
from netemb.io.readers.draft import Draft
from netemb.io.readers.matrix_table import matrix_draft
from netemb.io.readers.options import ReadOptions

ADJACENCY = "adjacency adj adjmatrix adjacencymatrix network a w graph net g matrix".split()
PAIRS = "edges edgeindex edgelist links".split()
ATTRIBUTES = "attributes attr attrmatrix features feature feat fea nodefeatures x".split()
LABELS = "labels label nodelabels group gnd class y target".split()


def read_matrix_market(file: File, options: ReadOptions) -> Draft:
    content = file.text.lstrip().encode() + b"\n"
    rows, columns, entries, layout, _, symmetry = scipy_io.mminfo(io.BytesIO(content))
    refuse_past(max(rows, columns), MAX_NODES, f"It declares {max(rows, columns):,} rows or columns")
    if entries > 2 * len(content):
        raise InputError(f"It declares {entries:,} entries and is too short to hold them, so it may be cut off.")
    matrix = scipy_io.mmread(io.BytesIO(content), spmatrix=False)
    # The file lists one triangle, which SciPy mirrors.
    listed_part = sparse.tril(matrix) if symmetry != "general" and layout == "coordinate" else matrix
    draft = matrix_draft(listed_part, first=1, two_kinds=options.is_incidence)
    draft.format = f"Matrix Market {draft.format}"
    draft.directed = draft.directed and symmetry == "general"
    return draft


def read_npz(file: File, options: ReadOptions) -> Draft:
    arrays, skipped = {}, []
    with np.load(file.stream(), allow_pickle=False) as archive:
        for name in archive.files:
            try:
                arrays[name] = archive[name]
            except ValueError as error:
                if "pickle" not in str(error):
                    raise
                skipped.append(name)
    if "format" in arrays and "shape" in arrays:
        arrays = {"adjacency": _checked(sparse.load_npz(file.stream()))}
    for name in [name for name in arrays if name.endswith("indptr")]:
        prefix = name.removesuffix("indptr")
        *parts, shape = (arrays.pop(prefix + part) for part in ("data", "indices", "indptr", "shape"))
        arrays[prefix or "adjacency"] = _checked(sparse.csr_array(tuple(parts), shape=tuple(shape)))
    if first_named(skipped, ADJACENCY + PAIRS + ATTRIBUTES + LABELS) or (skipped and not arrays):
        raise InputError(f"Its arrays {listed(skipped)} are pickled, and nothing is unpickled. Save plain arrays.")
    draft = _from_variables(arrays, options, first=0)
    draft.format = f"NumPy {draft.format}"
    if skipped:
        draft.notes.append(f"Left unread, as they are pickled: {listed(skipped)}.")
    return draft


def read_mat(file: File, options: ReadOptions) -> Draft:
    if file.content.startswith(b"MATLAB 7.3"):
        raise InputError("This is a MATLAB 7.3 file, which is HDF5. Save it again with the option -v7.")
    for name, shape, kind in scipy_io.whosmat(file.stream()):
        size = max(shape) if kind in ("sparse", "logical") else math.prod(shape)
        refuse_past(size, MAX_CELLS, f"Its variable {name!r} unpacks to {size:,} cells")
    variables: dict[str, Any] = {}
    for name, value in scipy_io.loadmat(file.stream(), simplify_cells=True, spmatrix=False).items():
        # A struct, such as SuiteSparse's Problem, holds the variables one level down.
        variables |= value if isinstance(value, dict) else {name: value}
    arrays = {
        name: _checked(value) if sparse.issparse(value) else np.asarray(value)
        for name, value in variables.items()
        if not name.startswith("__")
    }
    draft = _from_variables(arrays, options, first=1)
    draft.format = f"MATLAB {draft.format}"
    return draft


def _checked(matrix: Any) -> Any:
    """SciPy trusts a matrix's indices, and reads outside its memory if they lie."""
    if hasattr(matrix, "check_format"):
        matrix.check_format(full_check=True)
    return matrix


def _from_variables(arrays: Mapping[str, Any], options: ReadOptions, first: int) -> Draft:
    def named(words: list[str]) -> Any:
        return arrays.get(first_named(arrays, words) or "")

    attributes, labels, names = named(ATTRIBUTES), named(LABELS), named(["nodenames", "names", "nodeids"])
    matrices = {name: array for name, array in arrays.items() if array.ndim == 2 and array is not attributes}
    squares = [name for name, matrix in matrices.items() if matrix.shape[0] == matrix.shape[1] > 1]
    if name := first_named(matrices, ADJACENCY) or (squares[0] if len(squares) == 1 and named(PAIRS) is None else None):
        names = None if names is None else text_column(list(names)).str.strip()
        draft = matrix_draft(arrays[name], names, None, first, options.is_incidence)
    elif (pairs := named(PAIRS)) is not None and pairs.ndim == 2 and 2 in pairs.shape and pairs.dtype.kind in "iu":
        ends = pairs if pairs.shape[1] == 2 else pairs.T
        count = next(
            (array.shape[0] for array in (names, attributes, labels) if array is not None), int(ends.max()) + 1 - first
        )
        refuse_past(count, MAX_NODES, f"It numbers {count:,} nodes")
        if ends.min() < first or ends.max() >= count + first:
            raise InputError(f"Its links must join nodes numbered from {first} to {count + first - 1:,}.")
        names = pd.RangeIndex(first, first + count) if names is None else names
        draft = Draft(
            pd.Index(names).astype(str),
            ends.astype(int) - first,
            named(["weights", "edgeweight"]),
            format="list of links",
        )
    else:
        raise InputError(f"None of its variables ({listed(arrays)}) is plainly the network. Name that one 'adjacency'.")

    count = len(draft.names)
    if attributes is not None:
        attributes = attributes[:, None] if attributes.ndim == 1 else attributes
        draft.attributes = attributes if attributes.shape[0] == count else attributes.T
        draft.vocabulary = named(["attrnames", "featurenames", "vocabulary"])
    if labels is not None and options.class_column != "none":
        draft.labels = _classes(labels, named(["classnames"]), count, draft.notes)
    return draft


def _classes(labels: Any, class_names: Any, count: int, notes: list[str]) -> pd.Series | None:
    """Text, blank where unknown: from indices, names, or one column for each class."""
    labels = np.squeeze(labels.toarray() if sparse.issparse(labels) else labels)
    if labels.shape[:1] != (count,):
        raise InputError(f"It has {count:,} nodes, but labels of shape {labels.shape}.")
    if labels.ndim == 2:
        memberships = np.count_nonzero(labels, axis=1)
        if (several := np.count_nonzero(memberships > 1)) > 0:
            notes.append(f"{several:,} nodes are in several classes, and count as unknown.")
        labels = np.where(memberships == 1, labels.argmax(axis=1), -1)
    elif labels.dtype.kind not in "iuf" or set(np.unique(labels)) == {-1, 1}:
        return text_column(labels.tolist())
    if class_names is not None:
        return text_column([class_names[int(label)] if label >= 0 else "" for label in labels])
    return text_column(labels.tolist()).mask(labels < 0, "")
