"""The limits on size and nesting. Each is checked before the memory is taken."""

from netemb.core.errors import InputError
from netemb.core.resources import stated_memory, unused_memory

MAX_BYTES = 1 << 30
MAX_UNPACKED = 1 << 30
MAX_NESTING = 100
MAX_NODES = 10_000_000
MAX_COLUMNS = 50_000
# Reading may take this many times a file's unpacked size, or for a small file this many bytes.
MAX_GROWTH, ALWAYS_ALLOWED = 10, 1_000_000_000
# The peak for each of a table's cells and rows, beside the copies of its text; and for each Python object that a
# parser makes. benchmarks/reading_memory.py sets them against measurements.
CELL_BYTES, ROW_BYTES, TEXT_COPIES, OBJECT_BYTES = 24, 14, 3, 100
TOO_DEEP = f"It nests deeper than the limit of {MAX_NESTING} levels."


def refuse_past(size: int, limit: int, what: str) -> None:
    if size > limit:
        raise InputError(f"{what}, and the limit is {limit:,}. It is too large: import a part of it.")


def check_memory(need: int, size: int, what: str) -> None:
    """`need` is an estimate, for a file whose unpacked `size` is given. `what` says why it is so much."""
    if need <= ALWAYS_ALLOWED // 20:
        return
    if (allowed := stated_memory()) is None:
        allowed = min(max(MAX_GROWTH * size, ALWAYS_ALLOWED), unused_memory())
    if need > allowed:
        raise InputError(
            f"It is too large to read: {what}, which would take about {need / 1e9:,.1f} GB of memory, and the limit is "
            f"{allowed / 1e9:,.1f} GB. Import a part of it, or raise the limit with NETEMB_MEMORY_GB."
        )


def check_table(rows: int, columns: int, size: int) -> None:
    need = TEXT_COPIES * size + rows * (ROW_BYTES + columns * CELL_BYTES)
    check_memory(need, size, f"it has {rows:,} rows of {columns:,} columns")


def check_objects(count: int, size: int) -> None:
    check_memory(3 * size + OBJECT_BYTES * count, size, f"it has some {count:,} values")


def check_nodes(count: int, size: int | None = None) -> None:
    """A few bytes can declare millions of nodes. Give the file's `size` then, and none if it names each."""
    need = 2 * OBJECT_BYTES * count
    if size is not None:
        refuse_past(count, MAX_NODES, f"It declares {count:,} nodes")
    check_memory(need, need if size is None else size, f"it has some {count:,} nodes")
