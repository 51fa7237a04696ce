"""With a tenth of the nodes left out of training: applying a run, against a full refit. Name networks to do only some.

A classifier is fitted to the earlier nodes' vectors, and scored on the new nodes'. A tenth of the labels are known.
"""

import sys
from unittest.mock import patch

import numpy as np
from sklearn.preprocessing import normalize

import netemb
from netemb.evaluation.protocol import Evaluation
from netemb.features.linear import linear_classifier

SEEDS = range(20, 25)


def accuracy(old_rows: np.ndarray, new_rows: np.ndarray, old_labels: np.ndarray, new_labels: np.ndarray) -> float:
    centre = old_rows.mean(axis=0)
    classifier = linear_classifier().fit(normalize(old_rows - centre), old_labels)
    return 100 * classifier.score(normalize(new_rows - centre), new_labels)


def measure(network: netemb.Network, key: str, seed: int) -> list[float]:
    """Accuracy when applied, when refitted, and from the mean of a node's neighbours; and the ratio of times."""
    labels, attributes = network.labels, network.attributes
    assert labels is not None
    new, old = np.split(np.random.default_rng(seed).permutation(network.n_nodes), [network.n_nodes // 10])
    whole = network.replace(labels=np.where(np.isin(np.arange(network.n_nodes), old[::9]), labels, -1))
    assert whole.labels is not None
    earlier = netemb.Network(
        network.adjacency[old][:, old],
        None if attributes is None else attributes[old],
        whole.labels[old],
        np.array(network.names)[old],
        network.classes,
        vocabulary=network.vocabulary,
    )
    run = netemb.train(earlier, key, seed)
    applied, refit, trained = run.apply(whole).result, netemb.train(whole, key, seed).result, run.result.embedding
    neighbours = normalize(network.links[new][:, old], "l1") @ trained
    pairs = [(trained, applied.embedding[new]), (refit.embedding[old], refit.embedding[new]), (trained, neighbours)]
    return [
        *(accuracy(*pair, labels[old], labels[new]) for pair in pairs),
        refit.record.seconds / applied.record.seconds,
    ]


# The runs' own scores would take most of the time, and are not used.
with patch("netemb.runs.runner.evaluate", return_value=({}, Evaluation())):
    for name in sys.argv[1:] or ("cora", "pubmed"):
        network = netemb.load(name)
        for key in [key for key, kind in netemb.MODELS.items() if kind.State]:
            means = np.mean([measure(network, key, seed) for seed in SEEDS], axis=0)
            print(name, key, "applied {:.1f}, refit {:.1f}, neighbours {:.1f}; {:.1f} times quicker".format(*means))
