"""Files as other programs and people write them."""

import io
import json
import zipfile
from itertools import permutations
from types import SimpleNamespace

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from reading import arrows, classes, read, warned

import netemb
from netemb.core.errors import AmbiguousInput

PEOPLE = ["Ann", "Bob", "Cy", "Dee", "Eve", "Fay", "Gus", "Hal"]
PAIRS = [(PEOPLE[at], PEOPLE[(at + step) % 8]) for at in range(8) for step in (1, 3)]
KARATE = nx.karate_club_graph()
RING = "source,target\n" + "".join(f"{at},{(at + 1) % 12}\n" for at in range(12))


def table(header, rows, separator=","):
    return header + "\n" * bool(header) + "".join(separator.join(map(str, row)) + "\n" for row in rows)


def pairs(network):
    return list(zip(network.edges.source, network.edges.target, strict=True))


@pytest.mark.parametrize(("yes", "no"), [("WAHR", "FALSCH"), ("x", ""), ("1", ""), ("TRUE", "NA"), ("oui", "non")])
def test_a_table_of_all_pairs_links_only_those_that_it_marks(tmp_path, yes, no):
    rows = [(*pair, yes if pair in PAIRS else no) for pair in permutations(PEOPLE, 2)]
    assert set(pairs(read(tmp_path, "a.csv", table("ego,alter,knows", rows))[0])) == set(PAIRS)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("von;nach;Betrag\nb;a;1.200 €\nb;c;950 €\n", "b>a:1200 b>c:950"),
        ("from;to;paid\nb;a;Fr. 1'200.50\nb;c;30.00 kr.\n", "b>a:1200.5 b>c:30"),
        ('from,to,paid\nb,a,"₹1,23,456"\nb,c, $-   \n', "b>a:123456"),
        ("from,to,trade\nb,a,200000000\nb,c,9000000000\n", "b>a:2e+08 b>c:9e+09"),
        ("from,to,hours_per_week\nb,a,3\nb,c,2\n", "b>a:3 b>c:2"),
        ('from,to,color\nb,a,"128,128,128"\nb,c,"255,100,100"\n', "b>a b>c"),
        ("from,to,weight\nb,a,\uff13\nb,c,2\n", "b>a:3 b>c:2"),
        ("a_host,b_host,bytes\n10.0.0.2,10.0.0.1,5\n10.0.0.2,10.0.0.3,6\n", "10.0.0.2>10.0.0.1:5 10.0.0.2>10.0.0.3:6"),
        (f"{2:.18e} {10:.18e}\n{2:.18e} {0:.18e}\n", "2>10 2>0"),
        (",from,to\n0,b,a\n5,b,c\n", "b>a b>c"),
        ("7::20::5::978300760\n7::3::4::978300761\n", "7>20:5 7>3:4"),
    ],
)  # fmt: skip
def test_amounts_are_weights_and_addresses_are_names(tmp_path, text, expected):
    assert arrows(read(tmp_path, "a.csv", text)[0]) == expected


@pytest.mark.parametrize("header", ['"","V1","V2"', ",0,1", '"V1","V2"'])
def test_row_numbers_from_r_and_pandas_are_no_nodes(tmp_path, header):
    network, _ = read(tmp_path, "a.csv", table(header, [(at, *pair) for at, pair in enumerate(KARATE.edges)]))
    assert (network.n_nodes, network.n_links) == (34, 78)


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("sent_on,employee,colleague,minutes", "2024-01-{at:02},{a},{b},5"),
        ("transaction_id,nameOrig,nameDest,amount", "T{at},{a},{b},5"),
        ("person1,person2,start,end", "{a},{b},19{at:02},20{at:02}"),
        ("From Address,To Address,Subject", "{a},{b},hi"),
    ],
)
def test_dates_and_row_ids_are_no_ends(tmp_path, header, row):
    rows = [[row.format(at=at, a=a, b=b)] for at, (a, b) in enumerate(PAIRS, 1)]
    assert pairs(read(tmp_path, "a.csv", table(header, rows))[0]) == PAIRS


@pytest.mark.parametrize("header", ["", "t i j"])
def test_two_later_columns_that_share_their_names_are_asked_about(tmp_path, header):
    links = [(str(a + 1001), str(b + 1001)) for a, b in KARATE.edges]
    text = table(header, [(20 * at, *pair) for at, pair in enumerate(links)], " ")
    with pytest.raises(AmbiguousInput, match="the source option") as doubt:
        read(tmp_path, "a.txt", text)
    better, usual = (read(tmp_path, "a.txt", text, source=choice)[0] for choice in doubt.value.choices)
    assert (pairs(better), pairs(usual)[0]) == (links, ("0", "1001"))


def test_further_columns_that_share_values_leave_a_tree_alone(tmp_path):
    rows = [(100 + at, 100 + at // 30, PEOPLE[at % 8], PEOPLE[at % 7]) for at in range(1, 90)]
    assert pairs(read(tmp_path, "a.csv", table("staff_id,boss_id,home,office", rows))[0])[0] == ("101", "100")


def test_two_kinds_without_headers_are_told_by_konect_or_asked_about(tmp_path):
    text = table("", [(1 + at % 6, 1 + at // 2) for at in range(30)], " ")
    assert read(tmp_path, "out.a", "% bip unweighted\n" + text)[0].n_nodes == 6 + 15
    with pytest.raises(AmbiguousInput, match="the two_kinds option"):
        read(tmp_path, "u.data", text)


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("name,friends", '{0},"{1}, {2}"'),
        ("from,to", "{0},{1};{2}"),
        ("id,neighbors", "{0},\"['{1}', '{2}']\""),
        ("Respondent,First choice,Second choice", "{0},{1},{2}"),
        ("id,friend1,friend2,friend3", "{0},{1},{2},-99"),
        ("id,sex,Q5_1,Q5_2,Q5_3", "{0},F,{1},{2},"),
    ],
)
def test_a_row_may_name_several_neighbours(tmp_path, header, row):
    rows = [[row.format(name, *(b for a, b in PAIRS if a == name))] for name in PEOPLE]
    assert pairs(read(tmp_path, "a.csv", table(header, rows))[0]) == PAIRS


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("year,friend1,friend2\n2001,b,a\n2002,b,c\n", "b>a b>c"),
        (",friend1,friend2\n0,1,0\n1,1,2\n", "1>0 1>2"),
        (",link1,link2,link3\na,1,0,0\nb,0,1,1\n", "a-link1 b-link2 b-link3"),
        ("V1,V2\nVic,Ann\nVic,Bo\n", "Vic>Ann Vic>Bo"),
        ("0;1;0.5;2024-01-25\n0;2;0.25;2024-01-02\n0;3;2;2024-01-03\n", "0-1:0.5 0-2:0.25 0-3:2"),
    ],
)
def test_tables_that_only_look_like_lists_or_matrices(tmp_path, text, expected):
    assert arrows(read(tmp_path, "a.csv", text)[0]) == expected


def test_names_with_commas_are_no_lists(tmp_path):
    text = 'from,to\nAnn,"Lee, Ann"\n"Lee, Ann",Lee\nLee,Ann\n'
    assert read(tmp_path, "a.csv", text)[0].names == ["Ann", "Lee, Ann", "Lee"]


def test_each_question_of_a_survey_is_a_type_and_each_wave_a_time(tmp_path):
    rows = [
        (PEOPLE[at], wave, *(PEOPLE[at - step] for step in (1, 2, 3, 4)))
        for wave in (1, 2)
        for at in range(len(PEOPLE))
    ]
    edges = read(tmp_path, "a.csv", table("name,wave,friend1,friend2,advice1,advice2", rows))[0].edges
    assert len(edges) == 64
    assert edges[["source", "target", "type", "time"]].iloc[-1].tolist() == ["Hal", "Dee", "advice", 2]


@pytest.mark.parametrize(
    ("text", "note"),
    [
        (RING + "(12 rows)\n", "closing note: from line 14"),
        (RING + "\nSource: our survey\n", "closing note: from line 15"),
        (RING + "Gesamtergebnis,\n", "total: line 14"),
        (RING.replace("source,target", "12,12"), "numbers of nodes and links: line 1"),
    ],
)
def test_lines_around_the_table_are_skipped_and_named(tmp_path, text, note):
    network, report = read(tmp_path, "a.csv", text)
    assert (network.n_nodes, network.n_links) == (12, 12)
    assert note in warned(report)


@pytest.mark.parametrize(
    "text", [",a,b,c\na,,x,\nb,x,,x\nc,,x,\n", ",a,b,c,Total\na,0,1,0,1\nb,1,0,1,2\nc,0,1,0,1\nTotal,1,2,1,4\n"]
)
def test_a_matrix_may_have_crosses_or_totals(tmp_path, text):
    assert arrows(read(tmp_path, "a.csv", text)[0]) == "a-b b-a b-c c-b"


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("c roads\np sp 3 2\na 1 2 5\na 2 3 5\n", "DIMACS"),
        ("[[0,1,0,1],[1,0,1,0],[0,1,0,1],[1,0,1,0]]", "matrix as CSV"),
        ("1 Ann\n2 Bob\n3 Cy\n#\n1 2\n2 3\n", "Trivial Graph Format"),
        ("# Ann\nBob 2\nCy 1\n# Bob\nCy 1\n# Cy\nDee 4\n", "LGL"),
        ("\n".join(nx.generate_multiline_adjlist(KARATE)), "multiline adjacency list"),
    ],
    ids=lambda text: text[:6],
)
def test_a_format_that_would_pass_for_a_table_is_refused_by_name(tmp_path, text, name):
    with pytest.raises(netemb.InputError, match=name):
        read(tmp_path, "a.txt", text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("graph{a--b[weight=1e-3]}", "a-b:0.001"),
        ("DL n=3 format=edgelist\nlabels:\na,b,c\ndata:\n2 1\n2 3\n", "b>a b>c"),
        ("dl nr=2, nc=2\nrow labels:\na b\ncol labels:\na b\ndata:\n0 0\n1 0\n", "b>a"),
        ("/* made by hand */\n*Vertices 2\n*Edges\n1 2\n", "1-2"),
        (json.dumps(nx.adjacency_data(nx.Graph([("a", "b", {"weight": 2})], name="G"))), "a-b:2"),
        ('{"network": {"items": [{"id": 1}, {"id": 2}], "links": [{"source_id": 2, "target_id": 1}]}}', "2-1"),
    ],
)
def test_dialects_of_the_graph_formats(tmp_path, text, expected):
    assert arrows(read(tmp_path, "a.txt", text)[0]) == expected


def test_a_colour_that_restates_the_group_is_no_attribute(tmp_path):
    nodes = [{"id": at, "group": at % 2, "color": {"background": "rb"[at % 2]}, "shape": "dot"} for at in range(6)]
    network, _ = read(tmp_path, "a.json", json.dumps({"nodes": nodes, "edges": [{"from": 0, "to": 1}]}))
    assert (len(network.classes), network.n_attributes) == (2, 0)


@pytest.mark.parametrize("names", [("RingEdges.csv", "RingNodes.csv"), ("friendships.csv", "people.csv")])
def test_a_zips_files_are_told_apart_by_their_names(tmp_path, names):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, text in zip(names, (RING, "id,class\n1,x\n2,y\n"), strict=True):
            archive.writestr(name, text)
    assert classes(read(tmp_path, "a.zip", buffer.getvalue())[0]) == {"1": "x", "2": "y"}


@pytest.mark.parametrize(
    "printed",
    [
        repr,
        lambda row: str(list(row)),
        lambda row: str([row.tolist()]),
        lambda row: f"tensor({row.tolist()}, device='cuda:0')",
        lambda row: ",".join(f"{value:.0f}" for value in row),
    ],
)
def test_vectors_are_read_however_they_were_printed(tmp_path, random, printed):
    values = random.integers(-9, 9, (12, 40)).astype(np.float32)
    nodes = pd.DataFrame({"id": range(12), "feature": map(printed, values)}).to_csv(index=False)
    (block,) = read(tmp_path, "a.csv", RING, nodes)[0].blocks
    np.testing.assert_array_equal(block.values, values)


def test_a_header_among_comments_still_names_the_class(tmp_path):
    network, _ = read(tmp_path, "a.csv", RING, "# id,age,class\n# made in May\n1,30,0\n2,40,1\n")
    assert (classes(network), network.vocabulary) == ({"1": "0", "2": "1"}, ["age"])


def test_gaps_among_the_names_and_a_guessed_code_page_are_warned_of(tmp_path):
    assert "may stand for a gap: 'NA'" in warned(read(tmp_path, "a.csv", RING + "3,NA\n")[1])
    text = "from,to\nŁukasz,Paweł\nPaweł,Małgorzata\n".encode("cp1250")
    assert "set the encoding option" in warned(read(tmp_path, "a.csv", text)[1])
    assert not warned(read(tmp_path, "a.csv", text, encoding="cp1250")[1])


@pytest.mark.parametrize(
    "given",
    [
        lambda links: KARATE.edges,
        lambda links: zip(*links.T, strict=True),
        lambda links: links.T.tolist(),
        lambda links: [{"source": a, "target": b} for a, b in links],
        lambda links: SimpleNamespace(edge_index=links.T, paths=[[1], [1, 2]]),
    ],
)
def test_links_from_python(given):
    network = netemb.load(given(np.array(KARATE.edges)))
    assert (network.n_nodes, network.n_links) == (34, 78)


def test_an_array_of_weighted_links_is_asked_about():
    array = np.array([(*pair, 0.5) for pair in KARATE.edges])
    with pytest.raises(AmbiguousInput, match="the layout option"):
        netemb.load(array)
    assert netemb.load(array, layout="edges").adjacency.sum() == 78
