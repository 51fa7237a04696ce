import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from scipy import sparse
from strategies import networks

from netemb import InputError, Network
from netemb.core.network_file import read_network, write_network

PATH = np.array([[0, 1, 0], [0, 0, 1], [0, 0, 0]])


def test_links_become_symmetric_and_lose_self_loops_without_touching_the_input():
    given_matrix = sparse.csr_array(np.array([[5.0, 2, 0], [3, 0, 0], [0, 1, 0]]))
    network = Network(given_matrix)
    assert network.adjacency.toarray().tolist() == [[0, 3, 0], [3, 0, 1], [0, 1, 0]]
    assert given_matrix[0, 0] == 5
    assert (network.n_links, network.names, network.labels) == (2, ["0", "1", "2"], None)


def test_label_indices_are_kept_as_given():
    network = Network(PATH, labels=[3, -1, 1])
    assert network.labels.tolist() == [3, -1, 1]
    assert len(network.classes) == 4


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"adjacency": np.ones((2, 3))}, "2 x 3"),
        ({"layers": {"foes": -PATH}}, "negative"),
        ({"adjacency": "edges.csv"}, "matrix of numbers"),
        ({"attributes": [[1], [np.nan], [2]]}, "missing"),
        ({"attributes": np.ones((2, 2))}, "3 rows"),
        ({"labels": [0, 1]}, "3 labels"),
        ({"labels": ["a", "b", "c"]}, "class indices"),
        ({"labels": [0, 1, 2], "classes": ["a", "b"]}, "last class"),
        ({"names": ["a", "b", "a"]}, "repeat: 'a'"),
    ],
)
def test_bad_input_is_refused_by_cause(arguments, cause):
    with pytest.raises(InputError, match=cause):
        Network(**{"adjacency": PATH} | arguments)


def test_the_hash_follows_content_and_not_layout():
    plain = Network(PATH)
    assert plain.hash == Network(sparse.coo_matrix(PATH.T.astype(np.float32))).hash
    others = [Network(2 * PATH), Network(PATH, labels=[0, 0, 1]), Network(PATH, names="abc"), Network(PATH, PATH)]
    assert len({network.hash for network in [plain, *others]}) == 5


@given(network=networks())
def test_a_stored_network_comes_back_whole(network, tmp_path_factory):
    count = network.n_nodes
    columns = pd.DataFrame({"age": [np.nan, *range(1, count)], "town": [None] + ["Łódź\n"] * (count - 1)})
    network = network.replace(columns=columns, display_names=["x"] * count, layers={"calls": network.adjacency})
    path = tmp_path_factory.mktemp("stored") / "network.npz"
    write_network(network, path)
    assert read_network(path).hash == network.hash


def test_importing_netemb_loads_no_heavy_library():
    code = "import netemb, sys; print(*(name for name in ('torch', 'umap', 'streamlit') if name in sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""


def test_new_labels_share_the_matrices_and_nothing_that_came_from_the_old_ones(small):
    assert (len(small.known), bool(small.hash), bool(small.homophily)) == (240, True, True)
    labels = np.where(np.arange(240) < 100, 0, -1)
    twin, whole = small.replace(labels=labels), small.replace(labels=labels, adjacency=small.adjacency)
    assert twin.attributes is small.attributes
    assert (len(twin.known), twin.homophily, twin.hash) == (100, 1, whole.hash)
