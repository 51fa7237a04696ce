"""Scores, exports and pages follow from a run's outputs, whichever it has."""

from dataclasses import dataclass

import networkx as nx
import numpy as np
import pytest
from app_runner import opened
from command import netemb_command

import netemb
from netemb import MODELS, InputError
from netemb.models.base import Model
from netemb.models.outputs import Communities, Outputs
from netemb.models.semi_supervised import SemiSupervisedModel
from netemb.ui.frame import PAGES


@dataclass(eq=False, repr=False, kw_only=True)
class Halves(Model):
    title, summary = "Halves", "Cuts the list of nodes in two."

    def _fit(self, network, random, listener):
        self.members_ = np.arange(network.n_nodes) * 2 // network.n_nodes

    def outputs(self):
        return Outputs(communities=Communities(self.members_))


@dataclass(eq=False, repr=False, kw_only=True)
class Vote(SemiSupervisedModel):
    title, summary = "Vote", "Counts the known neighbours."

    def _fit(self, network, random, listener):
        votes = network.links @ (network.labels[:, None] == np.arange(len(network.classes))) + 0.1
        self.proba_ = votes / votes.sum(axis=1, keepdims=True)


@pytest.fixture
def runs(monkeypatch):
    monkeypatch.setitem(MODELS, "halves", Halves)
    monkeypatch.setitem(MODELS, "vote", Vote)
    for key in ("halves", "vote"):
        assert netemb_command("train", "karate", "--model", key, *["--known", 0.5] * (key == "vote"), "--out", key) == 0
    return netemb.open_run("halves"), netemb.open_run("vote")


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_run_without_an_embedding_is_scored_and_exported_by_what_it_has(runs):
    halves, vote = runs
    assert (halves.embedding, halves.predictions, halves.communities.tolist()) == (None, None, [0] * 17 + [1] * 17)
    assert (list(halves.scores), "nmi" in vote.scores) == (["ami", "modularity"], False)
    assert vote.scores["micro_f1"].value > 0.7
    assert list(vote.predictions) == ["node", "known", "predicted", "probability"]
    halves.export("graphml", "halves.graphml")
    assert nx.read_graphml("halves.graphml").nodes["33"]["community"] == 1
    for attempt, cause in (
        (lambda: vote.export("csv", "x"), "gives no embedding"),
        (lambda: halves.export("predictions", "x"), "gives no predictions"),
        (lambda: halves.explain("0"), "gives no traces"),
        (lambda: vote.explain("0"), "no exact trace"),
    ):
        with pytest.raises(InputError, match=cause):
            attempt()


@pytest.mark.usefixtures("fresh_services")
def test_and_every_page_takes_it(runs):
    shown = {}
    for page in PAGES:
        place = {"models": ["Halves", "Vote"], "known": "50", "first": "Halves", "second": runs[1].id}
        shown[page] = opened(page, network="karate", **place)
        assert (len(shown[page].exception), len(shown[page].error)) == (0, 0)
    assert [tile.label for tile in shown["Train"].metric] == ["Community AMI", "Modularity", "Micro-F1", "Macro-F1"]
    assert shown["Explore"].dataframe[0].value.Nodes.tolist() == [17, 17]
    assert len(shown["Influence"].dataframe[0].value) == 17


def test_a_ranking_has_no_verdicts(karate):
    table = netemb.train(karate.replace(labels=[0] * 3 + [-1] * 31), "label-propagation").predictions
    assert table[["predicted", "probability"]].isna().all(axis=None)
    assert table.influence[3] > table.influence[26] > 0


def test_more_jobs_change_no_result(small):
    one, two = (netemb.train(small, "svd", n_jobs=count) for count in (1, 2))
    assert (one.id, one.scores) == (two.id, two.scores)
    with pytest.raises(InputError, match="n_jobs"):
        netemb.train(small, "svd", n_jobs=0)
