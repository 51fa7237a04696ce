"""The influence model's accuracy, ablations, faithfulness and speed. Each part can be named as an argument."""

import sys
import time
from typing import Any

import numpy as np
from memory import peak_megabytes
from sklearn.preprocessing import StandardScaler
from vgae_peer import vgae_seconds

import netemb
from netemb.core.matrices import dense
from netemb.evaluation.scores import few_labels
from netemb.evaluation.splits import Split
from netemb.features.linear import linear_probabilities

SPLITS = 10
NETWORKS = ("cora", "citeseer", "wiki", "usa-airports", "wisconsin")
TWO_VIEWS = {"views": ("links", "structure")}


def mean_scores(network: netemb.Network, model: str | None, **settings: Any) -> dict[str, float]:
    """Over ten splits with 10% of the labels known. No model means logistic regression on the attributes."""
    found = []
    for seed in range(SPLITS):
        parts = Split(known=0.1).apply(network, seed)
        assert parts.visible.labels is not None
        if model:
            proba = netemb.MODELS[model](random_state=seed, **settings).fit(parts.visible).outputs().predictions.proba  # type: ignore[union-attr]
        else:
            assert network.attributes is not None
            rows = StandardScaler().fit_transform(dense(network.attributes))
            proba = linear_probabilities(rows, parts.visible.labels, len(network.classes))
        found.append(few_labels(proba, parts.visible.labels, parts.hidden_labels, ""))
    return {key: round(100 * float(np.mean([scores[key].value for scores in found])), 2) for key in found[0]}


def _rows(rows: dict[str, tuple[str, dict[str, Any]]], names: tuple[str, ...]) -> None:
    networks = [netemb.load(name) for name in names]
    print("Micro-F1:", *names)
    for title, (model, settings) in rows.items():
        print(title, *(mean_scores(network, model, **settings)["micro_f1"] for network in networks), flush=True)


def accuracy() -> None:
    rows: dict[str, tuple[str, dict[str, Any]]] = {
        "label propagation": ("label-propagation", {}),
        "links": ("influence", {"views": ("links",)}),
        "links and structure, no S": ("influence", TWO_VIEWS | {"rounds": 0}),
        "links and structure": ("influence", TWO_VIEWS),
        "all views, no S": ("influence", {"rounds": 0}),
        "all views": ("influence", {}),
    }
    _rows(rows, NETWORKS)


def ablations() -> None:
    changes = {"objective": "skip-gram", "estimator": "regression", "mixing": "regression", "negatives": "global"}
    _rows({f"{name}={value}": ("influence", TWO_VIEWS | {name: value}) for name, value in changes.items()}, NETWORKS)


def faithfulness() -> None:
    """How far a prediction falls after a full refit without three known nodes."""
    network, random = Split(known=0.1).apply(netemb.load("cora"), 0).visible, np.random.default_rng(0)
    assert network.labels is not None
    model, falls = netemb.InfluenceModel().fit(network), []
    for node in random.choice(np.flatnonzero(network.labels < 0), 30, replace=False):
        trace, predicted = model.explain(network.names[node]), model.proba_[node].argmax()
        strongest = [network.index(name) for name in trace.sources.node[trace.sources.label == trace.prediction][:3]]
        for gone in (strongest, random.choice(network.known, 3, replace=False)):
            labels = network.labels.copy()
            labels[gone] = -1
            refit = netemb.InfluenceModel().fit(network.replace(labels=labels))
            falls.append(model.proba_[node, predicted] - refit.proba_[node, predicted])
    print(f"Fall without the top three: {np.mean(falls[::2]):.3f}; without a random three: {np.mean(falls[1::2]):.3f}")


def tolokers() -> None:
    network = netemb.load("tolokers")
    for model in ("influence", "label-propagation", None):
        print("Tolokers,", model or "logistic regression", mean_scores(network, model), flush=True)


def speed() -> None:
    cora, pubmed = (Split(known=0.1).apply(netemb.load(name), 0).visible for name in ("cora", "pubmed"))
    peer = vgae_seconds(cora)
    for attempt in ("first fit, which loads or compiles the kernels", "second fit"):
        start = time.perf_counter()
        netemb.InfluenceModel().fit(cora)
        seconds = time.perf_counter() - start
        print(f"Cora, {attempt}: {seconds:.1f} s, {seconds / peer:.2f} of VGAE's {peer:.1f} s")
    model, start = netemb.InfluenceModel().fit(pubmed), time.perf_counter()
    for node in np.setdiff1d(np.arange(20), pubmed.known)[:10]:
        model.explain(pubmed.names[node])
    print(f"A trace on Pubmed: {(time.perf_counter() - start) / 10:.2f} s")
    print(
        f"Peak memory on Tolokers: {peak_megabytes('train', 'tolokers', '--model', 'influence', '--known', '0.1')} MB"
    )


if __name__ == "__main__":
    for part in (accuracy, ablations, faithfulness, tolokers, speed):
        if part.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            part()
