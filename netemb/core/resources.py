"""What this computer can give a run: memory and a GPU. And what to lower when a run would not fit."""

import os
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

import psutil

from netemb.core.errors import InputError, joined
from netemb.core.network import Network

# Python with its libraries and scoring's samples; what a model's heavy libraries add; and each core's own pieces.
BASE_BYTES, LIBRARY_BYTES, CORE_BYTES = 450_000_000, 250_000_000, 40_000_000
CONTAINER = Path("/sys/fs/cgroup")


def scaling_bytes(network: Network) -> int:
    """What scaling its attributes takes. Dense vectors have no indices, and stay in single precision."""
    return sum((13 if block.kind == "vectors" else 32) * int(block.values.size) for block in network.blocks)


def gpu_refusal() -> str | None:
    import torch

    if torch.cuda.is_available():
        return None
    cause = "no NVIDIA GPU was found" if torch.version.cuda else "the installed torch is built without CUDA"
    return f"The device 'cuda' needs a GPU, and none is available: {cause}. Set the device to 'cpu'."


def stated_memory() -> int | None:
    if not (given := os.environ.get("NETEMB_MEMORY_GB")):
        return None
    if not re.fullmatch(r"\d+(\.\d*)?", given):
        raise InputError(f"NETEMB_MEMORY_GB must be a number, such as 12, not {given!r}.")
    return int(float(given) * 1e9)


def free_memory(network: Network) -> int:
    """The bytes that work on this network could have. The libraries and the network are part of any such work."""
    if (stated := stated_memory()) is not None:
        return stated
    return unused_memory() + min(psutil.Process().memory_info().rss, BASE_BYTES + LIBRARY_BYTES + network.nbytes)


def unused_memory() -> int:
    """Within the limits of a container, and of `ulimit -v`."""
    free = psutil.virtual_memory().available
    with suppress(OSError, RuntimeError):
        free += psutil.swap_memory().free
    with suppress(OSError, ValueError, IndexError):
        used = re.findall(r"^anon (\d+)", (CONTAINER / "memory.stat").read_text(), re.MULTILINE)[0]
        free = min(free, int((CONTAINER / "memory.max").read_text()) - int(used))
    if hasattr(psutil, "RLIMIT_AS") and (cap := psutil.Process().rlimit(psutil.RLIMIT_AS)[0]) != psutil.RLIM_INFINITY:
        free = min(free, cap - psutil.Process().memory_info().vms)
    return free


def memory_phrase(need: int, free: int) -> str:
    return f"about {need / 1e9:,.1f} GB of memory, and {free / 1e9:,.1f} GB is free"


def what_to_lower(
    values: Mapping[str, int], lowest: Mapping[str, int], need: Callable[[Mapping[str, int]], int], limit: int
) -> str | None:
    """Settings that bring the `need` down to `limit`, found by halving whichever saves most. None if there are none."""
    changes: dict[str, int] = {}
    while need(changes) > limit:
        halved = [changes | {name: max(value // 2, lowest[name])} for name, value in {**values, **changes}.items()]
        best = min(halved, key=need, default=changes)
        if need(best) >= need(changes):
            return None
        changes = best
    return joined(f"{name} to {value:,}" for name, value in changes.items())
