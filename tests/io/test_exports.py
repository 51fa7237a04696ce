"""Each export, read back with the library that its users would use."""

import json
import shlex
import zipfile
from urllib.parse import unquote
from xml.etree import ElementTree

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from command import netemb_command

import netemb
from netemb.runs.api import EXPORTS
from netemb.runs.command import repeat_command
from netemb.runs.store import Store

NAMES = [
    "=1+1",
    "+44",
    "-x",
    "@me",
    "a b",
    "a%20b",
    "tab\there",
    'say "hi"',
    "two\nlines",
    "東京",
    "NA",
    "bell\x07",
    "<b>",
]
AS_TEXT = {"dtype": {"node": str}, "keep_default_na": False}


@pytest.fixture(scope="module")
def run():
    ring = nx.to_scipy_sparse_array(nx.cycle_graph(len(NAMES))) * 2.5
    network = netemb.Network(
        ring, labels=[0, -1, -1, 0, -1, -1, 1, -1, -1, 1, -1, -1, -1], names=NAMES, classes=["=a", "b"]
    )
    return netemb.train(network, "influence", dimension=4)


@pytest.fixture
def exported(run, tmp_path):
    def export(format, **options):
        assert run.export(format, tmp_path / format, **options).endswith(".")
        return tmp_path / format

    return export


@pytest.mark.parametrize("format", ["csv", "projection", "predictions"])
def test_no_cell_of_a_csv_starts_a_formula(format, exported):
    table = pd.read_csv(exported(format), **AS_TEXT)
    assert table.node.tolist() == ["'" + name if name[0] in "=+-@" else name for name in NAMES]
    assert not any(str(cell).startswith("=") for cell in [*table.columns, *table.to_numpy().ravel()])


def test_csv_values(run, exported):
    assert np.array_equal(pd.read_csv(exported("csv"), index_col=0).to_numpy(np.float32), run.embedding)
    np.testing.assert_allclose(pd.read_csv(exported("predictions"))["P(b)"], run.result.predictions.proba[:, 1])
    np.testing.assert_allclose(pd.read_csv(exported("trace", node="+44")).share, run.explain("+44").sources.share)


def test_npz(run, exported):
    with np.load(exported("npz")) as archive:
        assert archive["names"].tolist() == NAMES
        assert np.array_equal(archive["embedding"], run.embedding)


def test_word2vec(run, exported):
    vectors = pytest.importorskip("gensim.models").KeyedVectors.load_word2vec_format(str(exported("word2vec")))
    assert [unquote(key) for key in vectors.index_to_key] == NAMES
    assert np.array_equal(vectors.vectors, run.embedding)


def test_projector(run, exported):
    with zipfile.ZipFile(exported("projector")) as archive:
        assert np.array_equal(np.loadtxt(archive.open("vectors.tsv"), np.float32, delimiter="\t"), run.embedding)
        nodes = pd.read_csv(archive.open("metadata.tsv"), sep="\t", **AS_TEXT).node
    assert [unquote(name) for name in nodes] == NAMES
    assert not nodes.str.match("[=+@-]").any()


@pytest.mark.parametrize(("format", "read"), [("gexf", nx.read_gexf), ("graphml", nx.read_graphml)])
def test_graphs(format, read, run, exported):
    graph = read(exported(format))
    assert [unquote(name) for name in graph] == NAMES
    assert (nx.to_scipy_sparse_array(graph) != run.network.adjacency).nnz == 0
    node = graph.nodes["+44"]
    assert (node["predicted"], node["cluster"]) == ("=a", run.result.evaluation.clusters[1])
    assert node["x"] == pytest.approx(pd.read_csv(exported("projection")).x[1])


def test_a_file_goes_through_inspect_train_export_and_the_repeat_command(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    edges, nodes = tmp_path / "it's; $(odd).csv", tmp_path / "nodes.csv"
    edges.write_text("a,b,n\n=1,007,1\n007,7,2\n7,NA,3\nNA,=1,4\n")
    nodes.write_text("who,side\n7,x\n=1,y\n")
    flags = ["--nodes", "nodes.csv", "--class-column", "side", "--header", "--weight", "none"]
    assert netemb_command("inspect", edges.name, *flags, "--json") == 0
    assert json.loads(capsys.readouterr().out).items() >= {"nodes": 4, "edges": 4, "classes": ["x", "y"]}.items()

    assert (
        netemb_command("train", edges.name, *flags, "--model", "influence", "--set", "views=links", "--out", "out") == 0
    )
    assert pd.read_csv("out/embedding.csv", **AS_TEXT).node.tolist() == ["=1", "007", "7", "NA"]
    [record] = Store().records()
    Store().delete(record.id)
    monkeypatch.chdir(tmp_path / "out")
    assert netemb_command(*shlex.split(repeat_command(record))[1:]) == 0
    assert [again.id for again in Store().records()] == [record.id]

    edges.unlink()
    assert netemb_command("export", record.id, "--format", "graphml", "--out", "net.graphml") == 0
    assert len(nx.read_graphml("net.graphml")) == 4
    assert "csv, npz" in netemb_command("export", record.id, "--format", "pdf", "--out", "x")


def test_an_ignored_column_is_in_nothing_that_is_written(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "edges.csv").write_text("a,b\nb,c\nc,a\n")
    rows = "".join(f"{node},secret-{node},{at % 2},Dr secret {at}\n" for at, node in enumerate("abc"))
    (tmp_path / "nodes.csv").write_text("id,ssn,class,name\n" + rows)
    command = "train edges.csv --nodes nodes.csv --model influence --ignore SSN --ignore name --out run"
    assert netemb_command(*command.split()) == 0
    for format in EXPORTS:
        netemb.open_run("run").export(format, f"run/export.{format}", node="a")
    written = [path for folder in ("run", "home") for path in (tmp_path / folder).rglob("*.*")]
    assert len(written) > len(EXPORTS) + 5
    for path in written:
        parts = [path.read_bytes()]
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                parts = [archive.read(name) for name in archive.namelist()]
        assert not any(b"secret" in part.replace(b"\0", b"") for part in parts), path


@pytest.mark.parametrize("format", ["graphml", "gexf"])
def test_repeated_links_have_ids_of_their_own(format, tmp_path):
    links = [(at % 12, (at + 1) % 12) for at in range(13)]
    netemb.train(netemb.load(links), "svd", dimension=2).export(format, tmp_path / format)
    ids = [edge.get("id") for edge in ElementTree.parse(tmp_path / format).findall(".//{*}edge")]
    assert len(set(ids)) == 13
