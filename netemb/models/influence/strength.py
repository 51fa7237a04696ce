"""Eq. 4 and 5: one view's embedding, and the influence S that it gives each pair."""

from copy import deepcopy

import numba
import numpy as np
from scipy import sparse

from netemb.core.budget import Budget
from netemb.core.matrices import with_values
from netemb.graph.diffusion import diffused_noise
from netemb.graph.prefetch import LOOK_AHEAD, prefetch
from netemb.graph.views import Graph
from netemb.graph.walks import draw, running_shares, transitions
from netemb.models.folds import ALL_LABELS

PASSES = 5
LEARNING_RATE = 0.1
FIRST_LENGTH = 0.3
# The least that delta can be, as it rests on estimates. A resemblance is already weighted by likeness.
LINK_FLOOR, RESEMBLANCE_FLOOR = 0.2, 0.7


class Strength:
    """S(i, j) = sigmoid(centres[i] . contexts[j]), over the entries of one graph.

    Local pairs say nothing of the far side of the network, so the vectors start from what does: the
    graph's own shape, and a first `estimate` (n, c) of the labels.
    """

    def __init__(self, graph: Graph, dimension: int, estimate: np.ndarray, random: np.random.Generator) -> None:
        self.steps, self.shares = graph.steps, running_shares(graph.steps.indptr, graph.steps.data)
        self.floor = RESEMBLANCE_FLOOR if graph.is_resemblance else LINK_FLOOR
        directions = random.standard_normal((estimate.shape[1], dimension), dtype=np.float32) / dimension**0.5
        self.centres = FIRST_LENGTH * (
            diffused_noise(graph.steps, dimension, random) + (estimate - estimate.mean(axis=0)) @ directions
        )
        self.contexts = self.centres.copy()

    def fork(self, random: np.random.Generator) -> np.random.Generator:
        """A stream for one round, which `random` skips. Views then learn side by side as they would in turn."""
        own, linked = deepcopy(random), np.count_nonzero(np.diff(self.steps.indptr))
        random.bit_generator.advance(int(2 * PASSES * Budget.of(self.steps.shape[0]).pairs_per_pass * linked))  # type: ignore[attr-defined]
        return own

    def learn(
        self, beliefs: np.ndarray, folds: np.ndarray, skip_gram: bool, local: bool, random: np.random.Generator
    ) -> None:
        """One round of stochastic gradient descent.

        beliefs: (n, folds + 1, c), each node's estimate without each fold of the known labels, and with them all.
        folds: (n,), each known node's fold, and the last index for the others.
        """
        labels, pairs = np.ascontiguousarray(beliefs[:, ALL_LABELS]), Budget.of(len(folds)).pairs_per_pass
        for done in range(PASSES):
            _descend(
                self.steps.indptr, self.steps.indices, self.shares, self.centres, self.contexts, beliefs, folds, labels,
                skip_gram, local, pairs, random, self.floor, LEARNING_RATE * (1 - done / PASSES),
            )  # fmt: skip


def weighted_steps(steps: sparse.csr_array, centres: np.ndarray, contexts: np.ndarray) -> sparse.csr_array:
    """Eq. 2, with S multiplied by how often walks meet the pair."""
    return transitions(with_values(steps, steps.data * _strengths(steps.indptr, steps.indices, centres, contexts)))


@numba.njit(cache=True, nogil=True, fastmath=True, inline="always")
def _influence(centres: np.ndarray, contexts: np.ndarray, node: int, other: int) -> float:
    """Eq. 4."""
    product = np.float32(0)
    for at in range(centres.shape[1]):
        product += centres[node, at] * contexts[other, at]
    return 1 / (1 + np.exp(-np.minimum(np.maximum(product, -20), 20)))


@numba.njit(cache=True, nogil=True, fastmath=True)
def _strengths(starts: np.ndarray, members: np.ndarray, centres: np.ndarray, contexts: np.ndarray) -> np.ndarray:
    strengths = np.empty(len(members))
    for node in range(len(centres)):
        for entry in range(starts[node], starts[node + 1]):
            prefetch(contexts, members[min(entry + LOOK_AHEAD, len(members) - 1)])
            strengths[entry] = _influence(centres, contexts, node, members[entry])
    return strengths


@numba.njit(cache=True, nogil=True, fastmath=True, inline="always")
def _agreement(beliefs: np.ndarray, folds: np.ndarray, labels: np.ndarray, node: int, other: int) -> float:
    """delta(i, j), the chance that two labels agree.

    Against a known j, i's estimate is the one made without j. The full one holds j's own label, and would
    agree with it for that reason alone.
    """
    chance = 0.0
    for label in range(labels.shape[1]):
        chance += beliefs[node, folds[other], label] * labels[other, label]
    return chance


@numba.njit(cache=True, nogil=True, fastmath=True)
def _descend(
    starts: np.ndarray, members: np.ndarray, shares: np.ndarray, centres: np.ndarray, contexts: np.ndarray,
    beliefs: np.ndarray, folds: np.ndarray, labels: np.ndarray,
    skip_gram: bool, local: bool, pairs_per_node: int, random: np.random.Generator, floor: float, rate: float,
) -> None:  # fmt: skip
    """Eq. 5 with its logarithms: the cross-entropy of S against delta for a pair that a walk meets, and
    -(1 - delta) log(1 - S) for a negative."""
    others = np.empty(2 * pairs_per_node, np.intp)
    for node in range(len(centres)):
        size = starts[node + 1] - starts[node]
        if size == 0:
            continue
        # Even turns are pairs and odd ones negatives. All are drawn first, so that their rows arrive together.
        for turn in range(len(others)):
            if turn % 2 == 0:
                others[turn] = members[draw(starts, shares, node, random.random())]
            elif local:
                others[turn] = members[starts[node] + int(random.random() * size)]
            else:
                others[turn] = int(random.random() * len(centres))
            prefetch(contexts, others[turn])
            prefetch(labels, others[turn])
        for turn in range(len(others)):
            other, negative = others[turn], turn % 2 == 1
            if skip_gram:
                target = 0.0 if negative else 1.0
            else:
                target = floor + (1 - floor) * _agreement(beliefs, folds, labels, node, other)
            strength = _influence(centres, contexts, node, other)
            step = np.float32(rate * (-(1 - target) * strength if negative else target - strength))
            for at in range(centres.shape[1]):
                centre = centres[node, at]
                centres[node, at] += step * contexts[other, at]
                contexts[other, at] += step * centre
