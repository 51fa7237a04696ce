"""Calls on a Dask cluster, which end with the true cause if the cluster does."""

import logging
import time
import warnings
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib import import_module
from typing import Any

from netemb.core.errors import InputError, NetembError

PATIENCE_SECONDS, POLL_SECONDS = 5, 0.1
# A busy scheduler can be slow to answer, and a worker that Dask restarts is gone for a while.
LOST_SECONDS = 30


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


def map_on_cluster(
    function: Callable[..., bytes | str],
    calls: Sequence[tuple[tuple[Any, ...], str]],
    shared: Mapping[str, bytes],
    checkpoint: Callable[[], None],
    address: str,
) -> Generator[tuple[int, bytes | str], None, None]:
    """Each call's place and outcome, as it ends. A call is its arguments, and the key of a last one in `shared`."""
    with _quiet(), _connect(address) as client:
        # As tasks, not scattered data: the scheduler can send one again if its only holder dies.
        shipped = {key: client.submit(bytes, content, pure=False) for key, content in shared.items()}
        waiting = {
            client.submit(function, *arguments, shipped[key], pure=False): at
            for at, (arguments, key) in enumerate(calls)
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
                yield waiting.pop(future), outcome
