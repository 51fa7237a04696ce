"""A Spec says everything that decides a run, so it is also the run's id."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

from netemb.core.errors import unknown
from netemb.core.network import Network
from netemb.evaluation.splits import Split
from netemb.models import model_class
from netemb.models.base import Model


def _frozen(value: Any) -> Any:
    """JSON gives lists back where tuples went in."""
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


@dataclass(frozen=True)
class Spec:
    """network: its content hash. parameters: all of them, so that a changed default makes a new run.

    revision: of the model's algorithm. applied_from: the run whose fitted model this one took, instead of training.
    """

    network: str
    model: str
    parameters: tuple[tuple[str, Any], ...]
    split: Split
    seed: int
    revision: int
    applied_from: str | None = None

    @classmethod
    def of(
        cls,
        network: Network | str,
        model: str,
        parameters: Mapping[str, Any] | None = None,
        split: Split | None = None,
        seed: int = 0,
    ) -> "Spec":
        """A checked spec, with defaults for what is not given. The network can be its hash."""
        kind = model_class(model)
        for name in (parameters or {}).keys() - kind.parameters().keys():
            raise unknown(f"{kind.title} parameter", name, kind.parameters())
        settings = kind(**(parameters or {}), random_state=seed).settings()
        return cls(
            network if isinstance(network, str) else network.hash,
            model,
            tuple(sorted(settings.items())),
            split or Split(),
            int(seed),
            kind.revision,
        )

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> "Spec":
        parameters = tuple((name, _frozen(value)) for name, value in data["parameters"].items())
        split = Split(**{name: _frozen(value) for name, value in data["split"].items()})
        return cls(
            data["network"], data["model"], parameters, split, data["seed"], data["revision"], data["applied_from"]
        )

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"parameters": dict(self.parameters)}

    @cached_property
    def id(self) -> str:
        return hashlib.sha256(json.dumps(self.to_json(), sort_keys=True).encode()).hexdigest()[:12]

    @property
    def is_current(self) -> bool:
        """Whether today's model is the algorithm that made it."""
        return self.revision == model_class(self.model).revision

    @property
    def can_be_trained(self) -> bool:
        return self.is_current and self.applied_from is None

    def build(self) -> Model:
        return model_class(self.model)(**dict(self.parameters), random_state=self.seed)

    @property
    def changes(self) -> dict[str, Any]:
        """The parameters that differ from today's defaults."""
        defaults = model_class(self.model)().settings()
        return {name: value for name, value in self.parameters if defaults.get(name) != value}

    @property
    def notes(self) -> list[str]:
        """Whatever is unusual about the run, apart from its seed."""
        kind, changes, notes = model_class(self.model), self.changes, []
        if preset := kind.preset_of(dict(self.parameters)):
            changes = {name: value for name, value in changes.items() if name not in kind.presets[preset]}
            notes.append(f"{preset} preset")
        notes += [f"{name}={setting_text(value)}" for name, value in changes.items()] + self.split.describe()
        if self.applied_from:
            notes.append(f"applied from {self.applied_from}")
        if not self.is_current:
            notes.append(f"{'older' if self.revision < kind.revision else 'newer'} revision {self.revision}")
        return notes

    @property
    def title(self) -> str:
        return model_class(self.model).title + (f" ({', '.join(notes)})" if (notes := self.notes) else "")


def setting_text(value: Any) -> str:
    """A parameter's value as `--set` takes it."""
    return ",".join(value) if isinstance(value, tuple) else str(value)
