"""A hint for compiled loops that jump about in memory: on a large network, they mostly wait for it."""

from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

# The entries by which a loop over a sparse matrix asks ahead, and the bytes that one request brings.
LOOK_AHEAD, CACHE_LINE = 16, 64


@intrinsic
def _prefetch(_: Any, array: Any, row: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        given = context.make_array(array)(context, builder, arguments[0])
        size, line = builder.extract_value(given.strides, 0), cgutils.intp_t(CACHE_LINE)
        first = builder.mul(context.cast(builder, arguments[1], row, numba.intp), size)
        # The row may start anywhere in a line.
        last = builder.add(first, builder.add(size, cgutils.intp_t(CACHE_LINE - 1)))
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        with cgutils.for_range_slice(builder, first, last, line) as (offset, _):
            address = builder.gep(builder.bitcast(given.data, cgutils.voidptr_t), [offset])
            builder.call(hint, [address, *map(cgutils.int32_t, (0, 3, 1))])  # To read, and to keep.

    return numba.void(array, row), emit


# prefetch(array, row) asks for array[row] ahead of its use. It is only a hint, so any row is safe.
prefetch: Any = _prefetch
