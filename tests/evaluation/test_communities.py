"""Communities found without labels or a count, their scores, and their descriptions."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from command import netemb_command
from sklearn.metrics import adjusted_mutual_info_score, silhouette_score
from sklearn.preprocessing import normalize

import netemb
from netemb import InputError, Network
from netemb.core.attributes import Block
from netemb.core.matrices import from_pairs
from netemb.evaluation.communities import Search, silhouette
from netemb.evaluation.community_table import Describer
from netemb.graph.partitions import link_sample, modularity


@pytest.mark.parametrize("key", ["netvae-plus", "netvae", "tadw", "label-propagation", "leiden"])
def test_communities_need_neither_labels_nor_a_count(key, small):
    shuffled = small.replace(labels=np.arange(240) % 7, classes=None)
    first, second = (netemb.train(network, key).communities for network in (small, shuffled))
    assert np.array_equal(first, second)
    assert modularity(small.links, first) > 0.2
    assert (sum(np.bincount(first) > 1), adjusted_mutual_info_score(first, small.labels) > 0.7) == (3, True)


def random_links(n_nodes, random):
    return Network(from_pairs(random.integers(n_nodes, size=(4 * n_nodes, 2)), n_nodes), directed=False).adjacency


@pytest.mark.parametrize("count", [2, 5, 13, 40])
def test_the_count_of_clear_groups_is_found_and_is_stable(count, random):
    labels = np.arange(1200) % count
    vectors = (random.normal(size=(count, 64))[labels] + random.normal(0, 0.7, (1200, 64))).astype(np.float32)
    search = Search(vectors, random_links(1200, random))
    regions = search.best()
    assert adjusted_mutual_info_score(labels, regions.members(vectors)) > 0.99
    assert (len(regions.centres), search.stability(regions) > 0.9) == (count, True)


def test_faint_groups_are_not_just_halved(random):
    labels = np.arange(2000) % 8
    vectors = (2.5 * np.eye(8, 24)[labels] + random.normal(size=(2000, 24))).astype(np.float32)
    assert len(Search(vectors, random_links(2000, random)).best().centres) == 8


def test_twins_do_not_break_up_a_small_networks_groups(random):
    labels = np.arange(180) // 60
    vectors = (3 * np.eye(3, 24)[labels] + random.normal(size=(180, 24))).astype(np.float32)
    vectors[1::4] = vectors[::4] + random.normal(0, 0.05, (45, 24))
    assert len(Search(vectors, random_links(180, random)).best().centres) == 3


@pytest.mark.parametrize("count", [2, 8])
def test_the_links_choose_among_nested_groups(count, random):
    groups = np.arange(400) // 50
    vectors = 5 * np.eye(2, 24)[groups // 4] + 3.5 * np.eye(8, 24, 2)[groups] + random.normal(0, 0.6, (400, 24))
    graph = nx.planted_partition_graph(count, 400 // count, count / 40, 0.002, seed=0)
    assert (
        len(Search(vectors.astype(np.float32), Network(nx.to_scipy_sparse_array(graph)).adjacency).best().centres)
        == count
    )


def test_small_cliques_are_communities():
    run = netemb.train(nx.ring_of_cliques(8, 4), "netvae-plus")
    assert adjusted_mutual_info_score(run.communities, np.arange(32) // 4) == pytest.approx(1)


@pytest.mark.parametrize(("count", "within"), [(100_000, 1e-9), (4000, 0.02)])
def test_a_sample_of_links_has_the_wholes_modularity(count, within):
    network = netemb.planted(5000)
    weighted = network.adjacency.multiply(np.where(network.labels < 2, 4.0, 1.0)).tocsr()
    weighted += weighted.T
    nodes, links = link_sample(weighted, count)
    assert len(nodes) <= 2 * count
    assert modularity(links, network.labels[nodes]) == pytest.approx(modularity(weighted, network.labels), abs=within)


def test_communities_in_noise_are_not_stable(random):
    search = Search(random.normal(size=(600, 32)).astype(np.float32), random_links(600, random))
    assert search.stability(search.best()) < 0.3


def test_the_silhouette_is_scikit_learns(random):
    points, members = normalize(random.normal(size=(60, 4))), np.append(random.choice([0, 2, 3], 59), 5)
    assert silhouette(points, members) == pytest.approx(silhouette_score(points, members, metric="cosine"))


def test_modularity_is_networkxs(random):
    graph, members = nx.karate_club_graph(), random.integers(3, size=34)
    expected = nx.community.modularity(graph, [np.flatnonzero(members == group) for group in range(3)])
    assert modularity(Network(nx.to_scipy_sparse_array(graph)).adjacency, members) == pytest.approx(expected)


def test_the_scores_are_those_of_the_communities_and_of_the_modules(small):
    run = netemb.train(small, "netvae")
    found, modules = {key: score.value for key, score in run.scores.items()}, run.result.outputs.communities.members
    assert found["ami"] == pytest.approx(adjusted_mutual_info_score(small.labels, run.communities))
    assert found["module_ami"] == pytest.approx(adjusted_mutual_info_score(small.labels, modules))
    assert found["modularity"] == pytest.approx(modularity(small.adjacency, run.communities))
    assert "true number of classes" in run.scores["nmi"].method
    assert np.array_equal(
        netemb.train(small.replace(labels=None), "netvae").result.evaluation.clusters, run.communities
    )


def test_leiden_reaches_karates_highest_modularity_and_heeds_weights_and_resolution(karate):
    assert netemb.train(karate, "leiden").scores["modularity"].value == pytest.approx(0.4198, abs=1e-4)
    assert netemb.train(karate, "leiden", resolution=3).communities.max() > 5
    halves = np.arange(20) // 10
    complete = Network(np.where(halves[:, None] == halves, 1, 0.2))
    assert adjusted_mutual_info_score(netemb.train(complete, "leiden").communities, halves) == 1


@pytest.mark.parametrize("key", ["netvae-plus", "leiden", "label-propagation"])
def test_other_counts_need_no_training(key, monkeypatch):
    run = netemb.train(netemb.planted(480, 6, 24, 0.9), key)
    monkeypatch.setattr(netemb.MODELS[key], "fit", None)
    assert len(set(run.regroup("coarser"))) < len(set(run.communities)) == 6 < len(set(run.regroup("finer")))
    for count in (1, 3, 6, 30):
        members = run.regroup(count)
        assert set(members) == set(range(count))
        # They nearly nest: the finer partition tells the coarser.
        table = pd.crosstab(*((members, run.communities) if count > 6 else (run.communities, members)))
        assert table.max(axis=1).sum() > 0.9 * 480
    for asked, cause in ((481, "at most"), (0, "from 1"), (2.5, "whole number"), ("more", "'coarser' or 'finer'")):
        with pytest.raises(InputError, match=cause):
            run.regroup(asked)


def test_the_table_says_what_each_community_is(random):
    members = np.arange(300) // 100
    graph = nx.stochastic_block_model([100] * 3, [[0.2, 0.02, 0], [0.02, 0.2, 0], [0, 0, 0.2]], seed=0)
    graph.add_edges_from((7, other) for other in range(8, 100))
    columns = Block.of(np.column_stack([random.normal(size=300), members + random.random(300)]), ["noise", "age"])
    table = Describer(Network(nx.to_scipy_sparse_array(graph), [columns], members)).table(members)
    assert table.name.tolist() == ["low age", f"e.g. {table.central[1].split(';')[0]}", "high age"]
    cut = nx.cut_size(graph, range(100)) / nx.volume(graph, range(100))
    assert table.cohesion[[0, 2]].tolist() == pytest.approx([1 - cut, 1])
    assert (table.links_to[0], table.links_to[2], table.central[0][:2]) == (f"1 ({cut:.0%})", "", "7;")
    assert table.commonest_class[1] == "1 (100%)"


def test_without_words_the_nodes_names_speak_but_only_for_a_good_share(small):
    names = [f"{['Army', 'Acme' * (at % 15 == 1), 'Bank'][label]} {at}" for at, label in enumerate(small.labels)]
    names = [name.replace("Acme", "") if at > 120 else name for at, name in enumerate(names)]
    table = Describer(small.replace(attributes=None, display_names=names)).table(small.labels)
    assert [name[:6] for name in table.name[[0, 2]]] == ["“army”", "“bank”"]
    assert (table.name[1][:4], table.set_apart_by[0]) == ("e.g.", "“army” (100%)")


def test_the_command_says_what_was_decided_and_writes_any_count(tmp_path, capsys):
    assert netemb_command("train", "karate", "--model", "netvae-plus", "--out", tmp_path / "run") == 0
    assert "by their links alone.\nIt has 2 communities" in capsys.readouterr().out
    assert netemb_command("communities", tmp_path / "run", "--count", 4, "--out", tmp_path / "four.csv") == 0
    assert capsys.readouterr().out.count("of its links inside") == 4
    assert (
        pd.read_csv(tmp_path / "four.csv").community.tolist() == netemb.open_run(tmp_path / "run").regroup(4).tolist()
    )
    assert "at most" in netemb_command("communities", tmp_path / "run", "--count", 99)


@pytest.mark.parametrize(
    ("name", "key", "least"),
    [
        ("football", "netvae-plus", 0.85),
        ("email-eu", "netvae-plus", 0.6),
        ("lastfm", "netvae-plus", 0.59),
        ("cora", "netvae-plus", 0.5),
        ("citeseer", "netvae", 0.33),
        ("texas", "netvae", 0.25),
    ],
)
def test_public_networks(name, key, least, public):
    network = public(name)
    vectors = netemb.MODELS[key]().fit(network).embedding_
    assert (
        adjusted_mutual_info_score(network.labels, Search(vectors, network.adjacency).best().members(vectors)) > least
    )
