"""What changes with size, on small networks whose thresholds are lowered."""

import json

import numpy as np
import pytest
from app_runner import opened, said
from command import netemb_command
from hypothesis import given
from scipy import sparse
from scipy.sparse.csgraph import dijkstra
from strategies import networks

import netemb
from netemb import InfluenceModel
from netemb.core import budget
from netemb.core.budget import Budget
from netemb.core.sampling import sample
from netemb.evaluation import reconstruction
from netemb.evaluation.neighbours import nearest
from netemb.evaluation.splits import Split
from netemb.graph import products
from netemb.maps import projections
from netemb.models.outputs import explainer
from netemb.models.outputs.paths import strongest_paths

pytestmark = pytest.mark.usefixtures("fresh_services")


@pytest.fixture
def as_if_large(monkeypatch):
    monkeypatch.setattr(budget, "FULL_EFFORT_NODES", 1)
    monkeypatch.setattr(budget, "LARGE_NETWORK", 1)
    monkeypatch.setattr(products, "MIN_ENTRIES", 1)
    monkeypatch.setattr(explainer, "MIN_PUSH", 1e-4)
    monkeypatch.setattr(explainer, "MAX_EXACT_WORK", 1)


@pytest.mark.parametrize("kind", [np.float32, np.float64])
@pytest.mark.parametrize("width", [1, 3, 7, 18, 50])
def test_the_compiled_product_equals_scipys(kind, width, random):
    count = products.MIN_ENTRIES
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


# A starved push is tried on walks alone: beside a forest's whole shares, a walk's strongest source need not lead.
@pytest.mark.parametrize(("max_work", "views"), [(np.inf, ()), (5000, ("links", "structure", "attributes"))])
def test_a_local_push_is_short_of_the_exact_trace_by_its_residual(max_work, views, as_if_large, monkeypatch):
    monkeypatch.setattr(explainer, "MAX_PUSH_WORK", max_work)
    network = Split(known=0.1).apply(netemb.load("planted"), 0).visible
    model = InfluenceModel(rounds=1, views=views).fit(network)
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
    monkeypatch.setattr(explainer, "MIN_PUSH", 100)
    network = Split(known=0.3).apply(netemb.load("karate"), 0).visible
    trace = InfluenceModel().fit(network).explain(network.names[np.argmin(network.labels)])
    assert (len(trace.sources), trace.unexplained, trace.has_evidence) == (0, 1, True)
    assert trace.sentence().startswith(f"Predicted {trace.prediction}")


def test_a_push_finds_a_source_however_faint_when_it_is_the_only_one(as_if_large):
    path = netemb.Network(sparse.eye_array(60, k=1), labels=[0] + [-1] * 59)
    trace = netemb.MODELS["label-propagation"]().fit(path).explain("40")
    assert 0 < trace.classes.share[0] < 1e-4
    assert trace.sources.share[0] > 0.5 * trace.classes.share[0]


def test_the_command_states_the_residual_unless_asked_to_be_exact(as_if_large, capsys):
    run = netemb.train("planted", "influence", known=0.1, rounds=0)
    run.save()
    node = run.network.names[np.argmin(run.result.predictions.seen)]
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


@pytest.mark.slow
def test_pages_state_their_samples_and_still_find_a_node_outside_them(monkeypatch):
    monkeypatch.setitem(projections.MAX_FITTED, "PCA", 100)
    monkeypatch.setattr(reconstruction, "MAX_RANKED_NODES", 500)
    runs = [netemb.train("planted", key) for key in ("netvae", "svd")]
    for run in runs:
        run.save()
    node = np.setdiff1d(np.arange(2000), sample(2000, 100))[0]
    place = {"network": "planted", "projection": "PCA", "node": str(node)}
    explore, compare = opened("Explore", run=runs[0].id, **place), opened("Compare", second="SVD", **place)
    for app in (explore, compare):
        assert "all 2,000 nodes are drawn: PCA was fitted to a random 100" in said(app)
    near = nearest(runs[0].result.directions, node)[0].tolist()
    assert explore.dataframe[0].value.index.tolist() == near
    assert compare.dataframe[0].value.Left.dropna().sort_values().index.tolist() == near
    assert "only the links among a random 500 of 2,000 nodes" in said(compare)


@pytest.mark.parametrize("least", [1e-4, 100])
@pytest.mark.parametrize("is_known", [False, True])
def test_the_influence_page_says_when_it_answers_by_local_push(least, is_known, as_if_large, monkeypatch):
    monkeypatch.setattr(explainer, "MIN_PUSH", least)
    run = netemb.train("planted", "influence", known=0.1, rounds=0, views=["links"])
    run.save()
    node = np.flatnonzero((run.result.predictions.seen >= 0) == is_known)[0]
    text = said(opened("Influence", network="planted", node=str(node)))
    assert ("more than a trifle" if is_known and least > 1 else "Found by local push") in text


def test_a_looser_tolerance_leaves_no_connected_node_without_evidence(as_if_large):
    path = netemb.Network(sparse.eye_array(500, k=1), labels=[0] + [-1] * 499)
    assert netemb.MODELS["label-propagation"]().fit(path).influence_.all()
