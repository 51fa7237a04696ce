"""A run in another process or on another machine. Networks go out and results come back as bytes."""

import tempfile
import threading
import time
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from netemb.core.errors import InputError, TrainingError
from netemb.core.network import Network
from netemb.core.network_file import read_network, write_network
from netemb.core.sampling import sample
from netemb.jobs.cluster import call_on_cluster
from netemb.jobs.worker import Cancelled, failure_message
from netemb.models.base import Listener, Step
from netemb.runs.result import Result
from netemb.runs.run_file import read_result, write_result
from netemb.runs.runner import Scoring, run
from netemb.runs.source import Source
from netemb.runs.spec import Spec

PREVIEW_NODES, PREVIEW_SECONDS = 2_000, 0.4
Stored = TypeVar("Stored")
# A worker may have several threads, and a run's estimate of memory is for that run alone.
_ONE_AT_A_TIME = threading.Lock()


def _packed(write: Callable[[Stored, Path], None], item: Stored) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        write(item, path := Path(folder, "packed.npz"))
        return path.read_bytes()


def _unpacked(read: Callable[[Path], Stored], packed: bytes) -> Stored:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "packed.npz")).write_bytes(packed)
        return read(path)


def packed_network(network: Network) -> bytes:
    return _packed(write_network, network)


def unpacked_outcome(outcome: bytes | str) -> Result | str:
    return outcome if isinstance(outcome, str) else _unpacked(read_result, outcome)


@lru_cache(maxsize=2)
def _network(packed: bytes) -> Network:
    return _unpacked(read_network, packed)


def attempt(spec: Spec, network: Network, source: Source, listener: Listener, n_jobs: int | None) -> Result | str:
    """The result, or the reason that there is none."""
    try:
        return run(spec, network, source, listener, n_jobs)
    except Cancelled:
        raise
    except Exception as error:
        return failure_message(error)


def run_packed(
    spec: Spec, source: Source, n_jobs: int | None, packed: bytes, report: Callable[[Any], None] | None = None
) -> bytes | str:
    """Away from home: the packed result, or the reason that there is none. `report` hears Steps that can travel."""
    network, shown = _network(packed), -np.inf
    nodes = sample(network.n_nodes, PREVIEW_NODES)

    def listener(step: Step) -> None:
        nonlocal shown
        if report is None:
            return
        rows = None
        if step.embed and (step.done == 1 or time.monotonic() - shown > PREVIEW_SECONDS):
            rows, shown = step.embed(nodes), time.monotonic()
        report((step.done, dict(step.losses), rows, dict(step.scores) if isinstance(step, Scoring) else None))

    with _ONE_AT_A_TIME:
        outcome = attempt(spec, network, source, listener, n_jobs)
    return outcome if isinstance(outcome, str) else _packed(write_result, outcome)


def run_on_cluster(
    address: str, spec: Spec, network: Network, source: Source, listener: Listener, n_jobs: int | None = None
) -> Result:
    """As `run`, with the worker's cores, memory and GPU. A Step can embed only the sample of PREVIEW_NODES."""
    if reason := spec.build().data_refusal(spec.split.apply(network, spec.seed).visible):
        raise InputError(reason)
    last = Step(0)

    def hear(messages: list[Any]) -> None:
        nonlocal last
        for done, losses, rows, scores in messages:
            embed = None if rows is None else lambda _, rows=rows: rows
            listener(Step(done, losses, embed) if scores is None else Scoring(done, losses, embed, scores))
            last = Step(done) if scores is None else Scoring(done, scores=scores)
        listener(last)

    outcome = unpacked_outcome(
        call_on_cluster(run_packed, (spec, source, n_jobs, packed_network(network)), hear, address)
    )
    if isinstance(outcome, str):
        raise TrainingError(f"On the worker: {outcome}")
    return outcome
