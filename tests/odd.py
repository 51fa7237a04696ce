"""Odd networks, and models that train in a moment."""

import networkx as nx
import numpy as np
from scipy import sparse

from netemb import MODELS, Network

QUICK = {"steps": 3, "epochs": 2, "rounds": 1, "walks": 1, "walk_length": 5, "sweeps": 1, "starts": 2}
REFUSABLE = {
    "one node": Network([[0]]),
    "two nodes": Network([[0, 1], [1, 0]], labels=[0, -1]),
    "no links": Network(np.zeros((4, 4)), np.eye(4), [0, 1, 0, -1]),
    "no labels": Network(np.eye(30, k=1)),
    "no known labels": Network(np.eye(30, k=1), labels=np.full(30, -1)),
}


def quick(key, **more):
    kind = MODELS[key]
    return kind(**{name: value for name, value in QUICK.items() if name in kind.parameters()}, **more)


def odd_networks():
    ring, labels = nx.to_scipy_sparse_array(nx.cycle_graph(12)), np.arange(12) % 2
    spread = np.random.default_rng(0).normal(size=(12, 3))
    return {
        "complete": Network(np.ones((9, 9)), np.eye(9), np.arange(9) % 3),
        "star": Network(
            nx.to_scipy_sparse_array(nx.star_graph(4999)),
            None,
            np.where(np.arange(5000) < 600, np.arange(5000) % 3 - 1, -1),
        ),
        "components and unlinked": Network(sparse.block_diag([ring, ring, [[0]], [[0]]]), None, np.arange(26) % 3 - 1),
        "constant": Network(ring, np.full((12, 3), 7), labels),
        "zero": Network(ring, np.zeros((12, 3)), labels),
        "negative": Network(ring, -np.abs(spread), labels),
        "huge": Network(ring * 1e200, spread * 1e300, labels),
        "largest": Network(ring * 1.7e308, np.sign(spread) * 1.7e308, labels),
        "tiny": Network(ring * 5e-324, spread * 1e-310, labels),
        "signed": Network(
            np.roll(np.eye(12), 1, 1) - np.roll(np.eye(12), 5, 1), np.tile(spread, 7), labels, kinds="ab" * 6
        ),
        "one class": Network(ring, spread, np.zeros(12)),
        "a class of one": Network(ring, spread, np.arange(12) == 0),
    }


def learned(model):
    """What a fitted model says of each node."""
    outputs = model.outputs()
    if outputs.predictions and not outputs.embedding:
        return outputs.predictions.proba
    return outputs.embedding.vectors if outputs.embedding else np.eye(len(model.members_))[outputs.communities.members]
