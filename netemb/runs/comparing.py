"""Two runs' scores on the same nodes. One that saw labels is scored only on the others, so its rival must be too."""

from dataclasses import dataclass, replace

import numpy as np

from netemb.core.labels import labelled_by_column
from netemb.core.network import UNKNOWN, Network
from netemb.evaluation import scores
from netemb.evaluation.few_labels import OWN, REGRESSED, few_labels, regressed, verdicts
from netemb.evaluation.scores import Score
from netemb.models import model_class
from netemb.models.outputs import Predictions
from netemb.runs.predictions import scored_predictions
from netemb.runs.result import Result

_FROM_FEW = ("micro_f1", "macro_f1", "roc_auc", "average_precision")
_ON_LABELS = ("linear_accuracy", "svm_accuracy", "cluster_accuracy", "nmi", "ami", "module_ami", *_FROM_FEW)


@dataclass(frozen=True, eq=False)
class Matched:
    """One run's scores, for setting against one other run's. shared: the nodes, where not all of its own were taken.

    outcomes: by score, the nodes that were judged, their true classes, and whether each was predicted rightly.
    """

    scores: dict[str, Score]
    shared: int | None = None
    outcomes: dict[str, tuple[np.ndarray, np.ndarray, np.ndarray]] | None = None
    classes: list[str] | None = None


def matched(result: Result, other: Result, network: Network) -> Matched:
    stored = result.record.scores
    if result.record.spec.split.hold_out_links:
        return Matched(stored)
    (own, classes), (theirs, their_classes) = _scored_labels(result, network), _scored_labels(other, network)
    found, truth = {key: score for key, score in stored.items() if key not in _ON_LABELS}, np.minimum(own, theirs)
    if classes != their_classes or (truth == UNKNOWN).all():
        return Matched(found)
    network, is_same, guesses = network.without_negative_links(), np.array_equal(own, theirs), {}
    also = f" Both sides are scored on the same nodes, among the {np.count_nonzero(truth >= 0):,} that neither saw."

    for key, predicted in _by_score(result).items():
        guesses[key] = np.where(_by_score(other).get(key, predicted) >= 0, predicted, UNKNOWN)
        if not is_same and (np.minimum(guesses[key], truth) >= 0).any():
            found[key] = scores.accuracy(guesses[key], truth, network.links, stored[key].method + also)
    if not is_same and (members := _clusters(result)) is not None and "nmi" in stored:
        for key, score in scores.clustering(members, truth).items():
            found[key] = replace(score, method=stored[key].method + also)
    if not is_same and (grouping := result.evaluation.communities) and "ami" in stored:
        found["ami"] = replace(scores.against_labels(grouping.members, truth, ""), method=stored["ami"].method + also)
    if predictions := _from_few_labels(result, other, network):
        guesses["micro_f1"], source = verdicts(predictions), OWN if result.outputs.predictions else REGRESSED
        if not (is_same and "micro_f1" in stored):
            found |= few_labels(predictions, truth, source, network, not model_class(result.record.spec.model).is_floor)

    judged = {key: np.flatnonzero(np.minimum(guess, truth) >= 0) for key, guess in guesses.items()}
    outcomes = {key: (nodes, truth[nodes], guesses[key][nodes] == truth[nodes]) for key, nodes in judged.items()}
    return Matched(found | stored if is_same else found, None if is_same else np.sum(truth >= 0), outcomes, classes)


def _scored_labels(result: Result, network: Network) -> tuple[np.ndarray, list[str]]:
    """The true classes of the nodes whose labels the run did not see, -1 elsewhere; and the classes' names."""
    spec, hidden = result.record.spec, result.evaluation.hidden_labels
    if result.outputs.predictions and hidden is not None:
        return hidden, result.outputs.predictions.classes
    if spec.split.known is not None and not spec.applied_from:
        parts = replace(spec.split, hold_out_links=False).apply(network, spec.seed)
        return parts.hidden_labels, parts.visible.classes
    network = network if spec.split.column is None else labelled_by_column(network, spec.split.column)
    return np.full(network.n_nodes, UNKNOWN) if network.labels is None else network.labels, network.classes


def _by_score(result: Result) -> dict[str, np.ndarray]:
    """Version 1 kept only the linear classifier's predictions, and only for a model without its own."""
    if not (classified := result.evaluation.classified):
        return {}
    return classified.by_score or ({} if result.outputs.predictions else {"linear_accuracy": classified.predicted})


def _clusters(result: Result) -> np.ndarray | None:
    own = result.outputs.communities
    return result.evaluation.clusters if result.outputs.embedding or not own else own.members


def _from_few_labels(result: Result, other: Result, network: Network) -> Predictions | None:
    """An embedding that was given no few labels gets the other run's."""
    if "micro_f1" in result.record.scores:
        return scored_predictions(result, network)[0]
    if not result.outputs.embedding or "micro_f1" not in other.record.scores:
        return None
    theirs = scored_predictions(other, network)[0]
    return regressed(result.embedding, theirs.seen, theirs.classes) if theirs.ranked_class is None else None
