"""Block-LDA (Balasubramanyan and Cohen, 2011): topics that draw both the words of documents and the ends of links."""

from dataclasses import dataclass
from typing import ClassVar

import numba
import numpy as np
from scipy import sparse

from netemb.core.matrices import entry_rows
from netemb.models.baselines.counted import CountedModel, Report
from netemb.models.parameters import parameter

# Dirichlet counts: a document's topics, a topic's tokens, and a link's pair of topics, alike and unlike.
ALPHA, GAMMA, WITHIN, BETWEEN = 1.0, 1.0, 1.0, 0.25
AVERAGED = 10


@dataclass(eq=False, repr=False, kw_only=True)
class BlockLDA(CountedModel):
    """By collapsed Gibbs sampling. A node's document is its words and one token for itself, an entity.

    Its community is the topic likeliest to draw that entity.
    """

    title: ClassVar[str] = "Block-LDA"
    summary: ClassVar[str] = "A topic model of the words, joined to a block model of the links."

    starts: int = parameter(1, "Chains from different seeds. The likeliest is kept, and the others test it.", 1, 100)
    sweeps: int = parameter(50, "Gibbs sweeps, before the ten that are averaged.", 1, 100_000)

    def _search(
        self, links: sparse.csr_array, words: sparse.csr_array, count: int, random: np.random.Generator, report: Report
    ) -> tuple[float, np.ndarray]:
        n_nodes = links.shape[0]
        tokens = sparse.hstack([sparse.eye_array(n_nodes), words], format="csr")
        documents, values = entry_rows(tokens).astype(np.int32), tokens.indices.astype(np.int32)
        ends = random.permuted(np.column_stack(sparse.triu(links).coords).astype(np.int32), axis=1)
        # A link starts within one topic. From unrelated ends, the chain would take far longer to find any blocks.
        topics, end_topics = random.integers(count, size=len(values)), random.integers(count, size=(len(ends), 1))
        end_topics = end_topics.repeat(2, axis=1)
        by_document, by_value = np.zeros((n_nodes, count)), np.zeros((tokens.shape[1], count))
        by_pair = np.where(np.eye(count), WITHIN, BETWEEN)
        np.add.at(by_document, (documents, topics), 1)
        np.add.at(by_value, (np.append(values, ends), np.append(topics, end_topics)), 1)
        np.add.at(by_pair, tuple(end_topics.T), 1)
        by_document, by_value = by_document + ALPHA, by_value + GAMMA
        totals = np.array([by_value[:n_nodes].sum(axis=0), by_value[n_nodes:].sum(axis=0)])
        shares = np.zeros_like(by_document)
        for sweep in range(self.sweeps + AVERAGED):
            report(sweep / (self.sweeps + AVERAGED))
            _sweep_tokens(documents, values, topics, by_document, by_value, totals, random.random(len(values)))
            _sweep_links(ends, end_topics, by_pair, by_value, totals[0], random.random(ends.shape))
            if sweep >= self.sweeps:
                shares += by_value[:n_nodes] / totals[0] / AVERAGED
        chances = np.einsum("ek,ek->e", shares[ends[:, 0]] @ (by_pair / by_pair.sum()), shares[ends[:, 1]])
        return np.log(chances).sum(), shares.argmax(axis=1)


@numba.njit(cache=True, nogil=True, inline="always")
def _draw(weights: np.ndarray, uniform: float) -> int:
    left = uniform * weights.sum()
    for topic, weight in enumerate(weights):
        left -= weight
        if left < 0:
            return topic
    return len(weights) - 1


@numba.njit(cache=True, nogil=True, error_model="numpy")
def _sweep_tokens(
    documents: np.ndarray, values: np.ndarray, topics: np.ndarray,
    by_document: np.ndarray, by_value: np.ndarray, totals: np.ndarray, uniforms: np.ndarray,
) -> None:  # fmt: skip
    """The counts include their priors. totals: (2, k), of entities and of words."""
    weights = np.empty(totals.shape[1])
    for token, document in enumerate(documents):
        value, kind = values[token], int(values[token] >= len(by_document))
        for change in (-1, 1):
            if change > 0:
                for topic in range(len(weights)):
                    weights[topic] = by_document[document, topic] * by_value[value, topic] / totals[kind, topic]
                topics[token] = _draw(weights, uniforms[token])
            by_document[document, topics[token]] += change
            by_value[value, topics[token]] += change
            totals[kind, topics[token]] += change


@numba.njit(cache=True, nogil=True, error_model="numpy")
def _sweep_links(
    ends: np.ndarray, topics: np.ndarray, by_pair: np.ndarray, by_value: np.ndarray,
    totals: np.ndarray, uniforms: np.ndarray,
) -> None:  # fmt: skip
    """A link's pair of topics is drawn as one: the first from its margin, and then the second."""
    for link, (first, second) in enumerate(ends):
        for change in (-1, 1):
            if change > 0:
                far = by_value[second] / totals
                near = by_value[first] / totals
                for topic in range(len(near)):
                    reach = 0.0
                    for other in range(len(far)):
                        reach += by_pair[topic, other] * far[other]
                    near[topic] *= reach
                topics[link, 0] = _draw(near, uniforms[link, 0])
                topics[link, 1] = _draw(by_pair[topics[link, 0]] * far, uniforms[link, 1])
            by_pair[topics[link, 0], topics[link, 1]] += change
            for end in range(2):
                by_value[ends[link, end], topics[link, end]] += change
                totals[topics[link, end]] += change
