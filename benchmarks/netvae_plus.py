"""NetVAE+ against the simple rivals, and its communities against Louvain's. It needs `pip install pycleora`.

python benchmarks/netvae_plus.py [PART ...]. The communities also need NETEMB_SAMPLES: see panel_networks.py.
"""

import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from itertools import combinations
from multiprocessing import get_context
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
import pycleora
from panel_networks import GROUPS, NETWORKS, SAMPLES, SET_ASIDE
from sklearn.preprocessing import normalize
from threadpoolctl import threadpool_limits

import netemb
from netemb.evaluation.classifiers import by_regression
from netemb.evaluation.communities import Search
from netemb.evaluation.few_labels import few_labels, regressed
from netemb.evaluation.scores import clustering, clusters
from netemb.evaluation.splits import Split
from netemb.features.linear import standard_rows
from netemb.graph.diffusion import smoothed
from netemb.graph.partitions import agreement, modularity

# No default was chosen on these.
SEEDS = (11, 12, 13)
WEBKB = ["cornell", "texas", "washington", "wisconsin"]
PAPERS = ["cora", "citeseer", "pubmed", "uai2010", "wiki", *WEBKB]
ABLATIONS: dict[str, dict[str, Any]] = {
    "whole": {},
    "no VAE": {"vae_weight": 0, "steps": 1},
    "always": {"trust_links": "always"},
    "never": {"trust_links": "never"},
}
Row = dict[str, float]


def cleora(network: netemb.Network) -> np.ndarray:
    """At its defaults."""
    lines = (f"{source} {target}" for source, target in network.pairs.tolist())
    graph = pycleora.SparseMatrix.from_iterator(lines, "complex::reflexive::node")
    rows = np.zeros((network.n_nodes, (found := pycleora.embed(graph)).shape[1]), np.float32)
    rows[np.array(graph.entity_ids, int)] = found
    return rows


def embedded(network: netemb.Network, seed: int, key: str = "netvae-plus", **settings: Any) -> np.ndarray:
    return netemb.MODELS[key](random_state=seed, **settings).fit(network).embedding_


def nmi(rows: np.ndarray, network: netemb.Network) -> float:
    assert network.labels is not None
    return 100 * clustering(clusters(rows, len(network.classes)), network.labels)["nmi"].value


def micro_f1(rows: np.ndarray | None, network: netemb.Network, share: float, seed: int) -> float:
    """Of a regression on the rows, or without them of label propagation."""
    parts = Split(known=share).apply(network, seed)
    found = (
        netemb.MODELS["label-propagation"]().fit(parts.visible).outputs().predictions
        if rows is None
        else regressed(rows, np.asarray(parts.visible.labels), parts.visible.classes)
    )
    assert found is not None
    return 100 * few_labels(found, parts.hidden_labels, "", parts.visible, False)["micro_f1"].value


def means(rows: Iterable[Row]) -> Row:
    return pd.DataFrame(rows).mean().to_dict()


def table(measure: Callable[[str], Row], names: Iterable[str]) -> pd.DataFrame:
    """Two networks at a time, in fresh processes: a fork would hang on Cleora's threads."""
    names = list(names)
    with ProcessPoolExecutor(2, get_context("spawn"), threadpool_limits, (1,)) as pool:
        found = pd.DataFrame(pool.map(measure, names), index=names)
    print(found.round(1).to_string(), flush=True)
    return found


def _against_rivals(name: str) -> Row:
    network, rows = NETWORKS[name]().without_negative_links(), []
    for seed in SEEDS:
        svd = embedded(network, seed, "svd")
        row = {
            f"SVD {amount}": nmi(normalize(smoothed(svd, network.links, amount)), network) for amount in (0, 0.5, 0.8)
        }
        rows.append(
            row
            | {"NetVAE": nmi(embedded(network, seed, "netvae"), network), "ours": nmi(embedded(network, seed), network)}
        )
    rivals = means(rows) | {"Cleora": nmi(cleora(network), network)}
    ours = rivals.pop("ours")
    return rivals | {"ours": ours, "lead": ours - max(rivals.values()), "attributes": network.n_attributes}


def panel() -> None:
    """NMI, and the lead over the best rival."""
    found = table(_against_rivals, NETWORKS)
    for (has_attributes, aside), part in found.groupby([found.attributes > 0, found.index.isin(SET_ASIDE)]):
        kind = f"{'With' if has_attributes else 'Without'} attributes, {'set aside' if aside else 'designed on'}"
        print(f"{kind}: {len(part)} networks, mean lead {part.lead.mean():.1f}, worst {part.lead.min():.1f}")


def _scores(name: str, settings: dict[str, Any]) -> Row:
    network, rows = netemb.load(name), []
    assert network.labels is not None
    for seed in SEEDS:
        vectors = embedded(network, seed, **settings)
        predicted = by_regression(standard_rows(vectors), network.labels)
        rows.append({"NMI": nmi(vectors, network), "accuracy": 100 * float(np.mean(predicted == network.labels))})
    return means(rows)


def _ablated(name: str) -> Row:
    return {
        f"{title}: {key}": value
        for title, settings in ABLATIONS.items()
        for key, value in _scores(name, settings).items()
    }


def ablation() -> None:
    print("WebKB mean:", table(_ablated, PAPERS).loc[WEBKB].mean().round(1).to_dict())


def links_alone() -> None:
    """Accuracy from half the labels, and seconds, one fit at a time. Cleora may use every core."""
    embedded(netemb.planted(10_000).replace(attributes=None), 0)
    for name in ("facebook", "github", "lastfm"):
        network, found = netemb.load(name).replace(attributes=None), defaultdict(list)
        for seed in SEEDS:
            for title in ("ours", "Cleora"):
                start = time.perf_counter()
                rows = embedded(network, seed) if title == "ours" else cleora(network)
                found[f"{title}, seconds"].append(time.perf_counter() - start)
                found[title].append(micro_f1(rows, network, 0.5, seed))
        print(name, {title: round(float(np.mean(values)), 2) for title, values in found.items()}, flush=True)


def _few_labels(name: str) -> Row:
    network = NETWORKS[name]()
    return means(
        {key: micro_f1(embedded(network, seed, key), network, 0.1, seed) for key in ("netvae-plus", "netvae", "ovae")}
        | {"label propagation": micro_f1(None, network, 0.1, seed)}
        for seed in SEEDS
    )


def shapes() -> None:
    """Micro-F1 from a tenth of the labels."""
    table(
        _few_labels, [name for name in NETWORKS if any(word in name for word in ("hubs", "correl", "chain", "lattice"))]
    )


def _communities(name: str) -> Row:
    network, rows, partitions = (NETWORKS | SAMPLES)[name](), [], []
    assert network.labels is not None
    for seed in SEEDS:
        model, louvain = netemb.NetVAEPlus(random_state=seed).fit(network), np.zeros(network.n_nodes, int)
        for number, nodes in enumerate(nx.community.louvain_communities(nx.Graph(network.adjacency), seed=seed)):
            louvain[list(nodes)] = number
        partitions.append(Search(model.embedding_, network.adjacency).best().members(model.embedding_))
        found = {
            "ours": partitions[-1],
            "true count": clusters(model.embedding_, len(network.classes)),
            "Louvain": louvain,
            "Leiden": netemb.train(network, "leiden", seed).communities,
            "NetVAE's modules": netemb.NetVAE(random_state=seed).fit(network).modules_,
        }
        row = {title: 100 * agreement(network.labels, members) for title, members in found.items()}
        rows.append(row | {"count": partitions[-1].max() + 1, "Q": 100 * modularity(network.adjacency, partitions[-1])})
    return means(rows) | {
        "over seeds": 100 * float(np.mean([agreement(*pair) for pair in combinations(partitions, 2)]))
    }


def communities() -> None:
    """AMI with the classes."""
    names = "karate football polbooks polblogs email-eu lastfm cora citeseer wiki cora-ml scipy-modules pubmed"
    print(table(_communities, names.split()).mean().round(1).to_dict())


def _searched(name: str) -> Row:
    network, row = (NETWORKS | GROUPS)[name]().without_negative_links(), {}
    assert network.labels is not None
    known = network.labels >= 0
    for key in ("netvae-plus", "netvae", "ovae", "svd"):
        rows = embedded(network, SEEDS[0], key)
        found = Search(rows, network.adjacency).best().members(rows), clusters(rows, len(network.classes))
        for title, members in zip((key, f"{key}, true count"), found, strict=True):
            row[title] = 100 * agreement(network.labels[known], members[known])
    return row


def counts() -> None:
    """What not knowing the count costs each model: on the panel, and on shapes that the search was not fitted to."""
    for names in (NETWORKS, GROUPS):
        found = table(_searched, names)
        behind = found.iloc[:, 1::2].to_numpy() - found.iloc[:, ::2].to_numpy()
        print(found.mean().round(1).to_dict(), f"Over 15 points behind: {np.sum(behind > 15)} of {behind.size}")


if __name__ == "__main__":
    for part in (panel, ablation, links_alone, shapes, communities, counts):
        if part.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            part()
