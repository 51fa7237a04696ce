"""Formats that hold arrays by name: NumPy's .npz and MATLAB's .mat."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy import io as scipy_io
from scipy import sparse
from scipy.io.matlab import MatReadError

from netemb.core.errors import AmbiguousInput, InputError, listed
from netemb.io.readers import limits
from netemb.io.readers.cells import TO_BIN, TO_SPLIT, first_named, text_column, word
from netemb.io.readers.content import File
from netemb.io.readers.draft import Draft
from netemb.io.readers.formats.edge_table import read_edge_table
from netemb.io.readers.formats.matrix_table import matrix_draft
from netemb.io.readers.limits import check_nodes
from netemb.io.readers.options import ReadOptions
from netemb.io.readers.raw_table import RawTable

ADJACENCY = "adjacency adj adjmatrix adjacencymatrix network a w graph net g matrix".split()
PAIRS = "edges edgeindex edgelist links".split()
ATTRIBUTES = "attributes attr attrmatrix features feature feat fea nodefeatures x".split()
LABELS = "labels label nodelabels group gnd class y target".split()
WEIGHTS = "weights weight edgeweight edgeweights".split()
NAMES = "nodenames names nodeids".split()
VOCABULARY = "attrnames featurenames vocabulary".split()


def is_npz(file: File) -> bool:
    return bool(file.zip_sizes) and all(entry.endswith(".npy") for entry in file.zip_sizes)


def read_npy(file: File, options: ReadOptions) -> Draft:
    if b"'|O'" in file.content[:200]:
        raise InputError("Its array is pickled, and nothing is unpickled. Save a plain array.")
    return from_array(np.load(file.stream(), allow_pickle=False), options)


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
    draft = from_variables(arrays, options, 0, size=sum(file.zip_sizes.values()))
    draft.format = f"NumPy {draft.format}"
    if skipped:
        draft.notes.append(f"Left unread, as they are pickled: {listed(skipped)}.")
    return draft


def read_mat(file: File, options: ReadOptions) -> Draft:
    if file.content.startswith(b"MATLAB 7.3"):
        raise InputError("This is a MATLAB 7.3 file, which is HDF5. Save it again with the option -v7.")
    try:
        for name, shape, kind in scipy_io.whosmat(file.stream()):
            size = 8 * (max(shape) if kind in ("sparse", "logical") else math.prod(shape))
            limits.refuse_past(size, 4 * limits.MAX_UNPACKED, f"Its variable {name!r} unpacks to {size:,} bytes")
            limits.check_memory(3 * size, size, f"its variable {name!r} unpacks to {size:,} bytes")
        content = scipy_io.loadmat(file.stream(), simplify_cells=True, spmatrix=False)
    except (MatReadError, OSError) as error:
        raise InputError(f"It is cut off or damaged: {error}") from None
    variables: dict[str, Any] = {}
    for name, value in content.items():
        # A struct, such as SuiteSparse's Problem, holds the variables one level down.
        variables |= value if isinstance(value, dict) else {name: value}
    arrays = {
        name: _checked(value) if sparse.issparse(value) else np.asarray(value)
        for name, value in variables.items()
        if not name.startswith("__")
    }
    draft = from_variables(arrays, options, 1, size=len(file.content))
    draft.format = f"MATLAB {draft.format}"
    return draft


def _checked(matrix: Any) -> Any:
    """SciPy trusts a matrix's indices, and reads outside its memory if they lie."""
    if hasattr(matrix, "check_format"):
        matrix.check_format(full_check=True)
    return matrix


def from_array(array: Any, options: ReadOptions) -> Draft:
    """A matrix, unless it has the shape of pairs."""
    if isinstance(array, np.ndarray) and array.ndim == 2 and options.layout in (None, "edges"):
        is_whole = array.dtype.kind in "iu"
        is_index = len(array) == 2 != array.shape[1] and not options.two_kinds
        is_index &= is_whole or array.dtype.kind in "OU" or options.layout == "edges"
        if is_index and is_whole and array.size and 0 <= array.min() <= array.max() < 10 * array.size:
            return from_variables({"edge_index": array}, options, first=0)
        if is_index or array.shape[1] == 2 < len(array) or array.dtype.kind in "OU" or options.layout == "edges":
            raw = RawTable.of_frame(pd.DataFrame(array.T if is_index else array))
            return read_edge_table(raw, options)
        if not options.two_kinds and _could_be_links(array.T if len(array) == 2 else array):
            choices = {"edges": "it lists links", "incidence": "its rows and columns are two kinds of node"}
            raise AmbiguousInput(f"An array of shape {array.shape} could be links or a matrix.", "layout", choices)
    return matrix_draft(array, two_kinds=options.is_incidence)


def _could_be_links(array: np.ndarray) -> bool:
    """Pairs of nodes' numbers, perhaps with weights."""
    ends = array[:, :2]
    is_narrow = array.shape[1] in (2, 3) and len(array) > 3 and array.dtype.kind in "iuf"
    return bool(is_narrow and ends.min() >= 0 and not (ends % 1).any() and len(np.unique(ends)) > 3)


def from_variables(
    arrays: Mapping[str, Any], options: ReadOptions, first: int, count: int | None = None, size: int | None = None
) -> Draft:
    """`first` is the number of the first node, and `count` how many there are, if that is known."""
    unused = dict(arrays)

    def take(words: list[str]) -> Any:
        return unused.pop(first_named(unused, words) or "", None)

    attributes, labels, names = take(ATTRIBUTES), take(LABELS), take(NAMES)
    names = None if names is None else text_column(list(names)).str.strip()
    squares = [name for name, array in unused.items() if array.ndim == 2 and array.shape[0] == array.shape[1] > 1]
    if name := first_named([name for name in unused if unused[name].ndim == 2], ADJACENCY) or (
        squares[0] if len(squares) == 1 and not first_named(unused, PAIRS) else None
    ):
        draft = matrix_draft(unused.pop(name), names, None, first, options.is_incidence, size)
    elif (pairs := take(PAIRS)) is not None:
        sizes = [array.shape[0] for array in (names, attributes, labels) if array is not None and array.ndim]
        draft = _pairs_draft(np.atleast_2d(pairs), names, count or next(iter(sizes), None), first, size)
        edge_columns = [name for name in unused if word(name) == "edgeattr" and unused[name].size == len(draft.ends)]
        weights = take(WEIGHTS + ["edgeattr"] * len(edge_columns))
        columns = {"weight": weights, "type": take(["edgetype"]), "time": take(["edgetime", "time", "t"])}
        if columns := {key: np.ravel(array) for key, array in columns.items() if array is not None}:
            if any(len(array) != len(draft.ends) for array in columns.values()):
                raise InputError(f"It has {len(draft.ends):,} links, and another number of weights, types or times.")
            draft.link_table = pd.DataFrame({key: text_column(pd.Series(array)) for key, array in columns.items()})
    else:
        raise InputError(f"None of its variables ({listed(arrays)}) is plainly the network. Name that one 'adjacency'.")

    if attributes is not None:
        attributes = attributes[:, None] if attributes.ndim == 1 else attributes
        if len(draft.names) not in attributes.shape[:2]:
            raise InputError(f"It has {len(draft.names):,} nodes, but attributes of shape {attributes.shape}.")
        draft.attributes = attributes if attributes.shape[0] == len(draft.names) else attributes.T
        draft.vocabulary = take(VOCABULARY)
    if labels is not None and options.class_column != "none":
        draft.labels = _classes(labels, take(["classnames"]), len(draft.names), draft.notes)
    if unused:
        draft.notes.append(f"Variables that were not used, as their names give them no role: {listed(unused, 12)}.")
    return draft


def _pairs_draft(pairs: np.ndarray, names: pd.Series | None, count: int | None, first: int, size: int | None) -> Draft:
    """(e, 2), (2, e), or (e, 3) with weights. MATLAB keeps even whole numbers as doubles."""
    table = pairs.T if len(pairs) == 2 and (pairs.shape[1] != 2 or not first) else pairs
    if (
        table.ndim != 2
        or table.shape[1] not in (2, 3)
        or table.dtype.kind not in "iuf"
        or (table[:, :2] % 1 != 0).any()
    ):
        raise InputError(f"Its list of links, of shape {pairs.shape}, must be pairs of whole numbers.")
    lowest, highest = (int(table[:, :2].min()), int(table[:, :2].max())) if table.size else (first, first)
    first = 0 if lowest == 0 else first
    count = count or highest + 1 - first
    check_nodes(count, size)
    if lowest < first or highest >= count + first:
        raise InputError(f"Its links must join nodes numbered from {first} to {count + first - 1:,}.")
    index = pd.Index(pd.RangeIndex(first, first + count) if names is None else names).astype(str)
    weights = table[:, 2].astype(float) if table.shape[1] == 3 else None
    return Draft(index, table[:, :2].astype(int) - first, weights, format="list of links")


def _classes(labels: Any, class_names: Any, count: int, notes: list[str]) -> pd.Series | None:
    """Text, blank where unknown: from indices, names, or one column for each class."""
    if labels.size == 1 < count:
        notes.append("Its one label is that of the whole graph, so the nodes have no classes.")
        return None
    limits.check_memory(8 * math.prod(labels.shape), 0, f"its labels have the shape {labels.shape}")
    labels = np.squeeze(labels.toarray() if sparse.issparse(labels) else labels)
    if labels.shape[:1] != (count,):
        raise InputError(f"It has {count:,} nodes, but labels of shape {labels.shape}.")
    if labels.dtype.kind == "f" and (labels[np.isfinite(labels)] % 1).any():
        notes.append(f"Its labels were not used, as they are continuous. {TO_BIN}")
        return None
    if labels.ndim == 2:
        memberships = np.count_nonzero(labels, axis=1)
        if (several := np.count_nonzero(memberships > 1)) > 0:
            notes.append(f"{several:,} nodes are in several classes, and count as unknown. {TO_SPLIT}")
        labels = np.where(memberships == 1, labels.argmax(axis=1), -1)
    elif labels.dtype.kind not in "iuf" or set(np.unique(labels)) == {-1, 1}:
        return text_column(labels.tolist())
    if class_names is not None:
        return text_column([class_names[int(label)] if label >= 0 else "" for label in labels])
    return text_column(labels.tolist()).mask(labels < 0, "")
