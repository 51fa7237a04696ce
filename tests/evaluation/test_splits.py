import networkx as nx
import numpy as np
import pytest
from hypothesis import assume, given
from strategies import networks

from netemb import InputError, Network
from netemb.datasets.synthetic import planted
from netemb.evaluation.splits import Split, link_split_refusal
from netemb.runs.runner import run
from netemb.runs.source import Source
from netemb.runs.spec import Spec

LINKS = Split(hold_out_links=True)


def as_set(pairs):
    return set(map(tuple, pairs.tolist()))


@given(network=networks(fewest=12))
def test_a_link_split_is_a_partition_and_its_non_links_are_not_links(network):
    assume(not link_split_refusal(network))
    parts = LINKS.apply(network.replace(layers={"all": network.adjacency}), 0)
    held_out, links = parts.held_out, as_set(network.pairs)
    pieces = [as_set(pairs) for pairs in (parts.visible.pairs, held_out.links, held_out.validation)]
    assert set.union(*pieces) == links
    assert sum(map(len, pieces)) == len(links)
    assert len(as_set(held_out.non_links) - links) == len(held_out.links) == round(len(links) / 10)
    assert (held_out.non_links[:, 0] < held_out.non_links[:, 1]).all()
    assert (parts.visible.layers["all"] != parts.visible.adjacency).nnz == 0


@pytest.mark.parametrize(("graph", "cause"), [(nx.path_graph(6), "at least 20"), (nx.complete_graph(12), "too dense")])
def test_a_network_that_cannot_be_split_says_why(graph, cause):
    with pytest.raises(InputError, match=cause):
        LINKS.apply(Network(nx.to_scipy_sparse_array(graph)), 0)


@pytest.mark.parametrize("model", ["netvae", "ovae", "netvae-plus"])
@pytest.mark.slow
def test_held_out_links_of_a_random_graph_cannot_be_found(model):
    def auc(network):
        return run(Spec.of(network, model, split=LINKS), network, Source.named("test")).record.scores["auc"].value

    assert auc(Network(nx.to_scipy_sparse_array(nx.gnm_random_graph(600, 6000, seed=0)))) == pytest.approx(
        0.5, abs=0.05
    )
    assert auc(planted()) > 0.6


def test_a_share_of_the_labels_stays_and_the_seed_picks_it(small):
    first, second = (Split(known=0.1).apply(small, seed).visible for seed in (0, 1))
    assert len(first.known) == 24
    assert np.array_equal(first.labels[first.known], small.labels[first.known])
    assert not np.array_equal(first.known, second.known)


@pytest.mark.parametrize("share", [0, 10, float("nan")])
def test_a_share_outside_zero_to_one_is_refused(share):
    with pytest.raises(InputError, match="at most 1"):
        Split(known=share)
