"""Label propagation (Zhu and Ghahramani, 2002): the floor that the influence model must beat."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from netemb.core.network import Network
from netemb.graph.neighbourhood import neighbourhood
from netemb.models.base import Listener
from netemb.models.influence.views import Graph
from netemb.models.outputs.evidence import Evidence
from netemb.models.parameters import parameter
from netemb.models.traceable import TraceableModel


@dataclass(eq=False, repr=False, kw_only=True)
class LabelPropagation(TraceableModel):
    """It learns no vectors, so its embedding is each class's influence beside the unexplained rest."""

    title: ClassVar[str] = "Label propagation"
    summary: ClassVar[str] = "Each node takes the average of its neighbours' labels, with nothing learned."

    damping: float = parameter(0.97, "The chance that a walk goes on at each step.", 0.01, 0.98)

    def _working_bytes(self, network: Network) -> float:
        return 60 * network.n_nodes * len(network.classes) + 60 * network.n_links

    def _fit(self, network: Network, random: np.random.Generator, listener: Listener) -> np.ndarray:
        assert network.labels is not None
        graph = Graph("links", "links", *neighbourhood(network.adjacency, 1, 0, random))
        proportions = np.bincount(network.labels[network.known], minlength=len(network.classes)) / len(network.known)
        evidence, influence = Evidence.solve([graph], np.ones(1), self.damping, network.labels, proportions)
        self._conclude(network, evidence, influence)
        return np.column_stack([influence, 1 - influence.sum(axis=1)])
