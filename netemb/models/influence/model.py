"""InfluenceModel: its settings, and Algorithm 1 from end to end."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.preprocessing import normalize

from netemb.core.budget import Budget
from netemb.core.errors import InputError, unknown
from netemb.core.labels import class_sizes
from netemb.core.matrices import undirected
from netemb.core.network import Network
from netemb.features.content import Content
from netemb.features.linear import linear_probabilities, standard_rows
from netemb.features.scaling import Scaler
from netemb.graph.growth import Growth
from netemb.graph.views import Graph
from netemb.models.base import Listener, Model, Step
from netemb.models.baselines.label_propagation import LabelPropagation
from netemb.models.influence.rounds import ALL_LABELS, KnownLabels, Mix
from netemb.models.influence.strength import Strength, weighted_steps
from netemb.models.influence.views import BUILT_IN_VIEWS, CONTENT_DIMENSION, allowed_views, build_graphs, touched_nodes
from netemb.models.influence.weights import view_weights
from netemb.models.outputs import Outputs, ViewWeights
from netemb.models.outputs.evidence import Evidence
from netemb.models.parameters import parameter
from netemb.models.traceable import TraceableModel

# In the joined embedding, a view that does not predict the labels is faint but still there.
FAINTEST_VIEW = 0.03


@dataclass(frozen=True, eq=False)
class LearnedView:
    """One graph's weight and its S (eq. 4). Without weight, a graph only adds its centres to the embedding."""

    view: str
    weight: float
    centres: np.ndarray
    contexts: np.ndarray | None


@dataclass(frozen=True, eq=False)
class InfluenceState:
    graphs: list[LearnedView]
    content: Content | None


@dataclass(eq=False, repr=False, kw_only=True)
class InfluenceModel(TraceableModel):
    """Predicts labels from a few known ones, through several views of who resembles or links to whom.

    extra_views: {name: (n, n) matrix of weights}, used beside `views`.
    After `fit`, `view_weights_` maps each view to its weight.
    """

    title: ClassVar[str] = "Influence"
    summary: ClassVar[str] = "Spreads a few known labels along links and resemblances, and says who influenced whom."
    rival: ClassVar[type[Model]] = LabelPropagation
    State: ClassVar[type] = InfluenceState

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

    def apply_refusal(self) -> str | None:
        if "regression" in (self.estimator, self.mixing):
            return "The regression ablations cannot be applied to new nodes. Use the default estimator and mixing."
        return None

    def choices(self, name: str, network: Network) -> tuple[str, ...]:
        return allowed_views(network) if name == "views" else super().choices(name, network)

    def inputs(self, network: Network) -> tuple[bool, list[str]]:
        views = self._views(network)
        return "attributes" in views, [view for view in views if view not in BUILT_IN_VIEWS]

    def outputs(self) -> Outputs:
        return replace(super().outputs(), views=ViewWeights(self.view_weights_, self.round_predictions_))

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
        views, content = self._views(network), None

        def content_rows(stream: np.random.Generator) -> np.ndarray:
            nonlocal content
            if not (scaler := Scaler.fit(network)).width:
                return np.zeros((network.n_nodes, 1), np.float32)
            content, rows = Content.fit(network, CONTENT_DIMENSION, stream, scaler)
            return rows

        graphs: list[Graph] = []
        estimates = []
        for graph in build_graphs(self.with_data(network)[1], views, self.tau, content_rows, random):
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
                    steps = weighted_steps(strength.steps, strength.centres, strength.contexts)
                    graphs[at] = replace(graphs[at], steps=steps)
                    estimates[at] = known.estimate(graphs[at].steps, self.damping)
            mix = Mix.of(known, estimates, weights)
            predictions.append(mix.predictions())

        listener(Step(0.95))
        evidence = Evidence.solve(graphs, weights, self.damping, network.labels, known.proportions)
        self._conclude(network, replace(evidence, scales=known.scales(evidence.influence)))
        # The rounds use short walks, and the last one is told by the settled ones.
        predictions[-1][known.unknown] = self.proba_[known.unknown].argmax(axis=1)
        self.round_predictions_: np.ndarray | None = np.array(predictions, np.int32)
        learned = [
            LearnedView(graph.view, float(weight), strength.centres, strength.contexts if weight else None)
            for graph, weight, strength in zip(graphs, weights, strengths, strict=True)
        ]
        embedding = self._keep(InfluenceState(learned, content))
        if self.estimator == "regression":
            self._regress(standard_rows(embedding), network)
        elif self.mixing == "regression":
            by_view = [estimate[np.arange(network.n_nodes), known.folds] for estimate in estimates]
            self._regress(np.hstack([known.sharpened(rows) for rows in by_view]), network)
        return embedding

    def _apply(
        self, growth: Growth, state: InfluenceState, earlier: Outputs, random: np.random.Generator
    ) -> np.ndarray:
        """S, the views' weights and the class scales stay. A new node's vectors come from its view's graph."""
        network, fitted = growth.after, earlier.evidence
        assert network.labels is not None and fitted is not None
        rows = state.content.apply(growth)[1] if state.content else np.zeros((network.n_nodes, 1), np.float32)
        views = [*dict.fromkeys(graph.view for graph in state.graphs)]
        graphs: list[Graph] = []
        learned = []
        for fresh, old in zip(
            build_graphs(network, views, self.tau, lambda _: rows, random), state.graphs, strict=True
        ):
            centres, contexts = growth.extended(old.centres, fresh.steps), None
            if old.contexts is not None:
                contexts = growth.extended(old.contexts, fresh.steps)
                steps = weighted_steps(fresh.steps, centres, contexts) if self.rounds else fresh.steps
                touched = touched_nodes(fresh, growth, self.tau)
                graphs.append(fitted.graphs[len(graphs)].updated(replace(fresh, steps=steps), growth, touched))
            learned.append(replace(old, centres=centres, contexts=contexts))

        sizes, added = class_sizes(network.labels, len(network.classes)), (0, len(network.classes) - len(fitted.scales))
        evidence = Evidence.solve(graphs, fitted.weights, self.damping, network.labels, sizes / sizes.sum())
        self._conclude(network, replace(evidence, scales=np.pad(fitted.scales, added, constant_values=1)))
        self.round_predictions_ = None
        return self._keep(InfluenceState(learned, state.content))

    def _keep(self, state: InfluenceState) -> np.ndarray:
        """Returns the embedding: the views' centres side by side, each scaled by its weight."""
        self.state_ = state
        self.view_weights_ = dict.fromkeys((graph.view for graph in state.graphs), 0.0)
        for graph in state.graphs:
            self.view_weights_[graph.view] += graph.weight
        scales = np.sqrt([max(graph.weight, FAINTEST_VIEW) for graph in state.graphs], dtype=np.float32)
        return np.hstack([normalize(graph.centres) * scale for graph, scale in zip(state.graphs, scales, strict=True)])

    def _regress(self, rows: np.ndarray, network: Network) -> None:
        assert network.labels is not None
        self.proba_, self.explainer_ = linear_probabilities(rows, network.labels, len(network.classes)), None
