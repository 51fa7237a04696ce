"""Joining and scaling NetVAE+'s parts, in a way that later nodes can repeat."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from netemb.core.cores import by_rows
from netemb.core.sampling import sample
from netemb.features.decomposition import principal_axes

# With d directions that matter, a row is divided by the root of its square plus SLACK / d mean squares.
SLACK = 40
MAX_LEARNED, MAX_FULL_PRECISION, PIECE = 25_000, 200_000, 2_000


@dataclass(frozen=True)
class Stages:
    """Centres and scales rows by what each named stage first saw, so that later nodes land in the same space."""

    learned: dict[str, np.ndarray]

    def unit(self, stage: str, rows: np.ndarray) -> np.ndarray:
        """Lengths are drawn towards 1, and less so the fewer columns matter: of one, only its sign would be left."""
        if is_new := stage not in self.learned:
            self.learned[stage] = rows.mean(axis=0)
        rows = rows - self.learned[stage]
        if is_new:
            variances = np.einsum("ij,ij->j", rows, rows) / len(rows) + 1e-12
            self.learned[f"{stage} size"] = np.array([variances.sum(), np.sum((variances / variances.sum()) ** 2)])
        usual, concentration = self.learned[f"{stage} size"].tolist()
        slack = SLACK * concentration
        rows /= np.sqrt((np.einsum("ij,ij->i", rows, rows)[:, None] + slack * usual) / (1 + slack))
        return rows

    def borne_out(self, stage: str, rows: np.ndarray, by: np.ndarray, power: float) -> np.ndarray:
        """Each column is scaled by its multiple correlation with the columns of `by`, to that power."""
        if f"{stage} weights" not in self.learned:
            explained = np.linalg.norm(np.linalg.qr(by)[0].T @ rows, axis=0)
            self.learned[f"{stage} weights"] = (explained / (np.linalg.norm(rows, axis=0) + 1e-12)) ** power
        return self.unit(stage, rows * self.learned[f"{stage} weights"])

    def reduced(self, rows: np.ndarray, dimension: int) -> np.ndarray:
        if "axes" not in self.learned:
            self.learned["axes"] = principal_axes(rows, dimension)
        return rows @ self.learned["axes"]


def joined(*parts: tuple[np.ndarray, float]) -> np.ndarray:
    """Side by side, each times its weight."""
    return np.hstack([rows * np.float32(weight) for rows, weight in parts if weight], dtype=np.float32)


def rowwise(work: Callable[..., np.ndarray], *arrays: np.ndarray, is_final: bool = False) -> np.ndarray:
    """work(*arrays), for work in Stages. On a large network they learn from a sample, and go a piece at a time.

    On a very large one, all but the final rows are held at half precision, as several sets are needed at once.
    """

    def piece(part: slice | np.ndarray) -> np.ndarray:
        return work(*(array[part].astype(np.float32, copy=False) for array in arrays))

    if (count := len(arrays[0])) <= MAX_LEARNED:
        return piece(slice(None))
    width = piece(sample(count, MAX_LEARNED)).shape[1]
    result = np.empty((count, width), np.float32 if is_final or count <= MAX_FULL_PRECISION else np.float16)
    by_rows(lambda part: np.copyto(result[part], piece(part)), count, PIECE)
    return result
