"""Calls on a Dask cluster, which end with the true cause if the cluster does."""

import logging
import math
import time
import uuid
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any

from netemb.core.errors import InputError, NetembError
from netemb.jobs.worker import Cancelled

PATIENCE_SECONDS, POLL_SECONDS = 5, 0.1
# A busy scheduler can be slow to answer, and a worker that Dask restarts is gone for a while.
ANSWER_SECONDS, LOST_SECONDS = 30, 30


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


def _check_alive(client: Any, address: str, advice: str) -> None:
    """A request of our own, as the client's status lags behind the futures that a lost scheduler cancels."""
    try:
        client.sync(client.scheduler.identity, callback_timeout=ANSWER_SECONDS)
        client.wait_for_workers(1, timeout=LOST_SECONDS)
    except Exception as error:
        no_workers = "workers arrived" in str(error)
        cause = f"The scheduler at {address} " + ("has lost all its workers" if no_workers else "went away")
        raise NetembError(f"{cause}. {advice}") from error


def map_on_cluster(
    function: Callable[..., bytes | str],
    calls: Sequence[tuple[tuple[Any, ...], str]],
    shared: Mapping[str, bytes],
    checkpoint: Callable[[], None],
    address: str,
) -> Generator[tuple[int, bytes | str], None, None]:
    """Each call's place and outcome, as it ends. A call is its arguments, and the key of a last one in `shared`."""
    advice = "Finished cells are kept: run the grid again."
    with _quiet(), _connect(address) as client:
        # As tasks, not scattered data: the scheduler can send one again if its only holder dies.
        shipped = {key: client.submit(bytes, content, pure=False) for key, content in shared.items()}
        waiting = {
            client.submit(function, *arguments, shipped[key], pure=False): at
            for at, (arguments, key) in enumerate(calls)
        }
        while waiting:
            checkpoint()
            _check_alive(client, address, advice)
            time.sleep(POLL_SECONDS)
            for future in [future for future in waiting if future.done() and future.status != "lost"]:
                yield waiting.pop(future), _outcome(future, client, address, advice)


def _outcome(future: Any, client: Any, address: str, advice: str) -> bytes | str:
    try:
        return future.result()
    except Exception as error:
        _check_alive(client, address, advice)
        return f"The cluster could not run it ({type(error).__name__}). Is netemb on every worker?"


@dataclass
class _Line:
    """On a worker, a call's line to its client: what it has to report, and when the client last asked."""

    reports: deque[Any] = field(default_factory=deque)
    asked: float = field(default_factory=time.monotonic)


_lines: dict[str, _Line] = {}


def _with_line(token: str, function: Callable[..., bytes | str], *arguments: Any) -> bytes | str:
    def report(message: Any) -> None:
        if time.monotonic() - line.asked > 2 * LOST_SECONDS:
            raise Cancelled
        line.reports.append(message)

    line = _lines[token] = _Line()
    try:
        return function(*arguments, report=report)
    except Cancelled:
        return "It was cancelled."
    finally:
        del _lines[token]


def _collect(token: str, hang_up: bool) -> list[Any]:
    if not (line := _lines.get(token)):
        return []
    line.asked = -math.inf if hang_up else time.monotonic()
    return [line.reports.popleft() for _ in range(len(line.reports))]


def call_on_cluster(
    function: Callable[..., bytes | str], arguments: Sequence[Any], hear: Callable[[list[Any]], None], address: str
) -> bytes | str:
    """function(*arguments, report) on a worker. `hear` is often given what it has reported, and may raise to end it."""
    token, advice = uuid.uuid4().hex, "Nothing was stored: train it again."
    with _quiet(), _connect(address) as client:
        future = client.submit(_with_line, token, function, *arguments, pure=False)
        try:
            while not future.done() or future.status == "lost":
                _check_alive(client, address, advice)
                found = client.run(_collect, token, False, on_error="ignore")
                hear([message for messages in found.values() for message in messages])
                time.sleep(POLL_SECONDS)
        except (Cancelled, KeyboardInterrupt):
            client.run(_collect, token, True, on_error="ignore")
            raise
        except OSError:
            _check_alive(client, address, advice)
            raise
        return _outcome(future, client, address, advice)
