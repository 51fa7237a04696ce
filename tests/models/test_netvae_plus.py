import numpy as np
import pytest

from netemb import NetVAEPlus
from netemb.datasets.synthetic import planted
from netemb.evaluation.scores import clustering, clusters


def fitted(network):
    model = NetVAEPlus().fit(network)
    return model.link_trust_, clustering(clusters(model.embedding_, 3), network.labels)["nmi"].value


def test_dense_communities_are_found_though_the_attributes_are_noise(random):
    trust, nmi = fitted(planted(600, 3, 40, 0.7).replace(attributes=np.eye(5)[random.integers(5, size=600)]))
    assert trust == 1
    assert nmi > 0.9


def test_links_between_unlike_nodes_are_not_trusted(random):
    network = planted(600, 3, inside=0.02)
    trust, nmi = fitted(network.replace(attributes=np.eye(3)[network.labels] + random.normal(0, 0.2, (600, 3))))
    assert trust == 0
    assert nmi > 0.85


@pytest.mark.parametrize(("name", "trust"), [("cora", 1), ("pubmed", 1), ("texas", 0), ("wisconsin", 0)])
def test_trust_on_public_networks(name, trust, public):
    model = NetVAEPlus(steps=1).fit(public(name))
    assert model.link_trust_ == trust
    assert model.block_rates_.shape == (64, 64)
