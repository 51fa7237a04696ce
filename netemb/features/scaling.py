"""Turn attributes of any kind and scale into something a model can learn from."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.stats import rankdata
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from netemb.core.matrices import with_values
from netemb.core.network import Network
from netemb.graph.diffusion import averaging

MIN_WEIGHTED_WORDS = 100


@dataclass(frozen=True)
class Features:
    """The attribute columns that vary, by kind.

    words: (n, w) binary, count or TF-IDF columns, where being present matters most; 1 is a typical value.
    reals: (n, r) measurements, with their tails pulled in and unit variance.
    """

    words: sparse.csr_array
    reals: sparse.csr_array

    @classmethod
    def of(cls, attributes: sparse.csr_array | None, n_nodes: int) -> "Features":
        if attributes is None:
            return cls(sparse.csr_array((n_nodes, 0)), sparse.csr_array((n_nodes, 0)))
        lowest, highest = attributes.min(axis=0).toarray(), attributes.max(axis=0).toarray()
        filled = column_counts(attributes)
        at_highest = np.bincount(attributes.indices, attributes.data == highest[attributes.indices], len(filled))
        varies = lowest < highest
        wordlike = (lowest == 0) & ((filled <= n_nodes / 2) | (at_highest == filled))
        if np.count_nonzero(wordlike & (at_highest < filled)) >= MIN_WEIGHTED_WORDS:
            # A whole vocabulary of counts or weights also has common words, which most nodes use.
            wordlike = lowest == 0
        return cls(_strengths(attributes[:, varies & wordlike]), _standardised(attributes[:, varies & ~wordlike]))

    @property
    def width(self) -> int:
        return int(self.words.shape[1] + self.reals.shape[1])

    def weighted(self) -> sparse.csr_array:
        """(n, w + r) rows of about unit length: TF-IDF words, beside reals that each count as one word."""
        n_nodes, n_reals = self.reals.shape
        words_per_node = self.words.nnz / n_nodes
        total = max(words_per_node + n_reals, 1e-9)
        rarity = 1 + np.log((1 + n_nodes) / (1 + column_counts(self.words)))
        words = unit_rows(with_values(self.words, self.words.data * rarity[self.words.indices]))
        blocks = [words * np.sqrt(words_per_node / total), self.reals / np.sqrt(total)]
        return sparse.hstack(blocks, format="csr", dtype=np.float32)

    def content(self, dimension: int, random: np.random.Generator) -> np.ndarray:
        """(n, up to `dimension`) unit rows whose cosines say how alike two nodes' attributes are."""
        rows = self.weighted()
        if self.reals.shape[1]:
            # Cosine alone would take a little above average and far above it for the same thing.
            rows = sparse.hstack([rows, np.ones((rows.shape[0], 1), np.float32)], format="csr")
        return principal_rows(rows, dimension, random)


def column_counts(matrix: sparse.csr_array) -> np.ndarray:
    return np.bincount(matrix.indices, minlength=matrix.shape[1])


def unit_rows(matrix: sparse.csr_array) -> sparse.csr_array:
    return normalize(matrix) if matrix.shape[1] else matrix


def _strengths(words: sparse.csr_array) -> sparse.csr_array:
    """log2(1 + value / the column's geometric mean), so that no unit matters and no one count dominates."""
    logs = np.log(words.data)
    typical = np.bincount(words.indices, logs, words.shape[1]) / column_counts(words)
    return with_values(words, (np.logaddexp(0, logs - typical[words.indices]) / np.log(2)).astype(np.float32))


def _standardised(reals: sparse.csr_array) -> sparse.csr_array:
    """Replace each column by its ranks, so that no unit, offset or outlier matters.

    Zero maps to zero in a mostly empty column, which therefore stays sparse; the others are centred.
    """
    n_nodes = reals.shape[0]
    columns = []
    by_column = reals.tocsc()
    for column in range(reals.shape[1]):
        values = by_column[:, [column]].toarray().ravel()
        ranks = rankdata(values)
        ranks -= ranks[values == 0][0] if np.count_nonzero(values) < n_nodes / 2 else ranks.mean()
        columns.append(sparse.csc_array(ranks[:, None] / np.sqrt(np.mean(ranks**2)), dtype=np.float32))
    return sparse.hstack(columns).tocsr() if columns else sparse.csr_array((n_nodes, 0), dtype=np.float32)


def principal_rows(matrix: sparse.csr_array, dimension: int, random: np.random.Generator) -> np.ndarray:
    """(n, up to `dimension`): the rows in the basis of a truncated SVD, scaled to unit length."""
    if matrix.shape[1] <= dimension:
        return normalize(matrix.toarray())
    rank = min(dimension, *matrix.shape)
    left, strengths, _ = randomized_svd(matrix, rank, n_iter=5, random_state=random.integers(2**31))
    return normalize(left * strengths)


def content_rows(network: Network, dimension: int, random: np.random.Generator) -> np.ndarray:
    """(n, up to `dimension`) unit rows of a node's attributes, or of its links where no attribute varies."""
    features = Features.of(network.attributes, network.n_nodes)
    if features.width:
        return features.content(dimension, random)
    return principal_rows(unit_rows(averaging(network.links)), dimension, random)
