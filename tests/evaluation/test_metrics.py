from itertools import combinations, permutations

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse, stats
from sklearn import manifold
from sklearn.preprocessing import normalize
from strategies import networks

from netemb import InputError, Network, planted, precision_at_k
from netemb.evaluation import scores
from netemb.evaluation.community_table import Describer
from netemb.evaluation.groups import Contrast
from netemb.evaluation.neighbours import disagreement, nearest, neighbour_lists
from netemb.evaluation.reconstruction import chance_of_link, reconstruct
from netemb.evaluation.splits import Split
from netemb.evaluation.verdict import difference
from netemb.graph import pairs
from netemb.maps import projections


def brute_force_ranking(scores_by_pair):
    everyone = np.array(list(combinations(range(len(scores_by_pair)), 2)))
    return everyone[np.lexsort((pairs.tie_order(everyone), -scores_by_pair[tuple(everyone.T)]))]


@given(network=networks(most=60), seed=st.integers(0, 99))
def test_precision_at_k_equals_the_brute_force_ranking(network, seed):
    embedding = np.random.default_rng(seed).normal(size=(network.n_nodes, 4))
    ranking = brute_force_ranking(normalize(embedding) @ normalize(embedding).T)
    hits = network.links.toarray()[tuple(ranking.T)]
    ks = sorted({1, len(hits) // 7 + 1, len(hits) // 3 + 1})
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(pairs, "TILE", 7)
        assert precision_at_k(embedding, network, ks).tolist() == [hits[:k].mean() for k in ks]


@pytest.mark.parametrize("k", [1, 40, 700, 1225])
def test_heavy_ties_rank_the_same_in_tiles_as_all_at_once(k, random, monkeypatch):
    monkeypatch.setattr(pairs, "TILE", 8)
    vectors = random.integers(0, 2, (50, 3)).astype(float)
    assert np.array_equal(pairs.top_pairs(vectors, k), brute_force_ranking(vectors @ vectors.T)[:k])


def test_ties_do_not_favour_links_listed_first():
    network = Network(sparse.block_diag([np.ones((100, 100)), np.zeros((300, 300))]))
    density = network.n_links / (400 * 399 / 2)
    assert precision_at_k(np.ones((400, 2)), network, [2000])[0] == pytest.approx(density, abs=0.02)


def test_common_neighbours_equal_the_dense_square(karate, monkeypatch):
    monkeypatch.setattr(pairs, "TILE", 6)
    links = karate.links.toarray()
    assert np.array_equal(pairs.top_common_neighbours(karate.links, 60), brute_force_ranking(links @ links)[:60])


@pytest.mark.parametrize(("rows", "ks"), [(34, [0]), (34, [562]), (34, [1.5]), (33, [1])])
def test_precision_at_k_refuses_bad_input(rows, ks, karate):
    with pytest.raises(InputError):
        precision_at_k(np.ones((rows, 2)), karate, ks)


def test_a_perfect_embedding_reconstructs_the_degrees():
    network = Network(nx.to_scipy_sparse_array(nx.disjoint_union_all(map(nx.complete_graph, [3, 5, 8]))))
    found = reconstruct(np.repeat(np.eye(3), [3, 5, 8], axis=0), network)
    assert found.score.value == 1
    assert np.array_equal(found.degrees, network.degrees)


def test_cluster_accuracy_equals_the_best_permutation(random):
    labels, found = random.integers(4, size=(2, 60))
    best = max(np.mean(np.array(order)[found] == labels) for order in permutations(range(4)))
    assert scores.matched_accuracy(labels, found) == pytest.approx(best)


def test_noise_scores_no_better_than_the_floor_and_a_class_of_one_is_fine(random):
    labels = np.append(random.integers(2, size=299), 2)
    found = {key: scores.classified(key, random.normal(size=(300, 64)), labels)[0] for key in scores.CLASSIFIERS}
    assert all(score.value < score.floor + 0.08 for score in found.values())


def test_trustworthiness_equals_scikit_learns(random):
    rows = normalize(random.normal(size=(120, 8)))
    positions = projections.project(rows, "PCA")
    expected = manifold.trustworthiness(rows, positions, n_neighbors=10)
    assert projections.trustworthiness(rows, positions) == pytest.approx(expected)


def test_alignment_undoes_a_turn_a_flip_and_a_scale(random):
    reference = random.normal(size=(30, 2))
    moved = 5 * reference @ np.array([[0.6, 0.8], [0.8, -0.6]]) + 9
    np.testing.assert_allclose(projections.aligned(moved, reference), reference, atol=1e-9)


@pytest.mark.parametrize("method", ["PCA", "t-SNE"])
@pytest.mark.parametrize("rows", [np.eye(2), np.ones((20, 4)), np.eye(2).repeat(10, axis=0), np.zeros((9, 1))])
def test_degenerate_embeddings_project_to_finite_positions(method, rows):
    positions = projections.project(rows, method, 3)
    assert positions.shape == (len(rows), 3)
    assert np.isfinite(positions).all()


def test_both_neighbour_searches_equal_a_full_sort(random):
    rows = normalize(random.normal(size=(40, 5)))
    expected = np.argsort(-rows @ rows.T, axis=1)[:, 1:11]
    assert np.array_equal(neighbour_lists(rows, np.arange(40)), expected)
    assert np.array_equal(nearest(rows, 7, 8, without=expected[7, :2])[0], expected[7, 2:])
    assert disagreement(expected[:, :4], expected[:, 1:5]).tolist() == [0.25] * 40


def test_a_class_is_described_by_its_own_topic_words(small):
    words = Contrast(small).distinguishing(np.flatnonzero(small.labels == 2), 3)["Attribute"]
    assert all(200 <= int(word.removeprefix("word")) < 300 for word in words)
    larger = planted(3000, 3)
    traits = Describer(larger).table(larger.labels).set_apart_by[2].split(", ")
    assert [trait[:5] for trait in traits] == ["word2"] * 3


def test_between_two_kinds_only_pairs_that_could_be_links_are_ranked_or_held_out(random):
    network = Network(
        sparse.block_array([[None, random.random((30, 20)) < 0.2], [np.zeros((20, 30)), None]]),
        kinds="u" * 30 + "i" * 20,
    )
    rows = normalize(random.normal(size=(50, 4)))
    order = np.argsort(-(rows[:30] @ rows[30:].T).ravel())
    expected = network.links[:30, 30:].toarray().ravel()[order]
    assert precision_at_k(rows, network, [40, 600]).tolist() == [expected[:40].mean(), expected.mean()]
    assert chance_of_link(network, network.n_links) == network.n_links / 600
    assert np.array_equal(
        np.unique(Split(hold_out_links=True).apply(network, 0).held_out.non_links < 30, axis=0), [[1, 0]]
    )


def test_a_lead_is_clear_just_when_welchs_test_says_so(random):
    outcomes = set()
    for shift in np.linspace(0, 0.3, 40):
        first, second = random.normal(shift, 0.05, 3), random.normal(0, 0.02, 4)
        outcomes.add(clear := difference(first, second).is_clear)
        assert clear == (stats.ttest_ind(first, second, equal_var=False).pvalue < 0.05)
    assert outcomes == {True, False}
    assert not difference([0.9], [0.1]).is_clear
    assert not difference([0.501, 0.501], [0.5, 0.5]).is_clear
