"""What every model shares: declared parameters, declared needs, and the shape of `fit`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from importlib import import_module
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.preprocessing import normalize
from threadpoolctl import threadpool_limits

from netemb.core.errors import InputError, TrainingError, listed, unknown
from netemb.core.network import Network
from netemb.core.resources import BASE_BYTES, LIBRARY_BYTES, free_memory, gpu_refusal, memory_phrase, what_to_lower
from netemb.models.parameters import Parameter

MAX_SEED = 2**32 - 1


@dataclass(frozen=True)
class Step:
    """A report from inside `fit`. The listener may raise to end the run."""

    done: float
    losses: Mapping[str, float] = field(default_factory=dict)
    # The current embedding of the given nodes.
    embed: Callable[[np.ndarray], np.ndarray] | None = None


Listener = Callable[[Step], None]


@dataclass(eq=False, repr=False, kw_only=True)
class Model(BaseEstimator):
    """After `fit`, `embedding_` holds one finite row per node, in the network's order."""

    title: ClassVar[str]
    summary: ClassVar[str]
    # Raise it with any change that moves the model's results, so that older runs are neither reused nor averaged in.
    revision: ClassVar[int] = 1
    presets: ClassVar[dict[str, dict[str, Any]]] = {}
    node_limit: ClassVar[int | None] = None
    uses_labels: ClassVar[bool] = False
    link_rule: ClassVar[str] = "cosine similarity"
    # Heavy modules that `fit` imports, so that forms and flags can read the parameters without them.
    libraries: ClassVar[tuple[str, ...]] = ()

    random_state: int | None = 0

    @classmethod
    def parameters(cls) -> dict[str, Parameter]:
        return {item.name: item.metadata["parameter"] for item in fields(cls) if item.metadata}

    @classmethod
    def load_libraries(cls) -> None:
        """Import ahead of time, to keep the wait out of a click or a timing."""
        for name in cls.libraries:
            import_module(name)

    @classmethod
    def preset(cls, name: str, **changes: Any) -> Self:
        if name not in cls.presets:
            raise InputError(f"{cls.title} has no preset {name!r}. It has: {listed(cls.presets) or 'none'}.")
        return cls(**cls.presets[name] | changes)

    def __new__(cls, *_: Any, **settings: Any) -> Self:
        cls._refuse_unknown(settings)
        return super().__new__(cls)

    def set_params(self, **settings: Any) -> Self:
        self._refuse_unknown(settings)
        return super().set_params(**settings)

    @classmethod
    def _refuse_unknown(cls, settings: Mapping[str, Any]) -> None:
        for name in settings.keys() - {item.name for item in fields(cls)}:
            raise unknown(f"{cls.title} parameter", name, cls.parameters())

    def settings(self) -> dict[str, Any]:
        """Every parameter's value, checked."""
        if self.random_state is not None:
            Parameter(int, "", 0, MAX_SEED).checked("The seed", self.random_state)
        return {name: rule.checked(name, getattr(self, name)) for name, rule in self.parameters().items()}

    def with_data(self, network: Network) -> tuple[Self, Network]:
        """An equal model and network, with any arguments that are data moved into the network, which a run stores."""
        return self, network

    def refusal(self, network: Network) -> str | None:
        """Why this model cannot run on the network, if it cannot."""
        if self.node_limit and network.n_nodes > self.node_limit:
            return (
                f"{self.title} scores every pair of nodes, so it takes at most {self.node_limit:,} nodes. "
                f"This network has {network.n_nodes:,}: choose another model."
            )
        if network.n_links == 0:
            return f"{self.title} learns from links, and this network has no links."
        if self.uses_labels and not len(network.known):
            return f"{self.title} needs at least one known label, and this network has no known labels."
        return self.machine_refusal(network)

    def memory(self, network: Network) -> int:
        """An estimate of the process's peak, in bytes, while this model is fitted to the network and scored."""
        self.settings()
        return BASE_BYTES + LIBRARY_BYTES * bool(self.libraries) + network.nbytes + int(self._working_bytes(network))

    def _working_bytes(self, network: Network) -> float:
        """What a run holds besides the network. benchmarks/memory_estimates.py sets each against a measurement."""
        return 20 * network.n_nodes * getattr(self, "dimension", 64) + 20 * network.n_links + 30 * network.n_values

    def machine_refusal(self, network: Network) -> str | None:
        """Why this computer cannot run it: it has no GPU, or too little memory."""
        if getattr(self, "device", None) == "cuda" and (reason := gpu_refusal()):
            return reason
        need, free = self.memory(network), free_memory(network)
        if need <= free:
            return None
        lowest = {name: int(rule.low) for name, rule in self.parameters().items() if rule.kind is int}
        values = {name: getattr(self, name) for name in lowest}
        lower = what_to_lower(values, lowest, lambda less: replace(self, **less).memory(network), free)
        return (
            f"{self.title} would need {memory_phrase(need, free)}. "
            + (f"Lower {lower}," if lower else "Use a network with fewer nodes or links, choose a lighter model,")
            + " or close other programs."
        )

    def fit(self, network: Network, listener: Listener | None = None) -> Self:
        if not isinstance(network, Network):
            raise InputError(f"fit takes a Network, not a {type(network).__name__}. Use netemb.load first.")
        self.settings()
        if reason := self.refusal(network):
            raise InputError(reason)
        # Each thread count rounds sums differently, and a seed should give one result on any number of cores.
        with threadpool_limits(1):
            embedding = self._fit(network, np.random.default_rng(self.random_state), listener or (lambda _: None))
        if not np.isfinite(embedding).all():
            raise TrainingError(f"{self.title}'s embedding is not finite. Lower the learning rate.")
        self.embedding_ = embedding.astype(np.float32, copy=False)
        return self

    def _fit(self, network: Network, random: np.random.Generator, listener: Listener) -> np.ndarray:
        """Learn, and return the embedding."""
        raise NotImplementedError

    def link_vectors(self) -> np.ndarray:
        """Rows whose dot products rank pairs as links, by the rule that `link_rule` names."""
        return normalize(self.embedding_)

    def details(self) -> dict[str, Any]:
        """The fitted arrays, besides the embedding, that a stored run keeps."""
        return {}
