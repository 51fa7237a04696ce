"""CSR matrices: making them, checking them, and giving them new values."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from scipy import sparse

from netemb.core.cores import by_rows
from netemb.core.errors import InputError

Matrix: TypeAlias = sparse.csr_array | np.ndarray
# The rows of a tall matrix that one core takes at a time.
TALL = 25_000


def dense(matrix: Matrix) -> np.ndarray:
    return matrix if isinstance(matrix, np.ndarray) else matrix.toarray()


def nbytes(matrix: Matrix) -> int:
    return matrix.nbytes if isinstance(matrix, np.ndarray) else 12 * int(matrix.nnz)


def hstack(parts: Sequence[Matrix], dtype: Any = None) -> Matrix:
    """Dense if every part that has columns is dense, and otherwise CSR. A lone part is not copied."""
    parts = [part for part in parts if part.shape[1]] or parts[:1]
    if len(parts) == 1:
        return parts[0] if dtype is None else parts[0].astype(dtype, copy=False)
    if all(isinstance(part, np.ndarray) for part in parts):
        return np.hstack(parts, dtype=dtype)
    return sparse.hstack([sparse.csr_array(part) for part in parts], format="csr", dtype=dtype)


def entry_rows(matrix: sparse.csr_array) -> np.ndarray:
    """The row of each stored entry."""
    return np.repeat(np.arange(matrix.shape[0], dtype=matrix.indices.dtype), np.diff(matrix.indptr))


def with_values(matrix: sparse.csr_array, values: np.ndarray) -> sparse.csr_array:
    """The same pattern, holding other values."""
    return sparse.csr_array((values, matrix.indices, matrix.indptr), shape=matrix.shape)


def from_pairs(pairs: np.ndarray, n_nodes: int) -> sparse.csr_array:
    """An (n, n) matrix with a 1 for each of the (e, 2) pairs, however often it is listed."""
    matrix = sparse.csr_array((np.ones(len(pairs)), (pairs[:, 0], pairs[:, 1])), shape=(n_nodes, n_nodes))
    matrix.data[:] = 1
    return matrix


def square(matrix: Any, what: str, n_nodes: int | None = None) -> sparse.csr_array:
    """A checked CSR copy, with a row and a column for each node."""
    links = finite_csr(matrix, what)
    rows, columns = links.shape
    if rows == 0:
        raise InputError(f"{what} has no nodes.")
    if rows != columns or n_nodes not in (None, rows):
        raise InputError(f"{what} must have one row and one column per node, but is {rows:,} x {columns:,}.")
    return links


def undirected(matrix: Any, what: str, n_nodes: int | None = None) -> sparse.csr_array:
    """A checked, symmetric CSR matrix of positive weights, without self-loops."""
    links = square(matrix, what, n_nodes)
    if (links.data < 0).any():
        raise InputError(f"{what} has negative weights. Drop those links, or take their absolute values.")
    links.data[entry_rows(links) == links.indices] = 0
    return _canonical(links.maximum(links.T))


def _canonical(matrix: sparse.csr_array) -> sparse.csr_array:
    """One layout for one content, so that hashes agree. scikit-learn wants 32-bit indices."""
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    matrix.indices, matrix.indptr = sparse.safely_cast_index_arrays(matrix, np.int32)
    return matrix


def finite_csr(matrix: Any, what: str) -> sparse.csr_array:
    try:
        source = matrix if sparse.issparse(matrix) else np.asarray(matrix, dtype=np.float64)
        result = sparse.csr_array(source, dtype=np.float64, copy=True)
    except (TypeError, ValueError) as error:
        raise InputError(f"{what} must be a two-dimensional matrix of numbers.") from error
    if result.ndim != 2:
        raise InputError(f"{what} must be a two-dimensional matrix of numbers.")
    if not np.isfinite(result.data).all():
        raise InputError(f"{what} has missing or infinite values. Fill them in, or drop them.")
    return _canonical(result)


def gram(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """first.T @ second, for tall matrices."""
    return np.sum(by_rows(lambda part: first[part].T @ second[part], len(first), TALL), axis=0)


def turned(rows: Matrix, axes: np.ndarray) -> np.ndarray:
    """rows @ axes, for a tall matrix."""
    result = np.empty((rows.shape[0], axes.shape[1]), np.result_type(rows.dtype, axes.dtype))
    by_rows(lambda part: np.copyto(result[part], rows[part] @ axes), len(result), TALL)
    return result
