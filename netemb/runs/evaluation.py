"""Score a fitted model by whichever parts of the protocol its network and split allow."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from sklearn.preprocessing import normalize
from threadpoolctl import threadpool_limits

from netemb.analysis import scores
from netemb.analysis.links import held_out_precision, held_out_scores
from netemb.analysis.reconstruction import reconstruct
from netemb.analysis.scores import Score
from netemb.data.splits import Parts
from netemb.models.base import Model
from netemb.network import UNKNOWN


@dataclass
class Evaluation:
    scores: dict[str, Score] = field(default_factory=dict)
    arrays: dict[str, Any] = field(default_factory=dict)


def evaluate(model: Model, parts: Parts, checkpoint: Callable[[], None]) -> Evaluation:
    """`checkpoint` is called between stages, and may raise to end the run."""
    evaluation = Evaluation()
    for stage in (_held_out_links, _labels, _reconstruction):
        checkpoint()
        stage(model, parts, evaluation)
    return evaluation


def _held_out_links(model: Model, parts: Parts, into: Evaluation) -> None:
    if parts.held_out is not None:
        vectors = normalize(model.embedding_)
        into.scores |= held_out_scores(vectors, "cosine similarity", parts.visible, parts.held_out)
        into.arrays |= held_out_precision(vectors, parts.visible, parts.held_out)


# Thousands of tiny products: more threads only wait for each other.
@threadpool_limits.wrap(limits=1)
def _labels(model: Model, parts: Parts, into: Evaluation) -> None:
    embedding, seen, n_classes = model.embedding_, parts.visible.labels, len(parts.visible.classes)
    if parts.truth is None or seen is None:
        into.arrays["clusters"] = scores.clusters(embedding, scores.CLUSTERS_WITHOUT_LABELS)
        return
    hidden = np.where(seen == UNKNOWN, parts.truth, UNKNOWN)
    scored = hidden if model.uses_labels else parts.truth
    into.arrays["scored_labels"] = scored

    if (hidden != UNKNOWN).any() and parts.held_out is None:
        proba = scores.linear_probabilities(scores.standard_rows(embedding), seen, n_classes)
        into.scores |= scores.few_labels(proba, seen, hidden, "Logistic regression on the embedding")

    count = len(np.unique(parts.truth[parts.truth != UNKNOWN]))
    found = scores.clusters(embedding, count if scores.can_score(parts.truth) else scores.CLUSTERS_WITHOUT_LABELS)
    into.arrays["clusters"] = found
    if scores.can_score(scored) and parts.held_out is None:
        accuracies, into.arrays["predicted"] = scores.classification(embedding, scored)
        into.scores |= accuracies | scores.clustering(found, scored)


def _reconstruction(model: Model, parts: Parts, into: Evaluation) -> None:
    if found := reconstruct(model.embedding_, parts.visible):
        into.scores["reconstruction"] = found.score
        into.arrays |= {name: getattr(found, name) for name in ("ks", "precision", "degrees", "true_degrees")}
