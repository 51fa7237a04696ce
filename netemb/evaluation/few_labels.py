"""Predictions from a few known labels, scored on the hidden ones beside the best trivial rule."""

import numpy as np
from sklearn import metrics

from netemb.core.cores import on_cores
from netemb.core.labels import class_sizes
from netemb.core.network import Network
from netemb.evaluation.scores import Score
from netemb.features.linear import linear_probabilities, standard_rows
from netemb.models import propagated
from netemb.models.outputs import Predictions

OWN, REGRESSED = "The model's own predictions", "Logistic regression on the embedding"


def regressed(embedding: np.ndarray, seen: np.ndarray, classes: list[str]) -> Predictions:
    """What a model that gives only an embedding is scored on, when some labels are hidden."""
    with on_cores():
        return Predictions(linear_probabilities(standard_rows(embedding), seen, len(classes)), classes, seen)


def verdicts(predictions: Predictions) -> np.ndarray:
    """Each node's likeliest class, among those that the model was shown."""
    shown = class_sizes(predictions.seen, len(predictions.classes)) > 0
    return np.where(shown, predictions.proba, -1).argmax(axis=1)


def few_labels(
    predictions: Predictions, hidden: np.ndarray, source: str, network: Network, with_propagation: bool = True
) -> dict[str, Score]:
    """Score them on the `hidden` labels alone, which are -1 elsewhere."""
    nodes, sought = np.flatnonzero(hidden >= 0), predictions.sought_class
    truth, sizes = hidden[nodes], class_sizes(predictions.seen, len(predictions.classes))
    method = f"{source} from {sizes.sum():,} known labels, scored on the {len(nodes):,} that it did not see."
    guesses = {"majority class": np.full(len(nodes), sizes.argmax())}
    degrees = network.degrees[nodes]
    rankings = {"chance": np.zeros(len(nodes)), "most links": degrees, "fewest links": -degrees}
    visible = network.replace(labels=predictions.seen, classes=predictions.classes)
    if with_propagation and (spread := propagated(visible, predictions.ranked)):
        guesses["label propagation"] = verdicts(spread)[nodes]
        rankings["label propagation"] = spread.proba[nodes, sought or 0]

    scores, ours = {}, verdicts(predictions)[nodes]
    for average in ("micro", "macro"):
        rules = {name: metrics.f1_score(truth, guess, average=average) for name, guess in guesses.items()}
        scores[f"{average}_f1"] = Score.against(metrics.f1_score(truth, ours, average=average), rules, method)
    if sought is not None and 0 < (wanted := truth == sought).mean() < 1:
        for key, measure in (
            ("roc_auc", metrics.roc_auc_score),
            ("average_precision", metrics.average_precision_score),
        ):
            rules = {name: measure(wanted, ranking) for name, ranking in rankings.items()}
            scores[key] = Score.against(measure(wanted, predictions.proba[nodes, sought]), rules, method)
    return scores
