"""TriDNR (Pan et al., 2016): vectors from a node's words and from walks, which keep trading with each other."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from netemb.core.matrices import entry_rows
from netemb.core.network import Network
from netemb.features.scaling import column_counts
from netemb.features.words import bag_of_words
from netemb.graph.walks import walks
from netemb.models.base import Listener, Model, Step
from netemb.models.baselines.skip_gram import SkipGram
from netemb.models.parameters import parameter

FIRST_RATE, LAST_RATE = 0.025, 0.0001
WINDOW, LENGTH_APART, LENGTH_TOGETHER = 5, 8, 10
MIN_COUNT = 3


@dataclass(eq=False, repr=False, kw_only=True)
class TriDNR(Model):
    """Without its third party, the labels, which would leak into the scores."""

    title: ClassVar[str] = "TriDNR"
    summary: ClassVar[str] = "Mixes a node's document vector with its DeepWalk vector, pass after pass."

    dimension: int = parameter(64, "Length of each node's vector.", 2, 512)
    text_weight: float = parameter(0.8, "The words' share in each mix. The rest is the walks'.", 0, 1)
    rounds: int = parameter(10, "Passes apart, and then as many together.", 1, 200)
    walks: int = parameter(20, "Walks from each node in a pass.", 1, 200)

    def _working_bytes(self, network: Network) -> float:
        return super()._working_bytes(network) + 100 * network.n_nodes + 50 * network.n_values + 50e6

    def _fit(self, network: Network, random: np.random.Generator, listener: Listener) -> np.ndarray:
        bag, weight = bag_of_words(network), self.text_weight
        bag = bag[:, column_counts(bag) >= MIN_COUNT]
        by_walks = SkipGram.of(network.n_nodes, self.dimension, network.degrees + 1, random)
        by_words = SkipGram.of(network.n_nodes, self.dimension, column_counts(bag), random) if bag.nnz else by_walks
        rates = np.linspace(FIRST_RATE, LAST_RATE, self.walks + 1)
        for done in range(2 * self.rounds):
            together = done >= self.rounds
            if together:
                by_walks.vectors[:] += weight * (by_words.vectors - by_walks.vectors)
            for walk in range(self.walks):
                listener(Step((done + walk / self.walks) / (2 * self.rounds)))
                paths = walks(network.adjacency, LENGTH_TOGETHER if together else LENGTH_APART, 1.0, 1.0, random)
                by_walks.learn_walks(paths, WINDOW, *rates[walk : walk + 2])
            if together:
                by_words.vectors[:] += (1 - weight) * (by_walks.vectors - by_words.vectors)
            # PV-DBOW: a node's vector predicts each of its words.
            order = random.permutation(network.n_nodes)
            documents = bag[order]
            by_words.learn(order[entry_rows(documents)], documents.indices, FIRST_RATE, LAST_RATE)
        return (by_words if weight > 0.5 else by_walks).vectors
