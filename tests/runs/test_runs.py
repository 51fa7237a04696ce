import json
import threading

import numpy as np
import pytest
from scipy import sparse

import netemb
from netemb import InputError
from netemb.benchmark.grid import Grid, Variant
from netemb.benchmark.scoreboard import Scoreboard
from netemb.benchmark.survey import Survey
from netemb.core.matrices import dense
from netemb.evaluation.splits import Split
from netemb.jobs.worker import Job, Worker
from netemb.runs.jobs import TrainingJob
from netemb.runs.runner import run
from netemb.runs.source import Source
from netemb.runs.spec import Spec
from netemb.runs.store import Store
from netemb.ui.compare.sides import Side

SOURCE = Source.named("karate")


def trained(network, seed=0):
    return run(Spec.of(network, "netvae", {"steps": 5}, seed=seed), network, SOURCE)


@pytest.fixture
def store(karate):
    store = Store()
    for seed in (0, 1):
        store.save(trained(karate, seed), karate)
    return store


@pytest.fixture
def worker():
    worker = Worker()
    yield worker
    worker.close()


def test_a_spec_survives_json_and_its_id_follows_all_of_it(karate, small):
    spec = Spec.of(karate, "netvae", {"kl_weight": 1}, Split(0.1, True), 4)
    assert Spec.from_json(json.loads(json.dumps(spec.to_json()))) == spec
    assert spec.id == Spec.of(karate, "netvae", {"kl_weight": 1.0, "dimension": 64}, Split(0.1, True), 4).id
    changes = [
        {},
        {"network": small},
        {"model": "ovae"},
        {"seed": 1},
        {"split": Split(0.5)},
        {"parameters": {"steps": 2}},
    ]
    assert len({Spec.of(**{"network": karate, "model": "netvae"} | change).id for change in changes}) == len(changes)


def test_a_run_opens_whole_from_a_new_store(karate):
    result = trained(karate)
    Store().save(result, karate)
    again = Store().result(result.record.id)
    assert again.record == result.record
    assert again.arrays.keys() == result.arrays.keys()
    assert all(np.array_equal(dense(again.arrays[name]), dense(array)) for name, array in result.arrays.items())
    assert "torch" in again.record.versions
    assert Store().network(karate.hash).hash == karate.hash


def test_the_last_run_to_go_takes_its_network_along(store, home):
    first, second = store.records()
    store.delete(first.id)
    assert store.network(second.spec.network).n_nodes == 34
    store.delete(second.id)
    assert not list(home.rglob("*.npz"))


def test_an_id_cannot_point_outside_the_store(store):
    with pytest.raises(InputError, match="not the id"):
        store.result("../networks/x")


def test_a_job_shows_its_progress_and_cancel_stores_nothing(karate, worker):
    heard = threading.Event()

    class Watched(TrainingJob):
        def checkpoint(self):
            if len(self.losses) > 2 and self.preview.shape == (34, 2):
                heard.set()
            super().checkpoint()

    spec = Spec.of(karate, "netvae", {"steps": 1_000_000})
    job = worker.submit(Watched(spec, karate, SOURCE, Store()))
    assert worker.submit(TrainingJob(spec, karate, SOURCE, Store())) is job
    assert heard.wait(60)
    job.cancel()
    assert job.finished.wait(60)
    assert (job.error, Store().records()) == (None, [])


def test_a_diverging_job_stores_nothing_and_the_next_one_runs(karate, worker, monkeypatch):
    monkeypatch.setattr("netemb.models.netvae.blocks.FIRST_AFFINITY", 1e3)
    specs = [Spec.of(karate, model, {"steps": 3}) for model in ("netvae", "ovae")]
    diverging, sound = (worker.submit(TrainingJob(spec, karate, SOURCE, Store())) for spec in specs)
    assert sound.finished.wait(60)
    assert "stopped being finite" in diverging.error
    assert [record.spec.model for record in Store().records()] == ["ovae"]


def test_an_unexpected_failure_becomes_a_message(worker):
    job = worker.submit(Job("key", "title"))
    assert job.finished.wait(60)
    assert job.error.startswith("Something unexpected went wrong (NotImplementedError)")


@pytest.mark.slow
def test_closing_waits_for_a_run_that_is_being_saved(karate, worker):
    saving = threading.Event()

    class SlowStore(Store):
        def save(self, *arguments):
            saving.set()
            threading.Event().wait(4)
            super().save(*arguments)

    worker.submit(TrainingJob(Spec.of(karate, "svd"), karate, SOURCE, SlowStore()))
    assert saving.wait(60)
    worker.close()
    assert len(Store().records()) == 1


@pytest.mark.parametrize("views", [(), ("links",)])
def test_extra_views_are_used_stored_and_enter_the_id(views, small):
    telling = sparse.csr_array(small.labels[:, None] == small.labels) * sparse.random_array(
        (240, 240), density=0.1, rng=0
    )
    plain, first, second = (
        netemb.train(small, "influence", known=0.2, views=views, extra_views=extra)
        for extra in (None, {"mine": telling}, {"mine": telling.T @ telling})
    )
    assert len({plain.id, first.id, second.id}) == 3
    first.save()
    visible = Split(known=0.2).apply(small, 0).visible
    direct = netemb.InfluenceModel(views=views, extra_views={"mine": telling}).fit(visible)
    name = small.names[np.argmin(visible.labels)]
    trace = netemb.open_run(first.id).explain(name)
    assert "view mine" in trace.by_view
    assert trace.sources.equals(direct.explain(name).sources)


def test_random_state_is_the_seed_and_nothing_is_dropped(karate):
    assert netemb.train(karate, "svd", random_state=3).id == netemb.train(karate, "svd", seed=3).id
    with pytest.raises(InputError, match="one setting"):
        netemb.train(karate, "svd", seed=1, random_state=3)
    with pytest.raises(InputError, match="extra_views"):
        Spec.of(karate, "influence", {"extra_views": {"mine": karate.adjacency}})


def test_a_run_of_an_older_revision_opens_marked_and_is_neither_reused_nor_averaged_in(karate, monkeypatch):
    old = netemb.train("karate", "svd")
    old.save()
    monkeypatch.setattr(netemb.MODELS["svd"], "revision", 99)
    spec = Spec.of(karate, "svd")
    assert Store().record(spec.id) is None
    again = netemb.open_run(old.id)
    assert (again.result.record.spec.title, spec.title) == ("SVD (older revision 1)", "SVD")
    assert np.array_equal(again.embedding, old.embedding)
    grid = Grid(["karate"], [Variant("svd")])
    assert Scoreboard(grid, {"karate": Survey.of(grid, karate)}, Store()).finished == 0
    assert Side.of(spec, Store().records()).records == []
    assert Side.of(again.result.record.spec, Store().records()).missing() == []


def test_a_run_names_a_loaded_network_until_that_is_changed():
    loaded = netemb.load("karate")
    assert netemb.train(loaded, "svd").result.record.source.arguments == ("karate",)
    assert netemb.train(loaded.replace(labels=1 - loaded.labels), "svd").result.record.source.arguments == ()
