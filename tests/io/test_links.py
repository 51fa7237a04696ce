"""What a network keeps of its links: direction, sign, time, type, and two kinds of node."""

import json

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from odd import learned, quick
from scipy import io, sparse

import netemb
from netemb import MODELS, InputError, Network
from netemb.core.network_file import read_network, write_network
from netemb.evaluation.splits import Split

RATINGS = "source,target,rating,date,relation\nbo,al,5,2024-03-01,trade\nal,bo,-10,2024-03-02,trade\nal,cy,2,,chat\n"


@pytest.fixture
def loaded(tmp_path):
    def load(text, name="links.csv", **options):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return netemb.load(tmp_path / name, **options)

    return load


def arcs(network):
    return sorted(network.edges.source + network.edges.target)


def test_edges_keep_what_was_listed_through_storage_and_export(loaded, tmp_path):
    write_network(loaded(RATINGS), tmp_path / "stored.npz")
    network = read_network(tmp_path / "stored.npz")
    assert network.edges.drop(columns="time").to_numpy().tolist() == [
        ["bo", "al", 5, "trade"],
        ["al", "bo", -10, "trade"],
        ["al", "cy", 2, "chat"],
    ]
    assert network.edges.time.tolist() == [pd.Timestamp("2024-03-01"), pd.Timestamp("2024-03-02"), pd.NaT]
    assert (network.directed, network.adjacency.toarray().tolist()) == (True, [[0, 10, 0], [10, 0, 2], [0, 2, 0]])
    assert network.replace(adjacency=network.edge_list).hash == network.hash
    for format in ("graphml", "gexf"):
        netemb.train(network, "svd").export(format, tmp_path / format)
        again = netemb.load(tmp_path / format)
        assert (again.directed, again.edges.equals(network.edges)) == (True, True)


def test_the_hash_follows_direction_sign_time_and_type(loaded):
    changes = [("", ""), ("-10", "10"), ("03-02", "03-03"), ("chat", "mail"), ("al,cy", "cy,al")]
    assert len({loaded(RATINGS.replace(*change)).hash for change in changes}) == len(changes)


@pytest.mark.parametrize(
    ("table", "directed"),
    [
        ("a,b\nb,c\nc,a\n", True),
        ("a,b\nb,a\nc,b\nb,c\nc,c\n", False),
        ("a,b,1\nb,a,2\n", True),
        ("a,b,2\nb,a,2\n", False),
        ("from,to,year\na,b,2001\nb,a,2002\n", True),
        ("a,b\nb,a\nc,b\n", True),
        ("b,c\na,c\na,b\n", False),
        ("2,10\n10,11\n2,11\n", False),
        ("10,2\n11,2\n10,11\n", False),
        ("n2,n10\nn10,n11\nn2,n3\n", False),
        ("al,Bo\nBo,cy\n", False),
        ("2,10\n11,10\n3,2\n", True),
        ("Source,Target,Type\nb,a,Undirected\na,c,Undirected\n", False),
        ("Source,Target,Type\na,b,Directed\n", True),
        ("# Directed graph: x.txt\n1 2\n2 1\n", False),
        ("# Undirected graph: x.txt\n2 1\n2 3\n", False),
        ("% asym unweighted\n1 2\n2 3\n", True),
        ("% sym unweighted\n2 1\n2 3\n", False),
        (",a,b,c\na,0,1,0\nb,0,0,1\nc,1,0,0\n", True),
        (",c,b,a\nc,0,1,1\nb,0,0,1\na,0,0,0\n", False),
    ],
)
def test_a_table_is_directed_unless_its_order_says_nothing(table, directed, loaded):
    assert loaded(table).directed is directed
    assert loaded(table, directed=not directed).directed is not directed


WRITERS = {
    "graphml": nx.write_graphml,
    "gexf": nx.write_gexf,
    "gml": nx.write_gml,
    "net": nx.write_pajek,
    "json": lambda graph, path: path.write_text(json.dumps(nx.node_link_data(graph))),
    "cyjs": lambda graph, path: path.write_text(json.dumps(nx.cytoscape_data(graph))),
}


@pytest.mark.parametrize("format", WRITERS)
@pytest.mark.parametrize("graph", [nx.DiGraph(["ab", "bc"]), nx.DiGraph(["ab", "ba"]), nx.Graph(["ba", "bc", "ac"])])
def test_a_format_that_says_is_believed(format, graph, tmp_path):
    WRITERS[format](graph, tmp_path / f"network.{format}")
    for network in map(netemb.load, (graph, tmp_path / f"network.{format}")):
        assert (network.directed, arcs(network)) == (graph.is_directed(), sorted(map("".join, graph.edges)))


@pytest.mark.parametrize(
    "text",
    [
        '*Vertices 3\n1 "a"\n2 "b"\n3 "c"\n*Arcs\n2 1\n*Edges\n2 3\n',
        '<graphml xmlns="http://graphml.graphdrawing.org/xmlns"><graph edgedefault="undirected"><node id="a"/>'
        '<node id="b"/><node id="c"/><edge source="b" target="a" directed="true"/><edge source="b" target="c"/>'
        "</graph></graphml>",
        "Source,Target,Type\nb,a,Directed\nb,c,Undirected\n",
    ],
)
def test_among_directed_links_one_without_direction_runs_both_ways(text, loaded):
    assert arcs(loaded(text, "mixed")) == ["ba", "bc", "cb"]


def test_matrices_are_directed_unless_symmetric_or_triangular(tmp_path):
    cycle, path = np.roll(np.eye(3), 1, axis=1), np.eye(3, k=1)
    assert [Network(matrix).directed for matrix in (cycle, path, path.T, path + path.T)] == [True, False, False, False]
    assert arcs(Network(cycle)) == ["01", "12", "20"]
    assert Network(-path - path.T).edges.weight.tolist() == [-1, -1]
    io.mmwrite(tmp_path / "cycle.mtx", sparse.coo_array(cycle))
    assert netemb.load(tmp_path / "cycle.mtx").directed


def test_times_without_a_header_by_option_and_in_doubt(loaded):
    edges = loaded("6,2,4,1289241911.5\n2,5,-1,1289241941\n").edges
    assert (edges.weight.tolist(), edges.time.tolist()) == ([4, -1], [1289241911.5, 1289241941])
    assert loaded("a,b,2024-01-05\nb,c,2024-01-06\n").edges.time[1] == pd.Timestamp("2024-01-06")
    assert loaded("from,to,week\na,b,3\n", time="Week").edges.time[0] == 3
    assert loaded(RATINGS, time="none").edges.time.isna().all()
    assert loaded(RATINGS, ignore=["date", "relation"]).edges[["time", "type"]].isna().all(axis=None)
    doubtful = "from,to,date\na,b,01/02/2024\n"
    assert loaded(doubtful).edges.time.isna().all()
    with pytest.raises(InputError, match="one clear spelling"):
        loaded(doubtful, time="date")


def test_types_are_kept_even_where_they_are_too_many_for_views(loaded):
    network = loaded("from,to,type\n" + "".join(f"a,n{at},t{at}\n" for at in range(20)))
    assert (network.edges.type[19], network.layers) == ("t19", {})


@pytest.mark.parametrize("key", MODELS)
def test_no_model_takes_a_negative_link_for_a_tie(key, karate):
    foes = sparse.triu(sparse.random_array((34, 34), density=0.2, rng=0), 1) * (karate.adjacency.toarray() == 0)
    signed = Network(karate.adjacency - 9 * (foes + foes.T), labels=karate.labels)
    assert signed.n_links > karate.n_links + 50
    # The influence model's other views read a negative link as what it is.
    model = quick(key, **{"views": ("links", "structure")} if key == "influence" else {})
    assert np.array_equal(learned(model.fit(signed)), learned(model.fit(karate)))


def test_nor_do_the_scores(karate):
    signed = Network(np.where(karate.adjacency.toarray(), 1, -1), labels=karate.labels)
    for hold_out in (False, True):
        ours, plain = (netemb.train(network, "svd", hold_out_links=hold_out) for network in (signed, karate))
        assert ours.scores == plain.scores
    assert netemb.precision_at_k(ours.embedding, signed, [50]) == netemb.precision_at_k(ours.embedding, karate, [50])
    with pytest.raises(InputError, match="every link of this network is negative"):
        netemb.train(Network(-karate.adjacency), "svd")


def test_two_kinds_of_node_are_kept_apart_and_take_their_own_node_table(loaded):
    table = "user_id,movie_id\n1,1\n1,2\n2,1\n"
    network = loaded(table, nodes=pd.DataFrame({"movie_id": [1, 3], "class": ["old", "new"]}))
    assert network.names == ["user 1", "user 2", "movie 1", "movie 2", "movie 3"]
    assert (network.kinds.tolist(), network.labels.tolist()) == (["user"] * 2 + ["movie"] * 3, [-1, -1, 1, -1, 0])
    assert [loaded(table, two_kinds=False).n_nodes, loaded(table.replace("movie", "friend")).n_nodes] == [2, 2]
    assert loaded("1,1\n1,2\n", two_kinds=True).names == ["source 1", "target 1", "target 2"]
    assert loaded("user,item\nann,pen\n").names == ["ann", "pen"]
    assert loaded(",x,y,z\na,1,0,1\nb,0,1,0\n").kinds.tolist() == ["row"] * 2 + ["column"] * 3


def test_a_node_is_the_same_node_once_its_name_needs_its_kind(loaded):
    run = netemb.train(loaded("user,item\n1,7\n2,7\n"), "svd")
    assert run.apply(loaded("user,item\n1,7\n2,7\n7,7\n")).changes.new_nodes == ["user 7"]


def test_held_out_non_links_join_the_two_kinds(random):
    network = netemb.load(pd.DataFrame(random.integers(30, size=(200, 2)), columns=["user", "item"]))
    assert np.diff(network.kinds.codes[Split(hold_out_links=True).apply(network, 0).held_out.non_links]).all()


def test_an_encoding_can_be_given(loaded):
    assert loaded("Łódź,Kraków\n".encode("cp1250"), encoding="cp1250").names == ["Łódź", "Kraków"]
    for encoding, cause in (("utf-8", "Byte 0 is not utf-8"), ("klingon", "Unknown encoding")):
        with pytest.raises(InputError, match=cause):
            loaded("Łódź,Kraków\n".encode("cp1250"), encoding=encoding)


def test_attributes_are_typed_blocks_and_vectors_stay_dense(loaded, random, tmp_path):
    vectors = random.normal(size=(4, 20))
    nodes = pd.DataFrame(vectors).add_prefix("emb_").assign(id=list("abcd"), age=[3, 5, 8, 9], town=list("xxyy"))
    network = loaded("a,b\nc,d\n", nodes=nodes.assign(bio=["red fox", "old dog", "red hen", "big cat"]))
    assert [block.kind for block in network.blocks] == ["vectors", "numbers", "categories", "words"]
    np.savez(tmp_path / "arrays.npz", adjacency=np.eye(4, k=1), features=vectors)
    for given in (netemb.load(tmp_path / "arrays.npz"), Network(np.eye(4, k=1), vectors)):
        write_network(given, tmp_path / "stored.npz")
        stored = read_network(tmp_path / "stored.npz").attributes
        assert (type(stored), stored.dtype, np.array_equal(stored, vectors.astype("f4"))) == (np.ndarray, "f4", True)
    # float32 would round these to a few values.
    assert Network(np.eye(4, k=1), 1.7e9 + vectors).blocks[0].kind == "numbers"
