"""The contract that every model in the registry keeps."""

import numpy as np
import pytest
from odd import learned, quick
from scipy import sparse
from sklearn.base import clone

from netemb import MODELS, OVAE, InputError, NetVAE, Network, TrainingError, planted
from netemb.evaluation import scores
from netemb.evaluation.reconstruction import reconstruct
from netemb.evaluation.splits import Split
from netemb.models import model_class

every_model = pytest.mark.parametrize("key", MODELS)


@every_model
def test_rows_follow_the_networks_order_and_hold_its_classes(key, small):
    visible = Split(known=0.3).apply(small, 0).visible
    embedding = learned(MODELS[key]().fit(visible))
    hidden = np.where(visible.labels < 0, small.labels, -1)
    assert scores.classified("linear_accuracy", embedding, hidden)[0].value > 0.7


@every_model
def test_a_seed_gives_one_embedding(key, small):
    model = quick(key, random_state=3)
    assert np.array_equal(learned(clone(model).fit(small)), learned(model.fit(small)))


@pytest.mark.parametrize("key", [key for key, kind in MODELS.items() if not kind.uses_labels])
def test_an_unsupervised_model_heeds_its_seed_and_not_the_labels(key, small):
    # Its links are faint, or every search for communities would end alike.
    network = small.replace(adjacency=planted(240, 3, inside=0.5).adjacency)
    found = learned(quick(key).fit(network))
    # One that must be told a count takes that of the classes, and nothing else of them.
    labels = network.labels[::-1] if "communities" in MODELS[key].parameters() else None
    assert np.array_equal(found, learned(quick(key).fit(network.replace(labels=labels))))
    assert not np.array_equal(found, learned(quick(key, random_state=1).fit(network)))


@pytest.mark.parametrize("key", [key for key, kind in MODELS.items() if kind.node_limit])
def test_a_quadratic_model_refuses_past_its_limit(key):
    limit = MODELS[key].node_limit
    with pytest.raises(InputError, match=f"{limit:,} nodes"):
        MODELS[key]().fit(Network(sparse.eye_array(limit + 1, k=1)))


@pytest.mark.parametrize(
    ("attempt", "choices"),
    [
        (lambda _: model_class("netvea"), "netvae, "),
        (lambda _: NetVAE(dimensions=3), "dimension, steps"),
        (lambda _: NetVAE().set_params(rate=3), "learning_rate"),
        (lambda _: NetVAE.preset("book"), "paper"),
        (lambda network: NetVAE(dimension=1).fit(network), "from 2 to 512"),
        (lambda network: NetVAE(dimension=8.5).fit(network), "whole number"),
        (lambda network: NetVAE(learning_rate=float("nan")).fit(network), "learning_rate must be a number"),
        (lambda network: NetVAE(covariance="round").fit(network), "diagonal, full"),
        (lambda network: NetVAE(random_state=-1).fit(network), "seed"),
    ],
)
def test_a_bad_setting_names_the_choices(attempt, choices, karate):
    with pytest.raises(InputError, match=choices):
        attempt(karate)


def test_the_paper_preset_has_unit_weights():
    assert NetVAE.preset("paper").loss_weights() == {"prior": 1, "structure": 1, "energy": 1}
    assert OVAE.preset("paper").loss_weights() == {"prior": 1, "structure": 1}


def test_a_loss_that_stops_being_finite_ends_the_run(karate, monkeypatch):
    monkeypatch.setattr("netemb.models.netvae.blocks.FIRST_AFFINITY", 1e3)
    with pytest.raises(TrainingError, match="step 1"):
        NetVAE().fit(karate)


@pytest.mark.parametrize(("kind", "published_nmi", "reconstruction"), [(NetVAE, 0.3459, 0.28), (OVAE, 0.3266, 0.265)])
def test_citeseer_clusters_as_well_as_published(kind, published_nmi, reconstruction, public):
    network = public("citeseer")
    embedding = kind().fit(network).embedding_
    assert scores.clustering(scores.clusters(embedding, 6), network.labels)["nmi"].value > published_nmi
    # The words alone reach the published NMI. Without its structure term, either model gives back 26% of the links.
    assert reconstruct(embedding, network).score.value > reconstruction


@pytest.mark.parametrize("kind", [NetVAE, OVAE])
def test_without_attributes_it_is_the_structure_term_that_finds_the_classes(kind, small):
    on, off = (
        scores.clustering(scores.clusters(model.fit(small.replace(attributes=None)).embedding_, 3), small.labels)["nmi"]
        for model in (kind(), kind(structure_weight=0))
    )
    assert on.value > 0.6 > 0.2 > off.value


@pytest.mark.parametrize("y", [[0, 1] + [-1] * 32, ["a", "b"] + [None] * 32, [0, 1] + [np.nan] * 32])
def test_y_is_the_labels_and_never_a_listener(y, karate):
    expected = MODELS["label-propagation"]().fit(karate.replace(labels=[0, 1] + [-1] * 32)).proba_
    assert np.array_equal(MODELS["label-propagation"]().fit(karate, y).proba_, expected)
    assert np.array_equal(quick("netvae").fit(karate, y).embedding_, quick("netvae").fit(karate).embedding_)
    with pytest.raises(InputError, match="y must hold 34 labels"):
        NetVAE().fit(karate, print)
