"""Every column and line is used, or named with the reason; and a doubt is asked about."""

import warnings
from itertools import combinations, pairwise

import numpy as np
import pandas as pd
import pytest
from command import netemb_command
from reading import arrows, classes, read, warned, written

import netemb
from netemb.core.errors import AmbiguousInput

RING = "source,target\n" + "".join(f"{at},{(at + 1) % 12}\n" for at in range(12))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("from,to,collaboration_count\nb,a,3\nb,c,1\n", "b>a:3 b>c"),
        ("from,to,km,edge_id,year\nb,a,3,7,2001\nb,c,1,8,2002\n", "b>a:3 b>c"),
        ("from,to,friends\nb,a,1\na,b,0\na,c,0\nc,a,1\nb,c,0\nc,b,0\n", "b>a c>a"),
        ("from,to,knows\nb,a,Yes\na,b,no\na,c,no\nc,a,yes\nb,c,no\nc,b,no\n", "b>a c>a"),
        ('from,to,paid\nb,a,"$1,200.50"\nb,c,(£3)\n', "b>a:1200.5 b>c:-3"),
        ("von;nach;Betrag\nb;a;1.200,50 €\nb;c;EUR 3\n", "b>a:1200.5 b>c:3"),
        ("from,to,sent_at\nb,a,1700000000\nb,c,1700000050\n", "b>a b>c"),
    ],
)
def test_a_lone_number_that_is_no_time_or_id_is_the_weight(tmp_path, text, expected):
    assert arrows(read(tmp_path, "a.csv", text)[0]) == expected


def test_every_column_has_a_use_or_a_reason(tmp_path):
    text = "Survey of May\n\nfrom,to,km,hours,note,date\nb,a,3,1,hi,2024-05-01\nb,c,1,2,yo,2024-05-02\nTotal,,4,3,,\n"
    network, report = read(tmp_path, "a.csv", text)
    assert arrows(network) == "b>a b>c"
    assert [*report.link_column_uses] == ["from", "to", "km", "hours", "note", "date"]
    assert all(part in warned(report) for part in ("'km', 'hours'", "'note'", "title or note: line 1", "total: line 6"))


PAIRS = "".join(f"{a},{b},{(a + b) % 2},{a % 2}\n" for a, b in combinations(range(1, 6), 2))
DOUBTS = {
    "weight": ("a.csv", "from,to,advice,friendship\n" + PAIRS, None, {"advice": 6, "friendship": 6, "none": 10}),
    "two_kinds": ("a.csv", "shop_id,brand_id\n1,2\n2,1\n2,3\n", None, {True: 3, False: 2}),
    "header": ("a.csv", "left hand,right hand\n" + "a,b\nb,c\nc,d\nd,e\ne,a\n", None, {True: 5, False: 6}),
    "layout": ("a.csv", "al,bo,cy\nbo,cy,di\nal,di,ed\n", None, {"adjacency-list": 6, "edges": 3}),
    "decimal_comma": ("a.tsv", "from\tto\tweight\nb\ta\t1,234\nb\tc\t2\n", None, {True: 2, False: 2}),
    "node_id": ("a.csv", "source,target\n1,2\n2,3\n", "town,class\nA,x\nB,y\nC,x\nD,y\n", {"row-from-0": 2, "row-from-1": 2}),
    "repeated_nodes": ("a.csv", RING, "id,class\n1,x\n2,y\n1,z\n", {"first": 12, "last": 12}),
}  # fmt: skip


@pytest.mark.parametrize("option", DOUBTS)
def test_two_likely_readings_are_asked_about_and_each_answer_gives_its_own_network(tmp_path, option):
    *given, links = DOUBTS[option]
    with pytest.raises(AmbiguousInput, match=f"the {option} option") as doubt:
        read(tmp_path, *given)
    answers = {value: read(tmp_path, *given, **{option: value})[0] for value in doubt.value.choices}
    assert {value: network.n_links for value, network in answers.items()} == links
    assert len({network.hash for network in answers.values()}) == len(links)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("1,2.0\n2,3.0\n3,1.0\n", ["1", "2", "3"]),
        ("1e+05,7\n7,100001\n100001,100000\n", ["100000", "7", "100001"]),
        ("Ann Lee,Bo\nBo,Cy\nCy,Ann\u00a0Lee\n", ["Ann Lee", "Bo", "Cy"]),
        ("007,7\n1e3,1000\n", ["007", "1e3", "7", "1000"]),
        ("1.1,1.10\n1.0,1\n", ["1.1", "1.0", "1.10", "1"]),
    ],
)
def test_spellings_of_one_node_are_joined_and_no_others(tmp_path, text, names):
    assert read(tmp_path, "a.csv", "source,target\n" + text)[0].names == names


def test_look_alike_names_and_classes_are_listed(tmp_path):
    nodes = "id,class\nJosé,Left wing\njose,left-wing\nBo,right\n"
    network, report = read(tmp_path, "a.csv", "source,target\nJosé,Bo\njose,Bo\n007,7\n", nodes)
    assert (network.n_nodes, len(network.classes)) == (5, 3)
    assert all(part in warned(report) for part in ("'José', 'jose'", "'007', '7'", "'Left wing', 'left-wing'"))


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-8-sig", "utf-16"])
def test_western_names_are_the_same_people_in_both_files(tmp_path, encoding):
    people = [f"{first} {last}" for first in ("José", "Søren", "Zoë", "Þór") for last in ("Müller", "Nuñez", "O’Neil")]
    links = "source,target\n" + "".join(f"{a},{b}\n" for a, b in pairwise(people))
    nodes = "id,class\n" + "".join(f"{name},x\n" for name in people[:3])
    network, report = read(tmp_path, "a.csv", links.encode(encoding), nodes.encode(encoding))
    assert network.names == people
    assert "ü".encode(report.encodings[0]) == "ü".encode(encoding)
    assert report.encodings[0] in str(report)


@pytest.mark.parametrize("form", ["arrays", "parquet", "text", "printed"])
def test_a_column_of_vectors_is_a_dense_block(tmp_path, random, form):
    values = random.normal(size=(12, 24)).astype(np.float32)
    nodes = pd.DataFrame({"id": range(12), "embedding": list(values)}).iloc[::-1]
    if form == "parquet":
        nodes.to_parquet(nodes := tmp_path / "n.parquet")
    elif form != "arrays":
        texts = [str(row.tolist() if form == "text" else row) for row in nodes.embedding]
        nodes.assign(embedding=texts).to_csv(nodes := tmp_path / "n.csv", index=False)
    (block,) = netemb.load(written(tmp_path, "a.csv", RING), nodes).blocks
    assert (block.kind, block.values.dtype) == ("vectors", np.float32)
    np.testing.assert_allclose(block.values, values, atol=1e-6)


@pytest.mark.parametrize(
    ("cells", "advice"),
    [(["3;7", "3", "7", "1;3"] * 3, "yes/no column for each class"), ([f"{at}.5" for at in range(12)], "ranges")],
)
def test_what_cannot_be_the_class_is_no_attribute_either_and_says_what_to_do(tmp_path, cells, advice):
    nodes = "id,age,class\n" + "".join(f"{at},{20 + at},{cell}\n" for at, cell in enumerate(cells))
    network, report = read(tmp_path, "a.csv", RING, nodes)
    assert (network.classes, network.vocabulary) == ([], ["age"])
    assert advice in warned(report)
    with pytest.raises(netemb.InputError, match=advice):
        read(tmp_path, "a.csv", RING, nodes, class_column="class")


@pytest.mark.parametrize(
    ("rows", "note"),
    [
        ("id,class\n1,x\nNA,z\n2,y\nNA,w\n", "name no node: line 3, 5"),
        ("id,class\n1,x\n2,y\n1,x\n", "1 rows repeat a node"),
        ("id,class\n1,x\n2,y\nTotal,2\n", "total: line 4"),
        ("# id,class\n1,x\n2,y\n", ""),
    ],
)
def test_a_flawed_node_table_still_loads(tmp_path, rows, note):
    network, report = read(tmp_path, "a.csv", RING, rows)
    assert (classes(network), network.n_nodes, network.n_attributes) == ({"1": "x", "2": "y"}, 12, 0)
    assert note in warned(report)


def test_a_columns_number_counts_from_the_files_first(tmp_path):
    network, _ = read(tmp_path, "a.csv", RING, "id,side,town\n1,x,A\n2,y,B\n", class_column=2)
    assert classes(network) == {"1": "x", "2": "y"}


def test_warnings_reach_those_who_ask_for_no_report(tmp_path, capsys):
    path = written(tmp_path, "a.csv", RING.replace("\n", ",hi\n"))
    for call in (netemb.load, lambda path: netemb.train(path, "svd")):
        with pytest.warns(netemb.InputWarning, match="'hi': not used") as caught:
            call(path)
        assert caught[0].filename == __file__
    for command in (
        ["train", path, "--model", "svd"],
        ["benchmark", "--networks", path, "--models", "svd", "--task", "communities", "--seeds", 1],
    ):
        assert netemb_command(*command) == 0
        assert "'hi': not used" in capsys.readouterr().err
    with warnings.catch_warnings(action="error", category=netemb.InputWarning):
        netemb.load(written(tmp_path, "clean.csv", RING))
