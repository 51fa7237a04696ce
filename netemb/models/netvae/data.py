"""What the VAEs learn from, a batch of nodes at a time. The torch modules hold none of it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from netemb.core.matrices import Matrix, hstack
from netemb.features.scaling import Features


class InputRows:
    """The encoder's input, from blocks side by side. Dense vectors become sparse only for the nodes asked for."""

    def __init__(self, blocks: Sequence[Matrix]) -> None:
        are_sparse = all(sparse.issparse(block) for block in blocks)
        self.blocks = [hstack(blocks, np.float32)] if are_sparse else blocks
        self.n_nodes, self.width = blocks[0].shape[0], sum(block.shape[1] for block in blocks)

    def __getitem__(self, nodes: np.ndarray) -> sparse.csr_array:
        parts = [block[nodes] for block in self.blocks]
        return hstack([part if sparse.issparse(part) else _every_entry(part) for part in parts], np.float32)


def _every_entry(rows: np.ndarray) -> sparse.csr_array:
    """Several times quicker than SciPy's search for those that are not zero."""
    columns, starts = (
        np.tile(np.arange(rows.shape[1], dtype=np.int32), len(rows)),
        np.arange(len(rows) + 1) * rows.shape[1],
    )
    return sparse.csr_array((rows.astype(np.float32).ravel(), columns, starts.astype(np.int32)), shape=rows.shape)


@dataclass(frozen=True, eq=False)
class Batch:
    """For b nodes: their input rows, their rows of links (b, n), and their attributes."""

    nodes: np.ndarray
    rows: sparse.csr_array
    links: sparse.csr_array
    attributes: Features


@dataclass(frozen=True, eq=False)
class TrainingData:
    rows: InputRows
    links: sparse.csr_array
    attributes: Features

    def batch(self, nodes: np.ndarray) -> Batch:
        words, reals = self.attributes.words, self.attributes.reals
        # Taking rows costs as much from a matrix with no columns.
        attributes = Features(words[nodes], reals[nodes] if reals.shape[1] else np.empty((len(nodes), 0)))
        return Batch(nodes, self.rows[nodes], self.links[nodes], attributes)


def as_words(links: sparse.csr_array) -> Features:
    return Features(links, np.empty((links.shape[0], 0)))
