"""A finished run: JSON plus arrays."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from netemb.evaluation.scores import Score
from netemb.runs.spec import Spec


@dataclass(frozen=True)
class Source:
    """Where a network came from: its name in pickers, and the command's arguments that load it."""

    name: str
    arguments: tuple[str, ...]

    @classmethod
    def named(cls, name: str) -> "Source":
        return cls(name, (name,))

    @property
    def files(self) -> list[Path]:
        """Those that the network was read from."""
        paths = [Path(word.removeprefix("--edges=").removeprefix("--nodes=")) for word in self.arguments]
        return [path for path in paths if path.is_absolute()]


@dataclass(frozen=True)
class Record:
    """The JSON half of a run, which is enough to list it."""

    id: str
    spec: Spec
    source: Source
    scores: dict[str, Score]
    seconds: float
    created: str
    versions: dict[str, str]

    @property
    def title(self) -> str:
        return f"{self.spec.title}, seed {self.spec.seed}"

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"spec": self.spec.to_json()}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Record":
        return cls(
            data["id"],
            Spec.from_json(data["spec"]),
            Source(data["source"]["name"], tuple(data["source"]["arguments"])),
            {key: Score(**score) for key, score in data["scores"].items()},
            data["seconds"],
            data["created"],
            data["versions"],
        )


@dataclass(frozen=True, eq=False)
class Result:
    """docs/storage.md lists the arrays."""

    record: Record
    arrays: dict[str, Any]

    @property
    def embedding(self) -> np.ndarray:
        return self.arrays["embedding"]

    @property
    def nbytes(self) -> int:
        return sum(12 * array.nnz if sparse.issparse(array) else array.nbytes for array in self.arrays.values())

    @property
    def losses(self) -> dict[str, np.ndarray]:
        return {name.removeprefix("loss_"): row for name, row in self.arrays.items() if name.startswith("loss_")}
