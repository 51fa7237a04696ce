"""The links as they were listed: with direction, signed weight, time and type."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from netemb.core.matrices import entry_rows, undirected


@dataclass(frozen=True, eq=False)
class EdgeList:
    """A row for each link, repeats included. No row is a self-loop or has weight 0.

    ends: (r, 2) node indices, the source first. weights: signed, or None where links have none.
    times: numbers or datetime64. types: indices into `type_names`, -1 for none.
    """

    ends: np.ndarray
    directed: bool
    weights: np.ndarray | None = None
    times: np.ndarray | None = None
    types: np.ndarray | None = None
    type_names: list[str] = field(default_factory=list)

    @classmethod
    def of_matrix(cls, matrix: sparse.csr_array, directed: bool) -> "EdgeList":
        """Without direction, a pair that stands on both sides of the diagonal alike is one row."""
        rows, columns = entry_rows(matrix), matrix.indices
        kept = rows != columns
        if not directed and matrix.nnz:
            kept &= (rows < columns) | (matrix[columns, rows] != matrix.data)
        return cls(np.column_stack([rows, columns])[kept], directed, matrix.data[kept])

    @property
    def is_negative(self) -> np.ndarray:
        return np.zeros(len(self.ends), bool) if self.weights is None else self.weights < 0

    @property
    def arrays(self) -> dict[str, np.ndarray]:
        parts = {"ends": self.ends, "weights": self.weights, "times": self.times, "types": self.types}
        return {name: part for name, part in parts.items() if part is not None}

    def take(self, rows: np.ndarray) -> "EdgeList":
        """Those rows, by a mask or by their places."""
        places = np.flatnonzero(rows) if rows.dtype == bool else rows
        taken: dict[str, Any] = {name: part.take(places, axis=0) for name, part in self.arrays.items()}
        return replace(self, **taken)

    def one_way(self, n_nodes: int) -> sparse.csr_array:
        """(n, n), from source to target. The sizes of repeats' weights add up, and without weights a link is 1."""
        sizes = np.ones(len(self.ends)) if self.weights is None else np.abs(self.weights)
        matrix = sparse.csr_array((sizes, tuple(self.ends.T)), shape=(n_nodes, n_nodes))
        if self.weights is None:
            matrix.data[:] = 1
        return matrix

    def adjacency(self, n_nodes: int) -> sparse.csr_array:
        return undirected(self.one_way(n_nodes), "The adjacency matrix")

    def table(self, names: list[str]) -> pd.DataFrame:
        nodes = pd.array(names, dtype=str)
        types = np.full(len(self.ends), -1) if self.types is None else self.types
        return pd.DataFrame(
            {
                "source": nodes.take(self.ends[:, 0]),
                "target": nodes.take(self.ends[:, 1]),
                "weight": 1.0 if self.weights is None else self.weights,
                "time": np.nan if self.times is None else self.times,
                "type": pd.array(self.type_names, dtype=str).take(types, allow_fill=True),
            }
        )


def has_direction(matrix: sparse.csr_array) -> bool:
    """A matrix that is symmetric, or fills only one triangle, says nothing of direction."""
    side = np.sign(matrix.indices - entry_rows(matrix))
    return bool(side.min(initial=0) < 0 < side.max(initial=0) and (matrix != matrix.T).nnz)


def distinct(keys: np.ndarray) -> np.ndarray:
    """np.unique, which is several times slower on millions of integers than this sort."""
    keys = np.sort(keys)
    return np.append(keys[:1], keys[1:][keys[1:] != keys[:-1]])
