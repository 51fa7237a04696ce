"""What all tabs share: the store, the two workers, and the runs that are open."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

import numpy as np
import streamlit as st
from cachetools import LRUCache, cached

from netemb.core.cores import job_count
from netemb.core.network import Network
from netemb.evaluation.scores import CLASSIFIERS
from netemb.jobs.worker import Job, Worker
from netemb.maps.cache import Maps
from netemb.maps.groups import Groups
from netemb.models import DEFAULT_MODEL, MODELS
from netemb.runs.comparing import Matched, matched
from netemb.runs.jobs import LANES, TrainingJob
from netemb.runs.result import Record, Result
from netemb.runs.source import Source
from netemb.runs.spec import Spec
from netemb.runs.store import Store

OPEN_BYTES = 2_500_000_000
Derived = TypeVar("Derived")


@st.cache_resource(show_spinner=False)
def store() -> Store:
    return Store()


@st.cache_resource(show_spinner=False)
def trainer() -> Worker:
    # numba loads a classifier's loops when it is first called, and after an install compiles them.
    trials = [partial(classify, np.eye(4), np.arange(4) % 2) for _, classify, _ in CLASSIFIERS.values()]
    return Worker([MODELS[DEFAULT_MODEL].load_libraries, *trials], LANES if job_count() > 1 else 1)


@st.cache_resource(show_spinner=False)
def maps() -> Maps:
    made = Maps(store().folder)
    made.warm_up()
    return made


@st.cache_resource(show_spinner=False)
def groups() -> Groups:
    return Groups(store().folder)


def record(run_id: str | None) -> Record | None:
    """For an id from a URL, which may be anything."""
    return store().record(run_id) if run_id and run_id.isalnum() else None


@dataclass(frozen=True)
class _OpenRun:
    result: Result
    derived: dict[Callable[..., Any], Any] = field(default_factory=dict)


def _weight(run: _OpenRun) -> int:
    """However small or large the runs are, at most twelve stay open, and at least two."""
    return min(max(run.result.nbytes, OPEN_BYTES // 12), OPEN_BYTES // 2)


# A click starts a new script thread while the old one runs on. The condition keeps both from reading one run.
@cached(LRUCache(OPEN_BYTES, _weight), lambda record: (record.id, record.created), condition=threading.Condition())
def _open(record: Record) -> _OpenRun:
    return _OpenRun(store().result(record.id, with_weights=False))


def result(record: Record) -> Result:
    return _open(record).result


def derived(record: Record, make: Callable[..., Derived], *more: Any) -> Derived:
    """make(result, *more), worked out once and let go with the run, so that it never holds a closed run open."""
    run = _open(record)
    if make not in run.derived:
        run.derived[make] = make(run.result, *more)
    return run.derived[make]


@cached(LRUCache(64), lambda record, make: (record.id, record.created, make), condition=threading.Condition())
def digest(record: Record, make: Callable[[Result], Derived]) -> Derived:
    """make(result), for something small that outlives the open run. Compare reads more runs than may stay open."""
    return make(result(record))


@cached(
    LRUCache(24),
    lambda record, other, _: (record.id, record.created, other.id, other.created),
    condition=threading.Condition(),
)
def matched_with(record: Record, other: Record, network: Network) -> Matched:
    return matched(result(record), result(other), network)


def train(spec: Spec, network: Network, source: Source, scheduler: str | None = None) -> Job | None:
    """Queue the run, unless it is stored already."""
    if store().record(spec.id):
        return None
    return trainer().submit(TrainingJob(spec, network, source, store(), scheduler))
