"""A floor is the best of the trivial rules, and says which."""

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

import netemb
from netemb.evaluation.splits import Split
from netemb.graph.block_model import draw_block_model
from netemb.graph.pairs import top_degree_products


def test_among_users_and_items_it_is_the_degree_product(random):
    items = random.zipf(1.5, 4000) % 300
    network = netemb.load(
        [(f"u{user}", f"i{item}") for user, item in zip(random.integers(500, size=4000), items, strict=True)]
    )
    score, parts = netemb.train(network, "svd", hold_out_links=True).scores["auc"], Split(None, True).apply(network, 0)
    pairs = np.vstack([parts.held_out.links, parts.held_out.non_links])
    expected = roc_auc_score(np.arange(len(pairs)) < len(pairs) / 2, parts.visible.degrees[pairs].prod(axis=1))
    assert (score.floor_name, score.floor) == ("degree product", pytest.approx(expected))


def test_on_a_lattice_with_triangles_it_is_common_neighbours():
    scores = netemb.train(netemb.load(nx.watts_strogatz_graph(200, 8, 0)), "svd", hold_out_links=True).scores
    assert scores["auc"].floor_name == "common neighbours"


@pytest.mark.parametrize("model", ["svd", "gcn"])
def test_for_labels_it_follows_the_links_only_where_they_help(model):
    alike, unlike = (netemb.planted(300, 2, inside=inside) for inside in (0.9, 0.05))
    scores = netemb.train(alike, model, known=0.2).scores
    spread = netemb.train(alike, "label-propagation", known=0.2).scores
    assert (scores["micro_f1"].floor_name, scores["micro_f1"].floor) == ("label propagation", spread["micro_f1"].value)
    assert (scores["linear_accuracy"].floor_name, spread["micro_f1"].floor_name) == (
        "neighbours' vote",
        "majority class",
    )
    scores = netemb.train(unlike, model, known=0.2).scores
    assert {scores[key].floor_name for key in ("micro_f1", "linear_accuracy")} == {"majority class"}
    assert scores["roc_auc"].floor >= 0.5


@given(st.lists(st.integers(0, 9), min_size=4, max_size=30), st.integers(1, 60), st.booleans())
def test_the_top_degree_products_are_those_of_all_pairs(degrees, k, two_kinds):
    degrees, sides = np.array(degrees), np.arange(len(degrees)) % 3 == 0
    every = [
        degrees[i] * degrees[j] for i in range(len(degrees)) for j in range(i) if not two_kinds or sides[i] != sides[j]
    ]
    pairs = top_degree_products(degrees, k, sides.astype(int) if two_kinds else None)
    assert degrees[pairs].prod(axis=1).tolist() == sorted(every, reverse=True)[:k]
    assert len(np.unique(pairs, axis=0)) == len(pairs)


def test_links_are_drawn_with_the_block_models_chances(random):
    weights, rates, counts = random.random((5, 2)), np.array([[1.5, 0.2], [0.2, 0.6]]), np.zeros((5, 5))
    for _ in range(3000):
        counts[tuple(draw_block_model(weights, rates, random).T)] += 1
    np.testing.assert_allclose(counts / 3000, np.triu(1 - np.exp(-weights @ rates @ weights.T), 1), atol=0.035)


def test_netvaes_decoder_draws_about_the_true_degrees(small):
    found = netemb.train(small, "netvae").result.evaluation.reconstruction
    assert found.drawn_degrees.sum() == pytest.approx(small.degrees.sum(), rel=0.2)
    assert np.corrcoef(found.drawn_degrees, small.degrees)[0, 1] > 0.7
