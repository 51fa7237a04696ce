"""Edge tables, matrices and node tables, as people save and type them."""

import gzip
import pickle
import zipfile

import numpy as np
import pandas as pd
import pytest

import netemb
from netemb import InputError
from netemb.core.attributes import column_origins
from netemb.io.readers import limits

ROWS = [("Zoë", "Müller", "1.5"), ("Müller", "007", "2"), ("007", "7", "0.25"), ("7", "Zoë", "3"), ("NA", "7", "1")]
LINKS = {frozenset(row[:2]): float(row[2]) for row in ROWS}
PLAIN = "source,target,weight\n" + "".join(",".join(row) + "\n" for row in ROWS)
BODY = PLAIN.split("\n", 1)[1]


def links_of(network):
    return {frozenset(network.names[node] for node in pair): network.adjacency[*pair] for pair in network.pairs}


@pytest.fixture
def saved(tmp_path):
    def save(data, name="edges.csv"):
        (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
        return tmp_path / name

    return save


SPELLINGS = {
    "plain": PLAIN,
    "no header": BODY,
    "no last line end": PLAIN.strip(),
    "crlf": PLAIN.replace("\n", "\r\n"),
    "bare cr": PLAIN.replace("\n", "\r"),
    "byte-order mark": PLAIN.encode("utf-8-sig"),
    "utf-16 with tabs": PLAIN.replace(",", "\t").encode("utf-16"),
    "windows-1252": PLAIN.encode("cp1252"),
    "gzipped": gzip.compress(PLAIN.encode()),
    "semicolons and decimal commas": PLAIN.replace(",", ";").replace(".", ","),
    "the same without a header": BODY.replace(",", ";").replace(".", ","),
    "excel's sep line": "sep=;\n" + PLAIN.replace(",", ";"),
    "pipes": PLAIN.replace(",", "|"),
    "runs of spaces": "% made by hand\n" + BODY.replace(",", " \t  ").replace("\n", " \n"),
    "spaces and decimal commas": BODY.replace(",", " ").replace(".", ","),
    "padded": PLAIN.replace(",", " , "),
    "quoted": "".join('"' + line.replace(",", '", "') + '"\n' for line in PLAIN.splitlines()),
    "capitals": PLAIN.replace("source,target,weight", "SOURCE,Target ,WEIGHT"),
    "other headers": PLAIN.replace("source,target", "Kunde,Lieferant"),
    "other order": "Weight,To,From\n" + "".join(",".join(row[::-1]) + "\n" for row in ROWS),
    "titles": "Who knows whom\nExported on 3 May, 2024, by hand\n\n" + PLAIN,
    "padded titles": "Who knows whom,,\n,,\n" + PLAIN,
    "title without a header": "Who knows whom\n" + BODY,
    "empty rows": "\n" + PLAIN.replace("\n", "\n\n,,\n"),
    "empty columns": "".join(f",{line},,\n" for line in PLAIN.splitlines()),
    "separators after the data": "source,target,weight\n" + BODY.replace("\n", ",\n"),
    "comments": "# one, two, three\n" + PLAIN.replace("007,7", "# note\n007,7") + "# end\n",
    "commented header": "#" + PLAIN,
    "pandas index": ",source,target,weight\n" + "".join(f"{at},{','.join(row)}\n" for at, row in enumerate(ROWS)),
    "r row names": "from to weight\n" + "".join(f"{at} {' '.join(row)}\n" for at, row in enumerate(ROWS)),
    "joined files": PLAIN.replace("007,7", "source,target,weight\n007,7"),
    "networkx edge list": "".join(f"{a} {b} {{'weight': {w}, 'x': 1}}\n" for a, b, w in ROWS),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_gives_the_same_links(spelling, saved):
    network = netemb.load(saved(SPELLINGS[spelling], "edges"))
    assert (links_of(network), network.n_nodes) == (LINKS, 5)


@pytest.mark.parametrize(
    ("table", "names"),
    [
        ("a,b\nb,c\n", "a b c"),
        ("a,b\n", "a b"),
        ("node1,node2\nnode2,node3\n", "node1 node2 node3"),
        ("n1,n2\nn3,n4\n", "n1 n2 n3 n4"),
        ("hero1,hero2\nann,bo\n", "ann bo"),
        ("person,friend\nann,bo\n", "ann bo"),
        ("NA,null\n1,2\n", "1 2 NA null"),
        ("3 2\n1 2 5\n2 3 5\n", "1 2 3"),
        ("u,v\n1,2\n3,4\n", "1 2 3 4"),
        ("0,1\nann,bo\nbo,cy\n", "ann bo cy"),
        ("from,to\nfrom,here\nto,there\n", "from here there to"),
        ("who,whom\nAnn,Bo\nCy,Di\nEd,Flo\n", "Ann Bo Cy Di Ed Flo"),
        ("#ai,#ml\n#ml,C#\n", "#ai #ml C#"),
        ("#two words\na b\nb c\n", "a b c"),
        ("ann knows bo\nbo likes cy\n", "ann bo cy"),
        ("1 2 5\n2 3 5\n3 1 7\n", "1 2 3"),
        ("date,caller,callee\n2024-01-01,+44,+33\n", "+33 +44"),
    ],
)
def test_a_header_is_never_a_link_nor_a_link_a_header(table, names, saved):
    assert sorted(netemb.load(saved(table)).names) == names.split()


def test_names_with_commas_keep_them_beside_another_separator(saved):
    assert netemb.load(saved("Smith, J;Doe, K\nRoe, A;Doe, K\n")).names == ["Smith, J", "Roe, A", "Doe, K"]


def test_a_first_row_that_could_be_either_asks(saved):
    path = saved("kunde,lieferant\na,b\nb,c\nc,d\nd,a\na,c\n")
    with pytest.raises(InputError, match=r"Line 1 .* header or a link"):
        netemb.load(path)
    assert [netemb.load(path, header=choice).n_nodes for choice in (True, False)] == [4, 6]


@pytest.mark.parametrize(
    "table",
    [
        ",a,b,c\na,0,2,0\nb,2,0,1\nc,0,1,0\n",
        "name;c;b;a\na;;2;\nb;1,0;;2\nc;;1;\n",
        ",A,B,C\na,0,2,0\nb,2,0,1\nc,0,1,0\n",
        "a,b,c\n0,2,0\n2,0,1\n0,1,0\n",
        "Friends\n\n\ta\tb\tc\na\t0\t2\t0\nb\t0\t0\t1\nc\t0\t0\t0\n",
        '"a" "b" "c"\n"a" 0 2 0\n"b" 2 0 1\n"c" 0 1 0\n',
    ],
)
def test_adjacency_matrices(table, saved):
    assert links_of(netemb.load(saved(table))) == {frozenset("ab"): 2, frozenset("bc"): 1}


def test_bare_and_numbered_matrices(saved):
    expected = {frozenset("01"): 1, frozenset("12"): 1}
    for table in ("0 1 0\n1 0 1\n0 1 0\n", ",0,1,2\n0,0,1,0\n1,1,0,1\n2,0,1,0\n", "0,1,2\n0,1,0\n1,0,1\n0,1,0\n"):
        assert links_of(netemb.load(saved(table))) == expected


def test_incidence_matrices_keep_rows_and_columns_apart(saved):
    assert set(links_of(netemb.load(saved(",x,y,z\na,1,0,1\nb,0,1,0\n")))) == {*map(frozenset, ("ax", "az", "by"))}
    assert netemb.load(saved(",1,2,3\n1,1,0,1\n2,0,1,0\n")).n_nodes == 5


def test_the_report_accounts_for_every_record(saved):
    edges = saved("source,target,weight\na,b,1\na,b,2\nb,a,2\nc,c,1\n\nb,d,0\nb,e,\n")
    report = netemb.inspect(edges, nodes=saved("id,class\nz,x\na,y\nb,\nc,x\nd,x\n", "nodes.csv"))
    assert (report.nodes, report.edges, report.records, report.labelled_nodes) == (6, 2, 6, 4)
    assert (report.repeats, report.reversed_pairs, report.self_loops, report.dropped_by_weight) == (1, 1, 1, 1)
    assert (report.blank_rows, report.unlinked_nodes) == (1, 3)
    assert (report.missing_from_node_table, report.missing_from_links) == (["e"], ["z"])
    assert "Links are undirected" not in str(report)
    assert links_of(netemb.load(edges)) == {frozenset("ab"): 3, frozenset("be"): 1}


def test_negative_weights_and_the_choices_for_them(saved):
    path = saved("a,b,-2\nb,c,3\n")
    assert "1 weights are negative" in str(netemb.inspect(path))
    weights = [
        list(links_of(netemb.load(path, negative=choice)).values()) for choice in ("unweighted", "drop", "absolute")
    ]
    assert weights == [[1, 1], [3], [2, 3]]


@pytest.mark.parametrize(
    ("cells", "values"),
    [(["1.234,5", "2"], [1234.5, 2]), (["1,234.5", "1,000"], [1234.5, 1000]), (["1 200", "$3"], [1200, 3])],
)
def test_numbers_as_spreadsheets_show_them(cells, values, saved):
    assert list(links_of(netemb.load(saved("a\tb\t{}\nb\tc\t{}\n".format(*cells)))).values()) == values


def test_files_and_types_become_influence_views(saved):
    calls, mail = saved("a,b\nb,c\n", "calls.csv"), saved("from,to,type\nc,d,Work\nd,a,home\na,c,work\n", "mail.csv")
    network = netemb.load([calls, mail], nodes=pd.DataFrame({"id": ["a", "c"], "class": ["x", "y"]}))
    assert {name: layer.nnz // 2 for name, layer in network.layers.items()} == {
        "calls": 2,
        "mail": 3,
        "home": 1,
        "Work": 2,
    }
    assert set(netemb.InfluenceModel().fit(network).view_weights_) == {
        "links",
        "structure",
        "profile",
        "incoming",
        "outgoing",
        *network.layers,
    }


NODES = """Id,Label,Group,age,town,bio,joined,other_id,group_id
7,Seven,b,30,Leeds,plays chess and poker,2024-03-13,901,2
Zoë,Zoë Z,a,41.5,York,bakes bread,2024-01-02,902,1
007,Bond,,NA,Leeds,plays poker,2024-02-20,903,
Müller,M,A,12,york,,2024-05-06,904,1
"""


@pytest.mark.parametrize(
    "table",
    [
        NODES,
        "Staff list\n\n" + NODES.replace(",", ";").replace(".", ",").replace("\n", "\r\n\r\n"),
        NODES.replace("2024-03-13", "13/03/2024")
        .replace("2024-01-02", "02/01/2024")
        .replace("2024-02-20", "20/02/2024")
        .replace("2024-05-06", "06/05/2024"),
        NODES + NODES.splitlines()[1],
    ],
)
def test_node_columns_become_attributes_by_kind(table, saved):
    network = netemb.load(saved(PLAIN), nodes=saved(table, "nodes.csv"))
    rows = pd.DataFrame(network.attributes.toarray(), network.names, network.vocabulary)
    assert network.names == ["Zoë", "Müller", "007", "7", "NA"]
    assert (network.labels.tolist(), len(network.classes)) == ([0, 0, -1, 1, -1], 2)
    assert network.display_names == ["Zoë Z", "M", "Bond", "Seven", "NA"]
    assert rows["age"].tolist() == [41.5, 12, 30, 30, 30]
    assert rows["town = York"].tolist() == [1, 1, 0, 0, 0]
    assert rows["poker"].tolist() == [0, 0, 1, 1, 0]
    assert rows["joined"]["7"] - rows["joined"]["Zoë"] == 71
    assert set(column_origins(network.blocks)) == {"age", "town", "bio", "joined"}


def test_guesses_can_be_overridden_by_name_or_number(saved):
    network = netemb.load(
        saved(PLAIN), saved(NODES, "nodes.csv"), class_column="TOWN", ignore=["bio", "7"], weight="none"
    )
    assert (network.classes, set(column_origins(network.blocks))) == (["Leeds", "York"], {"age", "Group", "group_id"})
    assert set(network.adjacency.data) == {1}
    with pytest.raises(InputError, match=r"'colour'.*age, town"):
        netemb.load(saved(PLAIN), saved(NODES, "nodes.csv"), class_column="colour")


@pytest.mark.parametrize("top", ["", "account,verdict\n", "Known cases\n"])
def test_a_bare_list_of_labels(top, saved):
    nodes = saved(top + "9,+1\n3,-1\n1,+1\n", "labels.txt")
    network = netemb.load(saved("1,2\n2,3\n"), nodes, **({"class_column": "verdict"} if "verdict" in top else {}))
    assert (network.names, network.labels.tolist(), network.classes) == (list("1239"), [1, -1, 0, 1], ["-1", "+1"])


def test_a_workbook_with_titles_and_a_sheet_of_nodes(tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        pd.DataFrame({"Id": [7, "007"], "Class": ["x", "y"]}).to_excel(book, sheet_name="Nodes", index=False)
        rows = [
            ("My links", None, None),
            (None,) * 3,
            ("From", "To", "Weight"),
            *[(a, 7 if b == "7" else b, float(w)) for a, b, w in ROWS],
        ]
        pd.DataFrame(rows).to_excel(book, sheet_name="Sheet2", index=False, header=False, startcol=1)
    network = netemb.load(tmp_path / "book.xlsx")
    assert (links_of(network), network.labels.tolist()) == (LINKS, [-1, -1, 1, 0, -1])


class Boom:
    def __reduce__(self):
        return pytest.fail, ("unpickled",)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("", "empty"),
        ("\n\n# nothing\n", "no rows"),
        ("source,target\n", "no links"),
        ("ann\nbo\n", "one column"),
        ("source,target\na,b\n\nb,c,d\nc,d\n", "Line 4 has 3 fields"),
        ("title\na,b,1\nb,c,2\nc", "Line 4 has 1 field"),
        ("a,b\nb,c,1\nc,d,1\nd,a,1\n", "Line 1 has 2"),
        ("source,target\na,b,5\nb,c,2\n", "Line 1, the header, has 2"),
        ("a,b\nb,\nc,d\n", "Line 2 has no name"),
        ('a,b\nb,"c\nc,d\n', "Line 2 opens a quote"),
        ("a,b,1\nb,c,2\nc,d,many\n", "Line 3 has the weight 'many'"),
        ("a\tb\t1,234\nb\tc\t2\n", "decimal comma or a thousands"),
        (",a,b,c\na,0,1,0\nb,1,0,1\n", "cut off"),
        (",a,b\na,0,1\nb,#DIV/0!,0\n", "Line 3 of the matrix"),
        ("a,b,about 2\nb,c,2\nc,a,1\nc,d,1\n", "Line 1 has the weight"),
        (gzip.compress(PLAIN.encode())[:-12], "cut off"),
        (np.random.default_rng(0).bytes(4000), "binary"),
        (pickle.dumps(Boom()), "pickle"),
        (pickle.dumps([("a b", "c d")], protocol=0), "pickle"),
        ("<!DOCTYPE html><html>Not found</html>", "web page"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_bad_files_are_refused_by_name_and_line(data, message, saved):
    with pytest.raises(InputError, match=f"^edges.csv.*{message}"):
        netemb.load(saved(data))


@pytest.mark.parametrize(
    ("table", "message"),
    [("id,class\nx,1\ny,2\n", "No name in this table"), ("id,class\n7,a\n7,b\n", "Line 3 describes '7' again")],
)
def test_bad_node_tables_are_refused(table, message, saved):
    with pytest.raises(InputError, match=f"^nodes.csv: {message}"):
        netemb.load(saved(PLAIN), saved(table, "nodes.csv"))


def test_limits_on_size_and_unpacked_size(saved, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 1000)
    monkeypatch.setattr(limits, "MAX_UNPACKED", 5000)
    with zipfile.ZipFile(tmp_path / "big.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", " " * 9000)
    for path in (saved("a,b\n" * 300), saved(gzip.compress(b"a,b\n" * 2000), "edges.gz"), tmp_path / "big.xlsx"):
        with pytest.raises(InputError, match=r"the limit is [15],000"):
            netemb.load(path)
