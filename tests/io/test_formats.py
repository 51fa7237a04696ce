"""Every format, written by the library that its users would use, and read back."""

import csv
import json
import os
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import io, sparse
from test_tables import links_of

import netemb
from netemb import InputError
from netemb.datasets import kept

AWKWARD = [
    "007", "7", "NA", "null", "TRUE", "1e3", "1000", "+447700900123", "C#", "1234567890123456789", "1234567890123456788",
    "a b", "x,y", "semi;colon", "it's", 'say "hi"', "<b>&amp;</b>", "東京", "Ωμέγα", "-1", "@home", "1.0", "50%", "#tag",
]  # fmt: skip


def delimited(separator):
    def write(graph, path):
        with path.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file, delimiter=separator).writerows(
                [("source", "target", "weight"), *graph.edges(data="weight")]
            )

    return write


def pajek(graph, path):
    numbers = {node: number for number, node in enumerate(graph, 1)}
    vertices = ['{} "{}"'.format(number, node.replace('"', '""')) for node, number in numbers.items()]
    edges = [f"{numbers[a]} {numbers[b]} {weight}" for a, b, weight in graph.edges(data="weight")]
    path.write_text("\n".join([f"*Vertices {len(graph)}", *vertices, "*Edges", *edges]), "utf-8")


def arrays(graph):
    return {"adjacency": nx.to_numpy_array(graph), "names": np.array(list(graph))}


WRITERS = {
    "csv": delimited(","),
    "tsv": delimited("\t"),
    "txt": delimited(" "),
    "xlsx": lambda graph, path: nx.to_pandas_edgelist(graph).to_excel(path, index=False),
    "parquet": lambda graph, path: nx.to_pandas_edgelist(graph).to_parquet(path),
    "matrix.csv": lambda graph, path: nx.to_pandas_adjacency(graph).to_csv(path),
    "graphml": nx.write_graphml,
    "graphml.gz": nx.write_graphml,
    "gexf": nx.write_gexf,
    "gml": nx.write_gml,
    "net": pajek,
    "json": lambda graph, path: path.write_text(json.dumps(nx.node_link_data(graph))),
    "cyjs": lambda graph, path: path.write_text(json.dumps(nx.cytoscape_data(graph))),
    "npz": lambda graph, path: np.savez(path, **arrays(graph)),
    "mat": lambda graph, path: io.savemat(path, arrays(graph)),
}


@st.composite
def graphs(draw):
    names = draw(st.lists(st.sampled_from(AWKWARD), min_size=2, max_size=14, unique=True))
    random, graph = np.random.default_rng(draw(st.integers(0, 999))), nx.Graph()
    for at, name in enumerate(names[1:], 1):
        for other in random.choice(at, min(at, 2), replace=False):
            graph.add_edge(names[other], name, weight=int(random.integers(1, 9)) / 2)
    return graph


def expected_links(graph):
    return {frozenset((a, b)): weight for a, b, weight in graph.edges(data="weight")}


@pytest.mark.parametrize("extension", WRITERS)
@settings(max_examples=15)
@given(graph=graphs())
def test_awkward_names_and_weights_survive(extension, graph, tmp_path_factory):
    path = tmp_path_factory.mktemp("formats") / f"network.{extension}"
    WRITERS[extension](graph, path)
    network = netemb.load(path)
    assert (sorted(network.names), links_of(network)) == (sorted(graph), expected_links(graph))


@given(graph=graphs())
def test_python_objects_sif_and_unnamed_matrices(graph, tmp_path_factory):
    for source in (graph, nx.DiGraph(graph), nx.to_pandas_edgelist(graph), nx.to_pandas_adjacency(graph)):
        assert links_of(netemb.load(source)) == expected_links(graph)
    folder, matrix = tmp_path_factory.mktemp("formats"), nx.to_scipy_sparse_array(graph)
    (folder / "network.sif").write_text("".join(f"{a}\tpp\t{b}\n" for a, b in graph.edges), "utf-8")
    assert links_of(netemb.load(folder / "network.sif")).keys() == expected_links(graph).keys()
    io.mmwrite(folder / "network.mtx", matrix)
    sparse.save_npz(folder / "network.npz", matrix)
    for source in (matrix, folder / "network.mtx", folder / "network.npz"):
        assert (netemb.load(source).adjacency != matrix).nnz == 0


@pytest.mark.parametrize("extension", ["graphml", "gexf", "gml", "json"])
def test_node_attributes_and_unlinked_nodes_come_along(extension, tmp_path):
    graph = nx.karate_club_graph()
    graph.add_node(99, club="Officer")
    nx.set_node_attributes(graph, {node: node / 2 for node in graph}, "age")
    WRITERS[extension](graph, tmp_path / "wrong-extension.txt")
    network = netemb.load(tmp_path / "wrong-extension.txt")
    assert (network.n_nodes, network.n_links, network.classes, network.vocabulary) == (
        35,
        78,
        ["Mr. Hi", "Officer"],
        ["age"],
    )
    assert network.attributes[network.index("99"), 0] == 49.5


@pytest.mark.parametrize(
    ("name", "text", "nodes", "edges"),
    [
        (
            "a.json",
            '{"nodes": [{"name": "x"}, {"name": "x"}, {"name": "y"}], "links": [{"source": 2, "target": 0}]}',
            3,
            1,
        ),
        ("a.json", '{"nodes": [{"id": 1}, {"id": 2}], "edges": [{"from": 1, "to": 2}, {"from": 2, "to": 5}]}', 3, 2),
        (
            "a.gml",
            'graph [ node [ id 1 label "é" ] node [ id 2 label "é" ] edge [ source 1 target 2 ] edge [ source 1 target 2 ] ]',
            2,
            1,
        ),
        ("a.net", "% note\n*Vertices 4\n*Arcs\n*Edgeslist\n1 2 3\n", 4, 2),
        ("a.net", '*vertices 2\n1 "same"\n2 "same"\n*matrix\n0 1\n1 0\n', 2, 1),
        ("a.sif", "a pp b c d\nlonely\n", 5, 3),
    ],
)
def test_hand_written_files(name, text, nodes, edges, tmp_path):
    (tmp_path / name).write_text(text, "utf-8")
    report = netemb.inspect(tmp_path / name)
    assert (report.nodes, report.edges) == (nodes, edges)


def test_array_files_bring_attributes_and_classes(tmp_path):
    ring, words = sparse.eye_array(4, k=1), np.arange(8.0).reshape(4, 2)
    io.savemat(tmp_path / "a.mat", {"Network": ring, "Attributes": words, "group": np.eye(4)[[0, 1, 1, 3], :2]})
    np.savez(tmp_path / "a.npz", edge_index=np.array(ring.nonzero()), x=words, y=[0, 1, 1, -1])
    for name in ("a.mat", "a.npz"):
        network = netemb.load(tmp_path / name)
        assert (network.n_links, network.labels.tolist()) == (3, [0, 1, 1, -1])
        assert np.array_equal(network.attributes.toarray(), words)


@pytest.mark.parametrize("extension", ["xlsx", "parquet", "graphml", "gexf", "gml", "net", "json", "npz", "mat"])
def test_a_cut_off_file_is_refused_by_name(extension, tmp_path):
    path, graph = tmp_path / f"cut.{extension}", nx.relabel_nodes(nx.karate_club_graph(), str)
    WRITERS[extension](graph, path)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 5])
    with pytest.raises(InputError, match=f"^cut.{extension}"):
        netemb.load(path)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.graphml", '<!DOCTYPE g [<!ENTITY e "x">]><graphml><graph><node id="&e;"/></graph></graphml>', "entities"),
        ("a.graphml", "<graphml>" + "<a>" * 500 + "</a>" * 500 + "</graphml>", "nests deeper"),
        ("a.json", '{"links":' + "[" * 5000 + "]" * 5000 + "}", "nests deeper"),
        ("a.gml", "graph [" + " a [" * 5000, "nests deeper"),
        ("a.mtx", "%%MatrixMarket matrix coordinate real general\n99999999999 99999999999 1\n1 1 1\n", "limit"),
        ("a.net", "*Vertices 99999999999\n*Edges\n", "limit"),
        ("a.net", "*Vertices 2\n*Edges\n1 3\n", "Line 3"),
        ("a.gexf", "a,b\nb,c\n", "name it .csv"),
    ],
    ids=lambda value: value[:20],
)
def test_malformed_and_oversized_files_are_refused(name, text, message, tmp_path):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=message):
        netemb.load(tmp_path / name)


def test_a_pickled_array_is_never_opened(tmp_path):
    np.savez(tmp_path / "a.npz", adjacency=np.array([{"a": 1}], object))
    with pytest.raises(InputError, match="pickled"):
        netemb.load(tmp_path / "a.npz")


def test_a_kept_network_goes_by_its_name_and_is_never_overwritten(karate, small):
    netemb.keep(karate, "my club")
    for name, message in (("My Club", "already"), ("cora", "already"), ("../up", "letters and digits")):
        with pytest.raises(InputError, match=message):
            netemb.keep(small, name)
    assert netemb.load("my club").hash == karate.hash
    kept.forget("my club")
    assert kept.kept_names() == []


SAMPLES = Path(os.environ.get("NETEMB_SAMPLES", "no-samples"))
EXPECTED = json.loads((SAMPLES / "expected.json").read_text()) if SAMPLES.is_dir() else {}


@pytest.mark.parametrize("name", [name for name, counts in EXPECTED.items() if "nodes" in counts])
def test_real_sample_files_give_their_known_counts(name):
    tables = [
        SAMPLES / name.replace(old, new) for old, new in (("-edges.", "-nodes."), ("_network.", "_gt.")) if old in name
    ]
    for nodes in (None, *tables):
        report = netemb.inspect(SAMPLES / name, nodes).to_json()
        assert all(report[key] == EXPECTED[name][key] for key in ("nodes", "edges", "records", "self_loops"))
        assert nodes is None or report["node_columns"]


def test_a_dataframe_of_nodes_can_be_keyed_by_its_index():
    nodes = pd.DataFrame({"class": ["x", None, "y"], "size": [1.0, np.nan, 3.0]}, index=["c", "b", "a"])
    network = netemb.load(pd.DataFrame([("a", "b"), ("b", "c")]), nodes)
    assert (network.labels.tolist(), network.attributes.toarray().ravel().tolist()) == ([1, -1, 0], [3, 2, 1])
