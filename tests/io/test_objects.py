"""Other libraries' graphs. netemb imports none of them, so stand-ins with the same fields serve here."""

from types import SimpleNamespace

import numpy as np
import pytest
import torch
from reading import arrows, classes

import netemb

PAIRS = [(1, 0), (1, 2), (2, 3)]


@pytest.mark.parametrize(
    "source",
    [
        PAIRS,
        [list(pair) for pair in PAIRS],
        np.array(PAIRS),
        np.array(PAIRS).T,
        torch.tensor(PAIRS).T,
        torch.tensor([[0, 0, 0, 0], [1, 0, 1, 0], [0, 0, 0, 1], [0, 0, 0, 0.0]], requires_grad=True),
        torch.sparse_coo_tensor(torch.tensor(PAIRS).T, torch.ones(3), (4, 4), check_invariants=True),
    ],
)
def test_pairs_arrays_and_tensors(source):
    assert arrows(netemb.load(source)) == "1>0 1>2 2>3"


def test_triples_have_weights():
    assert arrows(netemb.load([("b", "a", 2.5), ("b", "c", 1), ("c", "a", 3)])) == "b>a:2.5 b>c c>a:3"


def test_pygs_y_is_the_class_and_no_attribute():
    x, y = torch.rand(5, 3), torch.tensor([0, 1, 1, 0, -1])
    data = SimpleNamespace(edge_index=torch.tensor(PAIRS).T, x=x, y=y, train_mask=y > 0, num_nodes=5)
    network = netemb.load(data)
    assert (arrows(network), network.n_nodes) == ("1>0 1>2 2>3", 5)
    assert classes(network) == {"0": "0", "1": "1", "2": "1", "3": "0"}
    np.testing.assert_array_equal(network.attributes, x)
    assert "train_mask" in " ".join(netemb.inspect(data).warnings())


def test_an_igraph_graph():
    def items(*rows):
        return [SimpleNamespace(attributes=row.copy) for row in rows]

    graph = SimpleNamespace(
        vs=items({"name": "a", "class": "x"}, {"name": "b", "class": None}, {"name": "c", "class": "y"}),
        es=items({"weight": 2.0}, {"weight": 1.0}),
        get_edgelist=lambda: [(0, 1), (1, 2)],
        is_directed=lambda: True,
    )
    network = netemb.load(graph)
    assert (arrows(network), classes(network)) == ("a>b:2 b>c", {"a": "x", "c": "y"})
