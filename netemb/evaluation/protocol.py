"""Score each kind of output, as far as the network and the split allow."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from netemb.core.cores import each, on_cores
from netemb.core.network import UNKNOWN
from netemb.evaluation import scores
from netemb.evaluation.communities import STABILITY_SEEDS, Grouping, Regions, Search
from netemb.evaluation.few_labels import OWN, REGRESSED, few_labels, regressed
from netemb.evaluation.links import HeldOutCurves, held_out_precision, held_out_scores
from netemb.evaluation.reconstruction import Reconstruction, ranked_nodes, reconstruct
from netemb.evaluation.scores import Score
from netemb.evaluation.self_check import KEYS, SelfCheck
from netemb.evaluation.splits import Parts
from netemb.features.linear import unchecked
from netemb.graph.partitions import community_count, modularity
from netemb.models.base import Model
from netemb.models.outputs import Outputs


@dataclass(frozen=True, eq=False)
class Classified:
    """Each node's predicted and true class, -1 where it was not scored. by_score: each classifier's predictions."""

    predicted: np.ndarray
    truth: np.ndarray
    by_score: dict[str, np.ndarray] = field(default_factory=dict)


@dataclass(eq=False)
class Evaluation:
    """What scoring finds besides the scores.

    clusters: k-means on the embedding, with one for each class; or without classes, the communities.
    """

    clusters: np.ndarray | None = None
    classified: Classified | None = None
    hidden_labels: np.ndarray | None = None
    reconstruction: Reconstruction | None = None
    held_out: HeldOutCurves | None = None
    communities: Grouping | None = None


@dataclass
class _Scoring:
    model: Model
    outputs: Outputs
    parts: Parts
    regions: Regions | None
    scores: dict[str, Score] = field(default_factory=dict)
    by_score: dict[str, np.ndarray] = field(default_factory=dict)
    found: Evaluation = field(default_factory=Evaluation)

    @property
    def scored_labels(self) -> np.ndarray | None:
        """A model that saw labels is scored on the others alone, and one that saw fewer links on none."""
        labels = self.parts.hidden_labels if self.model.uses_labels else self.parts.truth
        return labels if labels is not None and scores.can_score(labels) and self.parts.held_out is None else None

    def held_out_links(self) -> None:
        if self.outputs.embedding and self.parts.held_out:
            vectors, visible, held_out = self.model.link_vectors(), self.parts.visible, self.parts.held_out
            self.scores |= held_out_scores(vectors, self.model.link_rule, visible, held_out)
            self.found.held_out = held_out_precision(vectors, visible, held_out)

    def predictions(self) -> None:
        """The few-labels task, where some true labels were hidden."""
        visible, hidden = self.parts.visible, self.parts.hidden_labels
        self.found.hidden_labels = hidden if self.outputs.predictions else None
        if visible.labels is None or not (hidden != UNKNOWN).any() or self.parts.held_out:
            return
        if own := self.outputs.predictions:
            self.scores |= few_labels(own, hidden, OWN, visible, not self.model.is_floor)
        elif self.outputs.embedding:
            found = regressed(self.outputs.embedding.vectors, visible.labels, visible.classes)
            self.scores |= few_labels(found, hidden, REGRESSED, visible)

    def self_check(self) -> None:
        if check := SelfCheck.of(self.outputs.predictions):
            self.scores |= check.scores()

    def classification(self, key: str) -> None:
        if self.outputs.embedding and (labels := self.scored_labels) is not None:
            found = scores.classified(key, self.outputs.embedding.vectors, labels, self.parts.visible.links)
            self.scores[key], self.by_score[key] = found

    def clustering(self) -> None:
        if self.outputs.embedding and (truth := self.parts.truth) is not None and scores.can_score(truth):
            self.found.clusters = scores.clusters(
                self.outputs.embedding.vectors, len(np.unique(truth[truth != UNKNOWN]))
            )
            if (labels := self.scored_labels) is not None:
                self.scores |= scores.clustering(self.found.clusters, labels)

    def conclude(self) -> None:
        if self.by_score and (labels := self.scored_labels) is not None:
            own = self.outputs.predictions
            predicted = own.proba.argmax(axis=1) if own else self.by_score["linear_accuracy"]
            self.found.classified = Classified(predicted, labels, dict(sorted(self.by_score.items())))
        if self.outputs.embedding and self.found.clusters is None:
            vectors = self.outputs.embedding.vectors
            found = self.found.communities
            self.found.clusters = (
                found.members if found else Search(vectors, self.parts.visible.adjacency).best().members(vectors)
            )

    def communities(self) -> None:
        """Not for a model that makes predictions, as its embedding has seen labels."""
        own, labels = self.outputs.communities, self.scored_labels
        if self.outputs.embedding and not self.outputs.predictions:
            vectors, regions, stability = self.outputs.embedding.vectors, self.regions, None
            if regions is None:
                search = Search(vectors, self.parts.visible.adjacency)
                regions = search.best()
                stability = search.stability(regions)
            found, where = Grouping(regions.members(vectors), regions), "in the embedding"
            others = f"{STABILITY_SEEDS} more searches of the embedding, each on a random half of the nodes"
        elif own:
            found, where = Grouping(own.members), "by the model"
            stability, others = own.stability, "the model's searches from other seeds"
        else:
            return
        self.found.communities = found
        source = f"{community_count(found.members):,} communities, found {where} without labels."
        if own and own.told:
            source += f" It was told to look for {own.told:,}."
        self.scores["modularity"] = scores.above_chance(
            modularity(self.parts.visible.adjacency, found.members),
            f"{source} The share of the links' weight inside them, less what the degrees alone would put there.",
        )
        if stability is not None:
            self.scores["stability"] = scores.above_chance(
                stability, f"{source} Their mean AMI with those of {others}."
            )
        if labels is not None:
            self.scores["ami"] = scores.against_labels(found.members, labels, source)
            if own and own.told == len(self.parts.visible.classes):
                self.scores |= scores.clustering(own.members, labels, "its own communities, told the number of classes")
            if own and own.block_rates is not None:
                quality = modularity(self.parts.visible.adjacency, own.members)
                source = f"The block model's {community_count(own.members):,} modules, of modularity {quality:.2f}."
                self.scores["module_ami"] = scores.against_labels(own.members, labels, source)

    def reconstruction(self) -> None:
        if not self.outputs.embedding:
            return
        visible = self.parts.visible
        drawn = self.model.drawn_links(visible, ranked_nodes(visible.n_nodes), np.random.default_rng(0))
        if found := reconstruct(self.outputs.embedding.vectors, visible, drawn):
            self.scores["reconstruction"], self.found.reconstruction = found.score, found


def evaluate(
    model: Model,
    outputs: Outputs,
    parts: Parts,
    listener: Callable[[dict[str, Score]], None],
    regions: Regions | None = None,
) -> tuple[dict[str, Score], Evaluation]:
    """The listener hears the scores so far after each stage, and may raise to end the run.

    regions: an earlier run's, to keep.
    """
    run = _Scoring(model, outputs, replace(parts, visible=parts.visible.without_negative_links()), regions)

    def so_far() -> dict[str, Score]:
        """In one order, whichever stage ends first. The self-check's keep theirs, as it says which to go by."""
        places = {key: at for at, key in enumerate(scores.TITLES)}
        return dict(sorted(run.scores.copy().items(), key=lambda item: places[KEYS[0] if item[0] in KEYS else item[0]]))

    def perform(stage: Callable[[], None]) -> None:
        with unchecked():
            stage()
        listener(so_far())

    # What a card shows comes first.
    linear, svm = (partial(run.classification, key) for key in scores.CLASSIFIERS)
    stages: list[Any] = [run.held_out_links, run.predictions, run.self_check, run.communities, linear, run.clustering]
    with on_cores():
        each(perform, [*stages, run.reconstruction, svm])
        run.conclude()
    return so_far(), run.found
