"""Averaging rows along links."""

from functools import partial

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from netemb.core.cores import by_rows
from netemb.core.matrices import entry_rows, with_values
from netemb.graph.products import product


def averaging(links: sparse.csr_array) -> sparse.csr_array:
    """P: each row averages a node with its neighbours."""
    return normalize(links + sparse.eye_array(links.shape[0]), norm="l1").astype(np.float32)


def smoothed(rows: np.ndarray, links: sparse.csr_array, amount: float, symmetric: bool = False) -> np.ndarray:
    """Ten steps of H = (1 - amount) Z + amount P H. The symmetric P lets a hub count for less in each neighbour."""
    step, result = averaging(links), rows
    if symmetric:
        roots = np.sqrt(links.sum(axis=1) + 1, dtype=np.float32)
        step = with_values(step, step.data * roots[entry_rows(step)] / roots[step.indices])

    def finish(piece: np.ndarray, part: slice) -> None:
        piece *= amount
        piece += (1 - amount) * rows[part].astype(piece.dtype, copy=False)

    for _ in range(10 if amount and rows.size else 0):
        result = product(step, result, finish)
    return result


def diffused_noise(graph: sparse.csr_array, dimension: int, random: np.random.Generator, steps: int = 6) -> np.ndarray:
    """(n, dimension) unit rows of noise, averaged along the graph until nodes in one neighbourhood agree."""
    step, rows = averaging(graph), random.standard_normal((graph.shape[0], dimension), dtype=np.float32)
    for _ in range(steps):
        rows = product(step, rows)
        by_rows(partial(_to_unit_length, rows, rows.mean(axis=0)), len(rows), 5_000)
    return rows


def _to_unit_length(rows: np.ndarray, mean: np.ndarray, part: slice) -> None:
    rows[part] = normalize(rows[part] - mean, copy=False)
