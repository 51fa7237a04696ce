"""DeepWalk (Perozzi et al., 2014) and node2vec (Grover and Leskovec, 2016): skip-gram on random walks."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from netemb.core.network import Network
from netemb.graph.walks import walks
from netemb.models.base import Listener, Model, Step
from netemb.models.parameters import parameter

FIRST_RATE, LAST_RATE = 0.05, 0.0001
WALKS_PER_CALL = 5_000


@dataclass(eq=False, repr=False, kw_only=True)
class DeepWalk(Model):
    title: ClassVar[str] = "DeepWalk"
    summary: ClassVar[str] = "Treats random walks as sentences, and learns word vectors for the nodes."
    libraries: ClassVar[tuple[str, ...]] = ("gensim.models",)

    dimension: int = parameter(64, "Length of each node's vector.", 2, 512)
    walks: int = parameter(10, "Walks from each node.", 1, 200)
    walk_length: int = parameter(40, "Nodes in a walk.", 2, 1000)
    window: int = parameter(10, "How far apart in a walk two nodes still count as a pair.", 1, 50)

    def _biases(self) -> tuple[float, float]:
        return 1.0, 1.0

    def _working_bytes(self, network: Network) -> float:
        return (
            network.n_nodes * (500 + 16 * self.dimension + 4 * self.walk_length)
            + 200 * WALKS_PER_CALL * self.walk_length
        )

    def _fit(self, network: Network, random: np.random.Generator, listener: Listener) -> np.ndarray:
        from gensim.models import Word2Vec

        # One worker, as several would race and break the seed.
        model = Word2Vec(
            vector_size=self.dimension,
            window=self.window,
            sg=1,
            sample=0,
            min_count=0,
            workers=1,
            seed=int(random.integers(2**31)),
        )
        model.build_vocab_from_freq({str(node): int(degree) + 1 for node, degree in enumerate(network.degrees)})
        calls = -(-network.n_nodes // WALKS_PER_CALL)
        rates, done = np.linspace(FIRST_RATE, LAST_RATE, self.walks * calls + 1), 0
        for _ in range(self.walks):
            for part in np.array_split(walks(network.adjacency, self.walk_length, *self._biases(), random), calls):
                sentences = part.astype(str).tolist()
                model.train(
                    sentences, total_examples=len(part), epochs=1, start_alpha=rates[done], end_alpha=rates[done + 1]
                )
                done += 1
                listener(Step(done / (len(rates) - 1)))
        return model.wv[[str(node) for node in range(network.n_nodes)]]


@dataclass(eq=False, repr=False, kw_only=True)
class Node2Vec(DeepWalk):
    title: ClassVar[str] = "node2vec"
    summary: ClassVar[str] = "DeepWalk, with walks that lean towards staying near or moving away."

    p: float = parameter(1.0, "Return parameter: a low value goes back more.", 0.05, 20)
    q: float = parameter(0.5, "In-out parameter: a low value moves away more.", 0.05, 20)

    def _biases(self) -> tuple[float, float]:
        return float(self.p), float(self.q)
