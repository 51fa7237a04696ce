"""The influence model against its rivals, its ablations, its faithfulness and its speed.

python benchmarks/influence.py [PART ...], or: python benchmarks/influence.py rivals [NETWORK ...]
"""

import sys
import time
import warnings
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
from memory import peak_megabytes
from sklearn.ensemble import ExtraTreesClassifier, HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, roc_auc_score
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits
from vgae_peer import vgae_seconds

import netemb
from netemb.core.attributes import Block
from netemb.core.labels import labelled_by_column
from netemb.evaluation.self_check import SelfCheck, calibration_error
from netemb.evaluation.splits import Split
from netemb.features.content import Content
from netemb.features.link_statistics import Links
from netemb.features.profile import Profiler
from netemb.models.influence.profile_view import Described

# No default was chosen on these seeds, or on the networks that are set aside.
SEEDS = range(30, 40)
# Which views are kept was settled with the paper's views on those seeds, so these are scored on others.
TWO_VIEW_SEEDS = range(40, 50)
TARGETS = "bitcoin-otc tolokers minesweeper twitch-en actor squirrel cora citeseer wiki wisconsin".split()
SET_ASIDE = "lastfm github facebook blogcatalog email-eu cora-ml pubmed uai2010 europe-airports texas cornell".split()
NETWORKS = ("cora", "citeseer", "wiki", "usa-airports", "wisconsin")
TWO_VIEWS = {"views": ("links", "structure")}


def splits(network: netemb.Network, seeds: range = SEEDS) -> Iterator[tuple[int, netemb.Network, np.ndarray]]:
    """Each seed, the network with 10% of its labels (60 where few nodes have one), and the hidden labels."""
    share = 0.1 if len(network.known) > network.n_nodes / 2 else 60 / len(network.known)
    for seed in seeds:
        parts = Split(known=share).apply(network, seed)
        yield seed, parts.visible, parts.hidden_labels


def score(proba: np.ndarray, hidden: np.ndarray) -> float:
    """ROC-AUC for two classes, and else accuracy."""
    proba, truth = proba[hidden >= 0], hidden[hidden >= 0]
    return 100 * float(
        roc_auc_score(truth, proba[:, 1]) if proba.shape[1] == 2 else np.mean(proba.argmax(axis=1) == truth)
    )


def fitted(visible: netemb.Network, seed: int, model: str = "influence", **settings: Any) -> Any:
    return netemb.MODELS[model](random_state=seed, **settings).fit(visible)


def _against_rivals(name: str) -> None:
    network, random, found = netemb.load(name), np.random.default_rng(0), defaultdict(list)
    links = Links(network, network.directed)
    content = Content.fit(network, 48, random) if network.blocks else None
    rows = StandardScaler().fit_transform(Described(links, content).rows(Profiler.fit(links, random))[0])
    classifiers = {
        "forest": ExtraTreesClassifier(200, min_samples_leaf=2, max_features=0.3, bootstrap=True, random_state=0),
        "boosting": HistGradientBoostingClassifier(max_iter=60, max_leaf_nodes=8, max_features=0.3, min_samples_leaf=5),
    } | {f"regression, C = {strength}": LogisticRegression(C=strength, max_iter=300) for strength in (0.01, 0.1, 1)}
    for seed, visible, hidden in splits(network, SEEDS if name in TARGETS or network.n_nodes < 1500 else SEEDS[:3]):
        model, key = fitted(visible, seed), "cv_roc_auc" if len(network.classes) == 2 else "cv_accuracy"
        found["ours"].append(score(model.proba_, hidden))
        found["calibration error"].append(100 * calibration_error(model.proba_[hidden >= 0], hidden[hidden >= 0]))
        check = SelfCheck(model.held_out_, network.classes).scores()[key]
        assert check.interval and visible.labels is not None
        found["self-check"].append(100 * check.value)
        found["within its interval"].append(100 * (check.interval[0] <= found["ours"][-1] / 100 <= check.interval[1]))
        found["label propagation"].append(score(fitted(visible, seed, "label-propagation").proba_, hidden))
        for title, classifier in classifiers.items():
            classifier.fit(rows[visible.known], visible.labels[visible.known])
            proba = np.zeros_like(model.proba_)
            proba[:, classifier.classes_] = classifier.predict_proba(rows)
            found[title].append(score(proba, hidden))
    print(f"{name}:", "; ".join(f"{title} {np.mean(values):.1f}" for title, values in found.items()), flush=True)


def rivals() -> None:
    """The classifiers read the model's own profiles."""
    for name in [name for name in sys.argv[2:] if name in TARGETS + SET_ASIDE] or TARGETS + SET_ASIDE:
        with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
            _against_rivals(name)


def hard_cases() -> None:
    found = []
    for seed, visible, hidden in splits(netemb.load("bitcoin-otc")):
        bad = visible.replace(labels=np.where(visible.labels == 0, 0, -1))
        found.append([score(fitted(bad, seed, model).proba_, hidden) for model in ("influence", "label-propagation")])
    print(
        "Bitcoin OTC from its bad accounts alone: ROC-AUC {:.1f}; label propagation {:.1f}".format(*np.mean(found, 0))
    )
    network = labelled_by_column(netemb.load("twitch-en"), "partner")
    noise = Block.of(np.random.default_rng(0).normal(size=(network.n_nodes, 20)))
    for title, version in (
        ("Twitch partners", network),
        ("With noise", network.replace(attributes=[*network.blocks, noise])),
    ):
        precisions = [
            average_precision_score(hidden[hidden >= 0], fitted(visible, seed).proba_[hidden >= 0, 1])
            for seed, visible, hidden in splits(version)
        ]
        print(f"{title}: average precision {100 * np.mean(precisions):.1f}", flush=True)


def _rows(rows: dict[str, dict[str, Any]]) -> None:
    networks = [netemb.load(name) for name in NETWORKS]
    print("Micro-F1:", *NETWORKS)
    for title, settings in rows.items():
        scores = [
            np.mean(
                [
                    score(fitted(visible, seed, **settings).proba_, hidden)
                    for seed, visible, hidden in splits(network, TWO_VIEW_SEEDS)
                ]
            )
            for network in networks
        ]
        print(title, *np.round(scores, 2), flush=True)


def papers_views() -> None:
    _rows(
        {
            "label propagation": {"model": "label-propagation"},
            "links": {"views": ("links",)},
            "links and structure, no S": TWO_VIEWS | {"rounds": 0},
            "links and structure": TWO_VIEWS,
        }
    )


def ablations() -> None:
    changes = {"objective": "skip-gram", "estimator": "regression", "mixing": "regression", "negatives": "global"}
    _rows({f"{name}={value}": TWO_VIEWS | {name: value} for name, value in changes.items()})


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
    for part in (rivals, hard_cases, papers_views, ablations, faithfulness, speed):
        if part.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            part()
