import numpy as np
import pandas as pd
import pytest

import netemb
from netemb import InputError, Network
from netemb.core.labels import classes_of, sought_class
from netemb.evaluation.splits import Split
from netemb.io.readers.label_list import list_text, read_label_list

NETWORK = Network(
    np.eye(5, k=1),
    labels=[0, 0, 1, 1, 1],
    names=["Ann", "Smith, Bo", "007", "7", "Cy Young"],
    classes=["fraud", "fine"],
)


@pytest.mark.parametrize(
    ("pasted", "expected"),
    [
        ("Ann\r\n\r\n  007 \r\n", {"Ann": "x", "007": "x"}),
        ("ANN, 007; ", {"Ann": "x", "007": "x"}),
        ("Ann 007 7", {"Ann": "x", "007": "x", "7": "x"}),
        ("Smith, Bo\nCy Young", {"Smith, Bo": "x", "Cy Young": "x"}),
        ('Node,Label\n"Smith, Bo",fraud\n7, fine', {"Smith, Bo": "fraud", "7": "fine"}),
        ("Cy Young\tfine\nAnn;fraud", {"Cy Young": "fine", "Ann": "fraud"}),
        ("Ann,7\n007,8", {"Ann": "7", "007": "8"}),
        ("Confirmed suspects\nAnn\n7", {"Ann": "x", "7": "x"}),
        ("Week's cases\nKunde;Ergebnis\nAnn;late\n7;paid", {"Ann": "late", "7": "paid"}),
        ("Ann,2024-03-01\n7,01/03/2024\n007,3 Mar 2024", {"Ann": "x", "7": "x", "007": "x"}),
        ("Ann 2024-03-01 10:30\nCy Young 2024-03-01 11:00", {"Ann": "x", "Cy Young": "x"}),
        ("Ann\tC-10234\n007\tC-10781", {"Ann": "x", "007": "x"}),
        ("Ann,Cy Young\n7,Cy Young", {"Ann": "x", "7": "x"}),
        ("when,outcome,who,sum\n5.1.2024,fraud,Ann,12.5\n6.1.2024,fine,007,80.25", {"Ann": "fraud", "007": "fine"}),
        ("Ann,-1\n007,1", {"Ann": "-1", "007": "1"}),
        ("node,class\nAnn,2019\n007,2020", {"Ann": "2019", "007": "2020"}),
        ("account,flagged_on,flagged by\nAnn,2013-04-01,Jo\n7,2014-01-01,Al", {"Ann": "x", "7": "x"}),
        ("account,account type,verdict\nAnn,retail,late\n7,retail,ok", {"Ann": "late", "7": "ok"}),
        ("Ann,C-17,$50,Mon 3 Jan 2022\n7,C-18,$9,Tue 4 Jan 2022", {"Ann": "x", "7": "x"}),
        ("Ann late Jan 3 2022\n7 late Feb 4 2022", {"Ann": "late", "7": "late"}),
        ("1. Ann\n- Cy Young\n7.0", {"Ann": "x", "Cy Young": "x", "7": "x"}),
        ("['Ann', '007']", {"Ann": "x", "007": "x"}),
        ("Ann: late\nCy Young - paid", {"Ann": "late", "Cy Young": "paid"}),
        ("Cy Young fraud\nAnn fine", {"Cy Young": "fraud", "Ann": "fine"}),
    ],
)
def test_lists_as_people_paste_them(pasted, expected):
    assert dict(read_label_list(pasted, NETWORK, "x").pairs) == expected


@pytest.mark.parametrize(
    ("pasted", "missing"),
    [
        ("Ann\nZed\n07", ["Zed", "07"]),
        ("Zed,fraud\nAnn,fraud", ["Zed"]),
        ("Cy Yung\nAnn", ["Cy Yung"]),
        ("08\nAnn", ["08"]),
    ],
)
def test_names_that_match_nothing_are_set_apart_and_are_no_header(pasted, missing):
    found = read_label_list(pasted, NETWORK, "x")
    assert (found.missing, list(dict(found.pairs)), found.notes) == (missing, ["Ann"], [])


@pytest.mark.parametrize("header", ["", "case,account,status\n"])
def test_row_numbers_are_not_taken_for_numbered_nodes(header, karate):
    found = read_label_list(f"{header}1,20,bad\n2,31,good\n3,5,good", karate, "x")
    assert dict(found.pairs) == {"20": "bad", "31": "good", "5": "good"}


def test_the_class_to_look_for_goes_by_its_name_and_else_by_rarity():
    pairs = [
        (["honest", "Fraud"], [1, 15]),
        (["x", "cleared"], [9, 2]),
        (["a", "b"], [9, 2]),
        (["a", "b", "c"], [1, 2, 3]),
    ]
    assert [sought_class(classes, np.array(sizes)) for classes, sizes in pairs] == [1, 0, 1, None]


def test_a_list_says_what_it_read_and_a_written_one_reads_back():
    found = read_label_list("Who,Kind,Seen\nAnn,a,2024-01-01\n7,b,2024-01-02", NETWORK, "x")
    assert str(found).startswith("2 nodes in 2 classes")
    assert [note.split()[-1] for note in found.notes] == ["header.", "dates."]
    pairs = (("007", "2024"), ("7", "a; b"), ("Smith, Bo", "Ann"))
    assert read_label_list(list_text(pairs), NETWORK, "x").pairs == pairs


@pytest.mark.parametrize(
    ("pasted", "named"),
    [("Zed\n07", "'07'"), (" \n", "no known labels"), ("Ann,a\nann,b", "more than one class: 'Ann'")],
)
def test_a_bad_list_is_refused_by_name(pasted, named):
    with pytest.raises(InputError, match=named):
        read_label_list(pasted, NETWORK, "x")


def test_a_list_is_scored_only_against_labels_of_the_same_classes():
    same = Split(given=(("Ann", "FRAUD"),)).apply(NETWORK, 0)
    assert (same.visible.labels.tolist(), same.hidden_labels.tolist()) == ([0, -1, -1, -1, -1], [-1, 0, 1, 1, 1])
    other = Split(given=(("7", "late"),)).apply(NETWORK, 0)
    assert (other.visible.classes, other.truth) == (["late"], None)
    with pytest.raises(InputError, match="more than one class: '7'"):
        Split(given=(("7", "a"), ("7", "b"))).apply(NETWORK, 0)


def test_classes_ignore_case_and_blanks_and_sort_as_numbers():
    labels, classes = classes_of(pd.Series(["Fraud", "fraud ", "", None, "ok", "Fraud"]))
    assert (labels.tolist(), classes) == ([0, 0, -1, -1, 1, 0], ["Fraud", "ok"])
    assert classes_of(pd.Series([10.0, 2.0, np.nan]))[1] == ["2", "10"]


def test_a_label_column_stops_being_an_attribute():
    visible = Split(column="devices used", known=0.1).apply(netemb.load("calls"), 0).visible
    assert visible.n_attributes == 3
    assert "devices used" not in visible.vocabulary
