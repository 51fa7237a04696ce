"""InfluenceModel: its settings, and Algorithm 1 from end to end."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.preprocessing import normalize

from netemb.core.budget import LARGE_NETWORK, Budget
from netemb.core.cores import by_rows, each, together
from netemb.core.errors import InputError, unknown
from netemb.core.matrices import TALL, undirected
from netemb.core.network import Network
from netemb.core.resources import scaling_bytes
from netemb.core.sampling import sample
from netemb.features.content import Content
from netemb.features.linear import linear_probabilities, standard_rows
from netemb.features.link_statistics import Links
from netemb.features.profile import CONTENT_DIMENSION, profile_width
from netemb.features.scaling import Scaler
from netemb.graph.growth import Growth
from netemb.graph.views import Graph, view_stream
from netemb.models.base import Listener, Step
from netemb.models.baselines.label_propagation import held_out_propagation
from netemb.models.folds import ALL_LABELS, Folds
from netemb.models.influence.profile_view import Described, Learned, ProfileView
from netemb.models.influence.rounds import Mix
from netemb.models.influence.strength import Strength, weighted_steps
from netemb.models.influence.views import (
    BUILT_IN_VIEWS,
    NEEDS,
    RESERVED_VIEWS,
    allowed_views,
    build_graphs,
    is_layer,
    touched_nodes,
)
from netemb.models.influence.weights import MAX_CASES, Blender
from netemb.models.outputs import HeldOut, Outputs, ViewWeights
from netemb.models.outputs.calibration import calibrated
from netemb.models.outputs.evidence import Evidence
from netemb.models.outputs.forest import Forest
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
    profile: ProfileView | None
    directed: bool


@dataclass(eq=False, repr=False, kw_only=True)
class InfluenceModel(TraceableModel):
    """Predicts labels from a few known ones, through several views of who resembles or links to whom.

    extra_views: {name: (n, n) matrix of weights}, used beside `views`.
    After `fit`, `view_weights_` maps each view to its weight.
    """

    title: ClassVar[str] = "Influence"
    summary: ClassVar[str] = "Spreads a few known labels along links and resemblances, and says who influenced whom."
    revision: ClassVar[int] = 5
    reads_negative_links: ClassVar[bool] = True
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
            if name in RESERVED_VIEWS or not isinstance(name, str):
                raise InputError(f"An extra view needs a name of its own, not {name!r}.")
            layers[name] = undirected(matrix, f"The view {name!r}", network.n_nodes)
        chosen = self.settings()["views"]
        views = (*chosen, *self.extra_views) if chosen else ()
        return replace(self, views=views, extra_views=None), network.replace(layers=layers)

    def data_refusal(self, network: Network) -> str | None:
        allowed = (*allowed_views(network), *(self.extra_views or ()))
        for view in self.settings()["views"]:
            if view in NEEDS and view not in allowed:
                return f"The view {view!r} needs {NEEDS[view]}, and this network has none."
            if view not in allowed:
                return str(unknown("view", view, allowed))
        return super().data_refusal(network)

    def apply_refusal(self) -> str | None:
        if "regression" in (self.estimator, self.mixing):
            return "The regression ablations cannot be applied to new nodes. Use the default estimator and mixing."
        return None

    def choices(self, name: str, network: Network) -> tuple[str, ...]:
        return allowed_views(network) if name == "views" else super().choices(name, network)

    def inputs(self, network: Network) -> tuple[bool, list[str]]:
        layers = [view for view in self._views(network) if is_layer(view, network)]
        return "attributes" in self._views(network) or self._has_profile(network), layers

    def outputs(self) -> Outputs:
        return replace(super().outputs(), views=ViewWeights(self.view_weights_, self.round_predictions_))

    def _working_bytes(self, network: Network) -> float:
        budget, views = Budget.of(network.n_nodes), self._views(network)
        graphs = len(views) + ("attributes" in views) + ("negative" in views)
        chosen = budget.further_neighbours + 1.5 * budget.role_neighbours + 3 * budget.content_neighbours
        per_node = 30 * chosen + 16 * graphs * self.dimension + 28 * (graphs + 5) * len(network.classes)
        if self._has_profile(network):
            per_node = max(per_node, 9 * profile_width(network)) + 7 * budget.trees
        return per_node * network.n_nodes + (120 + 80 * network.directed) * network.n_links + scaling_bytes(network)

    def _views(self, network: Network) -> list[str]:
        return list(dict.fromkeys([*(self.settings()["views"] or allowed_views(network)), *(self.extra_views or ())]))

    def _has_profile(self, network: Network) -> bool:
        return "profile" in self._views(network) and not is_layer("profile", network)

    def _fit(self, network: Network, random: np.random.Generator, listener: Listener) -> np.ndarray:
        network = self.with_data(network)[1]
        assert network.labels is not None
        known = Folds(network.labels, len(network.classes), self._ranked(network), random)
        links, seed, content = Links(network, network.directed), int(random.integers(2**32)), None
        if self.inputs(network)[0] and (scaler := Scaler.fit(network)).width:
            content = Content.fit(network, CONTENT_DIMENSION, view_stream(seed, "content"), scaler)

        listener(Step(0.05))

        def by_profile() -> tuple[ProfileView | None, Learned | None]:
            if not self._has_profile(network):
                return None, None
            return ProfileView.fit(Described(links, content), known, self.dimension, view_stream(seed, "profile"))

        def by_walks() -> tuple[list[Graph], list[np.ndarray]]:
            graphs = build_graphs(links, self._views(network), self.tau, content and content[1], seed)
            listener(Step(0.3))
            return graphs, [known.estimate(graph.steps, self.damping) for graph in graphs]

        # Side by side, the two would double a large network's peak of memory. Each can fill the cores there.
        calls: list[Any] = [by_profile, by_walks, partial(held_out_propagation, links.ties, known, self.damping)]
        is_large = network.n_nodes > LARGE_NETWORK
        (profile, learned), (graphs, estimates), spread = [call() for call in calls] if is_large else together(*calls)
        rivals = {"label propagation": spread} | (
            {"logistic regression on profiles": learned.regression} if learned else {}
        )
        by_forest = learned.held_out if learned else []
        # S is about to see every known label, so the views are weighed now, while some are still unseen.
        blender = Blender([*map(known.held_out, estimates), *by_forest], known, random)
        blend = blender.blend()
        held_out = HeldOut(known.targets, blender.cross_validated(), rivals, known.ranked is not None)
        estimates += [estimate[:, None] for estimate in by_forest]
        some = np.flatnonzero(known.unknown)[sample(int(known.unknown.sum()), MAX_CASES)]
        before_s = np.tensordot(blend.weights, [estimate[some, -1] for estimate in estimates], axes=1)
        views, predictions = self._rounds(graphs, estimates, Mix.of(known, blend, estimates), random, listener)

        listener(Step(0.95))
        weights, forest_weights = np.split(blend.weights, [len(graphs)])
        forests = [
            replace(forest, weight=float(weight))
            for forest, weight in zip(learned.forests if learned else [], forest_weights, strict=True)
        ]
        evidence = Evidence.solve(graphs, weights, self.damping, known.labels, known.n_classes, forests, known.ranked)
        if known.ranked is None:
            blend = blend.as_sure_on(evidence.influence[some], before_s, known.proportions)
            evidence = replace(evidence, scales=blend.scales, power=blend.power, floor=blend.floor)
        self._conclude(network, evidence, held_out)
        # The rounds use short walks, and the last one is told by the settled ones.
        predictions[-1][known.unknown] = self.proba_[known.unknown].argmax(axis=1)
        self.round_predictions_: np.ndarray | None = np.array(predictions, np.int32)
        state = InfluenceState(views, content and content[0], profile, network.directed)
        embedding = self._keep(state, forests, learned.centres if learned else None)
        if self.estimator == "regression":
            self._regress(standard_rows(embedding), network)
        elif self.mixing == "regression":
            by_view = [*map(known.held_out, estimates[: len(graphs)]), *by_forest]
            plain = (known.proportions, np.ones(known.n_classes), 2, 0)
            self._regress(np.hstack([calibrated(rows, *plain) for rows in by_view]), network)
        return embedding

    def _rounds(
        self,
        graphs: list[Graph],
        estimates: list[np.ndarray],
        mix: Mix,
        random: np.random.Generator,
        listener: Listener,
    ) -> tuple[list[LearnedView], list[np.ndarray]]:
        """Learn S, and put it into the graphs and their estimates. Returns it, and each round's predictions."""
        known, weights, predictions = mix.known, mix.blend.weights, [mix.predictions()]
        first = mix.beliefs()[:, ALL_LABELS].copy()
        strengths = [Strength(graph, self.dimension, first, random) for graph in graphs]

        def learn(beliefs: np.ndarray, turn: tuple[int, np.random.Generator]) -> None:
            at, strength = turn[0], strengths[turn[0]]
            strength.learn(beliefs, known.folds, self.objective == "skip-gram", self.negatives == "local", turn[1])
            if weights[at]:
                steps = weighted_steps(strength.steps, strength.centres, strength.contexts)
                graphs[at] = replace(graphs[at], steps=steps)

        for done in range(self.rounds):
            listener(Step(0.5 + 0.45 * done / self.rounds))
            each(partial(learn, mix.beliefs()), enumerate(strength.fork(random) for strength in strengths))
            # One at a time, as each fills the cores and holds several sets of estimates.
            for at in np.flatnonzero(weights[: len(graphs)]):
                estimates[at] = known.estimate(graphs[at].steps, self.damping)
            mix = Mix.of(known, mix.blend, estimates)
            predictions.append(mix.predictions())
        views = [
            LearnedView(graph.view, float(weight), strength.centres, strength.contexts if weight else None)
            for graph, weight, strength in zip(graphs, weights, strengths, strict=False)
        ]
        return views, predictions

    def _apply(
        self, growth: Growth, state: InfluenceState, earlier: Outputs, random: np.random.Generator
    ) -> np.ndarray:
        """S, the trees, the weights and the calibration stay. A new node's vectors come from its view's graph."""
        network, fitted = growth.after, earlier.evidence
        assert network.labels is not None and fitted is not None
        if state.directed and not network.directed:
            raise InputError("The run learned from the links' direction, and this network has none. Set directed.")
        before, links = Links(growth.before, state.directed), Links(network, state.directed)
        content = state.content.apply(growth) if state.content else None
        views, seed = [*dict.fromkeys(graph.view for graph in state.graphs)], int(random.integers(2**32))
        graphs: list[Graph] = []
        learned = []
        for fresh, old in zip(
            build_graphs(links, views, self.tau, content and content[1], seed), state.graphs, strict=True
        ):
            centres, contexts = growth.extended(old.centres, fresh.steps), None
            if old.contexts is not None:
                contexts = growth.extended(old.contexts, fresh.steps)
                steps = weighted_steps(fresh.steps, centres, contexts) if self.rounds else fresh.steps
                touched = touched_nodes(fresh, growth, before, links, self.tau)
                graphs.append(fitted.graphs[len(graphs)].updated(replace(fresh, steps=steps), growth, touched))
            learned.append(replace(old, centres=centres, contexts=contexts))
        profile, forests, profile_centres = None, fitted.forests, None
        if state.profile:
            profile, forests, profile_centres = state.profile.apply(Described(links, content), growth, forests)

        count = len(network.classes)
        evidence = Evidence.solve(
            graphs, fitted.weights, self.damping, network.labels, count, forests, self._ranked(network)
        )
        scales = np.pad(fitted.scales, (0, count - len(fitted.scales)), constant_values=1)
        self._conclude(
            network,
            replace(evidence, scales=scales, power=fitted.power, floor=fitted.floor),
            earlier.held_out,
        )
        self.round_predictions_ = None
        return self._keep(replace(state, graphs=learned, profile=profile), forests, profile_centres)

    def _keep(self, state: InfluenceState, forests: list[Forest], profile_centres: np.ndarray | None) -> np.ndarray:
        """Returns the embedding: the views' centres side by side, each scaled by its weight."""
        self.state_, parts = state, list(state.graphs)
        if profile_centres is not None:
            parts.append(LearnedView("profile", sum(forest.weight for forest in forests), profile_centres, None))
        self.view_weights_ = dict.fromkeys((part.view for part in parts), 0.0)
        for part in parts:
            self.view_weights_[part.view] += part.weight
        scales = np.sqrt([max(part.weight, FAINTEST_VIEW) for part in parts], dtype=np.float32)
        embedding = np.empty((len(parts[0].centres), len(parts), self.dimension), np.float32)

        def fill(rows: slice) -> None:
            for at, part in enumerate(parts):
                embedding[rows, at] = normalize(part.centres[rows]) * scales[at]

        by_rows(fill, len(embedding), TALL)
        return embedding.reshape(len(embedding), -1)

    def _regress(self, rows: np.ndarray, network: Network) -> None:
        assert network.labels is not None
        self.proba_, self.explainer_ = linear_probabilities(rows, network.labels, len(network.classes)), None
