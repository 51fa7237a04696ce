"""NetVAE+ on the shapes that users' networks have, and the VAEs on weighted links."""

import networkx as nx
import numpy as np
import pytest
from scipy import sparse

import netemb
from netemb import NetVAEPlus, Network, planted
from netemb.core.attributes import Block
from netemb.core.matrices import from_pairs
from netemb.evaluation.few_labels import few_labels, regressed
from netemb.evaluation.scores import clustering, clusters
from netemb.evaluation.splits import Split
from netemb.features.factors import Factors
from netemb.features.link_scale import LinkScale
from netemb.features.scaling import Scaler
from netemb.graph.spectrum import leading_modes, regularised


def fitted(network):
    model = NetVAEPlus().fit(network)
    found = clusters(model.embedding_, len(network.classes))
    return model.link_trust_, clustering(found, network.labels)["nmi"].value


def micro_f1(network, key="netvae-plus"):
    parts = Split(known=0.1).apply(network, 0)
    outputs = netemb.MODELS[key]().fit(parts.visible).outputs()
    found = outputs.predictions or regressed(outputs.embedding.vectors, parts.visible.labels, parts.visible.classes)
    return few_labels(found, parts.hidden_labels, "", parts.visible, False)["micro_f1"].value


def noise(random, count, width):
    return Block.of(sparse.csr_array(random.normal(size=(count, width))))


def test_dense_communities_are_found_though_the_attributes_are_noise(random):
    trust, nmi = fitted(planted(600, 3, 40, 0.7).replace(attributes=np.eye(5)[random.integers(5, size=600)]))
    assert trust == 1
    assert nmi > 0.9


def test_links_between_unlike_nodes_are_not_trusted(random):
    network = planted(600, 3, inside=0.02)
    trust, nmi = fitted(network.replace(attributes=np.eye(3)[network.labels] + random.normal(0, 0.2, (600, 3))))
    assert trust == 0
    assert nmi > 0.85


def test_one_number_keeps_its_size_and_not_just_its_sign(random):
    network = planted(900, 3, inside=1 / 3)
    assert fitted(network.replace(attributes=(network.labels + random.normal(0, 0.1, 900))[:, None]))[1] > 0.75


def test_two_numbers_that_agree_with_good_links_do_not_hide_the_classes_that_they_miss(random):
    network = planted(1500, 5, 10, 0.8)
    columns = np.array([-1.5, -1.5, 0, 1.5, 1.5])[network.labels, None] + random.normal(size=(1500, 2))
    assert fitted(network.replace(attributes=columns))[1] > 0.75


@pytest.mark.parametrize("kind", ["numbers", "categories"])
def test_columns_of_noise_cost_nothing_beside_hubs(kind, random):
    plain = planted(2000, 4, 8, 0.85)
    spokes = [(hub, node) for hub in range(3) for node in random.choice(2000, 1000, replace=False)]
    network = Network(from_pairs(np.vstack([plain.pairs, spokes]), 2000), None, plain.labels, directed=False)
    categories = np.hstack([np.eye(size)[random.integers(size, size=2000)] for size in (2, 3, 8)])
    columns = [noise(random, 2000, 3)] if kind == "numbers" else categories
    assert micro_f1(network.replace(attributes=columns)) > micro_f1(network) - 0.03 > 0.88


def test_columns_of_noise_do_not_drown_the_words(random):
    network = planted(1200, 3, 4, 0.7)
    assert fitted(network.replace(attributes=[*network.blocks, noise(random, 1200, 10)]))[1] > fitted(network)[1] - 0.06


@pytest.mark.parametrize("key", ["netvae-plus", "netvae", "ovae"])
def test_a_complete_network_of_correlations(key, random):
    labels = random.integers(4, size=300)
    series = 0.6 * random.normal(size=(4, 100))[labels] + random.normal(size=(300, 100)) + 0.5 * random.normal(size=100)
    network = Network(np.abs(np.corrcoef(series)), None, labels, directed=False)
    assert micro_f1(network, key) >= max(micro_f1(network, "label-propagation"), 0.95)


def test_a_chain():
    network = Network(sparse.eye_array(4000, k=1), None, np.arange(4000) // 1000)
    assert micro_f1(network) > micro_f1(network, "label-propagation") - 0.03


def test_the_modes_are_the_dense_eigenvectors(small, random):
    matrix = regularised(small.links, 5)
    vectors, values = leading_modes(matrix, 16, random)
    degrees = small.degrees + 5
    exact, directions = np.linalg.eigh(small.links.toarray() / np.sqrt(np.outer(degrees, degrees)))
    np.testing.assert_allclose(values[:6], exact[::-1][:6], atol=2e-3)
    np.testing.assert_allclose(np.abs(vectors[:, :3].T @ directions[:, ::-1][:, :3]), np.eye(3), atol=0.01)


def test_only_columns_that_vary_together_count_as_a_pattern(random):
    common = random.normal(size=(2000, 1))
    for columns, expected in (
        (random.normal(size=(2000, 6)), 0),
        (np.eye(2)[random.integers(2, size=2000)], 0),
        # The leading variance is 3.5, where a lone column has 1.
        (common + random.normal(size=(2000, 6)), 1 - 1 / 3.5),
    ):
        network = Network(sparse.eye_array(2000, k=1), columns)
        shared = Factors.fit(network, Scaler.fit(network), 8, random)[0].shared
        assert shared.max() == pytest.approx(expected, abs=0.05)


@pytest.mark.parametrize("unit", [1e-300, 1e300])
def test_strengths_keep_the_weights_order_and_no_unit(unit):
    plain = Network(nx.to_scipy_sparse_array(nx.les_miserables_graph()))
    scaled = plain.replace(adjacency=plain.adjacency * unit)
    first, second = (LinkScale.fit(network).transform(network) for network in (plain, scaled))
    np.testing.assert_allclose(first.toarray(), second.toarray(), atol=1e-9)
    assert (first.max(), np.diff(first.indptr).min()) == (1, 1)
    assert np.corrcoef(first[plain.adjacency.nonzero()], np.log(plain.adjacency.data))[0, 1] > 0.8


@pytest.mark.parametrize(("name", "trust"), [("cora", 1), ("pubmed", 1), ("texas", 0), ("wisconsin", 0)])
def test_trust_on_public_networks(name, trust, public):
    model = NetVAEPlus(steps=1).fit(public(name))
    assert model.link_trust_ == trust
    assert model.block_rates_.shape == (64, 64)


def test_a_dense_network_is_not_washed_out(public):
    assert fitted(public("blogcatalog"))[1] > 0.76
