"""Models that are not netemb's: a user's own class, and vectors made elsewhere. Their runs open without them."""

from dataclasses import Field, dataclass, fields
from functools import cache
from inspect import isfunction
from types import CodeType
from typing import Any

import joblib
import numpy as np

from netemb.core.errors import InputError
from netemb.core.network import Network
from netemb.models.base import Listener, Model
from netemb.models.outputs import Embedding, Outputs

# A key is one of these, a colon and a name.
OWN, IMPORTED = "own class", "imported"
MAX_NAME = 60
SIMILARITIES = {"cosine": Model.link_rule, "dot": "the vectors' inner product"}


def outside_key(origin: str, name: str) -> str:
    if not isinstance(name, str) or not 0 < len(name := " ".join(name.split())) <= MAX_NAME:
        raise InputError(f"A model's name must be text of 1 to {MAX_NAME} characters, not {name!r}.")
    return f"{origin}:{name}"


def is_outside(key: object) -> bool:
    return isinstance(key, str) and key.startswith((f"{OWN}:", f"{IMPORTED}:"))


class _StandIn(Model):
    def data_refusal(self, network: Network) -> str:
        return f"{self.title} was made outside netemb, so it cannot be trained here."

    def apply_refusal(self) -> str:
        return f"{self.title} was made outside netemb, so it cannot be applied to new nodes."


@cache
def stand_in(key: str) -> type[Model]:
    return type("StandIn", (_StandIn,), {"title": key.partition(":")[2]})


def own_settings(model: Model) -> dict[str, Any]:
    """Those that are not its defaults, declared or not. What is no plain value stands as its digest."""
    if any(isinstance(value, Field) for value in vars(type(model)).values()):
        raise InputError(f"Put @dataclass(eq=False, repr=False, kw_only=True) above the class {type(model).__name__}.")
    defaults = {item.name: item.default for item in fields(model)}
    given = model.get_params(deep=False) | model.settings()
    return {
        name: value if isinstance(value, str | int | float | None) else joblib.hash(value)[:8]
        for name, value in given.items()
        if name != "random_state" and (name not in defaults or joblib.hash(value) != joblib.hash(defaults[name]))
    }


def edition_of(kind: type[Model]) -> str:
    """A digest of the class's code and constants, so that its runs from before an edit are never averaged in."""

    def described(item: Any) -> Any:
        if isfunction(item := getattr(item, "__func__", item)):
            return described(item.__code__)
        if isinstance(item, CodeType):
            return item.co_code.hex(), item.co_names, [*map(described, item.co_consts)]
        return repr(item) if isinstance(item, str | int | float | tuple | None) else ""

    own = [base for base in kind.__mro__ if issubclass(base, Model) and not base.__module__.startswith("netemb.")]
    parts = [(name, described(item)) for base in own for name, item in vars(base).items() if not name.startswith("__")]
    return joblib.hash(repr([kind.revision, parts]))[:12]


@dataclass(eq=False, repr=False, kw_only=True)
class Imported(Model):
    """Vectors as a model, to be scored like one. notes: what joining them to the network left over."""

    vectors: np.ndarray
    similarity: str
    notes: list[str]

    def _fit(self, network: Network, random: np.random.Generator, listener: Listener) -> np.ndarray:
        return self.vectors

    @property
    def link_rule(self) -> str:  # type: ignore[override]
        return SIMILARITIES[self.similarity]

    def link_vectors(self) -> np.ndarray:
        return self.vectors if self.similarity == "dot" else super().link_vectors()

    def outputs(self) -> Outputs:
        return Outputs(Embedding(self.embedding_), notes=self.notes)


class ImportedFromLabels(Imported):
    """Its maker was given some labels, so it is scored on the others alone."""

    uses_labels = True
