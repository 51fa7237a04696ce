"""A network's attributes, as blocks of columns of one kind."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any, Literal

import numpy as np
from scipy import sparse

from netemb.core.errors import InputError
from netemb.core.matrices import Matrix, finite_csr, hstack
from netemb.core.sampling import sample

MIN_VECTOR_LENGTH = 16


@dataclass(frozen=True, eq=False)
class Block:
    """values: (n, w); a float32 array for vectors, and CSR for the other kinds.

    names: one for each column. origins: the node column that each was made from.
    """

    kind: Literal["words", "numbers", "categories", "vectors"]
    values: Matrix
    names: list[str] | None = None
    origins: list[str] | None = None

    @classmethod
    def of(cls, matrix: Any, names: Iterable[object] | None = None) -> "Block":
        """A checked copy of a bare matrix, whose values tell its kind."""
        texts = None if names is None else [str(name) for name in names]
        if not sparse.issparse(matrix) and are_vectors(matrix):
            block = cls("vectors", np.array(matrix, np.float32, order="C"), texts)
        else:
            values = finite_csr(matrix, "The attribute matrix")
            are_counts = values.data.min(initial=0) >= 0 and 2 * values.nnz <= values.shape[0] * values.shape[1]
            block = cls("words" if are_counts else "numbers", values, texts)
        if texts is not None and len(texts) != block.width:
            raise InputError(f"Expected {block.width:,} words, but got {len(texts):,}.")
        return block

    @property
    def width(self) -> int:
        return int(self.values.shape[1])

    def columns(self, kept: np.ndarray) -> "Block":
        names, origins = (texts and [texts[at] for at in kept] for texts in (self.names, self.origins))
        return Block(self.kind, self.values[:, kept], names, origins)


def are_vectors(matrix: Any) -> bool:
    """Whether it is dense with fractions, and float32 keeps its columns' differences. It would not a timestamp's."""
    try:
        array = np.asarray(matrix)
    except ValueError:
        return False
    if array.dtype.kind != "f" or array.ndim != 2 or not array.size:
        return False
    if not (array.min() > -1e30 and array.max() < 1e30):
        return False
    rows = array[sample(len(array), 1000)]
    if np.mean(rows % 1 != 0) < 0.9:
        return False
    if array.dtype.itemsize <= 4:
        return True
    errors = np.abs(rows - rows.astype(np.float32)).max(axis=0)
    spreads = np.ptp(np.quantile(rows, [0.25, 0.75], axis=0), axis=0)
    return array.shape[1] >= MIN_VECTOR_LENGTH and bool(np.all((errors <= 1e-4 * spreads) | (spreads == 0)))


def merged(blocks: Sequence[Block]) -> list[Block]:
    """Without the empty ones, and with neighbours of one kind joined, as a table can have thousands of columns."""
    runs = groupby((block for block in blocks if block.width), lambda block: block.kind)
    return [_joined(list(run)) for _, run in runs]


def _joined(run: list[Block]) -> Block:
    return Block(run[0].kind, hstack([block.values for block in run]), column_names(run), column_origins(run))


def column_names(blocks: Sequence[Block]) -> list[str] | None:
    if not any(block.names for block in blocks):
        return None
    return [name for block in blocks for name in block.names or (f"attribute {at}" for at in range(block.width))]


def column_origins(blocks: Sequence[Block]) -> list[str] | None:
    if not any(block.origins for block in blocks):
        return None
    return [origin for block in blocks for origin in block.origins or [""] * block.width]
