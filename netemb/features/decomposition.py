"""A truncated SVD and PCA, each with the basis that places further rows."""

import numpy as np
from scipy import linalg
from sklearn.utils.extmath import randomized_svd, svd_flip

from netemb.core.matrices import Matrix, dense, turned
from netemb.core.sampling import sample

POWER_STEPS, OVERSAMPLES = 5, 10
# Of more rows, a sample gives the basis.
MAX_FITTED = 50_000


def truncated_svd(matrix: Matrix, dimension: int, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """U S, (n, up to `dimension`), and a basis (m, the same) such that matrix @ basis is U S.

    On a tall matrix, a randomised SVD's own V is no such basis: it would move the rows that it was fitted to. So
    this is Halko et al.'s method as scikit-learn has it, keeping the directions that the range was made from.
    """
    if matrix.shape[1] <= dimension:
        return dense(matrix), np.eye(matrix.shape[1], dtype=matrix.dtype)
    if matrix.shape[0] > max(MAX_FITTED, 2 * matrix.shape[1]):
        basis = truncated_svd(matrix[sample(matrix.shape[0], max(MAX_FITTED, matrix.shape[1]))], dimension, random)[1]
        return turned(matrix, basis), basis
    rank, seed = min(dimension, *matrix.shape), random.integers(2**31)
    if matrix.shape[0] < matrix.shape[1]:
        left, strengths, right = randomized_svd(matrix, rank, n_iter=POWER_STEPS, random_state=seed)
        return left * strengths, right.T
    directions = np.random.RandomState(seed).normal(size=(matrix.shape[1], rank + OVERSAMPLES)).astype(matrix.dtype)
    for _ in range(POWER_STEPS):
        directions = _conditioned(matrix.T @ _conditioned(matrix @ directions))
    span, triangle = linalg.qr(matrix @ directions, mode="economic", check_finite=False)
    turn, strengths, right = linalg.svd(span.T @ matrix, full_matrices=False)
    left = svd_flip(span @ turn, right)[0]
    rows = left[:, :rank] * strengths[:rank]
    return rows, directions @ linalg.lstsq(triangle, span.T @ rows, cond=1e-6)[0]


def _conditioned(columns: np.ndarray) -> np.ndarray:
    return linalg.lu(columns, permute_l=True, check_finite=False)[0]


def principal_axes(centred: np.ndarray, dimension: int) -> np.ndarray:
    """(d, up to `dimension`): PCA's axes for centred rows (n, d), the strongest first."""
    return np.linalg.eigh(centred.T @ centred)[1][:, ::-1][:, :dimension]
