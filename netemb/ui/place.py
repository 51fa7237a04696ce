"""What a tab is looking at: one value, held in its URL. Pages are drawn from it, and gestures only change it."""

from collections import deque
from collections.abc import Mapping
from typing import Any, get_origin

import streamlit as st
from pydantic import BaseModel, ConfigDict, ValidationError
from streamlit.runtime.scriptrunner import get_script_run_ctx

from netemb.models import FEATURED_MODELS

Query = dict[str, list[str]]


class Place(BaseModel):
    """Everything goes by its id. None leaves the choice to the page."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    network: str | None = None
    run: str | None = None
    # The run to go back to, on a page that has no use for it.
    parked: str | None = None
    node: str | None = None
    group: str | None = None
    search: str = ""
    tab: str | None = None
    # Maps. hidden: the legend's entries, each as 'colouring:code'.
    projection: str = "UMAP"
    colour: str | None = None
    hidden: tuple[str, ...] = ()
    layout: bool | None = None
    captions: bool = True
    links: bool = False
    solid: bool = False
    communities: int | None = None
    # Train. settings: each as 'model.name=value'. known: in per cent.
    models: tuple[str, ...] = FEATURED_MODELS
    settings: tuple[str, ...] = ()
    seed: int = 0
    known: float | None = None
    hold_out: bool = False
    # Compare.
    first: str | None = None
    second: str | None = None
    degrees: str = "CCDF"
    graph: str | None = None
    k: int | None = None
    wins: str | None = None
    # Influence. marks: each as 'class index:node'. base_rate: in per cent.
    order: str | None = None
    what_if: tuple[str, ...] = ()
    were: str | None = None
    labels_from: str | None = None
    column: str | None = None
    marks: tuple[str, ...] = ()
    sought: str | None = None
    base_rate: float | None = None
    cases: int | None = None
    # Benchmark.
    grid: str = "own"
    networks: tuple[str, ...] = ("scipy-modules", "karate")
    rivals: tuple[str, ...] = ("netvae", "ovae", "svd")
    task: str = "nodes"
    seeds: int | None = None
    metric: str | None = None
    device: str = "cpu"
    # Runs.
    format: str | None = None
    positions: str = "PCA"

    def moved(self, **changes: Any) -> "Place":
        """With these changes, and without whatever belonged to what they replace."""
        changed = [name for name, value in changes.items() if getattr(self, name) != value]
        gone = {name: Place.model_fields[name].default for owner in changed for name in _BELONGS_TO.get(owner, ())}
        return Place(**dict(self) | gone | changes)

    def query(self) -> Query:
        """What differs from the defaults. An empty list is one empty value."""
        values = self.model_dump(exclude_defaults=True).items()
        return {name: [*value] or [""] if isinstance(value, tuple) else [str(value)] for name, value in values}

    @classmethod
    def of(cls, query: Mapping[str, list[str]]) -> tuple["Place", list[str]]:
        """The place, and the parts of the query that it cannot take."""
        given = {
            name: tuple(filter(None, values)) if get_origin(field.annotation) is tuple else values[-1]
            for name, field in cls.model_fields.items()
            if (values := query.get(name))
        }
        try:
            return cls.model_validate(given), []
        except ValidationError as error:
            wrong = {str(fault["loc"][0]) for fault in error.errors()}
            place = cls.model_validate({name: value for name, value in given.items() if name not in wrong})
            return place, [f"{name}={given[name]}" for name in sorted(wrong)]


_OF_A_TRACE = ("what_if", "were")
_BELONGS_TO = {
    "network": (
        *"run parked node group search colour hidden layout known order labels_from column".split(),
        *"marks sought base_rate cases communities k wins".split(),
        *_OF_A_TRACE,
    ),
    "communities": ("hidden",),
    "run": ("communities", "order", "marks", "sought", "labels_from", *_OF_A_TRACE),
    "node": _OF_A_TRACE,
    "order": _OF_A_TRACE,
    "grid": ("seeds", "metric"),
    "task": ("metric",),
}


def here() -> Place:
    return st.session_state["place"]


def go(**changes: Any) -> None:
    st.session_state["place"] = here().moved(**changes)


def pin(**choices: Any) -> None:
    """Spell out what the page chose for itself, so that the URL gives the same tomorrow. Nothing else changes."""
    st.session_state["place"] = here().model_copy(update=choices)


def read_url(page: str) -> list[str]:
    """Follow the URL after a load, a link or Back. Returns the parts of it that mean nothing.

    At other times the session knows better: a quick second click arrives with the URL from before the first.
    """
    asked, context = _asked(), get_script_run_ctx()
    recent = st.session_state.setdefault("recent_urls", deque(maxlen=20))
    if st.session_state.get("page") == page and asked in recent and not (context and context.is_history_navigation):
        return []
    st.session_state["place"], wrong = Place.of(asked)
    st.session_state["page"] = page
    recent.append(asked)
    return wrong


def write_url() -> None:
    """In one step, as each is an entry in the browser's history."""
    if (query := here().query()) != _asked():
        st.session_state["recent_urls"].append(query)
        st.query_params.from_dict(query)


def _asked() -> Query:
    return {name: st.query_params.get_all(name) for name in st.query_params}
