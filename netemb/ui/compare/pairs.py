"""The pairs behind one point of the precision@k curves."""

from functools import partial

import numpy as np
import pandas as pd
import streamlit as st
from cachetools.func import lru_cache

from netemb.core.network import Network
from netemb.evaluation.reconstruction import ranked_nodes, ranked_pairs
from netemb.evaluation.top_pairs import described_pairs, pairs_summary
from netemb.runs.result import Result
from netemb.ui import controls, services, text, widgets
from netemb.ui.compare.sides import Side
from netemb.ui.selection import Selection

MAX_LISTED = 500
SHORT = {"Linked": "Link", "Shared neighbours": "Shared", "Same class": "Class", "Same attributes": "Twins"}


class TopPairs:
    def __init__(self, result: Result, network: Network) -> None:
        spec, self.embedding = result.record.spec, result.embedding
        seen = spec.split.apply(network, spec.seed).visible if spec.split.hold_out_links else network
        self.network, self.table = seen.without_negative_links(), lru_cache(maxsize=2)(self._table)
        self._ranked = np.empty((0, 2), int)

    def _table(self, k: int) -> pd.DataFrame:
        """Indexed by each pair's first node."""
        if len(ranked := self._ranked) < k:
            places = ranked_pairs(self.embedding, self.network, max(k, 10_000 * (self.network.n_nodes > 500)))
            ranked = self._ranked = ranked_nodes(self.network.n_nodes)[places]
        pairs, names = ranked[:k], self.network.names
        ends = {
            end: [self.network.title(names[node]) for node in nodes]
            for end, nodes in zip(("Node", "With"), pairs.T, strict=True)
        }
        table = pd.DataFrame({"Rank": range(1, len(pairs) + 1)} | ends)
        return table.join(described_pairs(pairs, self.embedding, self.network)).set_axis(pairs[:, 0])


def show(sides: list[Side], selection: Selection, k: int, largest: int) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="small"):
        st.subheader("The top pairs, down to k =", anchor=False, width="content")
        controls.number("k", f"k, up to {largest:,}", k, step=10, width=150, label_visibility="collapsed")
    tables = [services.derived(side.shown, TopPairs, selection.network).table(k) for side in sides]
    for side, table, column in zip(sides, tables, st.columns(2, gap="medium"), strict=True):
        with column:
            text.write(f"{side.title}, seed {side.shown.spec.seed}: {pairs_summary(table)}", "plain")
    config = {name: {"label": label, "help": name, "width": 54} for name, label in SHORT.items()}
    config |= {"Rank": {"width": 50}, "Node": {"width": 95}, "With": {"width": 95}}
    for name, table, column in zip(("left", "right"), tables, st.columns(2, gap="medium"), strict=True):
        with column:
            widgets.table(
                table.tail(MAX_LISTED).drop(columns="Cosine"),
                f"top-pairs-{name}",
                f"The last {MAX_LISTED} of them. " * (k > MAX_LISTED)
                + "Shared neighbours, same class, same attributes. Click one to select it.",
                selection.choose,
                partial(table.copy),
                column_config=config,
                height=min(37 + 28 * len(table), 204),
            )
