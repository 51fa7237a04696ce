"""A grid's cells on a Dask cluster. Networks go out and results come back as bytes, so no disk is shared."""

import logging
import tempfile
import threading
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar

from netemb.benchmark.grid import Cell, Outcomes, run_here
from netemb.core.errors import InputError, NetembError
from netemb.core.network import Network
from netemb.core.network_file import read_network, write_network
from netemb.runs.result import Source
from netemb.runs.spec import Spec
from netemb.runs.store import read_result, write_result

PATIENCE_SECONDS, POLL_SECONDS = 5, 0.1
# A busy scheduler can be slow to answer, and a worker that Dask restarts is gone for a while.
LOST_SECONDS = 30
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


def _connect(address: str) -> Any:
    from distributed import Client

    try:
        client = Client(address, timeout=PATIENCE_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answers at {address}. Start one with 'dask scheduler', and give the address it prints."
        ) from error
    try:
        client.wait_for_workers(1, timeout=3 * PATIENCE_SECONDS)
    except TimeoutError as error:
        client.close()
        raise InputError(f"The scheduler at {address} has no workers. Start one with 'dask worker'.") from error
    return client


@contextmanager
def _quiet() -> Iterator[None]:
    """Dask logs a traceback for each connection that drops. Our own message gives the cause."""
    try:
        # Importing it sets its loggers' levels.
        import_module("distributed")
    except ImportError as error:
        raise InputError("A scheduler needs Dask. In netemb's folder, run: pip install '.[dask]'") from error
    logs = {log: log.level for log in map(logging.getLogger, ("distributed", "distributed.client", "tornado"))}
    for log in logs:
        log.setLevel(logging.CRITICAL + 1)
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            yield
    finally:
        for log, level in logs.items():
            log.setLevel(level)


def _check_alive(client: Any, address: str) -> None:
    """A request of our own, as the client's status lags behind the futures that a lost scheduler cancels."""
    try:
        client.sync(client.scheduler.identity, callback_timeout=LOST_SECONDS)
        client.wait_for_workers(1, timeout=LOST_SECONDS)
    except Exception as error:
        no_workers = "workers arrived" in str(error)
        cause = f"The scheduler at {address} " + ("has lost all its workers" if no_workers else "went away")
        raise NetembError(f"{cause}. Finished cells are kept: run the grid again.") from error


def run_on_cluster(cells: Sequence[Cell], checkpoint: Callable[[], None], address: str) -> Outcomes:
    with _quiet(), _connect(address) as client:
        networks = {cell.network.hash: cell.network for cell in cells}
        # As tasks, not scattered data: the scheduler can send a network again if its only holder dies.
        shipped = {
            key: client.submit(bytes, _packed(write_network, network), key=f"network-{key}")
            for key, network in networks.items()
        }
        waiting = {
            client.submit(run_cell, cell.spec, cell.source, shipped[cell.network.hash], pure=False): cell
            for cell in cells
        }
        while waiting:
            checkpoint()
            _check_alive(client, address)
            time.sleep(POLL_SECONDS)
            for future in [future for future in waiting if future.done() and future.status != "lost"]:
                try:
                    outcome = future.result()
                except Exception as error:
                    _check_alive(client, address)
                    outcome = f"The cluster could not run it ({type(error).__name__}). Is netemb on every worker?"
                yield waiting.pop(future), outcome if isinstance(outcome, str) else _unpacked(read_result, outcome)
