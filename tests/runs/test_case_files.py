"""What an analyst takes away from a run: its sentence, its tables, the case report, and a second run."""

import re
import shlex
from html import escape

import numpy as np
import pandas as pd
import pytest
from command import netemb_command

import netemb
from netemb.core.digits import apart, percent, probability
from netemb.runs.command import repeat_command

EVIL = "<script>alert(1)</script>"


@pytest.fixture(scope="module")
def network():
    random = np.random.default_rng(0)
    is_bad, ends = random.random(150) < 0.3, random.integers(150, size=(1500, 2))
    links = pd.DataFrame({"source": ends[:, 0], "target": ends[:, 1], "time": 1.4e9 + 86_400 * np.arange(1500)})
    links["rating"] = np.where(random.random(1500) < np.where(is_bad[ends[:, 1]], 0.8, 0.05), -5, 2)
    loaded = netemb.load(links)
    names = np.array(loaded.names, int)
    return loaded.replace(
        labels=np.where(names < 70, is_bad[names], -1),
        classes=["+1", "-1"],
        display_names=[f"{EVIL} {name}" for name in names],
    )


@pytest.fixture(scope="module")
def run(network):
    return netemb.train(network, "influence", rounds=1)


def test_the_sentence_counts_on_the_base_of_the_sources(run):
    for trace in map(run.explain, range(70, 80)):
        top = trace.sources[trace.sources.label == trace.prediction].share.head(3)
        assert float(re.search(r"([\d.]+)%", trace.sentence())[1]) == pytest.approx(100 * top.sum(), abs=0.051)


def test_small_numbers_keep_their_digits():
    assert [percent(share) for share in (0.271, 0.00123, 4.56e-7, 0)] == ["27.1%", "0.12%", "0.000046%", "0.0%"]
    assert [probability(value) for value in (0.82, 0.9991, 0.00002, 1)] == ["0.82", "0.9991", "0.00002", "1.00"]
    assert apart(0.99812, 0.99809) == ("0.998120", "0.998090")


def test_a_nodes_own_links_keep_direction_sign_and_time(run, network):
    links, edges = run.links_of("100"), network.edges
    incoming = edges[edges.target == "100"].sort_values("time", ascending=False)
    found = links[links.direction == "from"]
    assert found[["node", "weight"]].to_numpy().tolist() == incoming[["source", "weight"]].to_numpy().tolist()
    assert found.time.tolist() == pd.to_datetime(incoming.time, unit="s").tolist()
    assert len(links) - len(found) == (edges.source == "100").sum()


@pytest.mark.parametrize("model", ["influence", "svd"])
def test_exported_predictions_hold_ids_names_and_exact_classes(model, network, tmp_path):
    run = netemb.train(network, model, known=0.5)
    run.save()
    assert netemb_command("export", run.id, "--format", "predictions", "--out", tmp_path / "out.csv") == 0
    table = pd.read_csv(tmp_path / "out.csv", dtype={"node": str, "predicted": str, "true": str})
    assert (table.node.tolist(), table.name.tolist()) == (network.names, network.display_names)
    assert (table.predicted.tolist(), set(table.predicted)) == (run.predictions.predicted.tolist(), {"+1", "-1"})
    hidden = table[~table.known].dropna(subset="true")
    assert np.mean(hidden.predicted == hidden.true) == pytest.approx(run.scores["micro_f1"].value)


def test_the_case_report_is_whole_and_holds_only_text(run, network, tmp_path):
    run.export("report", tmp_path / "case.html", node=100)
    page, trace = (tmp_path / "case.html").read_text("utf-8"), run.explain(100)
    assert not re.search(r"<script|<link|<img|src=|href=|url\(|@import", page)
    facts = [
        trace.sentence(network.title),
        percent(trace.sources.share[0]),
        trace.alike.column[0],
        "not proof of cause",
    ]
    facts += [run.id, network.hash, f"numpy {np.__version__}", f"{100 * run.scores['cv_roc_auc'].interval[0]:.1f} to"]
    for fact in [*facts, *map(str, run.links_of(100).time)]:
        assert escape(fact) in page
    assert "<polyline" in page
    with pytest.raises(netemb.InputError, match="which node's report"):
        run.export("report", tmp_path / "case.html")


def test_added_labels_are_used_repeated_by_the_command_and_kept_by_apply(tmp_path, monkeypatch):
    first = netemb.train("karate", "influence", known=0.3, rounds=0)
    node, was = first.predictions.query("not known")[["node", "predicted"]].iloc[0]
    [other] = set(first.network.classes) - {was}
    for labels, message in (({node: None}, "as a dict"), ([node], "as a dict"), ({node: "Oficer"}, "Is it 'Officer'")):
        with pytest.raises(netemb.InputError, match=message):
            first.with_labels(labels)
    second = first.with_labels({node: other.upper()})
    assert second.predictions.known.sum() == first.predictions.known.sum() + 1
    assert second.explain(node).sentence().startswith(f"Known to be {other}")
    monkeypatch.chdir(tmp_path)
    assert netemb_command(*shlex.split(repeat_command(second.result.record))[1:]) == 0
    assert netemb.open_run(f"run-{second.id}").predictions.equals(second.predictions)
    later = second.apply(first.network.replace(display_names=[f"Member {at}" for at in range(34)]))
    assert (later.explain(node).prediction, later.scores["cv_accuracy"]) == (other, second.scores["cv_accuracy"])


def test_clearing_a_node_leaves_a_ranking_a_ranking(network):
    first = netemb.train(network.replace(labels=np.where(network.labels == 1, 1, -1)), "influence", rounds=0)
    before = first.predictions.query("not known").set_index("node").influence
    second = first.with_labels({before.idxmax(): "cleared"})
    after = second.predictions.query("not known").set_index("node").influence
    assert (len(before) - len(after), second.explain(after.idxmax()).prediction) == (1, "-1")
    assert after.corr(before) > 0.8
    shares = second.explain(after.idxmax()).classes.set_index("label").share
    assert after.max() == pytest.approx(shares["-1"] ** 2 / shares.sum())


def test_applying_places_new_nodes_in_the_forests_by_their_signs(network):
    run = netemb.train(network, "influence", views=["profile"])
    new = pd.DataFrame({"source": [*map(str, range(10))] * 2, "target": ["crook"] * 10 + ["saint"] * 10})
    new = new.assign(weight=[-5] * 10 + [2] * 10, time=1.6e9)
    later = run.apply(pd.concat([network.edges.drop(columns="type"), new]))
    for name, label in (("crook", "-1"), ("saint", "+1")):
        trace = later.explain(name)
        assert (trace.prediction, trace.sources.share.sum()) == (label, pytest.approx(1))
        np.testing.assert_allclose(trace.classes.proba, later.result.predictions.proba[later.network.index(name)])


def test_a_predicted_column_is_never_named_as_a_likeness(tmp_path):
    flags = ["--model", "influence", "--predict-column", "devices used", "--known", 0.2, "--set", "views=attributes"]
    assert netemb_command("train", "calls", *flags, "--set", "rounds=0", "--out", tmp_path / "run") == 0
    run = netemb.open_run(tmp_path / "run")
    alike = pd.concat(run.explain(name).alike for name in run.predictions.query("not known").node[:5])
    own = alike[alike.column.isin(run.network.columns)]
    assert set(own.column) == set(run.network.columns) - {"devices used"}
    assert own.to_value.tolist() == [
        run.network.columns[column][run.network.index(name)] for name, column in own[["to", "column"]].to_numpy()
    ]


def test_a_blank_cell_is_never_shown_as_a_value(random):
    balance = random.lognormal(7, 1, 200)
    table = pd.DataFrame({"id": range(200), "balance": np.where(np.arange(200) % 3, balance, np.nan)})
    table["class"] = np.where(np.arange(200) < 100, np.where(balance > 1100, "rich", "poor"), None)
    network = netemb.load(pd.DataFrame(random.integers(200, size=(600, 2)), columns=["source", "target"]), nodes=table)
    run = netemb.train(network, "influence", rounds=0, views=["attributes", "profile"])
    rows = pd.concat(run.explain(node).alike for node in range(100, 112)).query("column == 'balance'")
    assert len(rows) > 10
    np.testing.assert_allclose(rows.to_value, table.balance[rows.to.astype(int)])
