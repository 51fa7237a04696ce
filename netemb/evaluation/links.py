"""Link prediction: how well an embedding finds links that it never saw."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from sklearn.metrics import average_precision_score, roc_auc_score

from netemb.core.matrices import from_pairs
from netemb.core.network import Network
from netemb.evaluation.reconstruction import curve_ks, ranked_kinds, ranked_part, running_precision
from netemb.evaluation.scores import Score
from netemb.evaluation.splits import HeldOutLinks
from netemb.graph.pairs import are_linked, pair_count, top_common_neighbours, top_degree_products, top_pairs


@dataclass(frozen=True, eq=False)
class HeldOutCurves:
    """At each k, the precision of the model and of two trivial rules; and that of chance."""

    ks: np.ndarray
    precision: np.ndarray
    common_neighbours: np.ndarray
    chance: float
    degree_product: np.ndarray | None = None


def held_out_scores(vectors: np.ndarray, rule: str, visible: Network, held_out: HeldOutLinks) -> dict[str, Score]:
    """A pair's score is the dot product of its `vectors`, and `rule` says in words what that is."""
    first, second = np.vstack([held_out.links, held_out.non_links]).T
    is_link = np.arange(len(first)) < len(held_out.links)
    ours = np.einsum("ij,ij->i", vectors[first], vectors[second])
    rules = {
        "chance": np.zeros(len(first)),
        "common neighbours": (visible.links[first] * visible.links[second]).sum(axis=1),
        "degree product": visible.degrees[first].astype(float) * visible.degrees[second],
    }
    method = f"{len(held_out.links):,} links hidden from training, against as many non-links, ranked by {rule}."
    return {
        key: Score.against(measure(is_link, ours), {name: measure(is_link, by) for name, by in rules.items()}, method)
        for key, measure in (("auc", roc_auc_score), ("average_precision", average_precision_score))
    }


def held_out_precision(vectors: np.ndarray, visible: Network, held_out: HeldOutLinks) -> HeldOutCurves | None:
    """Precision@k over all the pairs that are not training or validation links, beside its floors."""
    nodes, seen = ranked_part(visible.links)
    _, wanted = ranked_part(from_pairs(held_out.links, visible.n_nodes))
    skipped = sparse.triu(seen) + ranked_part(from_pairs(held_out.validation, visible.n_nodes))[1]
    if not wanted.nnz:
        return None
    ks, depth = curve_ks(wanted.nnz), wanted.nnz + skipped.nnz

    def precision(pairs: np.ndarray) -> np.ndarray:
        return running_precision(are_linked(wanted, pairs[~are_linked(skipped, pairs)]), ks)

    kinds, chance = ranked_kinds(visible, nodes), wanted.nnz / (pair_count(visible.sides[nodes]) - skipped.nnz)
    ours, common = precision(top_pairs(vectors[nodes], depth, kinds)), precision(top_common_neighbours(seen, depth))
    return HeldOutCurves(ks, ours, common, chance, precision(top_degree_products(visible.degrees[nodes], depth, kinds)))
