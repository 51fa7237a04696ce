"""What the contract in test_contract.py does not cover."""

import numpy as np
import pytest
from scipy import sparse
from scipy.special import expit
from sklearn.metrics import normalized_mutual_info_score, roc_auc_score

from netemb import MODELS, Network, train
from netemb.evaluation.scores import classified, clustering, clusters
from netemb.evaluation.splits import Split
from netemb.features.words import bag_of_words
from netemb.graph.walks import walks
from netemb.models.baselines import block_lda, skip_gram, tlsc


@pytest.mark.parametrize(("p", "q"), [(1.0, 1.0), (0.25, 4.0), (4.0, 0.25)])
def test_node2vec_steps_have_the_exact_transition_probabilities(p, q, random):
    weights = Network([[0, 1, 2, 0, 0], [0, 0, 1, 3, 1], [0, 0, 0, 1, 0], [0, 0, 0, 0, 2], [0] * 5]).adjacency
    counts, dense = np.zeros((5, 5, 5)), weights.toarray()
    for path in walks(weights, 60_000, p, q, random):
        np.add.at(counts, (path[:-2], path[1:-1], path[2:]), 1)
    for before, here in zip(*dense.nonzero(), strict=True):
        exact = dense[here] * [1 / p if to == before else 1 if dense[before, to] else 1 / q for to in range(5)]
        np.testing.assert_allclose(counts[before, here] / counts[before, here].sum(), exact / exact.sum(), atol=0.025)


@pytest.mark.parametrize("key", ["gcn", "ngcn"])
@pytest.mark.parametrize("use_attributes", [True, False])
def test_convolutions_predict_with_or_without_attributes(key, use_attributes, small):
    visible = Split(known=0.2).apply(small, 0).visible
    proba = MODELS[key](use_attributes=use_attributes, epochs=60).fit(visible).proba_
    assert np.mean(proba.argmax(axis=1) == small.labels) > 0.75
    if not use_attributes:
        assert np.array_equal(proba, MODELS[key](epochs=60).fit(visible.replace(attributes=None)).proba_)


@pytest.mark.parametrize(
    ("key", "name", "floor"),
    [
        ("deepwalk", "cora", 0.79),
        ("vgae", "cora", 0.8),
        ("tadw", "citeseer", 0.7),
        ("svd", "uai2010", 0.74),
        ("tadw", "cornell", 0.61),
        ("tadw", "wisconsin", 0.68),
    ],
)
def test_no_straw_men(key, name, floor, public):
    network = public(name)
    assert classified("linear_accuracy", MODELS[key]().fit(network).embedding_, network.labels)[0].value >= floor


@pytest.mark.parametrize(
    ("key", "published"), [("tridnr", 9.59), ("sne", 7.31), ("block-lda", 2.42), ("sci", 4.87), ("tlsc", 23.16)]
)
def test_the_papers_rivals_cluster_citeseer_as_published(key, published, public):
    network = public("citeseer")
    outputs = MODELS[key]().fit(network).outputs()
    found = clusters(outputs.embedding.vectors, 6) if outputs.embedding else outputs.communities.members
    assert 100 * clustering(found, network.labels)["nmi"].value > published - 2


@pytest.mark.parametrize("key", ["block-lda", "sci", "tlsc"])
def test_a_community_model_is_scored_on_its_own_communities_and_says_what_it_was_told(key, small):
    run, other = train(small, key), train(small, key, communities=5, starts=1)
    assert run.scores["nmi"].value == pytest.approx(normalized_mutual_info_score(small.labels, run.communities))
    assert (run.embedding, run.notes[0]) == (None, "It looked for 3 communities, one for each class.")
    assert ("nmi" in other.scores, "told to look for 5" in other.scores["ami"].method) == (False, True)
    assert (
        train(small.replace(labels=None), key, starts=1).notes[0] == "It looked for 3 communities, going by Leiden's."
    )


def test_a_measurement_becomes_two_words(karate):
    words = bag_of_words(karate.replace(attributes=1e9 + np.arange(34.0)[:, None])).toarray()
    assert words.tolist() == [[0, 1]] * 17 + [[1, 0]] * 17


def test_a_skip_gram_step_is_the_gradient_of_its_loss(random):
    vectors, contexts = (random.standard_normal((3, 8), np.float32) for _ in range(2))
    model = skip_gram.SkipGram(vectors.copy(), contexts.copy(), np.array([2], np.int32), random)
    model.learn([0], [1], 1e-3, 1e-3)
    pull, push = 1 - expit(vectors[0] @ contexts[1]), -5 * expit(vectors[0] @ contexts[2])
    np.testing.assert_allclose(1e3 * (model.vectors - vectors)[0], pull * contexts[1] + push * contexts[2], atol=0.03)
    np.testing.assert_allclose(1e3 * (model.contexts - contexts), np.outer([0, pull, push], vectors[0]), atol=0.01)


def test_a_window_holds_every_pair_within_its_reach():
    pairs = skip_gram.window_pairs(np.array([[5, 6, 7, 8]], np.int32), np.array([[1, 2, 1, 3]]))
    assert pairs.T.tolist() == [[6, 5], [5, 6], [7, 6], [8, 6], [6, 7], [8, 7], [5, 8], [6, 8], [7, 8]]


def test_block_lda_draws_a_links_topics_from_their_joint_distribution(random):
    by_pair, by_value, counts = 1 + 4 * random.random((3, 3)), 1 + 4 * random.random((2, 3)), np.zeros((3, 3))
    totals = 9 + by_value.sum(axis=0)
    exact, topics = by_pair * np.outer(by_value[0] / totals, by_value[1] / totals), np.zeros((1, 2), int)
    by_pair[0, 0], by_value[:, 0], totals[0] = by_pair[0, 0] + 1, by_value[:, 0] + 1, totals[0] + 2
    for uniforms in random.random((100_000, 1, 2)):
        block_lda._sweep_links(np.array([[0, 1]], np.int32), topics, by_pair, by_value, totals, uniforms)
        counts[tuple(topics[0])] += 1
    np.testing.assert_allclose(counts / counts.sum(), exact / exact.sum(), atol=0.005)


def test_tlscs_kernels_equal_the_dense_sums(random):
    words, tables = sparse.csr_array(random.random((6, 50)) < 0.6), random.random((2, 50, 3)) / 50
    own, shares = random.random(6), random.dirichlet(np.ones(3), 6)
    levels = np.array([1 - own, own])
    chances = np.einsum("li,lwk->iwk", levels, tables)
    logs = tlsc._log_chances(words.indptr, words.indices, own, tables)
    np.testing.assert_allclose(logs, np.einsum("iw,iwk->ik", words.toarray(), np.log(chances)))
    ratios = words.toarray()[..., None] * shares[:, None] / chances
    found = tlsc._attribute(words.indptr, words.indices, own, tables, shares)
    np.testing.assert_allclose(found, np.einsum("li,iwk->lwk", levels, ratios))
    np.testing.assert_allclose(own, (1 + levels[1] * (ratios * tables[1]).sum(axis=(1, 2))) / (2 + words.sum(axis=1)))


def test_boosting_reads_the_neighbours_columns_and_ranks_from_one_class(random):
    links = Network(sparse.random_array((900, 900), density=0.003, rng=random)).links
    values = random.normal(size=(900, 3))
    network = Network(links, values, links @ values[:, 0] > 0)
    assert train(network, "boosting", known=0.3).scores["roc_auc"].value > 0.9
    only = np.where((network.labels == 1) & (np.arange(900) < 200), 1, -1)
    ranking = train(network.replace(labels=only), "boosting").predictions.influence[200:]
    assert roc_auc_score(network.labels[200:], ranking) > 0.75
