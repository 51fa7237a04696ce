"""What the profile, direction and sign let the influence model find, on synthetic networks and then on real ones."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.optimize import minimize
from sklearn.metrics import average_precision_score, roc_auc_score
from sklearn.tree import ExtraTreeClassifier

from netemb import InfluenceModel, Network, planted
from netemb.core.attributes import Block
from netemb.core.labels import labelled_by_column
from netemb.evaluation.splits import Split
from netemb.features.link_statistics import Links
from netemb.graph.absorbing import propagate, rough_estimate
from netemb.graph.walks import transitions
from netemb.models.influence import weights
from netemb.models.influence.trees import Trees
from netemb.models.outputs.calibration import calibrated
from netemb.models.outputs.forest import Forest


def linked(ends, count, weights=None, **more):
    values = np.ones(len(ends)) if weights is None else weights
    return Network(sparse.csr_array((values, tuple(np.transpose(ends))), shape=(count, count)), **more)


def fitted(network, share=0.15, **settings):
    """The model, and its probabilities and the truth for the hidden nodes."""
    visible = Split(known=share).apply(network, 0).visible
    model, hidden = InfluenceModel(rounds=1, **settings).fit(visible), visible.labels < 0
    return model, model.proba_[hidden], network.labels[hidden]


def accuracy(network, share=0.15, **settings):
    _, proba, truth = fitted(network, share, **settings)
    return np.mean(proba.argmax(axis=1) == truth)


@pytest.fixture
def ratings(random):
    """Who rates whom is random. Only the sign of what a node receives tells its class."""
    is_bad, ends = random.random(500) < 0.2, random.integers(500, size=(5000, 2))
    signs = np.where(random.random(5000) < np.where(is_bad[ends[:, 1]], 0.7, 0.05), -1, 1)
    return linked(ends, 500, signs, labels=is_bad, classes=["good", "bad"], directed=True)


def test_the_sign_of_incoming_links_is_found_named_and_unpacked_with_true_values(ratings):
    model, proba, truth = fitted(ratings, views=("links", "profile"))
    assert (
        roc_auc_score(truth, proba[:, 1])
        > 0.95
        > 0.75
        > roc_auc_score(truth, fitted(ratings, views=("links",))[1][:, 1])
    )
    assert "incoming" in model.importances().column[0]
    received = ratings.edges.groupby("target").weight
    true = {
        "mean incoming weight": received.mean(),
        "total incoming weight": received.sum(),
        "negative incoming links": received.agg(lambda signs: (signs < 0).sum()),
        "negative share of incoming links": received.agg(lambda signs: (signs < 0).mean()),
    }
    alike = model.explain(np.argmax(model.proba_[:, 1] * (model.seen_labels_ < 0))).alike
    rows = alike[alike.column.isin(true)].to_dict("records")
    assert len(rows) > 8
    for row in rows:
        assert [row["from_value"], row["to_value"]] == pytest.approx(
            true[row["column"]][[row["from"], row["to"]]].tolist()
        )


def test_with_only_bad_nodes_known_sign_still_counts(ratings):
    labels = np.where(np.isin(np.arange(500), np.flatnonzero(ratings.labels)[:20]), 1, -1)
    model = InfluenceModel(rounds=1).fit(ratings.replace(labels=labels))
    assert roc_auc_score(ratings.labels[labels < 0], model.proba_[labels < 0, 1]) > 0.95


def test_an_enemys_enemy_is_evidence(random):
    sides, ends = np.arange(300) % 2, random.integers(300, size=(3000, 2))
    signs = np.where((sides[ends[:, 0]] != sides[ends[:, 1]]) & (np.arange(3000) > 20), -1, 0) + (np.arange(3000) <= 20)
    network = linked(ends, 300, signs, labels=sides, directed=False)
    model, proba, truth = fitted(network)
    assert np.mean(proba.argmax(axis=1) == truth) > 0.97
    foes = {frozenset(pair) for pair in network.edges.query("weight < 0")[["source", "target"]].to_numpy()}
    steps = model.explain(np.argmin(model.seen_labels_)).paths.query("view == 'negative links in common'")
    assert len(steps)
    for start, end, relation in steps[["from", "to", "relation"]].to_numpy():
        assert {frozenset([node, relation.split()[-1]]) for node in (start, end)} <= foes


@pytest.mark.parametrize(
    ("turned", "telling", "other"), [(False, "outgoing", "incoming"), (True, "incoming", "outgoing")]
)
def test_each_direction_is_a_view_whose_paths_keep_it(turned, telling, other, random):
    """Most nodes cite two of a few hubs of their class, and hubs cite anyone."""
    labels = np.arange(600) % 3
    ends = [(node, 3 * random.integers(10) + labels[node]) for node in [*range(30, 600)] * 2]
    ends += [(hub, random.integers(30, 600)) for hub in [*range(30)] * 40]
    labels_seen = np.where(np.arange(600) < 90, labels, -1)
    network = linked(np.array(ends)[:, :: -1 if turned else 1], 600, labels=labels_seen, directed=True)
    model = InfluenceModel(views=("incoming", "outgoing"), rounds=0).fit(network)
    assert model.view_weights_[telling] > 3 * model.view_weights_[other]
    assert np.mean(model.proba_.argmax(axis=1) == labels) > 0.97
    arrows = {*map(tuple, network.edges[["source", "target"]].to_numpy())}
    for start, end, relation in model.explain("100").paths[["from", "to", "relation"]].to_numpy():
        assert ((start, end) if relation == "links to" else (end, start)) in arrows


def test_a_layer_may_have_a_later_views_name(small):
    visible = Split(known=0.2).apply(small, 0).visible
    model = InfluenceModel(views=["links"], extra_views={"profile": small.adjacency, "negative": small.adjacency})
    assert (list(model.fit(visible).view_weights_), model.state_.profile) == (["links", "profile", "negative"], None)


def test_one_telling_column_survives_thirty_of_noise(random):
    columns, ends = random.lognormal(size=(1500, 31)), random.integers(1500, size=(6000, 2))
    labels, found = columns[:, 0] * random.lognormal(0, 0.1, 1500) > 3.5, []
    for width in (1, 31):
        _, proba, truth = fitted(linked(ends, 1500, attributes=columns[:, :width], labels=labels), 0.2)
        found.append(average_precision_score(truth, proba[:, 1]))
    assert found[1] > found[0] - 0.02 > 0.9


@pytest.mark.parametrize("signed", [False, True])
def test_a_complete_network_of_correlations(signed, random):
    labels = random.integers(4, size=200)
    series = 0.6 * random.normal(size=(4, 100))[labels] + random.normal(size=(200, 100))
    matrix = np.triu(np.corrcoef(series), 1)
    assert accuracy(Network(matrix + matrix.T if signed else abs(matrix), labels=labels)) > 0.95


def test_a_class_of_a_fifth_of_a_per_cent_is_found(random):
    rare = np.arange(10)
    ends = [*random.integers(5000, size=(15_000, 2)), *[(a, b) for a in rare for b in rare if a < b]]
    labels = np.where((np.arange(5000) % 10 == 0) | (np.arange(5000) < 4), np.arange(5000) < 10, -1)
    predicted = InfluenceModel(rounds=0).fit(linked(ends, 5000, labels=labels, directed=False)).proba_.argmax(axis=1)
    assert predicted[:10].all()
    assert predicted.sum() < 15


def test_a_view_stays_if_it_alone_reaches_the_small_components(random):
    pairs = np.arange(600, 1200).reshape(-1, 2)
    links = linked(np.vstack([planted(600, 3).pairs, pairs]), 1200).adjacency
    network = Network(links, labels=np.append(planted(600, 3).labels, np.repeat(random.integers(3, size=300), 2)))
    model = InfluenceModel(views=("links", "structure")).fit(Split(known=0.15).apply(network, 0).visible)
    assert model.outputs().predictions.reached[600:].mean() > 0.95
    assert model.view_weights_["links"] > 0.8


def test_the_profiles_means_equal_slow_ones(ratings):
    links, edges = Links(ratings, True), ratings.edges.astype({"source": int, "target": int}).query("weight > 0")
    values = np.arange(500, dtype=np.float32)[:, None] ** 0.5
    means = links.averaged(values)[:, :, 0]
    for node in range(5):
        incoming, outgoing = edges[edges.target == node], edges[edges.source == node]
        assert means[node, 3] == pytest.approx(np.average(values[incoming.source, 0], weights=incoming.weight))
        assert means[node, 4] == pytest.approx(np.average(values[outgoing.target, 0], weights=outgoing.weight))
        assert (
            links.extreme(values[:, 0], "its highest neighbour")[node]
            == values[[*incoming.source, *outgoing.target]].max()
        )
        for at, scope in enumerate(links.scopes):
            assert (links.reach(scope, node) @ values).item() == pytest.approx(means[node, at], rel=1e-5)


def test_stored_trees_place_rows_as_scikit_learn_does(random):
    rows = random.normal(size=(700, 5)).astype(np.float32)
    grown = [ExtraTreeClassifier(random_state=seed).fit(rows[:300], rows[:300, 0] > rows[:300, 1]) for seed in range(3)]
    assert np.array_equal(Trees.of(grown).leaves(rows), [tree.apply(rows) for tree in grown])


def test_a_forests_held_out_estimate_leaves_out_the_node_and_the_trees_that_saw_it(random):
    labels, unseen = np.where(np.arange(60) < 40, random.integers(3, size=60), -1), random.random((6, 60)) < 0.7
    forest = Forest("profile", random.integers(4, size=(6, 60)).astype(np.uint16), False, [], np.empty(0))
    for node, found in enumerate(forest.influence(labels, 3, unseen)):
        mates = [
            (leaves == leaves[node]) & (labels >= 0) & (np.arange(60) != node)
            for leaves in forest.leaves[unseen[:, node]]
        ]
        np.testing.assert_allclose(found, np.mean([np.eye(3)[labels[others]].mean(axis=0) for others in mates], axis=0))


def test_a_short_walk_with_its_tail_is_near_the_settled_one(small):
    steps, clamped = transitions(small.adjacency), np.zeros((240, 1, 3))
    clamped[range(4), 0, small.labels[:4]] = 1
    walk = (steps, clamped, clamped.sum(axis=2, keepdims=True) == 0, 0.97)
    settled, short = (propagate(*walk, length)[0] for length in (1000, 25))
    assert abs(rough_estimate(*walk, 25) - settled).max() < 0.1 * abs(short - settled).max()


def test_the_blend_is_the_most_probable_one(random):
    targets, proportions, counts = random.integers(3, size=150), np.array([0.3, 0.3, 0.4]), np.array([1, 0.3])
    evidence = random.gamma(1 + np.array([0.8, 0.4])[:, None, None] * np.eye(3)[targets])

    def loss(point):
        mixed = np.array([1, np.exp(point[0])]) / (1 + np.exp(point[0]))
        proba = calibrated(np.tensordot(mixed, evidence, 1), proportions, np.exp(point[3:]), *np.exp(point[1:3]))
        priors = [weights.LOG_POWER, weights.LOG_FLOOR, *[weights.LOG_SCALE] * 3]
        strays = sum(
            ((value - mean) / deviation) ** 2 for value, (mean, deviation) in zip(point[1:], priors, strict=True)
        )
        return -np.log(proba[range(150), targets]).sum() - counts @ np.log(mixed) + strays / 2

    slow = minimize(loss, np.zeros(6), method="Powell", tol=1e-10).x
    blend = weights.fit_blend(evidence, targets, np.ones(150), proportions, counts, weights.LOG_SCALE)
    found = [blend.weights[1] / blend.weights[0], blend.power, blend.floor, *blend.scales]
    np.testing.assert_allclose(np.log(found), slow, atol=0.03)


def test_bitcoin_otc(public):
    network = public("bitcoin-otc")
    model, proba, truth = fitted(network, 60 / 316)
    assert roc_auc_score(truth[truth >= 0], proba[truth >= 0, 1]) > 0.985
    assert model.explain("2498").prediction == "bad"
    bad = np.where(model.seen_labels_ == 0, 0, -1)
    ranking, hidden = InfluenceModel().fit(network.replace(labels=bad)).proba_[:, 0], (network.labels >= 0) & (bad < 0)
    assert roc_auc_score(network.labels[hidden] == 0, ranking[hidden]) > 0.95


def test_twenty_columns_of_noise_on_twitch(public, random):
    network, found = labelled_by_column(public("twitch-en"), "partner"), []
    noise = Block.of(pd.DataFrame(random.normal(size=(network.n_nodes, 20))))
    for blocks in (network.blocks, [*network.blocks, noise]):
        _, proba, truth = fitted(network.replace(attributes=blocks), 0.1)
        found.append(average_precision_score(truth, proba[:, 1]))
    assert found[1] > found[0] - 0.02 > 0.78
