"""LINE (Tang et al., 2015): first- and second-order proximity, learned apart and joined."""

from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np
from sklearn.preprocessing import normalize

from netemb.core.network import Network
from netemb.graph.walks import walks
from netemb.models.base import Listener, Model, Step
from netemb.models.baselines.skip_gram import SkipGram
from netemb.models.parameters import parameter

FIRST_RATE = 0.05


@dataclass(eq=False, repr=False, kw_only=True)
class LINE(Model):
    title: ClassVar[str] = "LINE"
    summary: ClassVar[str] = "Places nodes near their neighbours, and near nodes with the same neighbours."
    revision: ClassVar[int] = 2

    dimension: int = parameter(64, "Length of each node's vector, half for each order.", 2, 512)
    epochs: int = parameter(300, "Links sampled from each node.", 1, 100_000)

    def _fit(self, network: Network, random: np.random.Generator, listener: Listener) -> np.ndarray:
        sizes = (self.dimension // 2, self.dimension - self.dimension // 2)
        first, second = (SkipGram.of(network.n_nodes, size, network.degrees, random) for size in sizes)
        first = replace(first, contexts=first.vectors)
        for epoch in range(self.epochs):
            steps, rate = walks(network.adjacency, 3, 1.0, 1.0, random), FIRST_RATE * (1 - epoch / self.epochs)
            steps = steps[steps[:, 0] != steps[:, 1]]
            first.learn(steps[:, 0], steps[:, 1], rate, rate)
            # As the paper does for sparse networks, second-order contexts take in the neighbours' neighbours.
            second.learn(steps[:, 0], steps[:, 1 + epoch % 2], rate, rate)
            listener(Step((epoch + 1) / self.epochs))
        return np.hstack([normalize(first.vectors), normalize(second.vectors)])
