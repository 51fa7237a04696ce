"""A box for each reading option."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from netemb.io.readers.node_table import ROW_NUMBERS
from netemb.io.readers.options import NO_COLUMN
from netemb.io.readers.report import Report
from netemb.ui.data.upload import Upload

ENCODINGS = ["utf-8", "utf-16", "cp1252", "cp1250", "cp1251", "gb18030", "cp932"]
LAYOUTS = {
    "edges": "one link a row",
    "adjacency-list": "a node and its neighbours",
    "adjacency": "adjacency matrix",
    "incidence": "incidence matrix",
}
NEGATIVE = {
    "signed": "keep the sign",
    "unweighted": "use no weights",
    "drop": "drop those links",
    "absolute": "use their size",
}
FIRST_ROW = {True: "is a header", False: "is data"}


def show(upload: Upload, report: Report | None) -> None:
    """A box left empty shows the guess. Any column can be typed, as a file that was refused has listed none."""
    guesses = report.chosen if report else {}
    of_links, of_nodes = (report.link_columns, list(report.node_columns)) if report else ([], [])
    slots = (slot for _ in range(4) for slot in st.columns(5))

    def typed(option: str, label: str, choices: Sequence[str], hint: str) -> None:
        key = upload.option_key(option)
        next(slots).selectbox(label, choices, None, key=key, placeholder=hint, accept_new_options=True)

    def column(option: str, label: str, choices: Sequence[str]) -> None:
        typed(option, label, choices, f"guessed: {guesses.get(option) or NO_COLUMN}" if report else "header or number")

    def choice(option: str, label: str, choices: dict[Any, str]) -> None:
        key = upload.option_key(option)
        next(slots).selectbox(label, choices, None, choices.__getitem__, key=key, placeholder="automatic")

    column("source", "Source", of_links)
    column("target", "Target", of_links)
    column("weight", "Weight", [NO_COLUMN, *of_links])
    column("time", "Time", [NO_COLUMN, *of_links])
    column("link_type", "Link type", [NO_COLUMN, *of_links])

    choice("layout", "Layout", LAYOUTS)
    choice("header", "The links' first row", FIRST_ROW)
    choice("directed", "Direction", {True: "directed", False: "undirected"})
    choice("two_kinds", "Sources and targets", {False: "are one kind", True: "are two kinds"})
    choice("negative", "Negative weights", NEGATIVE)

    column(
        "node_id", "Node names", [*dict.fromkeys([*filter(None, [guesses.get("node_id")]), *of_nodes, *ROW_NUMBERS])]
    )
    column("class_column", "Class", [NO_COLUMN, *of_nodes])
    column("display_column", "Display name", [NO_COLUMN, *of_nodes])
    choice("node_header", "The nodes' first row", FIRST_ROW)
    choice("repeated_nodes", "Of a node's rows", {"first": "the first counts", "last": "the last counts"})

    ends = (guesses.get("source"), guesses.get("target"))
    others = [*dict.fromkeys([*of_nodes, *(name for name in of_links if name not in ends)])]
    key = upload.option_key("ignore")
    next(slots).multiselect("Ignore", others, key=key, placeholder="none", accept_new_options=True)
    typed("sheet", "Sheet, or file in a zip", [], "automatic")
    typed(
        "encoding",
        "Encoding",
        ENCODINGS,
        f"guessed: {report.encodings[0]}" if report and report.encodings else "automatic",
    )
    choice("decimal_comma", "The comma in 1,234", {True: "is decimal", False: "marks thousands"})
