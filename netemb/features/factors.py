"""The attributes' principal directions, and how much of each is more than the noise of single columns."""

from dataclasses import dataclass

import numpy as np

from netemb.core.matrices import Matrix, turned
from netemb.core.network import Network
from netemb.core.sampling import sample
from netemb.features.content import content_rows
from netemb.features.decomposition import MAX_FITTED, principal_axes, truncated_svd
from netemb.features.scaling import MIN_WEIGHTED_WORDS, Scaler


@dataclass(frozen=True, eq=False)
class Factors:
    """shared: (d,), the share of each direction's variance that comes from its columns varying together."""

    scaler: Scaler
    basis: np.ndarray
    centre: np.ndarray
    shared: np.ndarray

    @classmethod
    def fit(
        cls, network: Network, scaler: Scaler, count: int, random: np.random.Generator
    ) -> tuple["Factors", np.ndarray]:
        """With the network's own rows, (n, up to `count`), centred, the widest direction first."""
        columns = content_rows(network, scaler)
        rows, basis = truncated_svd(columns, count, random)
        some = sample(len(rows), MAX_FITTED)
        centre = rows[some].mean(axis=0)
        axes = principal_axes(rows[some] - centre, count)
        variances, basis = ((rows[some] - centre) @ axes).var(axis=0), basis @ axes
        kept = variances >= 1e-6 * variances[0]
        shared = 1 - _noise_ceiling(columns[some], basis[:, kept]) / np.maximum(variances[kept], 1e-30)
        rows = turned(rows, axes[:, kept])
        rows -= (centre := (centre @ axes)[kept])
        return cls(scaler, basis[:, kept], centre, shared.clip(0)), rows

    @property
    def are_of_text(self) -> bool:
        """Whether there is a vocabulary, and not just a table's few categories."""
        return len(self.scaler.word_columns) >= MIN_WEIGHTED_WORDS

    def transform(self, network: Network) -> np.ndarray:
        return content_rows(network, self.scaler) @ self.basis - self.centre


def _noise_ceiling(columns: Matrix, directions: np.ndarray) -> np.ndarray:
    """The variance that each direction could reach by chance if the columns were independent (Marchenko-Pastur).

    Mean squares stand in for variances, or a category's values, which exclude each other, would pass for a pattern.
    """
    count, means = columns.shape[0], columns.mean(axis=0)
    totals = (
        np.einsum("ij,ij->j", columns, columns) if isinstance(columns, np.ndarray) else columns.power(2).sum(axis=0)
    )
    variances = (totals / count - means**2).clip(0)
    squares = np.where(variances > 1e-4 * totals / count, totals / count, 0)
    return (np.sqrt(squares @ directions**2) + np.sqrt(variances.sum() / count)) ** 2
