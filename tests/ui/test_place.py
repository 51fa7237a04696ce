"""A page shows what was asked for, or says why not. Back, the map and the tables are tested in a browser."""

import threading

import numpy as np
import pandas as pd
import pytest
from app_runner import opened, said, scenes, widget
from hypothesis import given
from hypothesis import strategies as st

import netemb
from netemb.datasets import kept
from netemb.evaluation.splits import Split
from netemb.jobs.worker import Job
from netemb.models import base
from netemb.runs.names import SHOWN, run_names
from netemb.runs.spec import Spec
from netemb.runs.store import Store
from netemb.ui import services
from netemb.ui.place import Place

pytestmark = pytest.mark.usefixtures("fresh_services")


def stored(*arguments, **more):
    run = netemb.train(*arguments, **more)
    run.save()
    return run


def press(app, label, at=0):
    return [button for button in app.button if button.label == label][at].click().run()


def finished(app):
    assert all(job.finished.wait(120) for job in services.trainer().active())
    return app.run()


@pytest.fixture
def held_worker():
    """Jobs queue behind this one, until the test ends."""
    job, gate = Job("gate", "Gate"), threading.Event()
    job.work = gate.wait
    services.trainer().submit(job)
    yield
    for waiting in services.trainer().active():
        waiting.cancel()
    gate.set()


TEXT = st.text(min_size=1, max_size=8)


@given(
    st.builds(
        Place,
        node=st.none() | TEXT,
        search=TEXT,
        hidden=st.lists(TEXT).map(tuple),
        models=st.lists(TEXT).map(tuple),
        known=st.none() | st.floats(0, 100),
        layout=st.none() | st.booleans(),
        seed=st.integers(),
    )
)
def test_a_place_comes_back_from_its_query(place):
    assert Place.of(place.query()) == (place, [])


def test_a_part_of_an_address_that_means_nothing_is_named():
    app = opened("Train", network="karate", seed="x")
    assert "seed=x" in app.toast[0].value.replace("\\", "")


def test_a_runs_id_is_enough_on_every_page():
    asked, _ = stored("karate", "svd"), stored("karate", "svd", seed=1)
    stored("calls", "svd")
    for page in ("Explore", "Runs", "Train"):
        app = opened(page, run=asked.id, projection="PCA")
        assert (app.query_params["network"], app.query_params["run"]) == ("karate", asked.id)
        assert ("seed 0, on karate" if page == "Runs" else "all 34 nodes are drawn") in said(app)
    assert (f"Run {asked.id}" in said(app), widget(app, "number_input", "Seed").value) == (True, 0)


@pytest.mark.parametrize("page", ["Explore", "Influence", "Runs", "Train"])
@pytest.mark.parametrize("missing", ["0123456789ab", "../x"])
def test_a_missing_run_is_named_and_no_other_takes_its_place(page, missing):
    stored("karate", "influence", known=0.5)
    app = opened(page, network="karate", run=missing)
    assert f"The run {missing} is not stored" in said(app)
    assert (app.query_params["run"], scenes(app), len(app.error)) == (missing, [], 0)
    assert "Download" not in [button.proto.label for button in app.get("download_button")]
    assert page not in ("Explore", "Influence") or len(widget(app, "selectbox", "Run").options) == 1


@pytest.mark.parametrize(
    ("page", "field"), [("Explore", "network"), ("Compare", "first"), ("Benchmark", "grid"), ("Influence", "node")]
)
@pytest.mark.slow
def test_nor_does_another_network_model_grid_or_node(page, field):
    stored("karate", "influence", known=0.5)
    app = opened(page, **{"network": "karate", field: "nothing"})
    assert "'nothing'" in said(app)
    assert (app.query_params[field], scenes(app), "its trace" in said(app).replace("one for its trace", "")) == (
        "nothing",
        [],
        False,
    )


def test_a_cancelled_card_shows_no_older_run_and_stops_no_other(held_worker):
    stored("karate", "svd")
    app = opened("Train", network="karate", models=["svd", "line"])
    assert scenes(app)
    widget(app, "number_input", "Seed").set_value(1).run()
    press(press(app, "Train"), "Cancel").run()
    assert ("Cancelled. Nothing was stored" in said(app), scenes(app)) == (True, [])
    assert [job.title for job in services.trainer().active()] == ["Gate", "LINE on karate"]


@pytest.mark.parametrize(("label", "value", "message"), [("Dimension", 1024, "not 1024"), ("Seed", -1, "not -1")])
def test_a_value_past_its_limit_trains_nothing_even_if_train_is_pressed_at_once(label, value, message):
    app = opened("Train", network="karate", models="svd")
    widget(app, "number_input", label).set_value(value)
    finished(press(app, "Train"))
    assert (message in said(app), app.button[0].disabled, Store().records()) == (True, True, [])


def test_compare_keeps_its_model_when_the_network_changes():
    netemb.keep(netemb.load("karate").replace(labels=None, classes=None), "bare")
    app = opened("Compare", network="bare", second="svd")
    widget(app, "selectbox", "First model").set_value("label-propagation").run()
    widget(app, "selectbox", "Network").set_value("karate").run()
    finished(press(app, "Train the 6 missing runs"))
    assert {record.spec.model for record in Store().records()} == {"label-propagation", "svd"}


def test_the_runs_of_a_network_whose_name_was_taken_can_be_picked(karate):
    netemb.keep(karate, "mine")
    old = stored("mine", "svd")
    kept.forget("mine")
    netemb.keep(netemb.load([(1, 2), (2, 3)]), "mine")
    app = opened("Explore", network="mine", projection="PCA")
    assert "no run to explore" in said(app)
    widget(app, "selectbox", "Network").set_value(karate.hash).run()
    assert (app.query_params["run"], "all 34 nodes" in said(app)) == (old.id, True)


def test_runs_are_named_by_what_sets_them_apart(karate):
    shared = {"dimension": 32, "learning_rate": 0.002, "kl_weight": 0.5}
    specs = [Spec.of(karate, "netvae", shared | {"steps": steps}) for steps in (40, 80)]
    specs += [Spec.of(karate, "influence", split=Split(given=(("0", "a"), (node, "a")))) for node in "12"]
    specs += [Spec.of(karate, "ovae", shared, seed=1), Spec.of(karate, "ovae", shared, seed=2), Spec.of(karate, "ovae")]
    names = list(run_names(specs).values())
    assert [name.split(",")[0] for name in names[:4]] == [
        "NetVAE (steps=40",
        "NetVAE (steps=80",
        "Influence (with 1",
        "Influence (with 2",
    ]
    assert len({name[:SHOWN] for name in names}) == len(specs)


def test_a_node_shows_its_own_values_and_a_gap_as_a_gap():
    nodes = pd.DataFrame({"id": range(4), "age": [30, None, 50, 70], "pets": [1, 1, 0, 2]})
    run = stored(netemb.load([(0, 1), (1, 2), (2, 3)], nodes), "svd")
    text = said(opened("Explore", run=run.id, node="1", projection="PCA"))
    assert all(fact in text for fact in ("<span>age</span> <b>blank</b>", "<span>pets</span> <b>1</b>"))
    assert "= 50" not in text
    counts = netemb.Network(1 - np.eye(3), [[1, 0], [2, 5], [3, 4]], vocabulary=["calls", "texts"])
    assert "calls = 1" in said(opened("Explore", run=stored(counts, "svd").id, node="0", projection="PCA"))


def test_a_collapsed_embedding_is_a_failed_run(monkeypatch):
    settings = {"learning_rate": 1.0, "seed": 5, "hold_out_links": True}
    with pytest.raises(netemb.TrainingError, match="collapsed"):
        netemb.train("karate", "netvae", **settings)
    monkeypatch.setattr(base, "collapse", lambda *_: None)
    app = opened("Explore", run=stored("karate", "netvae", **settings).id)
    assert ("failed, so it has no map" in said(app), scenes(app)) == (True, [])


def as_a_browser_reports(app):
    """It leaves out the buttons that were not clicked."""
    states = app._tree.get_widget_states()
    return type(states)(widgets=[state for state in states.widgets if state.WhichOneof("value") != "trigger_value"])


def test_a_slow_browser_that_still_reports_widgets_that_are_gone_changes_nothing():
    run = stored("karate", "svd")
    app = opened("Explore", network="karate", run=run.id)
    widget(app, "text_input", "Search by name").set_value("33")
    # The count of communities is on this page, and gives way to the node.
    reported = as_a_browser_reports(app)
    asked = app.run().session_state["place"]
    assert (asked.node, [box.label for box in app.number_input]) == ("33", [])
    assert app._run(reported).session_state["place"].query() == asked.query()


def test_a_widget_that_was_replaced_does_not_bring_its_old_value_back():
    run = stored("karate", "svd")
    app = opened("Explore", network="karate", run=run.id)
    reported = as_a_browser_reports(app)
    asked = press(app, "Finer").session_state["place"]
    assert (asked.colour, asked.communities > 2) == ("Community", True)
    assert app._run(reported).session_state["place"].query() == asked.query()


def test_a_row_of_a_table_that_is_gone_is_not_clicked_again():
    run = stored("karate", "svd")
    app = opened("Explore", network="karate", run=run.id)
    reported = as_a_browser_reports(app)
    table = next(found.proto.id for found in app.dataframe if found.proto.id.endswith("grid_community-list"))
    reported.widgets.add(id=table, string_value='{"selection": {"rows": [], "columns": [], "cells": [[0, "Name"]]}}')
    assert app._run(reported).session_state["place"].group
    assert widget(app, "text_input", "Search by name").set_value("33").run().session_state["place"].node == "33"
    assert app._run(reported).session_state["place"].node == "33"
