"""Skip-gram with negative sampling (Mikolov et al., 2013), for the models that learn from pairs or walks."""

from dataclasses import dataclass

import numba
import numpy as np

NEGATIVES = 5
# Pairs are made and learned so many walked nodes at a time.
NODES_AT_ONCE = 200_000


@dataclass(frozen=True, eq=False)
class SkipGram:
    """vectors: (n, d). contexts: (m, d), which may be the vectors. noise: contexts, each as often as it is drawn."""

    vectors: np.ndarray
    contexts: np.ndarray
    noise: np.ndarray
    random: np.random.Generator

    @classmethod
    def of(cls, count: int, dimension: int, frequencies: np.ndarray, random: np.random.Generator) -> "SkipGram":
        """frequencies: (m,), of the contexts."""
        vectors, shares = (random.random((count, dimension), np.float32) - 0.5) / dimension, frequencies**0.75
        noise = random.choice(len(shares), 10 * len(shares) + 10_000, p=shares / shares.sum()).astype(np.int32)
        return cls(vectors, np.zeros((len(shares), dimension), np.float32), noise, random)

    def learn(self, nodes: np.ndarray, partners: np.ndarray, first_rate: float, last_rate: float) -> None:
        """One step for each node and its partner among the contexts, as the rate goes from the first to the last."""
        nodes, partners = (np.ascontiguousarray(ends, np.int32) for ends in (nodes, partners))
        seed = self.random.integers(2**63, dtype=np.uint64)
        _descend(self.vectors, self.contexts, nodes, partners, self.noise, float(first_rate), float(last_rate), seed)

    def learn_walks(self, paths: np.ndarray, window: int, first_rate: float, last_rate: float) -> None:
        parts = in_parts(paths)
        rates = np.linspace(first_rate, last_rate, len(parts) + 1)
        for at, part in enumerate(parts):
            self.learn(*window_pairs(part, self.random.integers(1, window + 1, part.shape)), *rates[at : at + 2])


def in_parts(paths: np.ndarray) -> list[np.ndarray]:
    return np.array_split(paths, min(len(paths), -(-paths.size // NODES_AT_ONCE)))


@numba.njit(cache=True, nogil=True)
def window_pairs(paths: np.ndarray, reaches: np.ndarray) -> np.ndarray:
    """(2, pairs): each walked node beside those within its reach. Reaches are drawn, so near ones count more."""
    pairs, count = np.empty((2, 2 * reaches.sum() + 1), np.int32), 0
    for walk, path in enumerate(paths):
        for at, node in enumerate(path):
            for other in range(max(at - reaches[walk, at], 0), min(at + reaches[walk, at] + 1, len(path))):
                pairs[0, count], pairs[1, count] = path[other], node
                count += other != at
    return pairs[:, :count]


@numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _descend(
    vectors: np.ndarray, contexts: np.ndarray, nodes: np.ndarray, partners: np.ndarray,
    noise: np.ndarray, first_rate: float, last_rate: float, state: np.uint64,
) -> None:  # fmt: skip
    """All of a pair's errors are found before any vector moves, so that the processor can overlap them."""
    width = vectors.shape[1]
    own, change = np.empty(width, np.float32), np.empty(width, np.float32)
    others, steps = np.empty(1 + NEGATIVES, np.uint64), np.empty(1 + NEGATIVES, np.float32)
    for pair in range(len(nodes)):
        node, rate = np.uint64(nodes[pair]), np.float32(first_rate + (last_rate - first_rate) * pair / len(nodes))
        others[0] = partners[pair]
        for turn in range(1, 1 + NEGATIVES):
            # Knuth's 64-bit generator. A call to NumPy's would take as long as the step.
            state = state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
            others[turn] = noise[(state >> np.uint64(32)) * np.uint64(len(noise)) >> np.uint64(32)]
        for at in range(width):
            own[at], change[at] = vectors[node, at], 0
        for turn, other in enumerate(others):
            product = np.float32(0)
            for at in range(width):
                product += own[at] * contexts[other, at]
            chance = np.float32(1) / (np.float32(1) + np.exp(min(-product, np.float32(20))))
            steps[turn] = rate * (np.float32(turn == 0) - chance) * np.float32(turn == 0 or other != others[0])
        for turn, other in enumerate(others):
            step = steps[turn]
            for at in range(width):
                change[at] += step * contexts[other, at]
                contexts[other, at] += step * own[at]
        for at in range(width):
            vectors[node, at] += change[at]
