"""The scoring protocol for nodes. Every score lies between 0 and 1, and comes with its floor and method."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.optimize import linear_sum_assignment
from sklearn import metrics
from sklearn.cluster import KMeans
from sklearn.preprocessing import normalize

from netemb.core.cores import by_rows, on_cores
from netemb.core.matrices import TALL, entry_rows
from netemb.core.sampling import sample, sample_note
from netemb.evaluation.classifiers import FOLDS, by_regression, by_svm
from netemb.graph.partitions import agreement

# Past these sizes a random sample is scored, so that scoring never dwarfs training.
CLASSIFIERS = {
    "linear_accuracy": ("Logistic regression", by_regression, 25_000),
    "svm_accuracy": ("RBF SVM", by_svm, 3_500),
}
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

    @classmethod
    def against(cls, value: float, rules: Mapping[str, float], method: str) -> "Score":
        """Its floor is the best of these trivial rules, by name; of equals, the first."""
        name = max(rules, key=rules.__getitem__)
        return cls(float(value), float(rules[name]), name, method)


def mean_floor(scores: Sequence[Score]) -> tuple[float, str]:
    """Over seeds, in per cent; and the rules that it came from."""
    names = " or ".join(dict.fromkeys(score.floor_name for score in scores))
    return float(100 * np.mean([score.floor for score in scores])), names


def majority_share(labels: np.ndarray) -> float:
    return float(np.bincount(labels).max() / len(labels))


def label_refusal(labels: np.ndarray | None) -> str | None:
    """Why these labels, -1 where unknown, cannot score an embedding, if they cannot."""
    sizes = np.zeros(1) if labels is None else np.bincount(labels[labels >= 0], minlength=1)
    if (count := np.count_nonzero(sizes)) > MAX_CLASSES:
        return f"It has {count:,} classes, and scoring takes up to {MAX_CLASSES}."
    if count < 2:
        return f"It has {'only one class' if count else 'no classes'} to score."
    return "Each of its classes has only one node." if sizes.max() < 2 else None


def can_score(labels: np.ndarray) -> bool:
    return label_refusal(labels) is None


def neighbours_vote(links: sparse.csr_array, labels: np.ndarray) -> np.ndarray:
    """Each node's commonest class among its neighbours in the other folds. Ties go to the larger class."""
    classes, labels = np.unique(labels, return_inverse=True)
    folds, rows = np.random.default_rng(0).permutation(len(labels)) % FOLDS, entry_rows(links).astype(np.int64)
    cells = (rows * len(classes) + labels[links.indices])[folds[rows] != folds[links.indices]]
    votes = np.bincount(cells, minlength=len(labels) * len(classes)).reshape(len(labels), -1)
    return classes[(votes + np.bincount(labels) / (len(labels) + 1)).argmax(axis=1)]


def accuracy(predicted: np.ndarray, labels: np.ndarray, links: sparse.csr_array | None, method: str) -> Score:
    """On the nodes that have both a prediction and a label."""
    nodes = np.flatnonzero((predicted >= 0) & (labels >= 0))
    rules = {"majority class": majority_share(labels[nodes])}
    if links is not None:
        rules["neighbours' vote"] = float(
            np.mean(neighbours_vote(links[nodes][:, nodes], labels[nodes]) == labels[nodes])
        )
    return Score.against(np.mean(predicted[nodes] == labels[nodes]), rules, method)


def classified(
    key: str, embedding: np.ndarray, labels: np.ndarray, links: sparse.csr_array | None = None
) -> tuple[Score, np.ndarray]:
    """The accuracy of one of CLASSIFIERS, and its prediction per node (-1 where not scored)."""
    (name, classifier, limit), labelled = CLASSIFIERS[key], np.flatnonzero(labels >= 0)
    nodes, predicted = labelled[sample(len(labelled), limit)], np.full(len(labels), -1, np.int32)
    predicted[nodes] = classifier(normalize(embedding[nodes] - embedding.mean(axis=0), copy=False), labels[nodes])
    method = (
        f"{name} (C = 10), stratified cross-validation in up to {FOLDS} folds, "
        f"on {sample_note(len(nodes), len(labelled), 'labelled nodes')}."
    )
    return accuracy(predicted, labels, links, method), predicted


def clusters(embedding: np.ndarray, count: int) -> np.ndarray:
    """Each node's k-means cluster."""
    kmeans = KMeans(min(count, len(embedding)), n_init=10, random_state=0)
    with on_cores():
        kmeans.fit(embedding[sample(len(embedding), MAX_KMEANS_NODES)])
        return np.concatenate(by_rows(lambda part: kmeans.predict(embedding[part]), len(embedding), TALL))


def matched_accuracy(labels: np.ndarray, found: np.ndarray) -> float:
    """Accuracy under the best one-to-one matching of clusters to classes."""
    table = metrics.cluster.contingency_matrix(labels, found)
    return float(table[linear_sum_assignment(table, maximize=True)].sum() / len(labels))


def clustering(found: np.ndarray, labels: np.ndarray, source: str | None = None) -> dict[str, Score]:
    """The paper's protocol, for as many groups as there are classes. By default, those are from `clusters`."""
    fitted_on = sample_note(min(len(found), MAX_KMEANS_NODES), len(found), "nodes")
    source = source or f"k-means told the true number of classes, best of 10 starts, fitted on {fitted_on}"
    found, labels = found[labels >= 0], labels[labels >= 0]
    rules = {"chance": np.random.default_rng(0).permutation(found), "one cluster": np.zeros_like(found)}
    return {
        key: Score.against(
            measure(labels, found),
            {name: measure(labels, rule) for name, rule in rules.items()},
            f"As in the NetVAE paper: {source}; {how}.",
        )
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
