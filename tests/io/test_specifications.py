"""What each graph format's own specification allows, in files written by hand."""

import io
import json
import zipfile
from pathlib import Path

import pytest
from reading import arrows, classes, read, warned

import netemb

LINKS = {
    "chain.dot": ("digraph { a -> b -> c [weight=2]; c -> a }", "a>b:2 b>c:2 c>a"),
    "groups.dot": ("graph G { {a b} -- {c; d} }", "a-c a-d b-c b-d"),
    "defaults.dot": ("graph { edge [weight=3]; a -- b; subgraph s { edge [weight=4]; b -- c } c -- d }", "a-b:3 b-c:4 c-d:3"),
    "strict.dot": ("/* c */ strict graph {\n# line\na -- b // again\nb -- a; b -- c }", "a-b b-c"),
    "quotes.dot": ('digraph { rankdir=LR; "a \\"x\\"":p:n -> "b" + "c"; -1.5 -> <<b>d</b>> }', 'a "x">bc -1.5><b>d</b>'),
    "back.dot": ("digraph { a -> b [dir=back]; b -> c [dir=both] }", "b>a b>c c>b"),
    "quoted.gdf": (
        "nodedef>name VARCHAR,label VARCHAR\na,'Al, Jr'\nb,O'Bo\nc,\"C\"\n"
        "edgedef>node1 VARCHAR,node2 VARCHAR,weight DOUBLE default 2,directed BOOLEAN\nb,a,1e-3,true\nb,c,,true\n",
        "b>a:0.001 b>c:2",
    ),
    "full.dl": ("DL N=3\nLABELS:\na,b,c\nDATA:\n0 2 0\n0 0 1\n1 0 0", "a>b:2 b>c c>a"),
    "embedded.dl": ("dl n=3 format=fullmatrix labels embedded\ndata:\n a b c\na 0 1 0\nb 0 0 1\nc 3 0 0", "a>b b>c c>a:3"),
    "half.dl": ("dl n=3 format=lowerhalf diagonal=absent\ndata:\n1\n0 2", "2-1 3-2:2"),
    "edges.dl": ('dl n=3\nformat = edgelist1\nlabels embedded:\ndata:\n"a x" b 2\nc B\n', "a x>b:2 c>b"),
    "nodes.dl": ("dl n=3 format=nodelist1\nlabels:\na b c\ndata:\n2 1 3\n1 3", "b>a b>c a>c"),
    "modes.dl": ("dl nr=2, nc=2\nrow labels:\na b\ncolumn labels:\nx y\ndata:\n1 0\n1 1", "a-x b-x b-y"),
    "small.gml": (
        'graph [ directed 1 node [ id 1 label "a&amp;é" ] node [ id 2 label "b" ]\n'
        "edge [ source 2 target 1 weight 1e-05 ] edge [ source 1 target 2 weight 2.5E+2 ] ]",
        "b>a&é:1e-05 a&é>b:250",
    ),
    "lists.net": ('*Vertices 4\n1 "a"\n2 "b"\n3 "c"\n*Arcslist\n2 1 3\n*Arcs\n4 1 2.5 c Blue', "b>a b>c 4>a:2.5"),
    "matrix.net": ("*Vertices 3\n*Matrix\n0 1 0\n0 0 2\n1 0 0", "1>2 2>3:2 3>1"),
    "mixed.graphml": (
        '<graphml><key id="w" for="edge" attr.name="weight"><default>2</default></key><graph edgedefault="directed">'
        '<node id="a"><graph edgedefault="undirected"><node id="a::1"/><node id="a::2"/><edge source="a::1" target="a::2"/>'
        '</graph></node><edge source="b" target="a"><data key="w">1e-2</data></edge><node id="b"/></graph></graphml>',
        "a::1>a::2:2 b>a:0.01 a::2>a::1:2",
    ),
    "nested.gexf": (
        '<gexf xmlns="http://gexf.net/1.3" version="1.3"><graph defaultedgetype="directed"><nodes><node id="a"><nodes>'
        '<node id="b"/></nodes></node><node id="c"/></nodes><edges><edge source="b" target="a" weight="3"/>'
        '<edge source="b" target="c" type="mutual"/></edges></graph></gexf>',
        "b>a:3 b>c c>b",
    ),
    "vos.json": (
        '{"network": {"items": [{"id": 7, "label": "A"}, {"id": 1, "label": "B"}, {"id": 0, "label": "C"}],'
        '"links": [{"source_id": 1, "target_id": 7, "strength": 2}, {"source_id": 0, "target_id": 1, "strength": 1}]}}',
        "1-7:2 0-1",
    ),
    "graphology.json": (
        '{"options": {"type": "directed"}, "nodes": [{"key": "a", "attributes": {"key": "x"}}, {"key": "b"}], "edges":'
        '[{"key": "e", "source": "b", "target": "a", "attributes": {"weight": 2, "source": "survey"}}]}',
        "b>a:2",
    ),
    "deepwalk.txt": ("1 2 3 4\n2 1\n3 1 4\n4 1 3\n5\n", "1-2 1-3 1-4 2-1 3-1 3-4 4-1 4-3"),
    "networkx.adjlist": ("#x.py\n# GMT\n# \na b c\nb c\nc\n", "a-b a-c b-c"),
    "survey.csv": ("pupil,sex,friend1,friend2\nbo,m,al,cy\nal,f,bo,NA\ncy,f,,\n", "bo>al bo>cy al>bo"),
}  # fmt: skip


@pytest.mark.parametrize("name", LINKS)
def test_links(tmp_path, name):
    text, expected = LINKS[name]
    assert arrows(read(tmp_path, name, text)[0]) == expected
    if not name.endswith(".adjlist"):
        assert arrows(read(tmp_path, "no extension", text)[0]) == expected


def test_a_default_fills_only_the_nodes_that_give_no_value(tmp_path):
    text = (
        '<gexf version="1.3"><graph><attributes class="node"><attribute id="0" title="class" type="string">'
        '<default>lay</default></attribute><attribute id="1" title="age" type="short"/></attributes><nodes>'
        '<node id="a"><attvalues><attvalue for="0" value="monk"/><attvalue for="1" value="30"/></attvalues></node>'
        '<node id="b"><attvalues><attvalue for="1" value="50"/></attvalues></node></nodes>'
        '<edges><edge source="a" target="b" timestamps="&lt;[2020-05-01, 2021-01-01]&gt;"/></edges></graph></gexf>'
    )
    network, _ = read(tmp_path, "a.gexf", text)
    assert classes(network) == {"a": "monk", "b": "lay"}
    assert (network.vocabulary, network.columns.age.tolist()) == (["age"], [30, 50])
    assert str(network.edges.time[0].date()) == "2020-05-01"


def test_pajeks_relations_partitions_and_vectors(tmp_path):
    text = (
        '*Network n\n*Vertices 3\n1 "a"\n2 "b"\n3 "c"\n*Arcs :1 "likes"\n2 1\n*Arcs :2 "fears"\n2 3\n'
        "*Partition side\n*Vertices 3\n1\n1\n2\n*Vector wealth\n*Vertices 3\n0.5\n2\n3\n*Network other\n*Vertices 2\n*Arcs\n1 2"
    )
    network, report = read(tmp_path, "a.paj", text)
    assert (arrows(network), sorted(network.layers)) == ("b>a b>c", ["fears", "likes"])
    assert (classes(network), network.vocabulary) == ({"a": "1", "b": "1", "c": "2"}, ["wealth"])
    assert "other" in warned(report)


def test_a_programs_own_fields_are_no_attributes(tmp_path):
    nodes = [
        {
            "data": {"id": name, "SUID": at, "selected": False, "age": at},
            "position": {"x": at, "y": 1},
            "selected": True,
        }
        for at, name in enumerate("abc")
    ]
    links = [{"data": {"id": "9", "source": "b", "target": end, "SUID": 9}, "selected": False} for end in "ac"]
    network, _ = read(tmp_path, "a.cyjs", json.dumps({"elements": {"nodes": nodes, "edges": links}}))
    assert (arrows(network), network.vocabulary) == ("b>a b>c", ["age"])


@pytest.mark.parametrize("kind", ["gexf", "graphml"])
def test_our_own_export_comes_back_with_the_users_columns_and_no_others(tmp_path, kind):
    people = "id,class,age,town\na,x,30,Oslo\nb,y,41,Oslo\nc,x,25,Rome\nd,y,60,Rome\n"
    network, _ = read(tmp_path, "a.csv", "source,target,weight\nb,a,2\nb,c,1\nc,d,3\nd,a,1\n", people)
    netemb.train(network, "svd").export(kind, tmp_path / f"out.{kind}", projection="PCA")
    back = netemb.load(tmp_path / f"out.{kind}")
    assert (arrows(back), classes(back), back.vocabulary) == (arrows(network), classes(network), network.vocabulary)
    assert "<graph name" not in (tmp_path / f"out.{kind}").read_text().replace(' mode="static"', "")


@pytest.mark.parametrize("suffix", ["xls", "ods"])
def test_older_and_open_workbooks(suffix):
    network = netemb.load(Path(__file__).with_name("workbooks") / f"people.{suffix}")
    assert (arrows(network), classes(network)) == ("2>1:1.5 007>2:3", {"1": "x", "2": "y", "007": "x"})


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return buffer.getvalue()


def test_a_zip_of_links_and_nodes(tmp_path):
    files = {
        "d/edges.csv": "b,a\nb,c\n",
        "d/nodes.csv": "id,class\na,x\nb,y\n",
        "d/README.txt": "Hi",
        "__MACOSX/._e": "",
    }
    network, report = read(tmp_path, "a.zip", zipped(files))
    assert (arrows(network), classes(network)) == ("b>a b>c", {"a": "x", "b": "y"})
    assert "README.txt" in warned(report)
    two = zipped({"may.csv": "b,a\nb,c\n", "june.csv": "c,a\nc,d\n"})
    with pytest.raises(netemb.InputError, match=r"--sheet may\.csv .* --sheet june\.csv"):
        read(tmp_path, "b.zip", two)
    assert arrows(read(tmp_path, "b.zip", two, sheet="june")[0]) == "c>a c>d"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.graphml", "<graphml><graph><node id='a'></graph></graphml>"),
        ("a.json", '{"nodes": [], "links": [{"source": "a", "target": "b"},]}'),
        ("a.gml", "graph [ node [ id ] ]"),
        ("a.dot", "graph { a -- ; }"),
        ("a.net", "*Vertices 2\n*Edges\n1 3\n"),
        ("a.csv", "a,b\nb,c,d\nc,a\n"),
        ("a.xlsx", "a,b\nb,c\n"),
        ("a.zip", zipped({"notes.pdf": "\0\1"})),
    ],
)
def test_a_whole_file_is_not_called_cut_off_or_damaged(tmp_path, name, text):
    with pytest.raises(netemb.InputError, match=name) as refusal:
        read(tmp_path, name, text)
    assert not any(word in str(refusal.value).split(name)[-1] for word in ("cut off", "damaged"))
