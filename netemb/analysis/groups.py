"""What sets a group of nodes apart from the rest."""

import numpy as np
import pandas as pd

from netemb.network import Network


def attribute_names(network: Network, columns: np.ndarray) -> list[str]:
    return [network.vocabulary[column] if network.vocabulary else f"attribute {column}" for column in columns]


class Contrast:
    """Compares groups' attributes with everyone else's. The sums over all nodes are taken once."""

    def __init__(self, network: Network) -> None:
        assert network.attributes is not None
        self.network, self.attributes = network, network.attributes
        self.totals = self.attributes.sum(axis=0)
        squares = np.bincount(self.attributes.indices, self.attributes.data**2, len(self.totals))
        self.spreads = np.sqrt(np.maximum(squares / network.n_nodes - (self.totals / network.n_nodes) ** 2, 0))

    def distinguishing(self, nodes: np.ndarray, count: int) -> pd.DataFrame:
        """The attributes whose mean in the group is the most standard deviations from the mean elsewhere.

        Lacking a rare word says little, so a lower mean counts only where most nodes have a value.
        """
        rows = self.attributes[nodes]
        sums = rows.sum(axis=0)
        inside, outside = sums / len(nodes), (self.totals - sums) / max(self.network.n_nodes - len(nodes), 1)
        gaps = (inside - outside) / np.where(self.spreads > 0, self.spreads, np.inf)
        coverage = np.bincount(rows.indices, minlength=len(gaps)) / len(nodes)
        # The root of the coverage keeps a word that only two members use from naming the group.
        strength = np.abs(gaps) * np.sqrt(coverage)
        best = np.argsort(-strength, kind="stable")[:count]
        best = best[strength[best] > 0]
        names = attribute_names(self.network, best)
        return pd.DataFrame({"Attribute": names, "In the group": inside[best], "Elsewhere": outside[best]})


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
