"""A sparse matrix times a thin dense one: the inner loop of everything that spreads values along links."""

from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic
from scipy import sparse

# On fewer rows, SciPy is quick enough, and a first fit need not wait for compiling.
MIN_ROWS = 10_000
LOOK_AHEAD, CACHE_LINE = 16, 64


def product(matrix: sparse.csr_array, rows: np.ndarray) -> np.ndarray:
    """matrix @ rows, with the same rounding. On a large network SciPy spends most of its time waiting for memory."""
    if len(rows) < MIN_ROWS:
        return matrix @ rows
    kind = np.result_type(matrix.dtype, rows.dtype)
    result = np.zeros((matrix.shape[0], rows.shape[1]), kind)
    _add_product(matrix.indptr, matrix.indices, matrix.data, np.ascontiguousarray(rows, kind), result)
    return result


@intrinsic
def _prefetch(_: Any, array: Any, position: Any) -> Any:
    """Ask for array.flat[position] ahead of its use. It is only a hint, so any position is safe."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        first = context.make_array(signature.args[0])(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(first, [arguments[1]]), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [address.type, *[cgutils.int32_t] * 3])
        to_read_and_keep = map(cgutils.int32_t, (0, 3, 1))
        builder.call(
            cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0"), [address, *to_read_and_keep]
        )

    return numba.void(array, numba.intp), emit


@numba.njit(cache=True, nogil=True)
def _add_product(
    starts: np.ndarray, columns: np.ndarray, values: np.ndarray, rows: np.ndarray, result: np.ndarray
) -> None:
    width, per_line = rows.shape[1], CACHE_LINE // rows.itemsize
    for row in range(len(result)):
        for entry in range(starts[row], starts[row + 1]):
            soon = columns[min(entry + LOOK_AHEAD, len(columns) - 1)] * width
            for offset in range(0, width + per_line - 1, per_line):
                _prefetch(rows, soon + offset)  # type: ignore[call-arg]
            value, other = values[entry], columns[entry]
            for at in range(width):
                result[row, at] += value * rows[other, at]
