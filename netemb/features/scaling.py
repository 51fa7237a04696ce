"""Turn attributes of any kind and scale into something a model can learn from."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import ndtri
from sklearn.preprocessing import normalize

from netemb.core.attributes import Block
from netemb.core.cores import by_rows
from netemb.core.matrices import TALL, Matrix, dense, hstack, with_values
from netemb.core.network import Network

MIN_WEIGHTED_WORDS = 100
# The values that are remembered with their ranks: in all, and at least for each column. Others are interpolated.
MAX_KNOTS, MIN_COLUMN_KNOTS = 1_000_000, 1_000


@dataclass(frozen=True, eq=False)
class Features:
    """The attribute columns that vary, by kind.

    words: (n, w) binary, count or TF-IDF columns, where being present matters most; 1 is a typical value.
    reals: (n, r) measurements, with their tails pulled in and unit variance. Dense where there are vectors.
    """

    words: sparse.csr_array
    reals: Matrix

    @property
    def width(self) -> int:
        return int(self.words.shape[1] + self.reals.shape[1])


@dataclass(frozen=True, eq=False)
class Ranks:
    """Replaces each column by its standardised ranks, so that no unit, offset or outlier matters.

    Column c maps `knots[starts[c]:starts[c + 1]]` to the same part of `scores`. Zero maps to zero in a mostly
    empty column, which therefore stays sparse; the others are centred.
    """

    knots: np.ndarray
    scores: np.ndarray
    starts: np.ndarray

    @classmethod
    def fit(cls, columns: Iterator[np.ndarray], width: int, normal: bool = False) -> "Ranks":
        """`normal` gives centred normal scores instead, which keep a column's extremes apart."""
        knots, scores = [np.empty(0)], [np.empty(0, np.float32)]
        limit = max(MIN_COLUMN_KNOTS, MAX_KNOTS // max(width, 1))
        for values in columns:
            distinct, counts = np.unique(values, return_counts=True)
            ranks = np.cumsum(counts) - (counts - 1) / 2
            if normal:
                ranks = ndtri(ranks / (len(values) + 1))
                ranks -= counts @ ranks / len(values)
            else:
                is_sparse = np.count_nonzero(values) < len(values) / 2
                ranks -= ranks[distinct == 0][0] if is_sparse else (len(values) + 1) / 2
                ranks /= np.sqrt(counts @ ranks**2 / len(values))
            spaced = np.linspace(0, len(distinct) - 1, min(limit, len(distinct))).round().astype(int)
            # A common value is a step, which interpolation would smear over its neighbours.
            steps = np.flatnonzero(counts > max(1, len(values) / limit))[:, None] + np.array([-1, 0, 1])
            kept = np.union1d(spaced, steps.clip(0, len(distinct) - 1))
            knots.append(distinct[kept])
            scores.append(ranks[kept].astype(np.float32))
        return cls(np.concatenate(knots), np.concatenate(scores), np.cumsum([*map(len, knots)]))

    def transform(self, columns: Iterator[np.ndarray]) -> Iterator[np.ndarray]:
        for values, start, end in zip(columns, self.starts, self.starts[1:], strict=False):
            yield np.interp(values, self.knots[start:end], self.scores[start:end]).astype(np.float32)


@dataclass(frozen=True, eq=False)
class Scaler:
    """Which columns are words and which reals, and how each is scaled.

    word_columns, real_columns: among the sparse blocks' columns. vector_columns: among the dense blocks'.
    log_typical: the log of each word's geometric mean. rarity: its IDF.
    """

    word_columns: np.ndarray
    real_columns: np.ndarray
    vector_columns: np.ndarray
    log_typical: np.ndarray
    rarity: np.ndarray
    words_per_node: float
    ranks: Ranks

    @classmethod
    def fit(cls, network: Network) -> "Scaler":
        n_nodes, (matrix, vectors) = network.n_nodes, _split(network.blocks, network.n_nodes)
        lowest, highest = matrix.min(axis=0).toarray(), matrix.max(axis=0).toarray()
        filled = column_counts(matrix)
        at_highest = np.bincount(matrix.indices, matrix.data == highest[matrix.indices], len(filled))
        wordlike = (lowest == 0) & ((filled <= n_nodes / 2) | (at_highest == filled))
        if np.count_nonzero(wordlike & (at_highest < filled)) >= MIN_WEIGHTED_WORDS:
            # A whole vocabulary of counts or weights also has common words, which most nodes use.
            wordlike = lowest == 0
        words, reals = (np.flatnonzero((lowest < highest) & chosen) for chosen in (wordlike, ~wordlike))
        varied = np.flatnonzero(vectors.min(axis=0) < vectors.max(axis=0))
        log_totals = np.bincount(matrix.indices, np.log(np.abs(matrix.data)), len(filled))
        return cls(
            words,
            reals,
            varied,
            log_totals[words] / filled[words],
            1 + np.log((1 + n_nodes) / (1 + filled[words])),
            float(filled[words].sum() / n_nodes),
            Ranks.fit(_columns(matrix[:, reals], vectors, varied), len(reals) + len(varied)),
        )

    @property
    def width(self) -> int:
        return len(self.word_columns) + len(self.real_columns) + len(self.vector_columns)

    def transform(self, network: Network) -> Features:
        """The network has the columns that this was fitted to."""
        matrix, vectors = _split(network.blocks, network.n_nodes)
        words = _by_parts(self._strengths, matrix)
        ranks = self.ranks.transform(_columns(matrix[:, self.real_columns], vectors, self.vector_columns))
        if len(self.vector_columns):
            reals = np.empty((network.n_nodes, self.width - words.shape[1]), np.float32, order="F")
            for at, column in enumerate(ranks):
                reals[:, at] = column
            reals = np.ascontiguousarray(reals)
        else:
            parts = [sparse.csc_array(column[:, None]) for column in ranks]
            reals = sparse.hstack(parts).tocsr() if parts else sparse.csr_array((network.n_nodes, 0), dtype=np.float32)
        return Features(words, reals)

    def _strengths(self, matrix: sparse.csr_array) -> sparse.csr_array:
        """log2(1 + value / the column's geometric mean), so that no unit matters and no one count dominates."""
        words = matrix[:, self.word_columns]
        words.data[words.data < 0] = 0
        words.eliminate_zeros()
        strengths = np.logaddexp(0, np.log(words.data) - self.log_typical[words.indices]) / np.log(2)
        return with_values(words, strengths.astype(np.float32))

    def places(self, network: Network) -> np.ndarray:
        """For each column of `weighted`, its place among the network's attributes."""
        is_vector = np.repeat(
            [block.kind == "vectors" for block in network.blocks], [block.width for block in network.blocks]
        )
        others, vectors = np.flatnonzero(~is_vector), np.flatnonzero(is_vector)
        return np.concatenate([others[self.word_columns], others[self.real_columns], vectors[self.vector_columns]])

    def weighted(self, features: Features) -> Matrix:
        """(n, w + r) rows of about unit length: TF-IDF words, beside reals that each count as one word."""
        total = max(self.words_per_node + features.reals.shape[1], 1e-9)

        def by_rarity(words: sparse.csr_array) -> sparse.csr_array:
            words = unit_rows(with_values(words, words.data * self.rarity[words.indices]))
            return (words * np.sqrt(self.words_per_node / total)).astype(np.float32)

        reals = features.reals / (np.sqrt(total) if sparse.issparse(features.reals) else total**0.5)
        return hstack([_by_parts(by_rarity, features.words), reals], np.float32)


def _by_parts(work: Callable[[sparse.csr_array], sparse.csr_array], matrix: sparse.csr_array) -> sparse.csr_array:
    """The steps between are in double precision, and would each be as large as the whole."""
    parts = by_rows(lambda part: work(matrix[part]), matrix.shape[0], TALL)
    return parts[0] if len(parts) == 1 else sparse.vstack(parts, format="csr")


def _split(blocks: Sequence[Block], n_nodes: int) -> tuple[sparse.csr_array, np.ndarray]:
    others = [block.values for block in blocks if block.kind != "vectors"]
    vectors = [block.values for block in blocks if block.kind == "vectors"]
    return hstack(others or [sparse.csr_array((n_nodes, 0))]), dense(hstack(vectors or [np.empty((n_nodes, 0))]))


def _columns(reals: sparse.csr_array, vectors: np.ndarray, varied: np.ndarray) -> Iterator[np.ndarray]:
    by_column = reals.tocsc()
    yield from (by_column[:, [column]].toarray().ravel() for column in range(reals.shape[1]))
    # A few columns at a time, as one alone would read a whole cache line for each value.
    for start in range(0, len(varied), 16):
        yield from np.ascontiguousarray(vectors[:, varied[start : start + 16]].T)


def column_counts(matrix: sparse.csr_array) -> np.ndarray:
    return np.bincount(matrix.indices, minlength=matrix.shape[1])


def unit_rows(matrix: sparse.csr_array) -> sparse.csr_array:
    return normalize(matrix) if matrix.shape[1] else matrix
