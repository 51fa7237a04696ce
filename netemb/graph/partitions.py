"""Partitions of a network's nodes: how good one is, and how alike two are."""

import numpy as np
from scipy import sparse
from sklearn.metrics import adjusted_mutual_info_score

from netemb.core.matrices import entry_rows, with_values
from netemb.core.sampling import sample

MAX_COMPARED = 25_000


def in_units(adjacency: sparse.csr_array) -> sparse.csr_array:
    """With the heaviest link at 1, so that sums cannot overflow."""
    return with_values(adjacency, adjacency.data / adjacency.data.max(initial=np.finfo(float).tiny))


def modularity(adjacency: sparse.csr_array, members: np.ndarray) -> float:
    """Newman's Q: the share of the links' weight inside communities, less what the degrees alone would put there."""
    links = in_units(adjacency)
    inside = links.data[members[entry_rows(links)] == members[links.indices]].sum()
    return float(inside / links.sum() - np.sum((np.bincount(members, links.sum(axis=1)) / links.sum()) ** 2))


def link_sample(adjacency: sparse.csr_array, count: int) -> tuple[np.ndarray, sparse.csr_array]:
    """The ends of up to so many random entries, and those links among them. Their modularity estimates the whole's."""
    entries = sample(adjacency.nnz, count)
    rows = np.searchsorted(adjacency.indptr, entries, "right") - 1
    nodes, ends = np.unique([rows, adjacency.indices[entries]], return_inverse=True)
    links = in_units(sparse.csr_array((adjacency.data[entries], ends.reshape(2, -1)), (len(nodes), len(nodes))))
    return nodes, links + links.T


def agreement(first: np.ndarray, second: np.ndarray) -> float:
    """Adjusted mutual information: 1 for one partition under other numbers, and 0 by chance, whatever the counts."""
    nodes = sample(len(first), MAX_COMPARED)
    return float(adjusted_mutual_info_score(first[nodes], second[nodes]))


def by_size(members: np.ndarray) -> np.ndarray:
    """Numbered from 0, the largest first."""
    return np.argsort(np.argsort(-np.bincount(members), kind="stable"))[members]


def community_count(members: np.ndarray) -> int:
    """Those that hold a node. An applied run, or a block model, can leave numbers unused."""
    return int(np.count_nonzero(np.bincount(members)))


def community_sums(rows: np.ndarray, members: np.ndarray) -> np.ndarray:
    """(communities, d): the sum of each one's rows."""
    return sparse.csr_array((np.ones(len(members), rows.dtype), (members, np.arange(len(members))))) @ rows
