"""A Spec says everything that decides a run, so it is also the run's id."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields, replace
from functools import cached_property
from typing import Any

from netemb.core.errors import unknown
from netemb.core.network import Network
from netemb.evaluation.splits import Split
from netemb.models import MODELS, model_class
from netemb.models.base import Model
from netemb.models.outside import is_outside


def _frozen(value: Any) -> Any:
    """JSON gives lists back where tuples went in."""
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


@dataclass(frozen=True)
class Spec:
    """network: its content hash. parameters: all of them, so that a changed default makes a new run.

    revision: of the model's algorithm. applied_from: the run whose fitted model this one took, instead of training.
    Of a model from outside, edition: a digest of its code, or of the files that were imported together; and
    content: one of this seed's vectors.
    """

    network: str
    model: str
    parameters: tuple[tuple[str, Any], ...]
    split: Split
    seed: int
    revision: int
    applied_from: str | None = None
    edition: str = ""
    content: str = ""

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
        if is_outside(model):
            raise unknown("model", model, MODELS)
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
        known: dict[str, Any] = {item.name: data[item.name] for item in fields(cls) if item.name in data}
        return replace(cls(**known), parameters=parameters, split=split)

    def to_json(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if value != ""} | {
            "parameters": dict(self.parameters)
        }

    @property
    def recipe(self) -> "Spec":
        """What it shares with its other seeds."""
        return replace(self, seed=0, content="")

    @property
    def origin(self) -> str | None:
        """Of a model from outside: how it came in."""
        return self.model.partition(":")[0] if is_outside(self.model) else None

    @cached_property
    def id(self) -> str:
        return hashlib.sha256(json.dumps(self.to_json(), sort_keys=True).encode()).hexdigest()[:12]

    @property
    def is_current(self) -> bool:
        """Whether today's model is the algorithm that made it."""
        return self.revision == model_class(self.model).revision

    @property
    def can_be_trained(self) -> bool:
        return self.is_current and self.applied_from is None and not self.origin

    def build(self) -> Model:
        return model_class(self.model)(**{} if self.origin else dict(self.parameters), random_state=self.seed)

    @property
    def changes(self) -> dict[str, Any]:
        """The parameters that differ from today's defaults."""
        defaults = model_class(self.model)().settings()
        return {name: value for name, value in self.parameters if name not in defaults or defaults[name] != value}

    @property
    def notes(self) -> list[str]:
        """Whatever is unusual about the run, apart from its seed."""
        kind, changes, notes = model_class(self.model), self.changes, [self.origin] if self.origin else []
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
