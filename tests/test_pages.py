"""Every page on odd networks, by Streamlit's own test runner. Clicks are tested in a browser."""

from pathlib import Path

import pytest
import streamlit as st
from odd import REFUSABLE, odd_networks, quick
from streamlit.testing.v1 import AppTest

import netemb
from netemb.runs.maps import Maps
from netemb.runs.store import Store
from netemb.ui.frame import PAGES

NETWORKS = odd_networks() | REFUSABLE


@pytest.fixture(autouse=True)
def fresh_services(monkeypatch):
    monkeypatch.setattr(Maps, "warm_up", lambda _: None)
    st.cache_resource.clear()


def opened(page, **query):
    app = AppTest.from_file(Path(__file__).parents[1] / "app.py", default_timeout=120).switch_page(PAGES[page][0])
    app.query_params.update(query)
    return app.run()


@pytest.mark.parametrize("name", NETWORKS)
def test_every_page_shows_what_applies_and_no_error(name):
    network, runs = NETWORKS[name], []
    netemb.keep(network, "odd")
    for key in ("netvae", "ovae", "influence"):
        if not quick(key).refusal(network):
            runs.append(netemb.train("odd", key, **quick(key).settings()))
            runs[-1].save()
    titles = {side: run.result.record.spec.title for side, run in zip(("first", "second"), runs, strict=False)}
    for page in PAGES:
        for run in runs if page == "Explore" and runs else [None]:
            place = {"run": run.id, "node": "0"} if run else {}
            app = opened(page, network="odd", projection="PCA", **titles, **place)
            assert not app.exception
            assert [error.value for error in app.error] == []
            assert bool(app.get("plotly_chart")) >= (page in ("Explore", "Compare") and bool(runs))


def test_a_run_that_was_deleted_elsewhere_gives_way_to_the_offer_of_a_new_one():
    run = netemb.train("karate", steps=2)
    run.save()
    app = opened("Explore", network="karate", projection="PCA", run=run.id)
    assert app.get("plotly_chart")
    Store().delete(run.id)
    app.run()
    assert ([button.label for button in app.button], len(app.error)) == (["Train NetVAE"], 0)
