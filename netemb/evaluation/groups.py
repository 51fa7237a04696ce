"""What sets a group of nodes apart from the rest."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from netemb.core.matrices import dense, hstack
from netemb.core.network import Network

NODES_AT_ONCE = 20_000


@dataclass(frozen=True)
class Trait:
    """share: of the members that have it, unless it is a number."""

    name: str
    share: float | None

    def __str__(self) -> str:
        return self.name if self.share is None else f"{self.name} ({self.share:.0%})"


def attribute_names(network: Network, columns: np.ndarray) -> list[str]:
    return [network.vocabulary[column] if network.vocabulary else f"attribute {column}" for column in columns]


class Contrast:
    """Compares groups' attributes with everyone else's. The sums over all nodes are taken once."""

    def __init__(self, network: Network) -> None:
        self.network, self.blocks = network, [block.values for block in network.blocks]
        # Sums are in units of each column's largest size, so that huge values cannot overflow.
        sizes = [dense(side) for block in self.blocks for side in (block.max(axis=0), -block.min(axis=0))]
        self.units = np.maximum(np.concatenate(sizes[::2]), np.concatenate(sizes[1::2]), dtype=float).clip(
            np.finfo(float).tiny
        )
        self.totals, squares, _ = self._sums(np.arange(network.n_nodes))
        self.spreads = np.sqrt(np.maximum(squares / network.n_nodes - (self.totals / network.n_nodes) ** 2, 0))

    def _rows(self, nodes: np.ndarray) -> sparse.csr_array:
        return sparse.csr_array(hstack([block[nodes] for block in self.blocks]))

    def _sums(self, nodes: np.ndarray) -> np.ndarray:
        """(3, m): each column's sum, sum of squares, and number of values. In parts, to keep copies small."""
        sums = np.zeros((3, len(self.units)))
        for part in np.array_split(nodes, len(nodes) // NODES_AT_ONCE + 1):
            rows = self._rows(part)
            values = rows.data / self.units[rows.indices]
            sums += [np.bincount(rows.indices, weights, len(self.units)) for weights in (values, values**2, None)]
        return sums

    def distinctive(self, node: int) -> list[str]:
        """The node's attributes in words, by their size against their column's spread: rare words come first.

        Those made from a column of numbers or vectors are left out, as they may be medians that stand in for gaps.
        """
        found, start = [], 0
        for block, is_binary in zip(self.network.blocks, self._are_binary, strict=True):
            row = sparse.csr_array(block.values[[node]])
            for at, value in zip(row.indices, row.data, strict=True):
                if block.kind == "words" or not (block.origins and block.origins[at]):
                    [name], column = attribute_names(self.network, np.array([start + at])), start + at
                    size = abs(value) / self.units[column] / max(self.spreads[column], 1e-12)
                    found.append((size, name if is_binary else f"{name} = {value:.4g}"))
            start += block.width
        return [text for _, text in sorted(found, key=lambda item: -item[0])]

    @cached_property
    def _are_binary(self) -> list[bool]:
        """Of each block: whether a node only has or lacks its words, so that a value of 1 goes without saying."""
        return [block.kind == "words" and bool(np.all(block.values.data == 1)) for block in self.network.blocks]

    def _ranked(self, nodes: np.ndarray) -> pd.DataFrame:
        """The columns that differ, the most telling first: their means, gap in standard deviations, and coverage."""
        sums, _, counts = self._sums(nodes)
        inside, outside = sums / len(nodes), (self.totals - sums) / max(self.network.n_nodes - len(nodes), 1)
        gaps, coverage = (inside - outside) / np.where(self.spreads > 0, self.spreads, np.inf), counts / len(nodes)
        # The root of the coverage keeps a word that only two members use, or one that they lack, from leading.
        strength = np.abs(gaps) * np.sqrt(coverage)
        table = {"inside": inside * self.units, "outside": outside * self.units, "gap": gaps, "coverage": coverage}
        return pd.DataFrame(table).iloc[np.argsort(-strength, kind="stable")[: np.count_nonzero(strength)]]

    def distinguishing(self, nodes: np.ndarray, count: int) -> pd.DataFrame:
        """The attributes whose mean in the group is the most standard deviations from the mean elsewhere."""
        best = self._ranked(nodes).head(count)
        names = attribute_names(self.network, best.index.to_numpy())
        return pd.DataFrame({"Attribute": names, "In the group": best.inside.array, "Elsewhere": best.outside.array})

    def traits(self, nodes: np.ndarray, count: int) -> list[Trait]:
        """Those of them that can describe the group: words that it has more of, and numbers that are high or low.

        A gap must be past what chance gives among so many columns, or noise would describe it.
        """
        found, blocks = self._ranked(nodes), self.network.blocks
        # A vector's entries mean nothing one by one, unless the user named them.
        named = ["numbers" if block.kind == "vectors" and not block.origins else block.kind for block in blocks]
        kinds = np.repeat(named, [block.width for block in blocks])[found.index]
        scores = found.gap * np.sqrt(len(nodes) * (1 - len(nodes) / self.network.n_nodes))
        scores = np.where(kinds == "numbers", np.abs(scores), scores * (kinds != "vectors"))
        best = found.assign(is_number=kinds == "numbers")[scores > np.sqrt(2 * np.log(100 * len(self.units)))][:count]
        return [
            Trait(f"{'high' if gap > 0 else 'low'} {name}", None) if is_number else Trait(name, coverage)
            for name, gap, coverage, is_number in zip(
                attribute_names(self.network, best.index.to_numpy()),
                best.gap,
                best.coverage,
                best.is_number,
                strict=True,
            )
        ]
