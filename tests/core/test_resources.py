"""Estimates, refusals, and a server that stays level. benchmarks/ measures the bytes."""

import gc
import re
from collections import Counter

import pytest
from app_runner import opened, widget
from command import netemb_command
from scipy import sparse

import netemb
from netemb import MODELS, InputError, NetVAE, Network
from netemb.core import resources as machine
from netemb.maps.cache import MAPS_IN_MEMORY, Maps
from netemb.models import base
from netemb.runs.store import Store
from netemb.ui import services

pytestmark = pytest.mark.usefixtures("fresh_services")


@pytest.fixture(scope="module")
def long_path():
    return Network(sparse.eye_array(200_000, k=1))


@pytest.fixture
def one_gigabyte(monkeypatch):
    monkeypatch.setattr(base, "free_memory", lambda _: 10**9)
    monkeypatch.setattr(base, "job_count", lambda: 1)


@pytest.mark.parametrize("key", MODELS)
def test_an_estimate_grows_with_the_network(key, small):
    assert machine.BASE_BYTES < MODELS[key]().memory(small) < MODELS[key]().memory(netemb.planted(2000))


def test_a_refusal_names_settings_that_would_fit(long_path, one_gigabyte):
    with pytest.raises(InputError, match=r"about \d\.\d GB of memory, and 1\.0 GB is free") as refusal:
        NetVAE(hidden=2048, dimension=256).fit(long_path)
    lowered = {name: int(value) for name, value in re.findall(r"(\w+) to (\d+)", str(refusal.value))}
    assert lowered.keys() == {"hidden", "dimension"}
    assert NetVAE(**lowered).refusal(long_path) is None


def test_where_no_setting_would_do_it_says_so(monkeypatch):
    monkeypatch.setattr(base, "free_memory", lambda _: 10**8)
    assert "fewer nodes" in netemb_command("train", "karate")


def test_a_containers_limit_counts_and_what_else_the_process_holds_does_not(karate, tmp_path, monkeypatch):
    monkeypatch.setattr(machine, "CONTAINER", tmp_path)
    monkeypatch.setattr(machine, "BASE_BYTES", -machine.LIBRARY_BYTES)
    (tmp_path / "memory.stat").write_text("anon 400\nfile 500\n")
    for content, is_limit in (("1000\n", True), ("max\n", False)):
        (tmp_path / "memory.max").write_text(content)
        assert (machine.free_memory(karate) == 600 + karate.nbytes) == is_limit


def test_the_user_can_say_how_much_memory_there_is(karate, monkeypatch, tmp_path):
    run = netemb.train(karate, "svd")
    monkeypatch.setenv("NETEMB_MEMORY_GB", "0.0001")
    assert "would need" in NetVAE().refusal(karate)
    with pytest.raises(InputError, match="This format would need"):
        run.export("gexf", tmp_path / "network.gexf")
    monkeypatch.setenv("NETEMB_MEMORY_GB", "lots")
    assert "must be a number" in netemb_command("train", "karate")


@pytest.mark.parametrize("page", ["Train", "Explore", "Compare", "Influence"])
def test_a_page_gives_the_estimate_before_a_run_and_refuses_what_cannot_fit(page, monkeypatch):
    app = opened(page, network="karate")
    assert any(re.search(r"Needs about [01]\.\d GB", note.proto.body) for note in app.get("html"))
    monkeypatch.setattr(base, "free_memory", lambda _: 10**8)
    app.run()
    assert "would need about" in app.warning[0].value
    assert [button.label for button in app.button if not button.disabled and "example" not in button.label] == []


@pytest.mark.slow
def test_fifty_runs_leave_no_more_open_than_thirty(monkeypatch):
    monkeypatch.setattr(Maps, "of_run", lambda maps, result, *_: maps.pca(result))
    assert MAPS_IN_MEMORY < 30

    def ours():
        gc.collect()
        kinds = Counter(type(thing) for thing in gc.get_objects())
        # The list of runs is meant to grow: a few hundred bytes of JSON for each.
        listed = {"Record", "Spec", "Split", "Source", "Score"}
        modules = ("netemb.", "torch.", "plotly.graph_objs")
        return Counter(
            {
                kind.__name__: count
                for kind, count in kinds.items()
                if str(kind.__module__).startswith(modules) and kind.__name__ not in listed
            }
        )

    train, levels = opened("Train", network="karate", models="NetVAE"), {}
    widget(train, "number_input", "Steps").set_value(2).run()
    for seed in range(50):
        widget(train.run(), "number_input", "Seed").set_value(seed)
        train.button[0].click().run()
        assert all(job.finished.wait(120) for job in services.trainer().active())
        opened("Explore", network="karate", projection="PCA", node="0")
        if seed + 1 in (30, 50):
            train.run()
            levels[seed + 1] = ours()
    assert len(Store().records()) == 50
    assert levels[30]["Result"] >= 12
    assert levels[50] - levels[30] == Counter()
