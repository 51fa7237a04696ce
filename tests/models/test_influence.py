import json
from functools import cache

import networkx as nx
import numpy as np
import pytest
from command import netemb_command
from hypothesis import given
from scipy import sparse
from sklearn.metrics import roc_auc_score
from sklearn.preprocessing import normalize
from strategies import networks

import netemb
from netemb import InfluenceModel, InputError, Network
from netemb.core.matrices import dense
from netemb.evaluation.splits import Split
from netemb.graph import nearest as similar
from netemb.graph.neighbourhood import neighbourhood
from netemb.graph.roles import _shortlist, alike_in_role, ring_sequences, warping_distance
from netemb.graph.views import Graph
from netemb.models.influence.strength import Strength, weighted_steps
from netemb.runs.runner import run
from netemb.runs.source import Source
from netemb.runs.spec import Spec
from netemb.runs.store import Store


@pytest.fixture(scope="module")
def visible(small):
    return Split(known=0.2).apply(small, 0).visible


@pytest.fixture(scope="module")
def model(visible):
    """With every view kept, so that both walks and forests are traced."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("netemb.models.influence.weights.MIN_GAIN", -np.inf)
        return InfluenceModel().fit(visible)


def unknown_names(network, count=4):
    return [network.names[node] for node in np.flatnonzero(network.labels < 0)[:count]]


def dense_shares(evidence, labels):
    """The sum over views of w B, with B = (I - damping T_uu)^-1 damping T_uk, or a forest's shared leaves."""
    free, shares = labels < 0, np.diag((labels >= 0).astype(float))
    for graph, weight in zip(evidence.graphs, evidence.weights, strict=True):
        steps = evidence.damping * graph.steps.toarray()
        inside = np.eye(free.sum()) - steps[np.ix_(free, free)]
        shares[np.ix_(free, ~free)] += weight * np.linalg.solve(inside, steps[np.ix_(free, ~free)])
    for forest in evidence.forests:
        for leaves in forest.leaves:
            together = (leaves[:, None] == leaves) & (forest.among_all | ~free)
            in_leaf = together / np.maximum(together.sum(axis=1, keepdims=True), 1)
            shares[np.ix_(free, ~free)] += forest.weight * in_leaf[np.ix_(free, ~free)] / len(forest.leaves)
    return shares


def share_row(trace, network):
    return np.bincount([network.index(name) for name in trace.sources.node], trace.sources.share, network.n_nodes)


@given(network=networks())
def test_every_trace_sums_to_one_matches_a_dense_solve_and_gives_back_proba(network):
    model = InfluenceModel(rounds=1).fit(network)
    expected = dense_shares(model.explainer_.evidence, network.labels)
    for node in range(0, network.n_nodes, 5):
        trace = model.explain(network.names[node])
        shares = share_row(trace, network)
        assert shares.sum() + trace.unexplained == pytest.approx(1, abs=1e-12)
        assert not shares[network.labels < 0].any()
        np.testing.assert_allclose(shares, expected[node], atol=1e-7)
        by_class = np.array([shares[network.labels == label].sum() for label in range(len(network.classes))])
        np.testing.assert_allclose(trace.classes.proba, model.proba_[node], atol=1e-9)
        if model.is_ranking_:
            assert model.proba_[node, 0] == pytest.approx(shares.sum())
        elif trace.has_evidence and not trace.is_known:
            proportions = np.bincount(network.labels[network.known], minlength=len(by_class)) / len(network.known)
            lifts = np.divide(by_class, proportions, out=np.zeros_like(by_class), where=proportions > 0) + trace.floor
            raw = proportions * model.class_scales_ * lifts**trace.power
            np.testing.assert_allclose(raw / raw.sum(), model.proba_[node], atol=1e-9)


def test_the_reverse_directions_match_the_dense_solve(model, visible):
    expected = dense_shares(model.explainer_.evidence, visible.labels) * (visible.labels < 0)[:, None]
    source = visible.known[3]
    reach = model.influenced_by(visible.names[source])
    np.testing.assert_allclose(reach.share, expected[reach.node.astype(int), source], atol=1e-7)
    top = model.most_influential()
    np.testing.assert_allclose(top.influence, np.sort(expected.sum(axis=0))[::-1][: len(visible.known)], atol=1e-5)


def test_what_if_equals_a_dense_solve_with_the_new_labels_and_changes_nothing(model, visible):
    [name] = unknown_names(visible, 1)
    before = model.explain(name)
    first, second = before.sources.node[:2]
    after = model.what_if(name, {first: None, second: "block 2"})
    labels = visible.labels.copy()
    labels[[int(first), int(second)]] = -1, 2
    np.testing.assert_allclose(
        share_row(after, visible), dense_shares(model.explainer_.evidence, labels)[int(name)], atol=1e-7
    )
    assert after.sources.set_index("node").label[second] == "block 2"
    assert model.explain(name).sources.equals(before.sources)


def test_paths_run_from_source_to_node_and_call_only_links_links(visible):
    relations = set()
    for views in (("links",), ("structure",), ("attributes",)):
        model = InfluenceModel(views=views).fit(visible)
        for name in unknown_names(visible, 8):
            trace = model.explain(name)
            for source, steps in trace.paths.groupby("source"):
                assert [source, *steps.to] == [*steps["from"], name]
                assert steps.path_share.iloc[0] <= trace.sources.set_index("node").share[source] * (1 + 1e-9)
            for start, end, relation in trace.paths[["from", "to", "relation"]].to_numpy():
                kind, _, via = relation.partition(" by way of ")
                relations.add(kind)
                assert kind.startswith("alike") == (views != ("links",))
                if kind == "linked to":
                    assert visible.links[int(start), int(end)]
                if via:
                    assert visible.links[int(start), int(via)] and visible.links[int(via), int(end)]
                    assert not visible.links[int(start), int(end)]
    assert relations >= {"linked to", "two links away", "alike in role", "alike in surroundings"}


def test_a_known_node_is_its_own_trace_and_an_unreached_one_has_no_evidence():
    graph = nx.disjoint_union(nx.path_graph(5), nx.path_graph(2))
    model = InfluenceModel(views=["links"]).fit(
        Network(nx.to_scipy_sparse_array(graph), labels=[0, 0, -1, 0, 1, -1, -1])
    )
    assert model.explain("4").sources.to_numpy().tolist() == [["4", "1", 1.0]]
    unreached = model.explain("6")
    assert (unreached.unexplained, unreached.sentence()[:11]) == (1, "No evidence")
    assert model.proba_[6].tolist() == [0.75, 0.25]


def test_hidden_labels_change_no_output(small, visible):
    scrambled = small.replace(labels=np.where(visible.labels < 0, (small.labels + 1) % 3, small.labels))
    first, second = (
        run(Spec.of(network, "influence", split=Split(known=0.2)), network, Source.named("test"))
        for network in (small, scrambled)
    )
    assert first.outputs.views.weights == second.outputs.views.weights
    for name in [name for name in first.arrays if name.startswith(("outputs", "fitted"))]:
        assert np.array_equal(dense(first.arrays[name]), dense(second.arrays[name])), name
    assert first.record.scores["micro_f1"].value > 0.8 > 0.2 > second.record.scores["micro_f1"].value
    assert (first.evaluation.classified.truth[visible.known] == -1).all()


def test_a_list_of_one_class_ranks_the_rest():
    network = netemb.load("calls")
    listed = np.flatnonzero(network.labels == 1)[::4]
    labels = np.where(np.isin(np.arange(network.n_nodes), listed), 1, -1)
    model = InfluenceModel().fit(network.replace(labels=labels))
    assert roc_auc_score(network.labels[labels < 0], model.proba_[labels < 0, 1]) > 0.8
    assert "a ranking, not a probability" in model.explain(network.names[np.argmin(labels)]).sentence()


def test_a_telling_extra_view_wins_and_a_useless_one_costs_nothing(small, visible):
    model = InfluenceModel().fit(visible)
    telling = sparse.csr_array(small.labels[:, None] == small.labels) * sparse.random_array(
        (240, 240), density=0.1, rng=0
    )
    assert InfluenceModel(extra_views={"telling": telling}).fit(visible).view_weights_["telling"] > 0.5
    noisy = InfluenceModel(extra_views={"noise": sparse.random_array((240, 240), density=0.03, rng=0)}).fit(visible)
    assert noisy.view_weights_["noise"] == 0
    assert sum(noisy.view_weights_.values()) == pytest.approx(1)
    assert np.mean(noisy.proba_.argmax(axis=1) == model.proba_.argmax(axis=1)) > 0.99


def test_walks_follow_link_weights():
    def predicted(left, right):
        network = Network([[0, left, 0], [0, 0, right], [0, 0, 0]], labels=[0, -1, 1])
        return InfluenceModel(views=["links"]).fit(network).proba_[1].argmax()

    assert (predicted(9, 1), predicted(1, 9)) == (0, 1)


@pytest.mark.parametrize(
    "ablation",
    [
        {"objective": "skip-gram"},
        {"estimator": "regression"},
        {"mixing": "regression"},
        {"views": ["links"]},
        {"negatives": "global"},
        {"rounds": 0},
        {"tau": 3},
    ],
)
def test_each_ablation_changes_the_result_and_still_predicts(ablation, small, visible):
    model, ablated = (InfluenceModel(**settings).fit(visible) for settings in ({}, ablation))
    assert not (np.array_equal(ablated.proba_, model.proba_) and np.array_equal(ablated.embedding_, model.embedding_))
    assert np.mean(ablated.proba_.argmax(axis=1) == small.labels) > 0.75
    if "regression" in ablation.values():
        with pytest.raises(InputError, match="no exact trace"):
            ablated.explain("0")


def test_bad_input_is_named(model, visible, karate):
    for attempt, named in (
        (lambda: InfluenceModel().fit(visible.replace(labels=np.full(240, -1))), "no known labels"),
        (lambda: InfluenceModel(views=["roles"]).fit(visible), "'roles'.*links, structure, attributes"),
        (lambda: InfluenceModel(views=["attributes"]).fit(karate), "has none"),
        (lambda: InfluenceModel(extra_views={"small": np.eye(3)}).fit(visible), "'small'.*3 x 3"),
        (lambda: model.explain("nobody"), "'nobody'"),
        (lambda: model.what_if("0", {"1": "block 9"}), "'block 9'"),
    ):
        with pytest.raises(InputError, match=named):
            attempt()


def test_the_command_prints_the_same_trace_from_a_folder_and_an_id(tmp_path, karate, capsys):
    visible = Split(known=0.3).apply(karate, 0).visible
    [name] = unknown_names(visible, 1)
    trace = InfluenceModel().fit(visible).explain(name)
    assert netemb_command("train", "karate", "--model", "influence", "--known", 0.3, "--out", tmp_path / "out") == 0
    capsys.readouterr()
    assert netemb_command("explain", tmp_path / "out", name, "--json") == 0
    assert json.loads(capsys.readouterr().out) == trace.to_json()
    assert netemb_command("explain", Store().records()[0].id, name) == 0
    assert trace.sentence() in capsys.readouterr().out
    assert "'99'" in netemb_command("explain", tmp_path / "out", "99")


def test_sampled_neighbourhoods_approach_the_powers_of_the_walk(karate, random):
    step = normalize(karate.adjacency.toarray(), norm="l1")
    expected = (step + step @ step) * (1 - np.eye(34))
    np.testing.assert_allclose(neighbourhood(karate.adjacency, 2, 5000, random)[0].toarray(), expected, atol=0.02)
    assert (np.diff(neighbourhood(karate.adjacency, 2, 3, random)[0].indptr) <= karate.degrees + 3).all()


def test_warping_equals_the_recursive_definition(random):
    first, first_counts, second, second_counts = (
        np.sort(random.integers(1, 9, size)).astype(float) for size in (5, 5, 7, 7)
    )

    @cache
    def slow(i, j):
        if min(i, j) < 0:
            return 0 if i == j else np.inf
        cost = (max(first[i], second[j]) / min(first[i], second[j]) - 1) * max(first_counts[i], second_counts[j])
        return cost + min(slow(i - 1, j), slow(i, j - 1), slow(i - 1, j - 1))

    assert warping_distance(first, first_counts, second, second_counts, np.empty(9)) == pytest.approx(slow(4, 6))


def test_mirror_images_are_alike_in_role(karate, random):
    (first, second), _ = ring_sequences(karate.links)
    assert np.array_equal(first.sum(axis=1), karate.degrees)
    assert np.array_equal(second.sum(axis=1), karate.links @ (karate.degrees - 1))
    nearest, distances = alike_in_role(sparse.block_diag([karate.links] * 2, format="csr"), 1, random)
    assert not distances.any()
    assert nearest[[0, 33, 34], 0].tolist() == [34, 67, 0]


def test_s_learns_to_favour_pairs_that_agree(small, random):
    graph = Graph("links", "links", *neighbourhood(small.adjacency, 1, 0, random))
    beliefs = np.repeat(np.eye(3, dtype=np.float32)[small.labels][:, None], 6, axis=1)
    strength = Strength(graph, 16, np.zeros((240, 3), np.float32), random)
    for _ in range(3):
        strength.learn(beliefs, np.full(240, 5, np.int8), False, True, random)
    across = small.labels[:, None] != small.labels
    assert (
        weighted_steps(graph.steps, strength.centres, strength.contexts).toarray()[across].sum()
        < 0.4 * graph.steps.toarray()[across].sum()
    )


def test_similar_rows_are_exact_when_few_and_near_when_many(random, monkeypatch):
    groups = random.integers(6, size=900)
    rows = normalize(random.normal(size=(6, 8))[groups] + 0.1 * random.normal(size=(900, 8))).astype(np.float32)
    exact = np.sort(rows @ rows.T, axis=1)[:, -6:-1]
    np.testing.assert_allclose(np.sort(similar.most_similar(rows, 5, random)[1]), exact, atol=1e-5)
    monkeypatch.setattr(similar, "MAX_EXACT", 10)
    monkeypatch.setattr(similar, "CELL", 100)
    found, cosines = similar.most_similar(rows, 5, random)
    assert (found != np.arange(900)[:, None]).all()
    assert cosines.mean() > exact.mean() - 0.005


@pytest.mark.parametrize(("views", "floor"), [(("links", "structure"), 0.7628), ((), 0.825)])
def test_cora_beats_the_paper_on_the_papers_views_and_gains_six_points_from_attributes(views, floor, public):
    cora, accuracies = public("cora"), []
    for seed in range(3):
        visible = Split(known=0.1).apply(cora, seed).visible
        predicted = InfluenceModel(views=views).fit(visible).proba_.argmax(axis=1)
        accuracies.append(np.mean((predicted == cora.labels)[visible.labels < 0]))
    assert np.mean(accuracies) > floor


def test_traces_on_cora_are_faithful(public, random):
    cora = public("cora")
    visible = Split(known=0.1).apply(cora, 0).visible

    def without(gone):
        return InfluenceModel().fit(
            visible.replace(labels=np.where(np.isin(np.arange(2708), gone), -1, visible.labels))
        )

    model, control, gaps = without([]), without(random.choice(visible.known, 3)), []
    for name in unknown_names(visible, 2400)[::300]:
        trace, node = model.explain(name), cora.index(name)
        strongest = [cora.index(source) for source in trace.sources.node[trace.sources.label == trace.prediction][:3]]
        gaps.append((control.proba_ - without(strongest).proba_)[node, model.proba_[node].argmax()])
    assert np.mean(gaps) > 0.1


def test_equal_nodes_spread_their_choices_of_role(random):
    ring = sparse.csr_array(nx.to_scipy_sparse_array(nx.cycle_graph(200), dtype=float))
    nearest, _ = alike_in_role(ring, 10, random)
    assert (nearest != np.arange(200)[:, None]).all()
    assert np.bincount(nearest.ravel()).max() < 25


def test_the_shortlist_holds_the_nearest_in_each_window(random):
    summaries = random.random((4, 90), np.float32)
    for node, found in enumerate(_shortlist(summaries, 30, 5, slice(10, 90)), 10):
        first = min(max(node - 15, 0), 59)
        others = [other for other in range(first, first + 31) if other != node]
        others.sort(key=lambda other: np.abs(summaries[:, other] - summaries[:, node]).sum())
        assert found.tolist() == others[:5]
