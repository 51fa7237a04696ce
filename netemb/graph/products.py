"""A sparse matrix times a thin dense one: the inner loop of everything that spreads values along links."""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic
from scipy import sparse

from netemb.core.cores import by_rows
from netemb.graph.prefetch import LOOK_AHEAD, prefetch

# On fewer entries, SciPy is quick enough, and a first fit need not wait for compiling.
MIN_ENTRIES = 30_000
# The entries times columns in one core's piece.
PIECE = 3_000_000
CACHE = 4_000_000


def product(
    matrix: sparse.csr_array, rows: np.ndarray, finish: Callable[[np.ndarray, slice], object] = lambda *_: None
) -> np.ndarray:
    """matrix @ rows, with the same rounding. SciPy spends most of its time waiting for memory.

    `finish` may change each piece of the result in place, while that is still in its core's cache.
    """
    count, width = matrix.shape[0], rows.shape[1]
    if matrix.nnz < MIN_ENTRIES or width < 2:
        finish(result := matrix @ rows, slice(None))
        return result
    kind = np.result_type(matrix.dtype, rows.dtype)
    result, rows, values = (
        np.empty((count, width), kind),
        np.ascontiguousarray(rows, kind),
        matrix.data.astype(kind, copy=False),
    )

    def piece(part: slice) -> None:
        _multiply(matrix.indptr[part.start : part.stop + 1], matrix.indices, values, rows, result[part])
        finish(result[part], part)

    by_rows(piece, count, max(1, PIECE * count // ((matrix.nnz + count) * max(width, 16))))
    return result


@intrinsic(prefer_literal=True)
def _sum_lanes(_: Any, lanes: Any, columns: Any, values: Any, rows: Any, result: Any, span: Any) -> Any:
    """result[row, at : at + lanes] = values[start:end] @ rows[columns[start:end], at : at + lanes].

    span: (start, end, row, at, width). The sum stays in one vector register, which numba's loops never do.
    """

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        arrays = zip(signature.args[1:5], arguments[1:5], strict=True)
        places, weights, source, target = (
            context.make_array(kind)(context, builder, array).data for kind, array in arrays
        )
        start, end, row, at, width = cgutils.unpack_tuple(builder, arguments[5])
        vector = ir.VectorType(context.get_data_type(rows.dtype), lanes.literal_value)
        everywhere = ir.Constant(ir.VectorType(cgutils.int32_t, lanes.literal_value), None)

        def address(first: Any, line: Any) -> Any:
            return builder.bitcast(builder.gep(first, [builder.add(builder.mul(line, width), at)]), vector.as_pointer())

        total = cgutils.alloca_once_value(builder, ir.Constant(vector, None))
        with cgutils.for_range(builder, end, start) as loop:
            other = context.cast(builder, builder.load(builder.gep(places, [loop.index])), columns.dtype, numba.intp)
            value = builder.load(builder.gep(weights, [loop.index]))
            spread = builder.insert_element(ir.Constant(vector, None), value, cgutils.int32_t(0))
            term = builder.fmul(
                builder.shuffle_vector(spread, spread, everywhere), builder.load(address(source, other), align=4)
            )
            builder.store(builder.fadd(builder.load(total), term), total)
        builder.store(builder.load(total), address(target, row), align=4)

    return numba.void(lanes, columns, values, rows, result, numba.types.UniTuple(numba.intp, 5)), emit


@numba.njit(cache=True, nogil=True)
def _multiply(
    starts: np.ndarray, columns: np.ndarray, values: np.ndarray, rows: np.ndarray, result: np.ndarray
) -> None:
    width, is_large = rows.shape[1], rows.size * rows.itemsize > CACHE
    lanes = 16 if width >= 16 else 4 if width >= 4 else 2
    for row in range(len(result)):
        start, end = np.intp(starts[row]), np.intp(starts[row + 1])
        for entry in range(start + LOOK_AHEAD, np.minimum(end + LOOK_AHEAD, len(columns)) if is_large else 0):
            prefetch(rows, columns[entry])
        for at in range(0, width, lanes):
            # The last lanes overlap those before, so that none passes the end of a row.
            span = (start, end, row, min(at, width - lanes), width)
            if lanes == 16:
                _sum_lanes(16, columns, values, rows, result, span)  # type: ignore[call-arg]
            elif lanes == 4:
                _sum_lanes(4, columns, values, rows, result, span)  # type: ignore[call-arg]
            else:
                _sum_lanes(2, columns, values, rows, result, span)  # type: ignore[call-arg]
