"""What an embedding's top-ranked pairs are, which explains the start of its precision@k curve."""

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.preprocessing import normalize

from netemb.core.errors import joined
from netemb.core.network import UNKNOWN, Network
from netemb.graph.pairs import are_linked


def described_pairs(pairs: np.ndarray, embedding: np.ndarray, network: Network) -> pd.DataFrame:
    """For (k, 2) nodes: Cosine, Linked, Shared neighbours, Same class and Same attributes, where those apply."""
    first, second = pairs.T
    table = pd.DataFrame({"Cosine": np.einsum("ij,ij->i", normalize(embedding[first]), normalize(embedding[second]))})
    table["Linked"] = are_linked(network.adjacency, pairs)
    parts = np.array_split(pairs, len(pairs) // 2_000 + 1)
    shared = [(network.links[part[:, 0]] * network.links[part[:, 1]]).sum(axis=1) for part in parts]
    table["Shared neighbours"] = np.concatenate(shared).astype(int)
    if (labels := network.labels) is not None:
        table["Same class"] = (labels[first] == labels[second]) & (labels[first] != UNKNOWN)
    if (columns := network.attributes) is not None:
        differences = (sparse.csr_array(columns[part[:, 0]] != columns[part[:, 1]]).sum(axis=1) for part in parts)
        table["Same attributes"] = np.concatenate([*differences]) == 0
    return table


def pairs_summary(table: pd.DataFrame) -> str:
    others = table[~table.Linked]
    summary = (
        f"{table.Linked.sum():,} of its top {len(table):,} {'is a link' if table.Linked.sum() == 1 else 'are links'}."
    )
    phrases = {
        "Same attributes": "with the very same attributes",
        "Shared neighbours": "with a neighbour in common",
        "Same class": "within one class",
    }
    counts = {phrase: np.count_nonzero(others[name]) for name, phrase in phrases.items() if name in others}
    if kinds := [f"{count:,} {phrase}" for phrase, count in counts.items() if count]:
        summary += f" Among the other {len(others):,} are {joined(kinds)}."
    return summary
