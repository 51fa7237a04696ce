"""Where each node lies in the network, from its links alone."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from netemb.graph.products import product
from netemb.graph.spectrum import leading_modes, regularised, usual_offset

# How far the slowest modes, which hold the largest groups, are favoured over the rest.
STEEPNESS = 0.6


@dataclass(frozen=True, eq=False)
class Positions:
    """basis: (n, d), the links' leading modes, each scaled by how far it stands above the weakest."""

    basis: np.ndarray
    offset: float

    @classmethod
    def fit(cls, links: sparse.csr_array, count: int, random: np.random.Generator) -> "Positions":
        offset = usual_offset(links)
        modes, values = leading_modes(regularised(links, offset), count, random)
        heights = (values - max(values[-1], 0)).clip(0)
        # The first mode only tells the degrees, so the second sets the scale.
        heights /= 1 - STEEPNESS * heights / (heights[:2].min() + 1e-12).clip(heights)
        # Modes that all have one eigenvalue, as those of many like components do, count alike.
        modes *= np.sqrt(heights + 1e-3 * (values > 0) * values[0]).astype(np.float32)
        return cls(modes, offset)

    def transform(self, links: sparse.csr_array) -> np.ndarray:
        """(n, d) unit rows, or zeros for a node without links."""
        return normalize(product(regularised(links, self.offset), self.basis), copy=False)
