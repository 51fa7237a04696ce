"""Large synthetic networks of the shapes that users bring. python benchmarks/shapes.py SHAPE NODES keeps one."""

import sys
from collections.abc import Callable

import numpy as np

import netemb
from netemb import Network
from netemb.core.attributes import Block
from netemb.core.matrices import finite_csr, from_pairs


def hubs(count: int) -> Network:
    """Eight planted blocks with topic words, and degrees that follow a power law of exponent 2.3."""
    network, random = netemb.planted(count, mean_degree=0), np.random.default_rng(1)
    labels, activity = np.asarray(network.labels), random.pareto(1.3, count).clip(max=count / 50) + 1
    ends = random.choice(count, (5 * count, 2), p=activity / activity.sum())
    is_inside = random.random(len(ends)) < 0.8
    for label in range(8):
        members, wanted = np.flatnonzero(labels == label), is_inside & (labels[ends[:, 0]] == label)
        ends[wanted, 1] = random.choice(members, wanted.sum(), p=activity[members] / activity[members].sum())
    return network.replace(adjacency=from_pairs(ends, count), directed=False)


def vectors(count: int, width: int = 768) -> Network:
    network, random = netemb.planted(count), np.random.default_rng(1)
    rows = random.standard_normal((count, width), np.float32)
    rows += 0.1 * random.standard_normal((8, width), np.float32)[network.labels]
    return network.replace(attributes=rows)


def table(count: int, width: int = 50) -> Network:
    """Three fifths of its columns are measurements, and the rest have ten categories each."""
    network, random, measured = netemb.planted(count), np.random.default_rng(1), 3 * width // 5
    numbers = random.lognormal(size=(count, measured)) + random.random((8, measured))[network.labels]
    codes = 10 * np.arange(width - measured) + random.integers(10, size=(count, width - measured))
    pairs = np.column_stack([np.arange(count).repeat(width - measured), codes.ravel()])
    categories = finite_csr(from_pairs(pairs, count)[:, : 10 * (width - measured)], "")
    return network.replace(attributes=[Block("numbers", finite_csr(numbers, "")), Block("categories", categories)])


SHAPES: dict[str, Callable[[int], Network]] = {
    "planted": netemb.planted,
    "four times the links": lambda count: netemb.planted(count, mean_degree=40),
    "hubs": hubs,
    "hubs without attributes": lambda count: hubs(count).replace(attributes=None),
    "768 dense attributes": vectors,
    "50 mixed columns": table,
    # No estimate was fitted to these three.
    "links without communities": lambda count: netemb.planted(count, inside=0.125),
    "300 dense attributes, with hubs": lambda count: hubs(count).replace(attributes=vectors(count, 300).blocks),
    "150 mixed columns": lambda count: table(count, 150),
}

if __name__ == "__main__":
    netemb.keep(SHAPES[sys.argv[1]](int(sys.argv[2])), f"{sys.argv[1]} {sys.argv[2]}")
