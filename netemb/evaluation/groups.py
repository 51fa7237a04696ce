"""What sets a group of nodes apart from the rest."""

import numpy as np
import pandas as pd
from scipy import sparse

from netemb.core.network import Network


def attribute_names(network: Network, columns: np.ndarray) -> list[str]:
    return [network.vocabulary[column] if network.vocabulary else f"attribute {column}" for column in columns]


class Contrast:
    """Compares groups' attributes with everyone else's. The sums over all nodes are taken once."""

    def __init__(self, network: Network) -> None:
        assert network.attributes is not None
        self.network, self.attributes = network, network.attributes
        # Sums are in units of each column's largest size, so that huge values cannot overflow.
        self.units = np.full(network.n_attributes, np.finfo(float).tiny)
        np.maximum.at(self.units, self.attributes.indices, np.abs(self.attributes.data))
        self.totals, squares = self._sums(self.attributes), self._sums(self.attributes, power=2)
        self.spreads = np.sqrt(np.maximum(squares / network.n_nodes - (self.totals / network.n_nodes) ** 2, 0))

    def _sums(self, rows: sparse.csr_array, power: int = 1) -> np.ndarray:
        return np.bincount(rows.indices, (rows.data / self.units[rows.indices]) ** power, len(self.units))

    def distinctive(self, node: int, count: int) -> list[tuple[str, float]]:
        """The node's values that are largest against their column's spread: for words, the rare ones."""
        row = self.attributes[[node]]
        sizes = np.abs(row.data) / self.units[row.indices] / np.maximum(self.spreads[row.indices], 1e-12)
        best = np.argsort(-sizes, kind="stable")[:count]
        return list(zip(attribute_names(self.network, row.indices[best]), row.data[best], strict=True))

    def distinguishing(self, nodes: np.ndarray, count: int) -> pd.DataFrame:
        """The attributes whose mean in the group is the most standard deviations from the mean elsewhere.

        Lacking a rare word says little, so a lower mean counts only where most nodes have a value.
        """
        rows = self.attributes[nodes]
        sums = self._sums(rows)
        inside, outside = sums / len(nodes), (self.totals - sums) / max(self.network.n_nodes - len(nodes), 1)
        gaps = (inside - outside) / np.where(self.spreads > 0, self.spreads, np.inf)
        coverage = np.bincount(rows.indices, minlength=len(gaps)) / len(nodes)
        # The root of the coverage keeps a word that only two members use from naming the group.
        strength = np.abs(gaps) * np.sqrt(coverage)
        best = np.argsort(-strength, kind="stable")[:count]
        best = best[strength[best] > 0]
        names, units = attribute_names(self.network, best), self.units[best]
        return pd.DataFrame(
            {"Attribute": names, "In the group": inside[best] * units, "Elsewhere": outside[best] * units}
        )


def cluster_names(network: Network, clusters: np.ndarray) -> list[str]:
    """A name for each cluster: its distinguishing words, or else its best-linked member."""
    contrast = Contrast(network) if network.vocabulary else None
    names = []
    for cluster in range(clusters.max() + 1):
        members = np.flatnonzero(clusters == cluster)
        words = []
        if contrast and len(members):
            table = contrast.distinguishing(members, 12)
            words = table["Attribute"][table["In the group"] > table["Elsewhere"]].head(2).tolist()
        if not words and len(members):
            words = [f"around {network.display_names[members[network.degrees[members].argmax()]]}"]
        names.append(", ".join(words) or "empty")
    return names
