"""Whole runs on odd and random networks: finite numbers throughout, or an InputError that names the cause."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from odd import REFUSABLE, odd_networks, quick
from scipy import sparse
from strategies import networks

import netemb
from netemb import MODELS, InputError, Network
from netemb.evaluation.groups import Contrast
from netemb.evaluation.splits import link_split_refusal

every_model = pytest.mark.parametrize("key", MODELS)
pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def assert_finite(network, key, **split):
    run = netemb.train(network, key, **split, **quick(key).settings())
    assert len(run.communities) == run.community_table().nodes.sum() == network.n_nodes
    assert run.embedding is None or len(run.embedding) == network.n_nodes
    assert all(0 <= number <= 1 + 1e-9 for score in run.scores.values() for number in (score.value, score.floor))
    for name, array in run.result.arrays.items():
        values = array.data if sparse.issparse(array) else array
        assert values.dtype.kind != "f" or np.isfinite(values).all(), name
    if run.result.outputs.evidence:
        trace = run.explain(network.names[np.argmin(run.result.predictions.seen)])
        assert trace.sources.share.sum() + trace.unexplained == pytest.approx(1)
        assert "nan" not in trace.sentence()


@every_model
@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[pytest.mark.slow] * (name == "star")) for name in odd_networks()]
)
def test_an_odd_network_gives_finite_results(key, name):
    assert_finite(odd_networks()[name], key, known=0.6)


@every_model
@pytest.mark.parametrize("name", REFUSABLE)
def test_a_network_with_too_little_is_refused_by_cause_or_gives_finite_results(key, name):
    network = REFUSABLE[name]
    if not network.n_links or (MODELS[key].uses_labels and not len(network.known)):
        with pytest.raises(InputError, match="no known labels" if network.n_links else "no links"):
            netemb.train(network, key)
    else:
        assert_finite(network, key)


@pytest.mark.slow
@every_model
@settings(max_examples=10)
@given(network=networks(fewest=2), known=st.sampled_from([None, 0.5]), hold_out=st.booleans())
def test_a_random_network_gives_finite_results(key, network, known, hold_out):
    assert_finite(network, key, known=known, hold_out_links=hold_out and not link_split_refusal(network))


def test_missing_values_are_refused_by_name():
    with pytest.raises(InputError, match="attribute matrix has missing"):
        Network([[0, 1], [1, 0]], [[1], [np.nan]])


@given(network=networks(), unit=st.sampled_from([1e-290, 1e290]))
def test_what_sets_a_group_apart_does_not_depend_on_the_unit(network, unit):
    if network.attributes is not None:
        plain, scaled = (
            Contrast(network.replace(attributes=network.attributes * factor)).distinguishing(np.arange(2), 9)
            for factor in (1, unit)
        )
        np.testing.assert_allclose(np.sort(scaled["In the group"]) / unit, np.sort(plain["In the group"]))
