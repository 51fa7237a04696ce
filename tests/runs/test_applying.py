"""A run on a later version of its network."""

import json
import shlex
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from command import netemb_command
from hypothesis import given, settings
from hypothesis import strategies as st
from odd import quick
from scipy import sparse
from sklearn.preprocessing import normalize
from strategies import networks

import netemb
from netemb import MODELS, InputError, Network
from netemb.evaluation.protocol import Evaluation
from netemb.features.linear import linear_classifier
from netemb.graph.growth import Growth
from netemb.runs.command import repeat_command
from netemb.runs.store import Store

APPLICABLE = ["netvae-plus", "netvae", "ovae", "influence", "svd", "label-propagation"]
every_applicable = pytest.mark.parametrize("key", APPLICABLE)


def part(network, nodes, columns=None):
    attributes, words = network.attributes, network.vocabulary
    if columns is not None:
        attributes, words = attributes[:, columns], [words[at] for at in columns]
    names = [network.names[node] for node in nodes]
    rows = None if attributes is None else attributes[nodes]
    return Network(
        network.adjacency[nodes][:, nodes], rows, network.labels[nodes], names, network.classes, vocabulary=words
    )


def few_known(network, nodes):
    return network.replace(labels=np.where(np.isin(np.arange(network.n_nodes), nodes), network.labels, -1))


def accuracy(old_rows, old_labels, new_rows, new_labels):
    centre = old_rows.mean(axis=0)
    classifier = linear_classifier().fit(normalize(old_rows - centre), old_labels)
    return classifier.score(normalize(new_rows - centre), new_labels)


@pytest.fixture(params=["attributes", "links alone"])
def whole(request, small):
    network = few_known(small, np.arange(40, 90))
    return network if request.param == "attributes" else network.replace(attributes=None)


@every_applicable
def test_the_same_network_in_any_order_gives_back_the_run(key, whole, random):
    trained = netemb.train(whole, key, **quick(key).settings())
    trained.save()
    run, order = netemb.open_run(trained.id), random.permutation(240)
    assert (run.apply(whole).id, len(Store().records())) == (run.id, 1)
    later = run.apply(part(whole, order, random.permutation(1000) if whole.blocks else None))
    assert (later.changes.new_nodes, later.changes.new_links, len(later.changes.flipped)) == ([], 0, 0)
    np.testing.assert_allclose(later.embedding, run.embedding[order], atol=2e-4)
    if run.predictions is not None:
        np.testing.assert_allclose(later.predictions.probability, run.predictions.probability[order], atol=1e-6)
    else:
        assert np.array_equal(later.communities, run.communities[order])
    if modules := run.result.outputs.communities:
        assert np.array_equal(later.result.outputs.communities.members, modules.members[order])


@every_applicable
def test_new_nodes_land_in_the_old_space_with_no_training(key, whole, small, monkeypatch):
    old, new = np.arange(40, 240), np.arange(40)
    run = netemb.train(part(whole, old), key)
    for learning in (
        "torch_loop.descend",
        "influence.strength._descend",
        "influence.model.Blender",
        "influence.profile_view.grow",
    ):
        monkeypatch.setattr(f"netemb.models.{learning}", None)
    later = run.apply(whole)
    assert (later.changes.new_nodes, later.network.names) == (whole.names[:40], whole.names)
    assert np.mean(np.sum(normalize(later.embedding[old]) * normalize(run.embedding), axis=1)) > 0.9
    assert accuracy(run.embedding, small.labels[old], later.embedding[new], small.labels[new]) >= (
        0.6 if key == "svd" else 0.75
    )


@pytest.mark.parametrize("key", ["influence", "label-propagation"])
def test_new_predictions_have_exact_traces_and_the_flips_are_the_flips(key, whole, small):
    run = netemb.train(part(whole, np.arange(40, 240)), key)
    run.save()
    later = netemb.open_run(run.apply(whole).id)
    assert np.mean(later.predictions.predicted[:40] == np.array(small.classes)[small.labels[:40]]) >= 0.8
    for node in [*range(8), 100, 200]:
        trace = later.explain(whole.names[node])
        assert trace.sources.share.sum() + trace.unexplained == pytest.approx(1)
        np.testing.assert_allclose(trace.classes.proba, later.result.predictions.proba[node], atol=1e-9)
        for start, end, relation in trace.paths[["from", "to", "relation"]].to_numpy():
            route = [start, *relation.split(" by way of ")[1:], end]
            assert "alike" in relation or all(whole.links[int(a), int(b)] for a, b in pairwise(route))
    both = run.predictions.merge(later.predictions, on="node").query("predicted_x != predicted_y")
    both = both.sort_values("probability_y", ascending=False, kind="stable")
    assert later.changes.flipped.to_numpy().tolist() == both[["node", "predicted_x", "predicted_y"]].to_numpy().tolist()


def test_a_change_in_one_component_moves_no_prediction_in_another(small):
    twice = Network(sparse.block_diag([small.adjacency] * 2), labels=np.tile(few_known(small, range(40, 90)).labels, 2))
    run = netemb.train(part(twice, np.arange(20, 480)), "influence", views=["links"])
    before, after = run.result.predictions.proba, run.apply(twice).result.predictions.proba[20:]
    np.testing.assert_allclose(after[220:], before[220:], atol=1e-7)
    assert np.abs(after[:220] - before[:220]).max() > 0.01


@every_applicable
@settings(max_examples=6)
@given(network=networks(fewest=6), seed=st.integers(0, 99))
@pytest.mark.slow
def test_any_two_versions_give_finite_results_and_an_applied_run_applies_again(key, network, seed):
    random = np.random.default_rng(seed)
    first, second = (part(network, np.union1d([0, 1], random.choice(network.n_nodes, 6))) for _ in range(2))
    last = netemb.train(first, key, **quick(key).settings()).apply(second).apply(network)
    assert len(last.embedding) == network.n_nodes
    assert np.isfinite(last.embedding).all()
    if last.predictions is not None:
        trace = last.explain(network.names[-1])
        np.testing.assert_allclose(trace.classes.proba, last.result.predictions.proba[-1], atol=1e-7)


def test_new_nodes_take_the_mean_of_those_nearer_the_old_ones():
    before = Network(np.eye(3, k=1), names="abc")
    after = netemb.load(pd.DataFrame(map(tuple, ["ab", "ax", "cx", "xy", "yz", "xz", "pq"])))
    rows = dict(zip(after.names, Growth(before, after).extended(np.array([[2.0], [9], [4]])).ravel(), strict=True))
    assert rows == {"a": 2, "b": 9, "c": 4, "x": 3, "y": 3, "z": 3, "p": 0, "q": 0}


@pytest.mark.parametrize("key", [key for key in MODELS if key not in APPLICABLE])
def test_other_models_say_that_they_cannot(key, karate):
    with pytest.raises(InputError, match="cannot be applied to new nodes"):
        netemb.train(karate, key, **quick(key).settings()).apply(karate)


def test_hidden_labels_stay_hidden_and_new_known_ones_count(small):
    earlier = part(small, np.arange(40, 240))
    run = netemb.train(earlier, "influence", known=0.2)
    later = run.apply(small.replace(labels=2 - small.labels, classes=small.classes[::-1]))
    assert later.predictions.known.tolist() == [False] * 40 + run.predictions.known.tolist()
    assert later.scores["micro_f1"].value > 0.85
    assert run.apply(small.replace(labels=None)).predictions.equals(later.predictions)

    run = netemb.train(few_known(earlier, range(30)), "influence")
    labels = np.where(np.arange(240) == 0, 3, few_known(small, range(40, 70)).labels)
    later = run.apply(small.replace(labels=labels, classes=[*small.classes, "novel"]))
    assert later.predictions.iloc[0].tolist() == ["0", True, "novel", 1]
    assert "new, changed or withdrawn: 1." in str(later.changes)


def test_a_view_given_beside_the_network_is_carried_or_given_again(small):
    same_class = sparse.csr_array(small.labels[:, None] == small.labels)
    earlier = part(few_known(small, range(40, 90)), np.arange(40, 240))
    run = netemb.train(earlier, "influence", views=["structure"], extra_views={"mine": same_class[40:, 40:]})
    assert run.apply(earlier).id == run.id
    whole = few_known(small, range(40, 90))
    assert "lacks the views 'mine'" in str(run.apply(whole).changes)
    proba = run.apply(whole, extra_views={"mine": same_class}).result.predictions.proba
    assert np.array_equal(proba.argmax(axis=1)[:40], small.labels[:40])
    with pytest.raises(InputError, match=r"'mine'.*'other'"):
        run.apply(whole, extra_views={"other": same_class})


@pytest.fixture
def files(tmp_path, monkeypatch, random):
    """Thirty accounts, in files whose columns need options."""
    monkeypatch.chdir(tmp_path)
    names = [f"n{at}" for at in range(30)]
    links = pd.DataFrame({"payer": names, "paid": np.roll(names, 2), "memo": "x", "sum": random.integers(1, 9, 30)})
    nodes = pd.DataFrame(
        {
            "id": names,
            "age": [None, *random.integers(20, 60, 29)],
            "town": ["Leeds", "York"] * 15,
            "bio": [
                f"likes {' and '.join(random.choice(['chess', 'poker', 'bread', 'cats'], 3))} daily {at}"
                for at in names
            ],
            "ssn": [f"secret{at % 3}" for at in range(30)],
            "verdict": ["bad", "good"] * 4 + [None] * 22,
        }
    )
    links.to_csv("links.csv", index=False)
    nodes.to_csv("nodes.csv", index=False)
    return links, nodes


def trained_from_files(model):
    flags = "--nodes nodes.csv --weight 4 --class-column verdict --ignore ssn --out run"
    assert netemb_command("train", "links.csv", "--model", model, *flags.split()) == 0
    return netemb.open_run("run")


def test_columns_in_another_order_new_values_and_unseen_words_move_no_earlier_node(files):
    (links, nodes), run = files, trained_from_files("svd")
    links.loc[30] = ["twin", "n3", "x", 1]
    nodes.loc[30] = ["twin", *nodes.iloc[3, 1:]]
    nodes.loc[30, "bio"] += " zither"
    for at in range(31, 70):
        nodes.loc[at] = [f"far{at}", 999, f"Town {at}", "skydiving", "secret", None]
    later = run.apply(links[["sum", "memo", "paid", "payer"]], nodes.iloc[::-1, ::-1].rename(columns=str.upper))
    rows = pd.DataFrame(later.embedding, later.network.names)
    np.testing.assert_allclose(rows.loc[run.network.names], run.embedding, atol=1e-5)
    np.testing.assert_allclose(rows.loc["twin"], rows.loc["n3"], atol=1e-5)
    assert later.network.edges.head(30).equals(run.network.edges)
    assert all(phrase in str(later.changes) for phrase in ("never saw", "No path of", "40 new nodes"))
    assert "SSN" not in later.network.columns


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda links, nodes: (links, nodes.drop(columns="age")), "numbers that this network lacks: 'age'"),
        (lambda links, nodes: (links, nodes.drop(columns="town")), "categories that this network lacks: 'town'"),
        (lambda links, nodes: (links, None), "give the node table"),
        (lambda links, nodes: ("karate", None), "share no node"),
        (lambda links, nodes: (netemb.load(links), None), "this network has none"),
    ],
)
def test_a_network_that_does_not_fit_is_refused_by_cause(change, cause, files):
    with pytest.raises(InputError, match=cause):
        trained_from_files("svd").apply(*change(*files))


def test_a_weight_column_that_has_gone_is_missed():
    links = pd.DataFrame({"from": list("abc"), "to": list("bca"), "rating": [1, 2, -3]})
    run = netemb.train(links, "svd")
    with pytest.raises(InputError, match="had weights in 'rating'"):
        run.apply(links.drop(columns="rating"))
    assert run.apply(links.drop(columns="rating"), weight="none").network.n_negative == 0


def test_unnamed_attributes_must_keep_their_number(random):
    run = netemb.train(Network(np.eye(9, k=1), random.random((9, 4))), "svd")
    with pytest.raises(InputError, match="go by position"):
        run.apply(Network(np.eye(10, k=1), random.random((10, 5))))


def test_the_command_stores_writes_and_says_what_changed(files, tmp_path, capsys):
    (links, nodes), run = files, trained_from_files("influence")
    links.loc[30], nodes.loc[30] = ["=new", "n0", "x", 5], ["=new", 30, "Leeds", "likes chess", "secret9", None]
    links.to_csv("links2.csv", index=False)
    nodes.to_csv("nodes2.csv", index=False)
    assert "is an input" in netemb_command("apply", "run", "links2.csv", "--nodes", "nodes2.csv", "--out", "run")
    assert netemb_command("apply", "run", "links2.csv", "--nodes", "nodes2.csv", "--out", "later") == 0
    assert "1 new node: =new. 1 new link." in capsys.readouterr().out
    record = Store().record(json.loads((tmp_path / "later/run.json").read_text())["id"])
    assert (record.spec.applied_from, f"applied from {run.id}" in record.title) == (run.id, True)
    changes = pd.read_csv("later/changes.csv").set_index("node")
    assert changes.loc["'=new", ["change", "predicted"]].tolist() == ["new", "bad"]
    assert not any(b"secret" in path.read_bytes() for path in (tmp_path / "later").iterdir())
    assert netemb_command("explain", "later", "=new") == 0

    Store().delete(record.id)
    assert netemb_command(*shlex.split(repeat_command(record))[1:]) == 0
    assert Store().record(record.id)


@pytest.mark.parametrize(
    ("name", "key"), [*(("cora", key) for key in APPLICABLE), ("pubmed", "netvae"), ("pubmed", "netvae-plus")]
)
def test_new_nodes_are_classified_within_three_points_of_a_full_refit(name, key, public, monkeypatch):
    monkeypatch.setattr("netemb.runs.runner.evaluate", lambda *_: ({}, Evaluation()))
    network, gaps = public(name), []
    for seed in range(10, 13 if name == "cora" else 11):
        new, old = np.split(np.random.default_rng(seed).permutation(network.n_nodes), [network.n_nodes // 10])
        whole, labels = few_known(network, old[::9]), network.labels
        run, refit = netemb.train(part(whole, old), key, seed), netemb.train(whole, key, seed).embedding
        applied = accuracy(run.embedding, labels[old], run.apply(whole).embedding[new], labels[new])
        gaps.append(accuracy(refit[old], labels[old], refit[new], labels[new]) - applied)
    assert np.mean(gaps) < 0.03
