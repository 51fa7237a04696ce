"""Label propagation (Zhu and Ghahramani, 2002): the floor that the influence model must beat."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from netemb.core.labels import class_sizes
from netemb.core.network import Network
from netemb.graph.growth import Growth
from netemb.graph.neighbourhood import neighbourhood
from netemb.graph.views import Graph
from netemb.models.base import Listener
from netemb.models.outputs import Outputs
from netemb.models.outputs.evidence import Evidence
from netemb.models.parameters import parameter
from netemb.models.traceable import TraceableModel


@dataclass(frozen=True)
class NothingLearned:
    pass


@dataclass(eq=False, repr=False, kw_only=True)
class LabelPropagation(TraceableModel):
    """It learns no vectors, so its embedding is each class's influence beside the unexplained rest."""

    title: ClassVar[str] = "Label propagation"
    summary: ClassVar[str] = "Each node takes the average of its neighbours' labels, with nothing learned."
    State: ClassVar[type] = NothingLearned

    damping: float = parameter(0.97, "The chance that a walk goes on at each step.", 0.01, 0.98)

    def inputs(self, network: Network) -> tuple[bool, list[str]]:
        return False, []

    def _working_bytes(self, network: Network) -> float:
        return 60 * network.n_nodes * len(network.classes) + 60 * network.n_links

    def _fit(self, network: Network, random: np.random.Generator, listener: Listener) -> np.ndarray:
        assert network.labels is not None
        graph = Graph("links", "links", *neighbourhood(network.adjacency, 1, 0, random))
        proportions = class_sizes(network.labels, len(network.classes)) / len(network.known)
        evidence = Evidence.solve([graph], np.ones(1), self.damping, network.labels, proportions)
        self._conclude(network, evidence)
        self.state_ = NothingLearned()
        return np.column_stack([evidence.influence, 1 - evidence.influence.sum(axis=1)])

    def _apply(self, growth: Growth, state: Any, earlier: Outputs, random: np.random.Generator) -> np.ndarray:
        return self._fit(growth.after, random, lambda _: None)
