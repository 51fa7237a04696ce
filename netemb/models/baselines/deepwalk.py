"""DeepWalk (Perozzi et al., 2014) and node2vec (Grover and Leskovec, 2016): skip-gram on random walks."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from netemb.core.network import Network
from netemb.graph.walks import walks
from netemb.models.base import Listener, Model, Step
from netemb.models.baselines.skip_gram import NODES_AT_ONCE, SkipGram, in_parts
from netemb.models.parameters import parameter

FIRST_RATE, LAST_RATE = 0.05, 0.0001


@dataclass(eq=False, repr=False, kw_only=True)
class DeepWalk(Model):
    title: ClassVar[str] = "DeepWalk"
    summary: ClassVar[str] = "Treats random walks as sentences, and learns word vectors for the nodes."
    revision: ClassVar[int] = 2

    dimension: int = parameter(64, "Length of each node's vector.", 2, 512)
    walks: int = parameter(10, "Walks from each node.", 1, 200)
    walk_length: int = parameter(40, "Nodes in a walk.", 2, 1000)
    window: int = parameter(10, "How far apart in a walk two nodes still count as a pair.", 1, 50)

    def _biases(self) -> tuple[float, float]:
        return 1.0, 1.0

    def _working_bytes(self, network: Network) -> float:
        per_node = 200 + 16 * self.dimension + 4 * self.walk_length
        return network.n_nodes * per_node + 20 * network.n_links + 24 * NODES_AT_ONCE * self.window

    def _fit(self, network: Network, random: np.random.Generator, listener: Listener) -> np.ndarray:
        model = SkipGram.of(network.n_nodes, self.dimension, network.degrees + 1, random)
        for walk in range(self.walks):
            parts = in_parts(walks(network.adjacency, self.walk_length, *self._biases(), random))
            for at, part in enumerate(parts):
                done = (walk + np.array([at, at + 1]) / len(parts)) / self.walks
                model.learn_walks(part, self.window, *(FIRST_RATE + (LAST_RATE - FIRST_RATE) * done))
                listener(Step(done[1]))
        return model.vectors


@dataclass(eq=False, repr=False, kw_only=True)
class Node2Vec(DeepWalk):
    title: ClassVar[str] = "node2vec"
    summary: ClassVar[str] = "DeepWalk, with walks that lean towards staying near or moving away."

    p: float = parameter(1.0, "Return parameter: a low value goes back more.", 0.05, 20)
    q: float = parameter(0.5, "In-out parameter: a low value moves away more.", 0.05, 20)

    def _biases(self) -> tuple[float, float]:
        return float(self.p), float(self.q)
