"""The one selection that a page's views share: a node, or a lassoed group."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd
import streamlit as st

from netemb.core.network import Network
from netemb.ui import state, text

MAX_MATCHES = 200


@dataclass(frozen=True)
class Selection:
    network: Network

    @property
    def node(self) -> int | None:
        name = state.get("node")
        return None if name is None else self.network.positions.get(name)

    @property
    def group(self) -> np.ndarray | None:
        network_hash, nodes = st.session_state.get("group", (None, None))
        return nodes if network_hash == self.network.hash and self.node is None else None

    def choose(self, node: int) -> None:
        self.clear()
        state.put("node", self.network.names[node])

    def from_chart(self, nodes: list[int], lassoed: bool) -> None:
        if lassoed and len(set(nodes)) > 1:
            self.clear()
            st.session_state["group"] = (self.network.hash, np.unique(nodes))
        else:
            self.choose(nodes[-1])

    def clear(self) -> None:
        state.put("node", None)
        st.session_state.pop("group", None)
        st.session_state["search"] = ""


@lru_cache(maxsize=2)
def _searchable(network: Network) -> list[pd.Series]:
    lists = [network.names] if network.display_names == network.names else [network.names, network.display_names]
    return [pd.Series(names, dtype=str).str.lower() for names in lists]


@lru_cache(maxsize=2)
def find_nodes(network: Network, query: str) -> np.ndarray:
    """The exact name first, then the same in any letter case, then the best-linked names that contain it."""
    rank = np.zeros(network.n_nodes, int)
    wanted = pd.Series([query.strip()], dtype=str).str.lower()[0]
    for names in _searchable(network):
        rank = np.maximum(rank, names.str.contains(wanted, regex=False).to_numpy(int) + (names == wanted))
    if query in network.positions:
        rank[network.positions[query]] = 3
    found = np.flatnonzero(rank)
    return found[np.lexsort((-network.degrees[found], -np.asarray(rank)[found]))]


def node_title(network: Network, node: int) -> str:
    name, shown = network.names[node], network.display_names[node]
    return name if shown == name else f"{shown} ({name})"


def search_box(selection: Selection) -> None:
    def search() -> None:
        query = st.session_state["search"]
        if query.strip() and len(found := find_nodes(selection.network, query)):
            selection.choose(found[0])
            st.session_state["search"] = query

    example = selection.network.display_names[int(selection.network.degrees.argmax())]
    st.text_input("Search by name", key="search", on_change=search, placeholder=example, icon=":material/search:")


def search_matches(selection: Selection) -> None:
    """The other nodes that the search found, or word that it found none."""
    network, query = selection.network, st.session_state.get("search", "")
    if selection.node is None and (asked := state.get("node")) is not None:
        st.warning(text.literal(f"This network has no node named {asked!r}."))
        state.put("node", None)
    if not query.strip():
        return
    found = find_nodes(network, query)
    if not len(found):
        st.warning(text.literal(f"No name contains {query!r}. Try a shorter part of it."))
    elif len(found) > 1:
        options = found[:MAX_MATCHES].tolist()
        st.session_state["match"] = selection.node if selection.node in options else None
        st.selectbox(
            f"{len(found):,} names match"
            + (f"; the first {MAX_MATCHES} are listed" if len(found) > MAX_MATCHES else ""),
            options,
            format_func=lambda node: node_title(network, node),
            key="match",
            on_change=lambda: state.put("node", network.names[st.session_state["match"]]),
            width=420,
        )


def node_table(network: Network, nodes: np.ndarray) -> pd.DataFrame:
    """The columns that every list of nodes starts with, indexed by node."""
    table = pd.DataFrame({"Node": [network.names[node] for node in nodes]}, index=nodes, dtype=str)
    if network.display_names != network.names:
        table.insert(0, "Name", [network.display_names[node] for node in nodes])
    if network.labels is not None:
        table["Class"] = np.array([*network.classes, None], object)[network.labels[nodes]]
    return table
