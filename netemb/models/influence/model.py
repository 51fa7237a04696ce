"""InfluenceModel: its settings, and Algorithm 1 from end to end."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.preprocessing import normalize

from netemb.core.budget import Budget
from netemb.core.errors import InputError, unknown
from netemb.core.matrices import undirected
from netemb.core.network import Network
from netemb.features.linear import linear_probabilities, standard_rows
from netemb.models.base import Listener, Step
from netemb.models.influence.rounds import ALL_LABELS, KnownLabels, Mix
from netemb.models.influence.strength import Strength
from netemb.models.influence.views import Graph, build_graphs
from netemb.models.influence.weights import view_weights
from netemb.models.outputs.evidence import Evidence
from netemb.models.parameters import parameter
from netemb.models.traceable import TraceableModel

BUILT_IN_VIEWS = ("links", "structure", "attributes")
# In the joined embedding, a view that does not predict the labels is faint but still there.
FAINTEST_VIEW = 0.03


def allowed_views(network: Network) -> tuple[str, ...]:
    built_in = BUILT_IN_VIEWS if network.attributes is not None else BUILT_IN_VIEWS[:2]
    return built_in + tuple(name for name in network.layers if name not in BUILT_IN_VIEWS)


@dataclass(eq=False, repr=False, kw_only=True)
class InfluenceModel(TraceableModel):
    """Predicts labels from a few known ones, through several views of who resembles or links to whom.

    extra_views: {name: (n, n) matrix of weights}, used beside `views`.
    After `fit`, `view_weights_` maps each view to its weight.
    """

    title: ClassVar[str] = "Influence"
    summary: ClassVar[str] = "Spreads a few known labels along links and resemblances, and says who influenced whom."

    views: tuple[str, ...] = parameter(
        (), "None chosen means every view that the network allows.", choices=BUILT_IN_VIEWS
    )
    dimension: int = parameter(32, "Length of each view's vectors.", 2, 256)
    tau: int = parameter(2, "How many links away a neighbourhood reaches.", 1, 6)
    rounds: int = parameter(2, "EM rounds. 0 keeps the fixed weights, and learns no S.", 0, 50)
    damping: float = parameter(0.97, "The chance that a walk goes on at each step.", 0.01, 0.98)
    objective: str = parameter(
        "influence", "Ablation (i): what trains the embedding.", choices=("influence", "skip-gram")
    )
    estimator: str = parameter(
        "walk", "Ablation (ii): eq. 3, or a regression on the embedding.", choices=("walk", "regression")
    )
    mixing: str = parameter(
        "weights", "Ablation (iii): eq. 7, or a regression on the views.", choices=("weights", "regression")
    )
    negatives: str = parameter("local", "Ablation (v): where negatives are drawn.", choices=("local", "global"))
    extra_views: Mapping[str, Any] | None = None

    def with_data(self, network: Network) -> tuple[Self, Network]:
        if not self.extra_views:
            return replace(self, extra_views=None), network
        if not isinstance(self.extra_views, Mapping):
            raise InputError("extra_views must be a dict from each view's name to its matrix.")
        layers = dict(network.layers)
        for name, matrix in self.extra_views.items():
            if name in BUILT_IN_VIEWS or not isinstance(name, str):
                raise InputError(f"An extra view needs a name of its own, not {name!r}.")
            layers[name] = undirected(matrix, f"The view {name!r}", network.n_nodes)
        chosen = self.settings()["views"]
        views = (*chosen, *self.extra_views) if chosen else ()
        return replace(self, views=views, extra_views=None), network.replace(layers=layers)

    def refusal(self, network: Network) -> str | None:
        allowed = (*allowed_views(network), *(self.extra_views or ()))
        for view in self.settings()["views"]:
            if view == "attributes" and view not in allowed:
                return "The view 'attributes' needs attributes, and this network has none."
            if view not in allowed:
                return str(unknown("view", view, allowed))
        return super().refusal(network)

    def details(self) -> dict[str, Any]:
        return super().details() | {
            "view_names": np.array(list(self.view_weights_)),
            "view_weights": np.array(list(self.view_weights_.values())),
            "round_predictions": self.round_predictions_,
        }

    def _working_bytes(self, network: Network) -> float:
        budget, views = Budget.of(network.n_nodes), self._views(network)
        graphs = len(views) + ("attributes" in views)
        chosen = budget.further_neighbours + 1.5 * budget.role_neighbours + 3 * budget.content_neighbours
        per_node = 30 * chosen + 16 * graphs * self.dimension + 24 * (graphs + 5) * len(network.classes)
        return per_node * network.n_nodes + 120 * network.n_links + 10 * network.n_values

    def _views(self, network: Network) -> list[str]:
        return list(dict.fromkeys([*(self.settings()["views"] or allowed_views(network)), *(self.extra_views or ())]))

    def _fit(self, network: Network, random: np.random.Generator, listener: Listener) -> np.ndarray:
        assert network.labels is not None
        known = KnownLabels(network.labels, len(network.classes), random)
        views, matrices = self._views(network), self.with_data(network)[1].layers | {"links": network.adjacency}
        graphs: list[Graph] = []
        estimates = []
        for graph in build_graphs(network, views, matrices, self.tau, random):
            listener(Step(0.1 * min(len(graphs), 4)))
            graphs.append(graph)
            estimates.append(known.estimate(graph.steps, self.damping))
        # S is about to see every known label, so the views are weighed now, while some are still unseen.
        weights = view_weights(np.column_stack([known.likelihood(estimate) for estimate in estimates]))
        mix = Mix.of(known, estimates, weights)
        predictions = [mix.predictions()]
        first = mix.beliefs()[:, ALL_LABELS]
        strengths = [Strength(graph, self.dimension, first, random) for graph in graphs]

        for done in range(self.rounds):
            beliefs = mix.beliefs()
            for at, strength in enumerate(strengths):
                listener(Step(0.5 + 0.45 * (done + at / len(graphs)) / self.rounds))
                strength.learn(beliefs, known.folds, self.objective == "skip-gram", self.negatives == "local", random)
                if weights[at]:
                    graphs[at] = replace(graphs[at], steps=strength.weighted_steps())
                    estimates[at] = known.estimate(graphs[at].steps, self.damping)
            mix = Mix.of(known, estimates, weights)
            predictions.append(mix.predictions())

        listener(Step(0.95))
        evidence, influence = Evidence.solve(graphs, weights, self.damping, network.labels, known.proportions)
        self._conclude(network, replace(evidence, scales=known.scales(influence)), influence)
        self.view_weights_ = {view: float(weights[[graph.view == view for graph in graphs]].sum()) for view in views}
        # The rounds use short walks, and the last one is told by the settled ones.
        predictions[-1][known.unknown] = self.proba_[known.unknown].argmax(axis=1)
        self.round_predictions_ = np.array(predictions, np.int32)
        view_scales = np.sqrt(np.maximum(weights, FAINTEST_VIEW), dtype=np.float32)
        embedding = np.hstack(
            [normalize(strength.centres) * scale for strength, scale in zip(strengths, view_scales, strict=True)]
        )
        if self.estimator == "regression":
            self._regress(standard_rows(embedding), network)
        elif self.mixing == "regression":
            by_view = [estimate[np.arange(network.n_nodes), known.folds] for estimate in estimates]
            self._regress(np.hstack([known.sharpened(rows) for rows in by_view]), network)
        return embedding

    def _regress(self, rows: np.ndarray, network: Network) -> None:
        assert network.labels is not None
        self.proba_, self.explainer_ = linear_probabilities(rows, network.labels, len(network.classes)), None
