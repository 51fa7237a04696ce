"""What surrounds every page."""

from collections.abc import Callable
from pathlib import Path

import streamlit as st

from netemb.ui import progress, services, state, text

PAGES = {
    "Train": ("app.py", "play_circle"),
    "Explore": ("pages/Explore.py", "scatter_plot"),
    "Compare": ("pages/Compare.py", "compare"),
    "Influence": ("pages/Influence.py", "account_tree"),
    "Benchmark": ("pages/Benchmark.py", "leaderboard"),
    "Data": ("pages/Data.py", "upload_file"),
    "Runs": ("pages/Runs.py", "history"),
}


def page_link(title: str, label: str | None = None, **query: str) -> None:
    path, icon = PAGES[title]
    st.page_link(path, label=label or title, icon=f":material/{icon}:", query_params=query)


def show_page(title: str, view: Callable[[], None]) -> None:
    st.set_page_config(f"{title} · netemb", "🕸️", layout="wide", initial_sidebar_state=240)
    st.html(Path(__file__).with_name("style.css"))
    state.read_url()
    st.session_state["watched"] = set()
    with st.sidebar, st.container(gap="xxsmall"):
        text.write("netemb", "brand")
        st.space("xsmall")
        for name in PAGES:
            page_link(name)
    st.title(title, anchor=False)
    with text.errors_shown():
        view()
    state.write_url()
    with st.sidebar:
        progress.show_other_jobs()
        if unsaved := list(services.store().unsaved.values()):
            runs = "One finished run" if len(unsaved) == 1 else f"{len(unsaved)} finished runs"
            text.error(f"{runs} will be gone when the server stops. {unsaved[-1].reason}")
            st.button("Save again", on_click=services.store().save_again, icon=":material/save:")
    # Last, so that compiling UMAP does not slow the first page.
    services.maps()
