"""Label propagation (Zhu and Ghahramani, 2002): the floor that the influence model must beat."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from scipy import sparse

from netemb.core.network import Network
from netemb.graph.growth import Growth
from netemb.graph.neighbourhood import neighbourhood
from netemb.graph.views import Graph
from netemb.graph.walks import transitions
from netemb.models.base import Listener
from netemb.models.folds import Folds
from netemb.models.outputs import HeldOut, Outputs, Predictions
from netemb.models.outputs.calibration import calibrated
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
    is_floor: ClassVar[bool] = True
    State: ClassVar[type] = NothingLearned

    damping: float = parameter(0.97, "The chance that a walk goes on at each step.", 0.01, 0.98)

    def inputs(self, network: Network) -> tuple[bool, list[str]]:
        return False, []

    def _working_bytes(self, network: Network) -> float:
        return 130 * network.n_nodes * len(network.classes) + 60 * network.n_links

    def _fit(self, network: Network, random: np.random.Generator, listener: Listener) -> np.ndarray:
        assert network.labels is not None
        known = Folds(network.labels, len(network.classes), self._ranked(network), random)
        proba = held_out_propagation(network.adjacency, known, self.damping)
        held_out = HeldOut(known.targets, proba, {}, known.ranked is not None)
        return self._propagate(network, held_out)

    def _apply(self, growth: Growth, state: Any, earlier: Outputs, random: np.random.Generator) -> np.ndarray:
        return self._propagate(growth.after, earlier.held_out)

    def _solve(self, network: Network, ranked: int | None) -> Evidence:
        assert network.labels is not None
        graph = Graph("links", "links", *neighbourhood(network.adjacency, 1, 0, np.random.default_rng(0)))
        return Evidence.solve([graph], np.ones(1), self.damping, network.labels, len(network.classes), ranked=ranked)

    def _propagate(self, network: Network, held_out: HeldOut | None) -> np.ndarray:
        evidence = self._solve(network, self._ranked(network))
        self._conclude(network, evidence, held_out)
        self.state_ = NothingLearned()
        return np.column_stack([evidence.influence, 1 - evidence.influence.sum(axis=1)])


def propagated(network: Network, ranked: int | None) -> Predictions | None:
    """The model's predictions alone, for a floor. None where it would refuse the network."""
    if (model := LabelPropagation()).data_refusal(network):
        return None
    assert network.labels is not None
    ranked = model._ranked(network) if ranked is None else ranked
    evidence = model._solve(network, ranked)
    return Predictions(
        evidence.proba(evidence.influence, ~evidence.free), network.classes, network.labels, None, ranked
    )


def held_out_propagation(adjacency: sparse.csr_array, known: Folds, damping: float) -> np.ndarray:
    """(cases, targets): each case's probabilities from the other folds."""
    shares = known.for_targets(known.held_out(known.estimate(transitions(adjacency), damping))[known.cases])
    if known.ranked is not None:
        return np.column_stack([1 - shares[:, 1], shares[:, 1]])
    return calibrated(shares, known.proportions, np.ones(known.n_classes), 1, 0)
