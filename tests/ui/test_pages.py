"""Every page on odd networks, by Streamlit's own test runner. Clicks are tested in a browser."""

import pytest
from app_runner import opened, said, scenes
from odd import REFUSABLE, odd_networks, quick

import netemb
from netemb.evaluation.scores import label_refusal
from netemb.runs.store import Store
from netemb.ui.frame import PAGES

NETWORKS = odd_networks() | REFUSABLE
pytestmark = pytest.mark.usefixtures("fresh_services")


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[] if name in ("signed", "no links") else pytest.mark.slow) for name in NETWORKS]
)
def test_every_page_shows_what_applies_and_no_error(name):
    network, runs = NETWORKS[name], {}
    netemb.keep(network, "odd")
    for key in ("netvae", "ovae", "influence"):
        if not quick(key).refusal(network):
            runs[key] = netemb.train("odd", key, **quick(key).settings())
            runs[key].save()
    titles = {side: run.id for side, run in zip(("first", "second"), runs.values(), strict=False)}
    titles["settings"] = [
        f"{key}.{name}={value}" for key in runs for name, value in runs[key].result.record.spec.changes.items()
    ]
    visited = set()

    def page(title, **place):
        app = opened(title, network="odd", projection="PCA", **titles, **place)
        assert (len(app.exception), [error.value for error in app.error]) == (0, [])
        visited.add(title)
        return app

    train = page("Train")
    assert f"<b>{network.n_nodes:,}</b> <span>nodes" in said(train)
    assert [f"Run {runs[key].id}" in said(train) for key in runs if key != "influence"] == [True, True] * bool(runs)
    assert (train.button[0].disabled, len(train.warning)) == (not runs, 3 * (not runs))

    for run in runs.values():
        explore = page("Explore", run=run.id, node="0")
        assert [len(scene["panels"]) for scene in scenes(explore)] == [1 if network.n_nodes > 450 else 2]
        assert len(explore.dataframe[0].value) == min(10, network.n_nodes - 1)
    assert runs or "no links" in page("Explore").warning[0].value

    compare = page("Compare")
    assert "No verdict yet" in said(compare) if runs else "no links" in compare.warning[0].value
    assert bool(compare.get("plotly_chart")) == bool(runs)

    influence = page("Influence")
    if "influence" not in runs:
        assert influence.button[0].label == "Predict and explain"
    else:
        assert f"{len(network.known):,} of {network.n_nodes:,} labels are known" in influence.expander[0].label
        assert runs["influence"].explain(network.names[0]).sentence() in said(page("Influence", node="0"))

    can_run = runs and not label_refusal(network.labels)
    assert ("0 of 9 cells are stored" if can_run else "No cell of") in said(page("Benchmark", networks="odd"))
    assert network.summary in said(page("Data"))
    listing = page("Runs")
    assert set(listing.dataframe[0].value["Run"] if runs else listing.dataframe) == {run.id for run in runs.values()}
    assert visited == set(PAGES)


def test_a_run_that_was_deleted_elsewhere_gives_way_to_the_offer_of_a_new_one():
    run = netemb.train("karate", steps=2)
    run.save()
    app = opened("Explore", network="karate", projection="PCA", run=run.id)
    assert scenes(app)
    Store().delete(run.id)
    app.run()
    assert ([button.label for button in app.button], len(app.error)) == (["Train NetVAE"], 0)
    assert f"The run {run.id} is not stored" in said(app)
