"""Eq. 3 as an absorbing walk, run forwards for everyone's estimate and backwards for one node's sources."""

import math
from functools import partial
from typing import NamedTuple

import numba
import numpy as np
from scipy import sparse

from netemb.graph.products import product


def one_hot(labels: np.ndarray, n_classes: int) -> np.ndarray:
    return (labels[:, None] == np.arange(n_classes)).astype(float)


def propagate(
    steps: sparse.csr_array, clamped: np.ndarray, free: np.ndarray, damping: float, max_steps: int, tolerance: float = 0
) -> tuple[np.ndarray, int]:
    """Eq. 3, repeated: a free node takes `damping` times the weighted mean of its neighbourhood.

    `clamped` (n, ..., c) holds the known nodes' values, and `free` (n, ..., 1) marks the other rows. It stops early
    once it reaches no new node and no value moves by `tolerance` times a free node's mean. Returns the estimate and
    its steps.
    """
    estimate = clamped
    for taken in range(1, max_steps + 1):
        before, estimate = estimate, _step(steps, estimate, clamped, free, damping)
        if tolerance and taken % 5 == 0:
            typical = np.sum(estimate, where=free) / max(np.count_nonzero(free), 1)
            if np.abs(estimate - before).max() <= tolerance * typical and _reached(estimate) == _reached(before):
                break
    return estimate, taken


def rough_estimate(
    steps: sparse.csr_array, clamped: np.ndarray, free: np.ndarray, damping: float, length: int
) -> np.ndarray:
    """`propagate` for (n, folds, c) in `length` steps, with what later ones would add taken as a geometric series.

    Steps go in pairs, as a walk between two kinds of node arrives only at every other one.
    """
    estimates = [propagate(steps, clamped, free, damping, length - 4)[0]]
    step = partial(_step, steps, clamped=clamped, free=free, damping=damping)
    for _ in range(2):
        estimates.append(step(step(estimates[-1])))
    before, last = np.diff([estimate.sum(axis=(0, 2), dtype=float) for estimate in estimates], axis=0)
    ratio = np.clip(last / np.maximum(before, 1e-30), 0, damping**2)
    gain = np.subtract(estimates[2], estimates[1], out=estimates[1]).clip(min=0, out=estimates[1])
    gain *= (ratio / (1 - ratio))[:, None]
    return np.add(estimates[2], gain, out=gain)


def _step(
    steps: sparse.csr_array, estimate: np.ndarray, clamped: np.ndarray, free: np.ndarray, damping: float
) -> np.ndarray:
    def finish(piece: np.ndarray, part: slice) -> None:
        shape = (-1, clamped.shape[-1])
        _clamp(piece.reshape(shape), clamped[part].reshape(shape), free[part].ravel(), piece.dtype.type(damping))

    return product(steps, estimate.reshape(len(clamped), -1), finish).reshape(clamped.shape)


@numba.njit(cache=True, nogil=True)
def _clamp(means: np.ndarray, clamped: np.ndarray, free: np.ndarray, damping: float) -> None:
    for row in range(len(means)):
        for label in range(means.shape[1]):
            means[row, label] = damping * means[row, label] if free[row] else clamped[row, label]


def _reached(estimate: np.ndarray) -> int:
    return int(np.count_nonzero(estimate.reshape(len(estimate), -1).any(axis=1)))


class Push(NamedTuple):
    """Mass moves only if there is over `least` for each of a node's links. No step starts past `max_work` links."""

    least: float
    max_work: float


EXACT = Push(0, math.inf)


def arrivals(
    steps: sparse.csr_array, start: np.ndarray, free: np.ndarray, damping: float, length: int, push: Push
) -> np.ndarray:
    """(n,): how much of the mass `start` arrives at each node in up to `length` steps. A known node absorbs it.

    It is the transpose of `propagate`, step for step, which is what makes a trace exact. A `push` with limits
    leaves some mass behind, so that every value is a lower bound.
    """
    moving, arrived, work = start.astype(float), np.zeros(len(start)), 0
    for _ in range(length):
        moved = np.zeros(len(start))
        links = _push(steps.indptr, steps.indices, steps.data, moving, damping, push.least, moved)
        arrived += moved
        work += links
        if not links or work > push.max_work:
            break
        moving = np.multiply(moved, free, out=moved)
    return arrived


@numba.njit(cache=True, nogil=True)
def _push(
    starts: np.ndarray, members: np.ndarray, chances: np.ndarray,
    moving: np.ndarray, damping: float, least: float, moved: np.ndarray,
) -> int:  # fmt: skip
    """One step, and the number of links that mass moved along."""
    links = 0
    for node, mass in enumerate(moving):
        if mass > least * (starts[node + 1] - starts[node]):
            links += starts[node + 1] - starts[node]
            # Unsigned indices spare numba a test for negative ones, which would double the time.
            for entry in range(np.uint64(starts[node]), np.uint64(starts[node + 1])):
                moved[np.uint64(members[entry])] += damping * mass * chances[entry]
    return links
