"""How much memory there is for a run, and what to lower when it would not fit."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

import psutil

from netemb.errors import joined

CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")


def room() -> int:
    """The bytes that this process could grow to."""
    reachable = psutil.virtual_memory().available + psutil.swap_memory().free + psutil.Process().memory_info().rss
    with suppress(OSError, ValueError):
        return min(reachable, int(CONTAINER_LIMIT.read_text()))
    return reachable


def gigabytes(count: float) -> str:
    return f"{count / 1e9:,.1f} GB"


def what_to_lower(
    values: Mapping[str, int], lowest: Mapping[str, int], need: Callable[[Mapping[str, int]], int], most: int
) -> str | None:
    """Settings that bring the `need` down to `most`, found by halving whichever saves most. None if there are none."""
    changes: dict[str, int] = {}
    while need(changes) > most:
        halved = [changes | {name: max(value // 2, lowest[name])} for name, value in {**values, **changes}.items()]
        best = min(halved, key=need, default=changes)
        if need(best) >= need(changes):
            return None
        changes = best
    return joined(f"{name} to {value:,}" for name, value in changes.items())
