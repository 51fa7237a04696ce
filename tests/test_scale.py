"""What changes with size, on small networks whose thresholds are lowered."""

import json

import numpy as np
import pytest
from command import netemb_command
from hypothesis import given
from scipy import sparse
from scipy.sparse.csgraph import dijkstra
from strategies import networks

import netemb
from netemb import InfluenceModel
from netemb.data.splits import Split
from netemb.models import products
from netemb.models.influence import budget, explainer
from netemb.models.influence.budget import Budget
from netemb.models.influence.paths import strongest_paths


@pytest.fixture
def as_if_large(monkeypatch):
    monkeypatch.setattr(budget, "FULL_EFFORT_NODES", 1)
    monkeypatch.setattr(budget, "MOST_EXACT_NODES", 1)
    monkeypatch.setattr(products, "FEWEST_ROWS", 1)
    monkeypatch.setattr(explainer, "LEAST_PUSH", 1e-4)


@pytest.mark.parametrize("kind", [np.float32, np.float64])
@pytest.mark.parametrize("width", [1, 8, 50])
def test_the_compiled_product_equals_scipys(kind, width, random):
    count = products.FEWEST_ROWS
    matrix = sparse.random_array((count + 5, count), density=3 / count, rng=random, dtype=np.float32).tocsr()
    rows = random.normal(size=(count, 2 * width)).astype(kind)[:, ::2]
    found = products.product(matrix, rows)
    assert found.dtype == kind
    np.testing.assert_allclose(found, matrix @ rows, atol=1e-6)


def test_the_work_for_each_node_falls_with_size_and_only_past_the_threshold():
    small, threshold, larger, largest = map(Budget.of, (10, 25_000, 100_000, 1_000_000))
    assert small == threshold
    for name in ("further_neighbours", "role_neighbours", "content_neighbours", "pairs_per_pass"):
        assert getattr(threshold, name) > getattr(larger, name) > getattr(largest, name) > 0


def test_the_least_budget_still_predicts(as_if_large):
    assert netemb.train("planted", "influence", known=0.1).scores["micro_f1"].value > 0.9


def test_a_local_push_is_short_of_the_exact_trace_by_its_residual(as_if_large):
    network = Split(known=0.1).apply(netemb.load("planted"), 0).visible
    model = InfluenceModel(rounds=1).fit(network)
    for node in np.flatnonzero(network.labels < 0)[:10]:
        pushed, exact = (model.explain(network.names[node], exact) for exact in (False, True))
        found, true = (trace.sources.set_index("node").share for trace in (pushed, exact))
        gaps = true.sub(found, fill_value=0)
        assert gaps.min() > -1e-12
        assert (exact.residual, exact.residual_note()) == (0, None)
        assert 0 < pushed.residual == pytest.approx(gaps.sum())
        assert pushed.sources.share.sum() + pushed.unexplained == pytest.approx(1)
        np.testing.assert_allclose(pushed.classes.proba, model.proba_[node])
        np.testing.assert_allclose(exact.classes.proba, model.proba_[node])
        assert true[found.index[0]] > 0.7 * true.max()
    source = network.names[network.known[0]]
    found, true = (model.influenced_by(source, exact).set_index("node").share for exact in (False, True))
    assert len(found) < len(true)
    assert true.sub(found, fill_value=0).min() > -1e-12


def test_a_push_that_finds_no_source_still_gives_the_prediction(as_if_large, monkeypatch):
    monkeypatch.setattr(explainer, "LEAST_PUSH", 1)
    network = Split(known=0.3).apply(netemb.load("karate"), 0).visible
    trace = InfluenceModel().fit(network).explain(network.names[np.argmin(network.labels)])
    assert (len(trace.sources), trace.unexplained, trace.has_evidence) == (0, 1, True)
    assert trace.sentence().startswith(f"Predicted {trace.prediction}")


def test_the_command_states_the_residual_unless_asked_to_be_exact(as_if_large, capsys):
    run = netemb.train("planted", "influence", known=0.1, rounds=0)
    run.save()
    node = run.network.names[np.argmin(run.result.arrays["seen_labels"])]
    assert netemb_command("explain", run.id, node) == 0
    assert f"residual of {run.explain(node).residual:.1%}" in capsys.readouterr().out
    assert netemb_command("explain", run.id, node, "--exact", "--json") == 0
    assert json.loads(capsys.readouterr().out)["residual"] == 0


@given(network=networks())
def test_strongest_paths_are_as_likely_as_scipys(network):
    evidence = netemb.MODELS["label-propagation"]().fit(network).explainer_.evidence
    [graph] = evidence.graphs
    costs = sparse.csr_array(graph.steps * evidence.free[:, None])
    costs.eliminate_zeros()
    costs.data = -np.log(evidence.damping * costs.data)
    for node in np.flatnonzero(evidence.free)[:3]:
        sources = np.flatnonzero(evidence.shares_of(node)[0])[:2].tolist()
        if sources:
            paths = strongest_paths(graph, evidence.free, evidence.damping, node, sources, network.names)
            expected = np.exp(-dijkstra(costs, indices=node)[sources])
            np.testing.assert_allclose([paths[source][0] for source in sources], expected)
