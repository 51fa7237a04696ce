"""How well cosine similarity gives back the links that a model was trained on."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from netemb.core.cores import on_cores
from netemb.core.errors import InputError
from netemb.core.network import Network
from netemb.core.sampling import sample, sample_note
from netemb.evaluation.scores import Score
from netemb.graph.pairs import are_linked, pair_count, top_degree_products, top_pairs

# Ranking takes time for every pair. A run ranks the pairs of a random sample past the first size.
MAX_RANKED_NODES = 30_000
MAX_EXACT_NODES = 200_000
MAX_K = 20_000_000


def ranked_kinds(network: Network, nodes: np.ndarray | slice = slice(None)) -> np.ndarray | None:
    """What keeps `top_pairs` to the pairs that could be links."""
    return network.sides[nodes] if network.is_two_sided else None


def precision_at_k(embedding: Any, network: Network, ks: Iterable[int]) -> np.ndarray:
    """For each k, the share of the k most cosine-similar pairs i < j that are links. Exact.

    Where every link joins two kinds of node, only such pairs are ranked.
    """
    vectors, wanted = np.asarray(embedding), np.asarray(list(ks))
    if vectors.ndim != 2 or len(vectors) != network.n_nodes or not np.isfinite(vectors).all():
        raise InputError(f"The embedding must have one finite row for each of the {network.n_nodes:,} nodes.")
    if network.n_nodes > MAX_EXACT_NODES:
        raise InputError(f"precision_at_k ranks every pair, so it takes at most {MAX_EXACT_NODES:,} nodes.")
    if not wanted.size:
        return np.zeros(0)
    largest = min(pair_count(network.sides), MAX_K)
    if wanted.dtype.kind not in "iu" or wanted.min() < 1 or wanted.max() > largest:
        raise InputError(f"Each k must be a whole number from 1 to {largest:,}.")
    with on_cores():
        pairs = top_pairs(normalize(vectors), wanted.max(), ranked_kinds(network))
    return running_precision(are_linked(network.without_negative_links().adjacency, pairs), wanted)


def running_precision(hits: np.ndarray, ks: np.ndarray) -> np.ndarray:
    """A ranking shorter than k counts as missing the rest."""
    return np.append(0, np.cumsum(hits))[np.minimum(ks, len(hits))] / ks


def curve_ks(largest: int) -> np.ndarray:
    """Values of k, evenly spaced on a log axis."""
    return np.unique(np.geomspace(min(10, max(1, largest // 10)), largest, 40).round().astype(int))


def ranked_nodes(n_nodes: int) -> np.ndarray:
    return sample(n_nodes, MAX_RANKED_NODES)


def ranked_part(adjacency: sparse.csr_array) -> tuple[np.ndarray, sparse.csr_array]:
    """The nodes whose pairs a run ranks, and the links among them."""
    nodes = ranked_nodes(adjacency.shape[0])
    return nodes, adjacency[nodes][:, nodes]


@dataclass(frozen=True)
class Reconstruction:
    """The graph of the top e pairs, e being the number of links: the same rule for every model.

    found: how many of each ranked node's links are in it. degree_product: that rule's precision at each k.
    drawn_degrees: in a graph drawn from the model's own decoder.
    """

    ks: np.ndarray
    precision: np.ndarray
    degrees: np.ndarray
    true_degrees: np.ndarray
    score: Score
    found: np.ndarray | None = None
    degree_product: np.ndarray | None = None
    drawn_degrees: np.ndarray | None = None


def ranked_pairs(embedding: np.ndarray, network: Network, k: int) -> np.ndarray:
    """(k, 2): the top pairs by cosine, as places among the ranked nodes."""
    nodes = ranked_nodes(network.n_nodes)
    with on_cores():
        return top_pairs(normalize(embedding[nodes]), k, ranked_kinds(network, nodes))


def chance_of_link(network: Network, n_links: int) -> float:
    return n_links / pair_count(network.sides[ranked_nodes(network.n_nodes)])


def reconstruct(embedding: np.ndarray, network: Network, drawn: np.ndarray | None = None) -> Reconstruction | None:
    """None where the ranked nodes share no link. drawn: links among them, from the model's decoder."""
    nodes, adjacency = ranked_part(network.adjacency)
    n_links = adjacency.nnz // 2
    if not n_links:
        return None

    def degrees(pairs: np.ndarray) -> np.ndarray:
        return np.bincount(pairs.ravel(), minlength=len(nodes))

    ks, pairs = curve_ks(n_links), ranked_pairs(embedding, network, n_links)
    hits = are_linked(adjacency, pairs)
    by_degree = top_degree_products(network.degrees[nodes], n_links, ranked_kinds(network, nodes))
    precision, trivial = running_precision(hits, ks), running_precision(are_linked(adjacency, by_degree), ks)
    kinds = " of two kinds among" if network.is_two_sided else " of"
    method = (
        f"Pairs{kinds} {sample_note(len(nodes), network.n_nodes, 'nodes')} are ranked by cosine, and the top "
        f"{n_links:,} are checked against the links that the model trained on."
    )
    rules = {"chance": chance_of_link(network, n_links), "degree product": trivial[-1]}
    return Reconstruction(
        ks,
        precision,
        degrees(pairs),
        np.diff(adjacency.indptr),
        Score.against(precision[-1], rules, method),
        degrees(pairs[hits]),
        trivial,
        None if drawn is None else degrees(drawn),
    )
