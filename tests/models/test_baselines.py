"""What the contract in test_models.py does not cover."""

import numpy as np
import pytest

from netemb import MODELS, Network
from netemb.evaluation.scores import classification
from netemb.evaluation.splits import Split
from netemb.graph.walks import walks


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
    [("deepwalk", "cora", 0.79), ("vgae", "cora", 0.8), ("tadw", "citeseer", 0.7), ("svd", "uai2010", 0.74)],
)
def test_no_straw_men(key, name, floor, public):
    network = public(name)
    assert classification(MODELS[key]().fit(network).embedding_, network.labels)[0]["linear_accuracy"].value >= floor
