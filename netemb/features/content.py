"""A node's content: a short unit vector, whose cosines say how alike two nodes' attributes or links are."""

from dataclasses import dataclass

import numpy as np
from sklearn.preprocessing import normalize

from netemb.core.matrices import Matrix, hstack
from netemb.core.network import Network
from netemb.features.decomposition import truncated_svd
from netemb.features.scaling import Scaler, unit_rows
from netemb.graph.diffusion import averaging
from netemb.graph.growth import Growth


@dataclass(frozen=True, eq=False)
class Content:
    """An SVD of the attributes. Where none varies it is of the links, and `basis` has a row for each node."""

    scaler: Scaler
    basis: np.ndarray

    @classmethod
    def fit(
        cls, network: Network, dimension: int, random: np.random.Generator, scaler: Scaler | None = None
    ) -> tuple["Content", np.ndarray]:
        """With the network's own rows, (n, up to `dimension`)."""
        scaler = scaler or Scaler.fit(network)
        rows, basis = truncated_svd(content_rows(network, scaler), dimension, random)
        return cls(scaler, basis), normalize(rows)

    def apply(self, growth: Growth) -> tuple["Content", np.ndarray]:
        """The same pair for a later version of the network."""
        basis = self.basis if self.scaler.width else growth.extended(self.basis)
        return Content(self.scaler, basis), normalize(content_rows(growth.after, self.scaler) @ basis)


def content_rows(network: Network, scaler: Scaler) -> Matrix:
    """What the SVD is taken of."""
    if not scaler.width:
        return unit_rows(averaging(network.links))
    features = scaler.transform(network)
    rows = scaler.weighted(features)
    if not features.reals.shape[1]:
        return rows
    # Cosine alone would take a little above average and far above it for the same thing.
    return hstack([rows, np.ones((network.n_nodes, 1), np.float32)])
