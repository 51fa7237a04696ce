"""Score a fitted model by whichever parts of the protocol its network and split allow."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from netemb.core.network import UNKNOWN
from netemb.evaluation import scores
from netemb.evaluation.links import held_out_precision, held_out_scores
from netemb.evaluation.reconstruction import reconstruct
from netemb.evaluation.scores import Score
from netemb.evaluation.splits import Parts
from netemb.features.linear import linear_probabilities, standard_rows
from netemb.models.base import Model
from netemb.models.baselines.label_propagation import LabelPropagation
from netemb.models.influence.model import InfluenceModel
from netemb.models.semi_supervised import SemiSupervisedModel


@dataclass
class Evaluation:
    scores: dict[str, Score] = field(default_factory=dict)
    arrays: dict[str, Any] = field(default_factory=dict)


def evaluate(model: Model, parts: Parts, checkpoint: Callable[[], None]) -> Evaluation:
    """`checkpoint` is called between stages, and may raise to end the run."""
    evaluation = Evaluation()
    for stage in (_held_out_links, _predictions, _embedding, _reconstruction):
        checkpoint()
        # More threads only wait for each other on products this small, and each count rounds differently.
        with threadpool_limits(1):
            stage(model, parts, evaluation)
    return evaluation


def _held_out_links(model: Model, parts: Parts, into: Evaluation) -> None:
    if parts.held_out is not None:
        vectors = model.link_vectors()
        into.scores |= held_out_scores(vectors, model.link_rule, parts.visible, parts.held_out)
        into.arrays |= held_out_precision(vectors, parts.visible, parts.held_out)


def _predictions(model: Model, parts: Parts, into: Evaluation) -> None:
    """The few-labels task, where some true labels were hidden."""
    seen, classes = parts.visible.labels, parts.visible.classes
    if seen is None:
        return
    hidden = parts.hidden_labels
    into.arrays |= {"classes": np.array(classes, str), "seen_labels": seen, "hidden_labels": hidden}
    if not (hidden != UNKNOWN).any() or parts.held_out is not None:
        return
    if not isinstance(model, SemiSupervisedModel):
        proba = linear_probabilities(standard_rows(model.embedding_), seen, len(classes))
        into.scores |= scores.few_labels(proba, seen, hidden, "Logistic regression on the embedding")
        return
    into.scores |= scores.few_labels(model.proba_, seen, hidden, "The model's own predictions")
    if isinstance(model, InfluenceModel):
        floor = LabelPropagation().fit(parts.visible).proba_
        for key, score in scores.few_labels(floor, seen, hidden, "").items():
            into.scores[key] = replace(into.scores[key], floor=score.value, floor_name="label propagation")


def _embedding(model: Model, parts: Parts, into: Evaluation) -> None:
    """Classification and clustering. A model that saw labels is scored on the others alone."""
    truth = np.full(parts.visible.n_nodes, UNKNOWN) if parts.truth is None else parts.truth
    scored = parts.hidden_labels if model.uses_labels else truth
    count = len(np.unique(truth[truth != UNKNOWN])) if scores.can_score(truth) else scores.CLUSTERS_WITHOUT_LABELS
    found = into.arrays["clusters"] = scores.clusters(model.embedding_, count)
    if scores.can_score(scored) and parts.held_out is None:
        accuracies, predicted = scores.classification(model.embedding_, scored)
        into.scores |= accuracies | scores.clustering(found, scored)
        if isinstance(model, SemiSupervisedModel):
            predicted = model.proba_.argmax(axis=1)
        into.arrays |= {"predicted": predicted, "scored_labels": scored}


def _reconstruction(model: Model, parts: Parts, into: Evaluation) -> None:
    if found := reconstruct(model.embedding_, parts.visible):
        into.scores["reconstruction"] = found.score
        into.arrays |= {name: getattr(found, name) for name in ("ks", "precision", "degrees", "true_degrees")}
