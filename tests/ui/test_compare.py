"""What Compare says, and on which nodes."""

import json

import numpy as np
import pytest
from app_runner import opened, said

import netemb
from netemb.runs.comparing import matched
from netemb.ui.frame import PAGES

pytestmark = pytest.mark.usefixtures("fresh_services")


def stored(*arguments, seeds=(0,), **settings):
    runs = [netemb.train(*arguments, seed=seed, **settings) for seed in seeds]
    for run in runs:
        run.save()
    return runs[0]


def compared(first, second, **place):
    app = opened("Compare", run=first.id, first=first.id, second=second.id, projection="PCA", **place)
    assert (len(app.exception), [error.value for error in app.error]) == (0, [])
    return app


def tables(app, column):
    return [table.value for table in app.dataframe if column in table.value]


def legends(app):
    charts = [json.loads(chart.proto.spec)["data"] for chart in app.get("plotly_chart")]
    return [[trace["name"] for trace in chart if trace.get("name")] for chart in charts]


def test_sides_are_named_by_what_differs_and_the_decoder_is_a_view_of_its_own():
    first, second = (stored("karate", steps=steps, **netemb.NetVAE.presets["paper"]) for steps in (40, 80))
    app = compared(first, second, graph="decoder")
    for names in legends(app)[:4]:
        assert [sum(f"steps={steps}" in name for name in names) for steps in (40, 80)] == [1, 1]
    assert all(name.endswith("own decoder") for name in legends(app)[1][1:])


def test_the_pairs_at_a_chosen_k_are_those_that_the_curve_counts(karate):
    first, second = stored("karate", "svd"), stored("karate", "line")
    app = compared(first, second, k="25")
    for run, table in zip((first, second), tables(app, "Rank"), strict=True):
        assert (len(table), table.Linked.mean()) == (25, netemb.precision_at_k(run.embedding, karate, [25])[0])
        assert f"{table.Linked.sum()} of its top 25 are links" in said(app)


def test_the_verdict_covers_held_out_links_whose_table_has_nothing_else(small):
    network = small.replace(labels=None, attributes=np.random.default_rng(0).normal(size=(240, 8)))
    sides = [stored(network, model, seeds=range(3)) for model in ("svd", "deepwalk")]
    for model in ("svd", "deepwalk"):
        stored(network, model, seeds=range(3), hold_out_links=True)
    app = compared(*sides)
    assert "DeepWalk leads on held-out link AUC" in said(app)
    assert tables(app, "Score")[1].Score.tolist() == ["Held-out link AUC", "Held-out average precision"]


def test_a_model_that_saw_labels_is_compared_on_the_same_nodes_with_each_sides_own_method(small):
    saw, blind = stored(small, "label-propagation", known=0.5), stored(small, "svd")
    found, unseen = matched(blind.result, saw.result, small), ~saw.predictions.known.to_numpy()
    right = blind.result.evaluation.classified.predicted == small.labels
    assert (found.shared, found.scores["linear_accuracy"].value) == (120, right[unseen].mean())
    assert right[unseen].mean() != right.mean()
    assert found.scores["micro_f1"] == netemb.train(small, "svd", known=0.5).scores["micro_f1"]
    for app in (compared(saw, blind), compared(blind, saw)):
        table = tables(app, "Score")[0].set_index("Score")
        assert table.SVD["Linear accuracy"] == f"{100 * right[unseen].mean():.1f}"
        assert "label propagation" in table["Floor: SVD"]["Micro-F1"]
        assert "SVD: Logistic regression on the embedding" in said(app)
        assert "120 nodes whose labels neither saw" in said(app)
    by_class = json.loads(app.get("plotly_chart")[2].proto.spec)["layout"]["yaxis"]["ticktext"]
    assert sorted(by_class) == [f"block {at} ({np.sum(small.labels[unseen] == at)})" for at in range(3)]


def test_every_page_takes_an_imported_run_and_one_without_an_embedding(random):
    runs = netemb.import_run("karate", [random.normal(size=(34, 5)) for _ in range(2)], name="<b>*mine*")
    for run in runs:
        run.save()
    for page in PAGES:
        app = opened(page, run=runs[0].id, projection="PCA")
        assert (len(app.exception), [error.value for error in app.error]) == (0, [])
    assert "<b>*mine* (imported)" in tables(compared(runs[0], stored("karate", "sci")), "Score")[0]
    assert tables(compared(runs[0], stored("karate", "boosting", known=0.5)), "Score")[0].Score[0] == "Micro-F1"
