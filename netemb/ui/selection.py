"""The one selection that a page's views share: a node, or a lassoed group."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd
import streamlit as st

from netemb.core.network import Network
from netemb.ui import controls, place, services, text, widgets

MAX_MATCHES, MAX_MEMBERS = 200, 1_000


@dataclass(frozen=True)
class Selection:
    """Read from the place each time, as a callback outlives the page that made it."""

    network: Network

    @property
    def node(self) -> int | None:
        name = place.here().node
        return None if name is None else self.network.positions.get(name)

    @property
    def group(self) -> np.ndarray | None:
        here = place.here()
        return services.groups().members(self.network, here.group) if here.group and here.node is None else None

    @property
    def title(self) -> str | None:
        if (node := self.node) is not None:
            return node_title(self.network, node)
        return None if (group := self.group) is None else f"{len(group):,} nodes selected"

    def choose(self, node: int, search: str = "") -> None:
        place.go(node=self.network.names[node], group=None, search=search)

    def take(self, nodes: np.ndarray, add: bool = False) -> None:
        """One node is a node, several are a group, and none is no selection."""
        is_member = np.zeros(self.network.n_nodes, bool)
        for part in (nodes, self.node, self.group) if add else (nodes,):
            if part is not None:
                is_member[part] = True
        if (count := np.count_nonzero(is_member)) == 1:
            self.choose(int(is_member.argmax()))
        else:
            place.go(node=None, group=services.groups().keep(self.network, is_member) if count else None, search="")

    def clear(self) -> None:
        place.go(node=None, group=None, search="")

    def show_heading(self) -> None:
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            text.write(self.title or "", "name")
            st.button("Clear", on_click=self.clear, type="tertiary", icon=":material/close:")

    def show_absence(self) -> bool:
        """Say so, if the place names a node or a group that is not here."""
        here = place.here()
        if here.node is not None and self.node is None:
            st.warning(text.literal(f"This network has no node named {here.node!r}."))
        elif here.node is None and here.group and self.group is None:
            st.warning(text.literal(f"The group {here.group} is not stored for this network. Lasso it again."))
        else:
            return False
        return True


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
    return network.title(network.names[node])


def search_box(selection: Selection) -> None:
    def search(query: str) -> None:
        if query.strip() and len(found := find_nodes(selection.network, query)):
            selection.choose(found[0], query)
        else:
            place.go(search=query)

    example = selection.network.display_names[int(selection.network.degrees.argmax())]
    query = place.here().search
    st.text_input(
        "Search by name",
        query,
        placeholder=example,
        icon=":material/search:",
        **controls.bound("search", query, search),
    )


def search_matches(selection: Selection) -> None:
    """The other nodes that the search found, or word that it found none."""
    network, query = selection.network, place.here().search
    if not query.strip():
        return
    found = find_nodes(network, query)
    if not len(found):
        st.warning(text.literal(f"No name contains {query!r}. Try a shorter part of it."))
    elif len(found) > 1:
        options = {network.names[node]: node_title(network, node) for node in found[:MAX_MATCHES]}
        label = f"{len(found):,} names match" + f"; the first {MAX_MATCHES} are listed" * (len(found) > MAX_MATCHES)
        asked = place.here().node if place.here().node in options else None
        controls.select("match", label, options, asked, lambda name: selection.choose(network.positions[name], query))


def node_table(network: Network, nodes: np.ndarray) -> pd.DataFrame:
    """The columns that every list of nodes starts with, indexed by node."""
    table = pd.DataFrame({"Node": [network.names[node] for node in nodes]}, index=nodes, dtype=str)
    if network.display_names != network.names:
        table.insert(0, "Name", [network.display_names[node] for node in nodes])
    if network.labels is not None:
        table["Class"] = np.array([*network.classes, None], object)[network.labels[nodes]]
    return table


def show_members(selection: Selection, group: np.ndarray, height: int) -> None:
    network = selection.network
    ranked = group[np.argsort(-network.degrees[group], kind="stable")]

    def rows(nodes: np.ndarray) -> pd.DataFrame:
        return node_table(network, nodes).assign(Degree=network.degrees[nodes])

    note = (
        f"The {MAX_MEMBERS:,} best-linked. The CSV has all." if len(group) > MAX_MEMBERS else "Click a row to go there."
    )
    widgets.table(
        rows(ranked[:MAX_MEMBERS]),
        "members",
        note,
        selection.choose,
        lambda: rows(ranked),
        narrow=True,
        height=min(height, 36 + 28 * len(group)),
    )
