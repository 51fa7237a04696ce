"""The network, run and node that a tab is looking at. They live in its session and are mirrored in its URL."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

SHARED = ("network", "run", "node")


def _place() -> dict[str, str]:
    return st.session_state.setdefault("place", {})


def get(name: str) -> str | None:
    return _place().get(name)


def put(name: str, value: str | None) -> None:
    if name == "network" and get(name) not in (None, value):
        _place().clear()
    if value is None:
        _place().pop(name, None)
    else:
        _place()[name] = value


def read_url() -> None:
    """Follow the URL where it says something new: a fresh tab, a link, or the Back button."""
    written = st.session_state.get("written_url", {})
    asked = {name: st.query_params[name] for name in SHARED if name in st.query_params}
    if asked != written:
        for name, value in asked.items():
            put(name, value)
        st.session_state["written_url"] = asked


def write_url() -> None:
    for name in SHARED:
        if (value := get(name)) is None:
            st.query_params.pop(name, None)
        elif st.query_params.get(name) != value:
            st.query_params[name] = value
    st.session_state["written_url"] = dict(_place())


def picker(name: str, label: str, options: Sequence[str], describe: Callable[[str], str], **extra: Any) -> str:
    """A select box for one of the shared names. It falls back on the first option."""
    key, chosen = f"{name}_picker", get(name)
    if chosen is None or chosen not in options:
        chosen = options[0]
    put(name, chosen)
    st.session_state[key] = chosen
    st.selectbox(
        label,
        options,
        format_func=describe,
        key=key,
        on_change=lambda: put(name, st.session_state[key]),
        **extra,
    )
    return chosen
