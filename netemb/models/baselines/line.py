"""LINE (Tang et al., 2015): first- and second-order proximity, learned apart and joined."""

from dataclasses import dataclass
from typing import ClassVar

import numba
import numpy as np
from sklearn.preprocessing import normalize

from netemb.core.network import Network
from netemb.graph.walks import walks
from netemb.models.base import Listener, Model, Step
from netemb.models.parameters import parameter

NEGATIVES = 5
FIRST_RATE = 0.05


@dataclass(eq=False, repr=False, kw_only=True)
class LINE(Model):
    title: ClassVar[str] = "LINE"
    summary: ClassVar[str] = "Places nodes near their neighbours, and near nodes with the same neighbours."

    dimension: int = parameter(64, "Length of each node's vector, half for each order.", 2, 512)
    epochs: int = parameter(300, "Links sampled from each node.", 1, 100_000)

    def _fit(self, network: Network, random: np.random.Generator, listener: Listener) -> np.ndarray:
        sizes = (self.dimension // 2, self.dimension - self.dimension // 2)
        first, second = ((random.random((network.n_nodes, size), np.float32) - 0.5) / size for size in sizes)
        contexts, popularity = np.zeros_like(second), network.degrees**0.75
        noise = random.choice(network.n_nodes, 20 * network.n_nodes + 10_000, p=popularity / popularity.sum())
        for epoch in range(self.epochs):
            steps, rate = walks(network.adjacency, 3, 1.0, 1.0, random), FIRST_RATE * (1 - epoch / self.epochs)
            _descend(first, first, steps[:, 0], steps[:, 1], noise, rate, random)
            # As the paper does for sparse networks, second-order contexts take in the neighbours' neighbours.
            _descend(second, contexts, steps[:, 0], steps[:, 1 + epoch % 2], noise, rate, random)
            listener(Step((epoch + 1) / self.epochs))
        return np.hstack([normalize(first), normalize(second)])


@numba.njit(cache=True, nogil=True, fastmath=True)
def _descend(
    vectors: np.ndarray, contexts: np.ndarray, nodes: np.ndarray, partners: np.ndarray,
    noise: np.ndarray, rate: float, random: np.random.Generator,
) -> None:  # fmt: skip
    """One step of negative sampling for each node and its partner."""
    for pair, node in enumerate(nodes):
        for turn in range(1 + NEGATIVES):
            other = noise[int(random.random() * len(noise))] if turn else partners[pair]
            if other == node:
                continue
            product = 0.0
            for at in range(vectors.shape[1]):
                product += vectors[node, at] * contexts[other, at]
            step = np.float32(rate * ((turn == 0) - 1 / (1 + np.exp(-min(max(product, -20.0), 20.0)))))
            for at in range(vectors.shape[1]):
                before = vectors[node, at]
                vectors[node, at] += step * contexts[other, at]
                contexts[other, at] += step * before
