"""The first links and nodes as they were read, and what became of each column."""

from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from netemb.core.network import Network
from netemb.io.readers.report import Report
from netemb.ui import widgets
from netemb.ui.selection import node_table

PREVIEW_ROWS = 100


def headline(report: Report) -> str:
    return f"{report.nodes:,} nodes, {report.edges:,} links and {report.attributes:,} attributes"


def link_rows(network: Network, report: Report, count: int) -> pd.DataFrame:
    table = network.edges.head(count).dropna(axis=1, how="all").rename(columns=str.capitalize)
    return table if report.weighted else table.drop(columns="Weight", errors="ignore")


def node_rows(network: Network, count: int) -> pd.DataFrame:
    nodes = np.arange(min(count, network.n_nodes))
    return node_table(network, nodes).join(network.columns.iloc[nodes, :30], rsuffix=" (column)")


def show(network: Network, report: Report) -> None:
    left, right = st.columns(2, gap="medium")
    with left:
        st.subheader("Links as read", anchor=False)
        table = link_rows(network, report, PREVIEW_ROWS)
        widgets.table(table, "link-preview", f"The first {len(table):,} of {len(network.edges):,}.", **_fit(table))
        _uses(report.link_column_uses, "link", "A link has one weight, one time and one type.")
    with right:
        st.subheader("Nodes as read", anchor=False)
        table = node_rows(network, PREVIEW_ROWS)
        widgets.table(table, "node-preview", f"The first {len(table):,} of {network.n_nodes:,}.", **_fit(table))
        _uses(report.node_columns, "node", "Numbers, dates, categories, words and vectors become attributes.")


def _uses(uses: dict[str, str], part: str, note: str) -> None:
    if uses:
        table = pd.DataFrame(uses.items(), columns=[f"{part.capitalize()} column", "Read as"])
        widgets.table(table, f"{part}-columns", note, **_fit(table))


def _fit(table: pd.DataFrame) -> dict[str, Any]:
    return {"height": min(36 + 28 * len(table), 232)}
