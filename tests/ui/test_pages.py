"""Every page on odd networks, by Streamlit's own test runner. Clicks are tested in a browser."""

import pytest
from app_runner import opened
from odd import REFUSABLE, odd_networks, quick

import netemb
from netemb.runs.store import Store
from netemb.ui.frame import PAGES

NETWORKS = odd_networks() | REFUSABLE
pytestmark = pytest.mark.usefixtures("fresh_services")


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
