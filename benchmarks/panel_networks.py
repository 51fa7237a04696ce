"""The networks that NetVAE+ is judged on: the catalogue, and synthetic shapes that users' networks can have."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

import networkx as nx
import numpy as np
from scipy import sparse
from sklearn.datasets import load_breast_cancer, load_digits, load_iris, load_wine

import netemb
from netemb.core.attributes import Block
from netemb.core.matrices import from_pairs
from netemb.datasets.catalogue import CATALOGUE


def noise(count: int, width: int) -> Block:
    return Block.of(sparse.csr_array(np.random.default_rng(7).normal(size=(count, width))))


def block_links(labels: np.ndarray, degree: float, inside: float, tail: float = 3) -> sparse.csr_array:
    """Pareto degrees. A share `inside` of the links is drawn within a class, and the rest anywhere."""
    random, count = np.random.default_rng(1), len(labels)
    activity = 1 + random.pareto(tail, count)
    sources, targets = random.choice(count, (2, int(count * degree / 2)), p=activity / activity.sum())
    for label in np.unique(labels):
        members, kept = np.flatnonzero(labels == label), (labels[sources] == label)
        kept &= random.random(len(sources)) < inside
        targets[kept] = random.choice(members, kept.sum(), p=activity[members] / activity[members].sum())
    return from_pairs(np.column_stack([sources, targets]), count)


def linked(rows: np.ndarray, labels: np.ndarray, degree: float, inside: float, tail: float = 3) -> netemb.Network:
    return netemb.Network(block_links(labels, degree, inside, tail), rows, labels, directed=False)


def measured(width: int, gap: float, degree: float, inside: float, tail: float = 3) -> netemb.Network:
    """Five classes of unequal size, whose means lie about `gap` standard deviations from the centre."""
    random = np.random.default_rng(2)
    labels = random.choice(5, 3000, p=[0.35, 0.25, 0.2, 0.12, 0.08])
    rows = random.normal(size=(5, width))[labels] * gap / width**0.5 + random.normal(size=(3000, width))
    return linked(rows, labels, degree, inside, tail)


def table_rows(load: Callable, degree: float, inside: float, tail: float = 3) -> netemb.Network:
    """A real table from scikit-learn, with synthetic links."""
    table = load()
    return linked(table.data, table.target, degree, inside, tail)


def categories() -> netemb.Network:
    """Four columns of five values. Two tell the class half the time, and two are noise."""
    random = np.random.default_rng(8)
    labels = random.integers(5, size=2500)
    tells = random.random((4, 2500)) < np.array([[0.5], [0.5], [0], [0]])
    values = np.where(tells, labels, random.integers(5, size=(4, 2500)))
    return linked(np.hstack([*np.eye(5)[values]]), labels, 8, 0.5)


def with_noise(network: netemb.Network, width: int = 3) -> netemb.Network:
    return network.replace(attributes=[*network.blocks, noise(network.n_nodes, width)])


def hubs() -> netemb.Network:
    """4,000 nodes in four classes, and three hubs of 2,000 links that pay them no heed."""
    random, network = np.random.default_rng(3), netemb.planted(4000, 4, 8, 0.85)
    spokes = [(hub, node) for hub in range(3) for node in random.choice(4000, 2000, replace=False)]
    return netemb.Network(from_pairs(np.vstack([network.pairs, spokes]), 4000), None, network.labels, directed=False)


def correlations(count: int = 400, signal: float = 0.5, signed: bool = False) -> netemb.Network:
    random = np.random.default_rng(4)
    labels = random.integers(4, size=count)
    series = signal * random.normal(size=(4, 100))[labels] + random.normal(size=(count, 100))
    weights = np.triu(np.corrcoef(series + 0.5 * random.normal(size=100)), 1)
    return netemb.Network(weights if signed else np.abs(weights), None, labels, directed=False)


def chain() -> netemb.Network:
    return netemb.Network(sparse.eye_array(4000, k=1), None, np.arange(4000) // 1000)


def lattice() -> netemb.Network:
    path, (rows, columns) = sparse.eye_array(70, k=1), np.divmod(np.arange(4900), 70)
    return netemb.Network(sparse.kronsum(path, path), None, 2 * (rows // 35) + columns // 35)


def users_and_items() -> netemb.Network:
    random = np.random.default_rng(5)
    labels, popularity = np.arange(3000) % 5, 1 + random.pareto(1.2, 200)
    users = random.integers(2000, size=20_000)
    tastes = np.where(random.random(20_000) < 0.6, labels[users], random.integers(5, size=20_000))
    items = 2000 + 5 * random.choice(200, 20_000, p=popularity / popularity.sum()) + tastes
    kinds = ["user"] * 2000 + ["item"] * 1000
    return netemb.Network(from_pairs(np.column_stack([users, items]), 3000), None, labels, kinds=kinds)


def other_communities() -> netemb.Network:
    """The words follow the classes, and the links' weak communities follow something else."""
    network = netemb.planted(2000, 4)
    return network.replace(adjacency=block_links(np.random.default_rng(6).integers(6, size=2000), 5, 0.4))


def equal_groups(n_nodes: int, count: int, degree: float, inside: float, gap: float = 0) -> netemb.Network:
    """With a gap, they have 50 columns, as in `measured`."""
    random, labels = np.random.default_rng(3), np.arange(n_nodes) % count
    rows = random.normal(size=(count, 50))[labels] * gap / 50**0.5 + random.normal(size=(n_nodes, 50))
    return netemb.Network(block_links(labels, degree, inside), rows if gap else None, labels, directed=False)


def cliques(count: int, size: int) -> netemb.Network:
    links = nx.to_scipy_sparse_array(nx.ring_of_cliques(count, size), range(count * size))
    return netemb.Network(links, None, np.arange(count * size) // size, directed=False)


def sample_file(name: str) -> netemb.Network:
    return netemb.load(Path(os.environ["NETEMB_SAMPLES"]) / name)


SHAPES: dict[str, Callable[[], netemb.Network]] = {
    "hubs": hubs,
    "hubs, noise columns": lambda: with_noise(hubs()),
    "correlations": correlations,
    "signed correlations": partial(correlations, 600, 0.35, True),
    "correlations, noise columns": lambda: with_noise(correlations()),
    "chain": chain,
    "lattice": lattice,
    "users and items": users_and_items,
    "words, random links": partial(netemb.planted, 2000, 4, 6, 0.25),
    "words, links across classes": partial(netemb.planted, 2000, 3, 8, 0.02),
    "words, weak dense links": partial(netemb.planted, 3000, 8, 60, 0.25),
    "words, sparse links": partial(netemb.planted, 3000, 8, 2, 0.85),
    "words, other communities": other_communities,
    "words, noise columns": lambda: with_noise(netemb.planted(2000, 6, 5, 0.6), 10),
    "weak vectors, good links": partial(measured, 100, 1, 10, 0.65),
    "good vectors, weak links": partial(measured, 100, 3, 6, 0.2),
    "few numbers, power law": partial(measured, 4, 1.5, 8, 0.55, 1.3),
    "two numbers, good links": partial(measured, 2, 2, 8, 0.7),
    "three numbers, fair links": partial(measured, 3, 1.5, 12, 0.5, 2),
    "six numbers, dense links": partial(measured, 6, 1.7, 30, 0.45, 2.5),
    "twelve numbers, sparse links": partial(measured, 12, 2.5, 4, 0.75, 1.8),
    "vectors, weak power law": partial(measured, 48, 2.4, 14, 0.3, 1.5),
    "iris, good links": partial(table_rows, load_iris, 8, 0.7),
    "tumours, fair links": partial(table_rows, load_breast_cancer, 6, 0.5),
    "nine numbers, fair links": partial(measured, 9, 2.2, 9, 0.5, 2.2),
    "long vectors, fair links": partial(measured, 384, 2.8, 8, 0.55, 2),
    "five numbers, weak links": partial(measured, 5, 2.8, 5, 0.3),
    "tumours, random links": partial(table_rows, load_breast_cancer, 10, 0),
    "digits, good links": partial(table_rows, load_digits, 12, 0.75, 1.8),
    "categories, fair links": categories,
    "few numbers, random links": partial(measured, 6, 3, 8, 0),
    "digits, middling links": partial(table_rows, load_digits, 5, 0.4),
    "digits, random power law": partial(table_rows, load_digits, 6, 0, 1.3),
    "wine, sparse links": partial(table_rows, load_wine, 3, 0.5),
}
NETWORKS = {name: partial(netemb.load, name) for name in CATALOGUE if ":" not in name} | SHAPES
# NETEMB_SAMPLES is a folder with Newman's copies of these two.
SAMPLES = {name: partial(sample_file, f"{name}.gml") for name in ("polbooks", "polblogs")}

# From 2 groups to 35, which the search for communities was not fitted to.
GROUPS: dict[str, Callable[[], netemb.Network]] = {
    "2 groups": partial(equal_groups, 600, 2, 14, 0.55),
    "2 groups, vectors": partial(equal_groups, 2500, 2, 9, 0.4, 2),
    "3 groups, words": partial(netemb.planted, 250, 3, 4, 0.5, 5),
    "4 small groups": partial(equal_groups, 90, 4, 9, 0.8),
    "6 small groups, vectors": partial(equal_groups, 120, 6, 6, 0.7, 2.5),
    "6 cliques": partial(cliques, 6, 5),
    "7 groups, random links": partial(equal_groups, 900, 7, 6, 0, 4),
    "9 groups, words": partial(netemb.planted, 4000, 9, 5, 0.6, 5),
    "15 groups": partial(equal_groups, 600, 15, 9, 0.7),
    "16 cliques": partial(cliques, 16, 4),
    "35 groups, vectors": partial(equal_groups, 1400, 35, 12, 0.7, 3),
}

# A third, on which none of NetVAE+'s defaults was chosen.
SET_ASIDE = (
    *"scipy-modules cora-ml twitch-en squirrel minesweeper".split(),
    *"bitcoin-otc europe-airports brazil-airports lattice".split(),
    "signed correlations",
    "correlations, noise columns",
    "words, other communities",
    "six numbers, dense links",
    "tumours, fair links",
    "digits, random power law",
    "nine numbers, fair links",
    "long vectors, fair links",
    "five numbers, weak links",
    "tumours, random links",
    "digits, good links",
    "categories, fair links",
)
