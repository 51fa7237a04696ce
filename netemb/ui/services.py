"""What all tabs share: the store, the two workers, and the networks and runs that are open."""

from functools import lru_cache

import streamlit as st

from netemb.models import MODELS
from netemb.network import Network
from netemb.runs.jobs import Job, Worker
from netemb.runs.maps import Maps
from netemb.runs.result import Record, Result, Source
from netemb.runs.spec import Spec
from netemb.runs.store import Store
from netemb.runs.training_job import TrainingJob


@st.cache_resource(show_spinner=False)
def store() -> Store:
    return Store()


@st.cache_resource(show_spinner=False)
def trainer() -> Worker:
    return Worker(warm_up=MODELS["netvae"].load_libraries)


@st.cache_resource(show_spinner=False)
def maps() -> Maps:
    made = Maps(store())
    made.warm_up()
    return made


def result(record: Record) -> Result:
    return _result(record.id, record.created)


@lru_cache(maxsize=12)
def _result(run_id: str, _created: str) -> Result:
    return store().result(run_id)


def train(spec: Spec, network: Network, source: Source) -> Job | None:
    """Queue the run, unless it is stored already."""
    if store().record(spec.id):
        return None
    return trainer().submit(TrainingJob(spec, network, source, store()))
