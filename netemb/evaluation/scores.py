"""The scoring protocol for nodes. Every score lies between 0 and 1, and comes with its floor and method."""

import warnings
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.optimize import linear_sum_assignment
from sklearn import metrics
from sklearn.base import clone
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import StratifiedKFold
from sklearn.svm import SVC

from netemb.core.labels import class_sizes, only_class
from netemb.core.sampling import sample, sample_note
from netemb.features.linear import linear_classifier, standard_rows
from netemb.graph.partitions import agreement
from netemb.models.outputs import Predictions

FOLDS = 10
# Past these sizes a random sample is scored, so that scoring never dwarfs training.
MAX_SVM_NODES = 3_500
MAX_LINEAR_NODES = 25_000
MAX_KMEANS_NODES = 25_000
MAX_CLASSES = 200
LOWER_IS_BETTER = ("calibration_error",)
# These describe a run's communities. More of them does not make it the better model.
DESCRIPTIVE = ("modularity", "stability", "module_ami")

TITLES = {
    "micro_f1": "Micro-F1",
    "macro_f1": "Macro-F1",
    "roc_auc": "ROC-AUC",
    "auc": "Held-out link AUC",
    "average_precision": "Average precision",
    "cv_accuracy": "Self-check accuracy",
    "cv_roc_auc": "Self-check ROC-AUC",
    "cv_average_precision": "Self-check average precision",
    "calibration_error": "Calibration error",
    "linear_accuracy": "Linear accuracy",
    "svm_accuracy": "SVM accuracy",
    "ami": "Community AMI",
    "cluster_accuracy": "Accuracy, true count",
    "nmi": "NMI, true count",
    "reconstruction": "Links reconstructed",
    "modularity": "Modularity",
    "stability": "Community stability",
    "module_ami": "Module AMI",
}


@dataclass(frozen=True)
class Score:
    """interval, floor_interval: 95% intervals, where the score has them."""

    value: float
    floor: float
    floor_name: str
    method: str
    interval: tuple[float, float] | None = None
    floor_interval: tuple[float, float] | None = None


def majority_share(labels: np.ndarray) -> float:
    return float(np.bincount(labels).max() / len(labels))


def cross_validated(classifier: Any, rows: np.ndarray, labels: np.ndarray, n_jobs: int = 1) -> np.ndarray:
    """Each node's class, as predicted by the stratified fold that left it out."""
    folds = StratifiedKFold(min(FOLDS, np.bincount(labels).max()), shuffle=True, random_state=0)
    predicted = np.empty_like(labels)

    def predict(fold: tuple[np.ndarray, np.ndarray]) -> None:
        train, test = fold
        if only_class(np.bincount(labels[train])) is None:
            predicted[test] = clone(classifier).fit(rows[train], labels[train]).predict(rows[test])
        else:
            predicted[test] = labels[train[0]]

    with warnings.catch_warnings(), ThreadPoolExecutor(n_jobs) as pool:
        # scikit-learn warns of a class smaller than the number of folds, which is ordinary here.
        warnings.simplefilter("ignore", UserWarning)
        list((pool.map if n_jobs > 1 else map)(predict, folds.split(rows, labels)))
    return predicted


def can_score(labels: np.ndarray) -> bool:
    """Whether these labels, -1 where unknown, have classes to tell apart and nodes to leave out."""
    sizes = np.bincount(labels[labels >= 0], minlength=1)
    return bool(2 <= np.count_nonzero(sizes) <= MAX_CLASSES and sizes.max() >= 2)


def classification(embedding: np.ndarray, labels: np.ndarray, n_jobs: int = 1) -> tuple[dict[str, Score], np.ndarray]:
    """Linear and SVM accuracy, and the linear classifier's prediction per node (-1 where not scored)."""
    rows, labelled = standard_rows(embedding), np.flatnonzero(labels >= 0)
    scores, predictions = {}, {}
    for key, name, classifier, limit in (
        ("linear_accuracy", "Logistic regression", linear_classifier(), MAX_LINEAR_NODES),
        ("svm_accuracy", "RBF SVM", SVC(C=10), MAX_SVM_NODES),
    ):
        nodes = labelled[sample(len(labelled), limit)]
        predicted = predictions[key] = np.full(len(labels), -1)
        predicted[nodes] = cross_validated(classifier, rows[nodes], labels[nodes], n_jobs)
        scores[key] = Score(
            float(np.mean(predicted[nodes] == labels[nodes])),
            majority_share(labels[nodes]),
            "majority class",
            f"{name} (C = 10), stratified cross-validation in up to {FOLDS} folds, "
            f"on {sample_note(len(nodes), len(labelled), 'labelled nodes')}.",
        )
    return scores, predictions["linear_accuracy"]


def clusters(embedding: np.ndarray, count: int) -> np.ndarray:
    """Each node's k-means cluster."""
    kmeans = KMeans(min(count, len(embedding)), n_init=10, random_state=0)
    with warnings.catch_warnings():
        # Fewer distinct rows than clusters leaves some clusters empty, which does no harm.
        warnings.simplefilter("ignore", ConvergenceWarning)
        return kmeans.fit(embedding[sample(len(embedding), MAX_KMEANS_NODES)]).predict(embedding)


def matched_accuracy(labels: np.ndarray, found: np.ndarray) -> float:
    """Accuracy under the best one-to-one matching of clusters to classes."""
    table = metrics.cluster.contingency_matrix(labels, found)
    return float(table[linear_sum_assignment(table, maximize=True)].sum() / len(labels))


def clustering(found: np.ndarray, labels: np.ndarray) -> dict[str, Score]:
    """The paper's protocol, for what `clusters` found when it was told the number of classes."""
    fitted_on = sample_note(min(len(found), MAX_KMEANS_NODES), len(found), "nodes")
    method = (
        f"As in the NetVAE paper: k-means told the true number of classes, best of 10 starts, fitted on {fitted_on}"
    )
    found, labels = found[labels >= 0], labels[labels >= 0]
    shuffled = np.random.default_rng(0).permutation(found)
    return {
        key: Score(float(measure(labels, found)), float(measure(labels, shuffled)), "chance", f"{method}; {how}.")
        for key, measure, how in (
            ("cluster_accuracy", matched_accuracy, "accuracy after matching clusters to classes"),
            ("nmi", metrics.normalized_mutual_info_score, "normalised mutual information with the classes"),
        )
    }


def above_chance(value: float, method: str) -> Score:
    """For a measure that chance leaves at 0."""
    return Score(max(value, 0.0), 0.0, "chance", method + f" It is {value:.3f}, no better than chance." * (value < 0))


def against_labels(members: np.ndarray, labels: np.ndarray, source: str) -> Score:
    method = f"{source} Adjusted mutual information with the classes, which corrects for the count."
    return above_chance(agreement(labels[labels >= 0], members[labels >= 0]), method)


def few_labels(predictions: Predictions, hidden: np.ndarray, source: str) -> dict[str, Score]:
    """Score them on the `hidden` labels alone, which are -1 elsewhere."""
    nodes, proba, sought = np.flatnonzero(hidden >= 0), predictions.proba, predictions.sought_class
    truth, sizes = hidden[nodes], class_sizes(predictions.seen, proba.shape[1])
    method = f"{source} from {sizes.sum():,} known labels, scored on the {len(nodes):,} that it did not see."
    scores = {}
    guesses = (np.where(sizes > 0, proba[nodes], -1).argmax(axis=1), np.full(len(nodes), sizes.argmax()))
    for average in ("micro", "macro"):
        ours, floor = (float(metrics.f1_score(truth, guess, average=average)) for guess in guesses)
        scores[f"{average}_f1"] = Score(ours, floor, "majority class", method)
    if sought is not None and 0 < (wanted := truth == sought).mean() < 1:
        ranking = proba[nodes, sought]
        scores["roc_auc"] = Score(float(metrics.roc_auc_score(wanted, ranking)), 0.5, "chance", method)
        precision = float(metrics.average_precision_score(wanted, ranking))
        scores["average_precision"] = Score(precision, float(wanted.mean()), "chance", method)
    return scores
