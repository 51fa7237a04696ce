"""What surrounds every page."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import streamlit as st

from netemb.ui import place, progress, services, text

PAGES = {
    "Train": ("app.py", "play_circle"),
    "Explore": ("pages/Explore.py", "scatter_plot"),
    "Compare": ("pages/Compare.py", "compare"),
    "Influence": ("pages/Influence.py", "account_tree"),
    "Benchmark": ("pages/Benchmark.py", "leaderboard"),
    "Data": ("pages/Data.py", "upload_file"),
    "Runs": ("pages/Runs.py", "history"),
}
# The output that a run must have to be shown there.
NEEDS = {"Explore": "embedding", "Influence": "predictions"}


def page_link(title: str, label: str | None = None, to: place.Place | None = None, **changes: Any) -> None:
    path, icon = PAGES[title]
    query = (to or place.here()).moved(**changes).query()
    st.page_link(path, label=label or title, icon=f":material/{icon}:", query_params=query)


def beside_title() -> Any:
    """Where a page puts a wide picker."""
    return st.session_state["beside_title"]


def _carried_to(page: str) -> place.Place:
    """The place, with a run that the page can show. Train would take a run's settings in place of its own."""
    here = place.here()

    def suits(run: str) -> bool:
        record = services.record(run)
        return page != "Train" and (page not in NEEDS or record is None or NEEDS[page] in record.outputs)

    if page == st.session_state["page"]:
        return here
    runs = [run for run in dict.fromkeys([here.run, here.parked]) if run and (run == here.run or services.record(run))]
    run = next(filter(suits, runs), None)
    parked = next((other for other in runs if other != run), None)
    return here.model_copy(update={"run": run, "parked": parked, "tab": None})


def _navigation(slot: Any) -> None:
    with slot.container(gap="xxsmall"):
        text.write("netemb", "brand")
        st.space("xsmall")
        for name in PAGES:
            page_link(name, to=_carried_to(name))


def show_page(title: str, view: Callable[[], None]) -> None:
    st.set_page_config(f"{title} · netemb", "🕸️", layout="wide", initial_sidebar_state=240)
    st.html(Path(__file__).with_name("style.css"))
    if wrong := place.read_url(title):
        st.toast(text.literal(f"This part of the address means nothing, and was left out: {', '.join(wrong)}."))
    st.session_state["watched"], asked, links = set(), place.here(), st.sidebar.empty()
    _navigation(links)
    with st.container(horizontal=True, vertical_alignment="center", key="heading"):
        st.title(title, anchor=False, width="content")
        st.session_state["beside_title"] = st.container(horizontal=True, horizontal_alignment="right")
    with text.errors_shown():
        view()
    if place.here() != asked:
        _navigation(links)
    place.write_url()
    with st.sidebar:
        progress.show_other_jobs()
        if unsaved := list(services.store().unsaved.values()):
            runs = "One finished run" if len(unsaved) == 1 else f"{len(unsaved)} finished runs"
            text.error(f"{runs} will be gone when the server stops. {unsaved[-1].reason}")
            st.button("Save again", on_click=services.store().save_again, icon=":material/save:")
    # Last, so that compiling UMAP does not slow the first page.
    services.maps()
