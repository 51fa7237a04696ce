"""What every model shares: declared parameters, declared needs, and the shape of `fit`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from importlib import import_module
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.preprocessing import normalize

from netemb.core.archive import restored
from netemb.core.cores import job_count, on_cores
from netemb.core.errors import InputError, TrainingError, listed, unknown
from netemb.core.labels import labelled_by_values
from netemb.core.network import Network
from netemb.core.resources import (
    BASE_BYTES,
    CORE_BYTES,
    LIBRARY_BYTES,
    free_memory,
    gpu_refusal,
    memory_phrase,
    scaling_bytes,
    what_to_lower,
)
from netemb.graph.growth import Growth
from netemb.models.collapse import collapse
from netemb.models.outputs import Embedding, Outputs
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
    """A model implements `_fit`, and `outputs` if it gives more than an embedding.

    One that can take new nodes names a dataclass as `State`, leaves one in `state_`, and implements `_apply`.
    """

    title: ClassVar[str] = "Model"
    summary: ClassVar[str] = ""
    # Raise it with any change that moves the model's results, so that older runs are neither reused nor averaged in.
    revision: ClassVar[int] = 1
    presets: ClassVar[dict[str, dict[str, Any]]] = {}
    node_limit: ClassVar[int | None] = None
    uses_labels: ClassVar[bool] = False
    reads_negative_links: ClassVar[bool] = False
    link_rule: ClassVar[str] = "cosine similarity"
    # Whether it is one of the trivial rules that predictions are set against.
    is_floor: ClassVar[bool] = False
    State: ClassVar[type | None] = None
    # Heavy modules that `fit` imports, so that forms and flags can read the parameters without them.
    libraries: ClassVar[tuple[str, ...]] = ()

    random_state: int | None = 0
    if TYPE_CHECKING:
        state_: Any = field(init=False)

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls.title = vars(cls).get("title", cls.__name__)

    @classmethod
    def parameters(cls) -> dict[str, Parameter]:
        return {item.name: item.metadata["parameter"] for item in fields(cls) if item.metadata}

    @classmethod
    def data_arguments(cls) -> list[str]:
        """Those that `with_data` moves into the network."""
        return [item.name for item in fields(cls) if not item.metadata and item.name != "random_state"]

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

    @classmethod
    def preset_of(cls, settings: Mapping[str, Any]) -> str | None:
        """The preset that these settings follow, if any."""
        return next((name for name, values in cls.presets.items() if values.items() <= settings.items()), None)

    def choices(self, name: str, network: Network) -> tuple[str, ...]:
        """What a parameter can be on this network."""
        return self.parameters()[name].choices

    def inputs(self, network: Network) -> tuple[bool, list[str]]:
        """What it reads besides the links: whether the attributes, and which layers."""
        return True, []

    def with_data(self, network: Network) -> tuple[Self, Network]:
        """An equal model and network, with any arguments that are data moved into the network, which a run stores."""
        return self, network

    def refusal(self, network: Network) -> str | None:
        """Why this model cannot run on the network, if it cannot."""
        return self.data_refusal(network) or self.machine_refusal(network)

    def data_refusal(self, network: Network) -> str | None:
        """Why it could not on any computer."""
        if self.node_limit and network.n_nodes > self.node_limit:
            return (
                f"{self.title} scores every pair of nodes, so it takes at most {self.node_limit:,} nodes. "
                f"This network has {network.n_nodes:,}: choose another model."
            )
        if network.n_links == 0:
            return f"{self.title} learns from links, and this network has no links."
        if network.edge_list and network.n_negative == len(network.edge_list.ends):
            return f"{self.title} learns from positive links, and every link of this network is negative."
        if self.uses_labels and not len(network.known):
            return f"{self.title} needs at least one known label, and this network has no known labels."
        return None

    def memory(self, network: Network) -> int:
        """An estimate of the process's peak, in bytes, while this model is fitted to the network and scored."""
        self.settings()
        fixed = BASE_BYTES + LIBRARY_BYTES * bool(self.libraries) + CORE_BYTES * min(job_count(), 8)
        return fixed + network.nbytes + int(self._working_bytes(network))

    def _working_bytes(self, network: Network) -> float:
        """What a run holds besides the network. benchmarks/memory_estimates.py sets each against a measurement."""
        return 20 * network.n_nodes * getattr(self, "dimension", 64) + 20 * network.n_links + scaling_bytes(network)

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

    def fit(
        self, network: Network, y: Any = None, *, listener: Listener | None = None, n_jobs: int | None = None
    ) -> Self:
        """Learn from a network of n nodes, and return the model.

        y: (n,) labels in place of the network's own: class indices with -1 for unknown, or class names with None.
        listener: hears each Step, and may raise to end the fit.
        n_jobs: the cores to use, by default all. It changes no result.

        Afterwards `embedding_` is (n, d) float32, in the order of `network.names`.

        >>> netemb.NetVAE(dimension=8).fit(netemb.load("karate")).embedding_.shape
        (34, 8)
        """
        if not isinstance(network, Network):
            raise InputError(f"fit takes a Network, not a {type(network).__name__}. Use netemb.load first.")
        if y is not None:
            network = labelled_by_values(network, y)
        self.settings()
        if reason := self.refusal(network):
            raise InputError(reason)
        network = self.as_read(network)
        with on_cores(n_jobs):
            self._learn(network, lambda random: self._fit(network, random, listener or (lambda _: None)))
        if self.can_diverge() and (failure := collapse(self.embedding_, network)):
            raise TrainingError(f"{self.title} failed. {failure} Lower the learning rate.")
        return self

    @classmethod
    def as_read(cls, network: Network) -> Network:
        """Without its negative links, unless the model knows them for what they are."""
        return network if cls.reads_negative_links else network.without_negative_links()

    @classmethod
    def can_diverge(cls) -> bool:
        """Not a model that learns from labels, as one class rightly gives it one vector."""
        return "learning_rate" in cls.parameters() and not cls.uses_labels

    def apply_refusal(self) -> str | None:
        """Why a run of this model cannot take new nodes, if it cannot."""
        return None if self.State else f"{self.title} cannot be applied to new nodes. Train it on the later network."

    def apply(self, growth: Growth, state: Any, earlier: Outputs) -> Self:
        """Become the model that had this state and those outputs, on a later version of its network."""
        assert self.State is not None
        if reason := self.machine_refusal(growth.after):
            raise InputError(reason)
        state = restored(self.State, state)
        return self._learn(growth.after, lambda random: self._apply(growth, state, earlier, random))

    def _learn(self, network: Network, work: Callable[[np.random.Generator], np.ndarray | None]) -> Self:
        self._prepare(network)
        with on_cores():
            embedding = work(np.random.default_rng(self.random_state))
        if embedding is not None:
            if (embedding := np.asarray(embedding)).ndim != 2 or len(embedding) != network.n_nodes:
                raise TrainingError(
                    f"{self.title} must give a row for each of the {network.n_nodes:,} nodes, not {embedding.shape}."
                )
            if not np.isfinite([embedding.min(initial=0), embedding.max(initial=0)]).all():
                raise TrainingError(f"{self.title}'s embedding is not finite. Lower the learning rate.")
            self.embedding_ = embedding.astype(np.float32, copy=False)
        return self

    def _prepare(self, network: Network) -> None:
        """Note whatever `outputs` will need of the network."""

    def _fit(self, network: Network, random: np.random.Generator, listener: Listener) -> np.ndarray | None:
        """Learn, and return the embedding if there is one."""
        raise NotImplementedError

    def _apply(self, growth: Growth, state: Any, earlier: Outputs, random: np.random.Generator) -> np.ndarray | None:
        """Leave the model as `_fit` would for `growth.after`, but learn nothing."""
        raise NotImplementedError

    def link_vectors(self) -> np.ndarray:
        """Rows whose dot products rank pairs as links, by the rule that `link_rule` names."""
        return normalize(self.embedding_)

    def drawn_links(self, network: Network, nodes: np.ndarray, random: np.random.Generator) -> np.ndarray | None:
        """(e, 2) places among the nodes: links drawn from the model's own decoder, where it has one that can."""
        return None

    def outputs(self) -> Outputs:
        return Outputs(Embedding(self.embedding_) if hasattr(self, "embedding_") else None)
