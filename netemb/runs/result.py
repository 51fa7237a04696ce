"""A finished run: its record, its outputs, and the fitted model."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from sklearn.preprocessing import normalize

from netemb.core.archive import flattened, restored
from netemb.core.errors import InputError
from netemb.core.matrices import Matrix, nbytes
from netemb.evaluation.protocol import Evaluation
from netemb.evaluation.scores import Score
from netemb.features.schema import Schema
from netemb.models.outputs import Outputs, Predictions
from netemb.models.outside import IMPORTED
from netemb.runs.changes import Changes
from netemb.runs.source import Source
from netemb.runs.spec import Spec

Output = TypeVar("Output")


@dataclass(frozen=True)
class Record:
    """The part of a run that is enough to list it. outputs: the names of those that it has."""

    id: str
    spec: Spec
    source: Source
    scores: dict[str, Score]
    outputs: tuple[str, ...]
    seconds: float
    created: str
    versions: dict[str, str]

    @property
    def title(self) -> str:
        return f"{self.spec.title}, seed {self.spec.seed}"

    @property
    def timing(self) -> str:
        """Nothing is known of how long an imported run took."""
        return (
            ""
            if self.spec.origin == IMPORTED
            else f"{'applied' if self.spec.applied_from else 'trained'} in {self.seconds:.1f} s"
        )

    def has(self, output: str | None) -> bool:
        """Whether that output can be exported. Predictions can wherever the run was scored on some."""
        return output in (None, *self.outputs) or (output == "predictions" and "micro_f1" in self.scores)

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"spec": self.spec.to_json()}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Record":
        return restored(cls, {**data, "spec": Spec.from_json(data["spec"])})


@dataclass(frozen=True, eq=False)
class Fitted:
    """What applying takes: how the files were read, the columns and layers that the model used, and its `State`."""

    reading: dict[str, Any]
    schema: Schema
    layers: list[str]
    state: Any


@dataclass(frozen=True, eq=False)
class Result:
    """losses: each term's value at each step. changes: for an applied run, against the run that it came from."""

    record: Record
    outputs: Outputs
    evaluation: Evaluation
    losses: dict[str, np.ndarray]
    fitted: Fitted | None = None
    changes: Changes | None = None

    def needs(self, output: Output | None, noun: str) -> Output:
        """One of its outputs, for a use that cannot do without it."""
        if output is None:
            raise InputError(f"{self.record.spec.title} gives no {noun}. Train a model that does.")
        return output

    @property
    def embedding(self) -> np.ndarray:
        return self.needs(self.outputs.embedding, "embedding").vectors

    @cached_property
    def directions(self) -> np.ndarray:
        """The embedding's rows at unit length."""
        return normalize(self.embedding)

    @property
    def predictions(self) -> Predictions:
        return self.needs(self.outputs.predictions, "predictions")

    @property
    def stamp(self) -> str:
        """The id with the time, as a run that is trained again can come out differently."""
        return f"{self.record.id}-{''.join(filter(str.isdigit, self.record.created))}"

    @property
    def arrays(self) -> dict[str, Matrix]:
        """Every array that it holds, by the name that a file gives it."""
        arrays: dict[str, Matrix] = {}
        flattened(self, arrays)
        return arrays

    @property
    def nbytes(self) -> int:
        return sum(map(nbytes, self.arrays.values()))
