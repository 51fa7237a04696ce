"""A grid's cells on a Dask cluster. Networks go out and results come back as bytes, so no disk is shared."""

import tempfile
import threading
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

from netemb.benchmark.grid import Cell, Outcomes, run_here
from netemb.core.network import Network
from netemb.core.network_file import read_network, write_network
from netemb.jobs.cluster import map_on_cluster
from netemb.runs.result import Source
from netemb.runs.run_file import read_result, write_result
from netemb.runs.spec import Spec

Stored = TypeVar("Stored")
# A worker may have several threads, and torch's generator and thread count belong to the whole process.
_ONE_AT_A_TIME = threading.Lock()


def _packed(write: Callable[[Stored, Path], None], item: Stored) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        write(item, path := Path(folder, "packed.npz"))
        return path.read_bytes()


def _unpacked(read: Callable[[Path], Stored], packed: bytes) -> Stored:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "packed.npz")).write_bytes(packed)
        return read(path)


@lru_cache(maxsize=2)
def _network(packed: bytes) -> Network:
    return _unpacked(read_network, packed)


def run_cell(spec: Spec, source: Source, packed_network: bytes) -> bytes | str:
    """On a worker: the packed result, or the reason that there is none."""
    with _ONE_AT_A_TIME:
        [(_, outcome)] = run_here([Cell(spec, _network(packed_network), source)], lambda: None)
    return outcome if isinstance(outcome, str) else _packed(write_result, outcome)


def run_on_cluster(cells: Sequence[Cell], checkpoint: Callable[[], None], address: str) -> Outcomes:
    networks = {cell.network.hash: cell.network for cell in cells}
    packed = {key: _packed(write_network, network) for key, network in networks.items()}
    calls = [((cell.spec, cell.source), cell.network.hash) for cell in cells]
    with closing(map_on_cluster(run_cell, calls, packed, checkpoint, address)) as outcomes:
        for at, outcome in outcomes:
            yield cells[at], outcome if isinstance(outcome, str) else _unpacked(read_result, outcome)
