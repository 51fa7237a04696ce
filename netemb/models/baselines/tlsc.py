"""A reconstruction of TLSC (Zhang et al., 2018), from its abstract: a block model with two levels of topics."""

from dataclasses import dataclass
from typing import ClassVar

import numba
import numpy as np
from scipy import sparse
from scipy.special import entr, softmax
from sklearn.preprocessing import normalize

from netemb.graph.diffusion import diffused_noise, smoothed
from netemb.graph.products import product
from netemb.models.baselines.counted import CountedModel, Report
from netemb.models.parameters import parameter

PSEUDOCOUNT, FLOOR, TOLERANCE = 0.01, 1e-12, 1e-6


@dataclass(eq=False, repr=False, kw_only=True)
class TLSC(CountedModel):
    """By EM. Links follow a degree-corrected block model. A word takes a general topic from its node's community,
    and is drawn from that topic or, with the node's own chance, from a specialised one under it.
    """

    title: ClassVar[str] = "TLSC (reconstruction)"
    summary: ClassVar[str] = "Finds communities that explain the links, each with general and specialised topics."

    steps: int = parameter(200, "The most EM steps in a search.", 1, 100_000)

    def _search(
        self, links: sparse.csr_array, words: sparse.csr_array, count: int, random: np.random.Generator, report: Report
    ) -> tuple[float, np.ndarray]:
        n_general, degrees, last = -(-count // 2), links.sum(axis=1), -np.inf
        shares, specialising = _start(links, words, count, random), np.full(len(degrees), 0.5)
        general, special = (_rows(1 + random.random((size, words.shape[1]))) for size in (n_general, count))
        # (k, general): a community's general topics. (k, general, k): its specialised topics under each.
        mixes = _rows(random.random((count, n_general)))
        under = _rows(np.eye(count)[:, None] + np.zeros((n_general, 1)))
        for step in range(self.steps):
            report(step / self.steps)
            linked, totals, joint = product(links, shares), shares.T @ degrees, mixes[..., None] * under
            rates = (shares.T @ linked / np.outer(totals, totals).clip(FLOOR)).clip(FLOOR)
            tables = np.ascontiguousarray([general.T @ mixes.T, special.T @ joint.sum(axis=1).T])
            by_words = _log_chances(words.indptr, words.indices, specialising, tables)
            own, by_links = by_words + np.log(shares.mean(axis=0).clip(FLOOR)), linked @ np.log(rates)
            bound = np.vdot(shares, own + by_links / 2) + entr(shares).sum()
            if step > 20 and abs(bound - last) <= TOLERANCE * abs(bound):
                break
            # Halfway, as linked nodes would otherwise swap communities at every step.
            last, shares = bound, (shares + softmax(own + by_links, axis=1)) / 2
            by_general, by_special = _attribute(words.indptr, words.indices, specialising, tables, shares)
            used = joint * (special @ by_special).T[:, None]
            general, special, under, mixes = (
                _rows(general * (by_general @ mixes).T),
                _rows(special * (by_special @ joint.sum(axis=1)).T),
                _rows(used),
                _rows(mixes * (general @ by_general).T + used.sum(axis=2)),
            )
        return bound, shares.argmax(axis=1)


def _start(links: sparse.csr_array, words: sparse.csr_array, count: int, random: np.random.Generator) -> np.ndarray:
    """Noise, spread along the links and through the words. From plain noise, the topics learn the first split."""
    noise = diffused_noise(links, count, random).astype(float)
    if not words.nnz:
        # Firmer, or the links alone would let it fade to an even split.
        return softmax(3 * noise, axis=1)
    noise = normalize(words) @ (normalize(words).T @ noise)
    return softmax(normalize(smoothed(noise - noise.mean(axis=0), links, 0.8)), axis=1)


def _rows(counts: np.ndarray) -> np.ndarray:
    return (counts + PSEUDOCOUNT) / (counts + PSEUDOCOUNT).sum(axis=-1, keepdims=True)


@numba.njit(cache=True, nogil=True, fastmath=True)
def _log_chances(starts: np.ndarray, words: np.ndarray, specialising: np.ndarray, tables: np.ndarray) -> np.ndarray:
    """(n, k): of each node's words in each community. tables: (2, m, k), from general and from specialised topics."""
    logs, running = np.zeros((len(specialising), tables.shape[2])), np.ones(tables.shape[2])
    for node, share in enumerate(specialising):
        for entry in range(starts[node], starts[node + 1]):
            word = words[entry]
            for at in range(len(running)):
                running[at] *= (1 - share) * tables[0, word, at] + share * tables[1, word, at]
            # One logarithm for sixteen words, whose product cannot underflow.
            if entry % 16 == 0 or entry == starts[node + 1] - 1:
                for at in range(len(running)):
                    logs[node, at], running[at] = logs[node, at] + np.log(running[at]), 1
    return logs


@numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _attribute(
    starts: np.ndarray, words: np.ndarray, specialising: np.ndarray, tables: np.ndarray, shares: np.ndarray
) -> np.ndarray:
    """(2, m, k): times the tables, how often each word came from each level. It also updates `specialising`."""
    found = np.zeros_like(tables)
    for node, share in enumerate(specialising):
        specialised = 0.0
        for at in np.flatnonzero(shares[node] > 1e-6):
            for word in words[starts[node] : starts[node + 1]]:
                ratio = shares[node, at] / ((1 - share) * tables[0, word, at] + share * tables[1, word, at])
                found[0, word, at] += (1 - share) * ratio
                found[1, word, at] += share * ratio
                specialised += share * ratio * tables[1, word, at]
        specialising[node] = (1 + specialised) / (2 + starts[node + 1] - starts[node])
    return found
