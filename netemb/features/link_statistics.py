"""What a node's links say of it, in named columns, and the ways of averaging a column over its surroundings."""

from functools import cached_property

import numpy as np
from scipy import sparse

from netemb.core.edges import EdgeList
from netemb.core.matrices import with_values
from netemb.core.network import Network
from netemb.graph.products import product
from netemb.graph.walks import transitions

MAX_TYPES = 16
OWN, NEIGHBOURS = "", "its neighbours"
SCOPES = (OWN, NEIGHBOURS, "nodes two links away")
DIRECTED_SCOPES = (*SCOPES, "nodes that link to it", "nodes that it links to")
EXTREMES = {"its highest neighbour": np.maximum, "its lowest neighbour": np.minimum}


class Links:
    """A network's links by direction and sign. Each matrix holds the weights' sizes."""

    def __init__(self, network: Network, directed: bool) -> None:
        self.network, self.directed = network, directed
        self.scopes = DIRECTED_SCOPES if directed else SCOPES

    @cached_property
    def _listed(self) -> EdgeList:
        return self.network.edge_list or EdgeList.of_matrix(self.network.adjacency, False)

    def _matrix(self, rows: np.ndarray) -> sparse.csr_array:
        taken, count = self._listed.take(rows), self.network.n_nodes
        matrix = taken.one_way(count) if self.directed else taken.adjacency(count)
        matrix.indices, matrix.indptr = sparse.safely_cast_index_arrays(matrix, np.int32)
        return matrix

    @cached_property
    def positive(self) -> Network:
        return self.network.without_negative_links()

    @property
    def ties(self) -> sparse.csr_array:
        """The positive links, without direction."""
        return self.positive.adjacency

    @cached_property
    def outgoing(self) -> sparse.csr_array:
        return self._matrix(~self._listed.is_negative) if self.directed else self.ties

    @cached_property
    def incoming(self) -> sparse.csr_array:
        return self.outgoing.T.tocsr()

    @cached_property
    def negative(self) -> sparse.csr_array:
        """From source to target."""
        return self._matrix(self._listed.is_negative) if self.network.n_negative else sparse.csr_array(self.ties.shape)

    @cached_property
    def attribute_columns(self) -> list[sparse.csc_array | np.ndarray]:
        """Each block's values, laid out for taking one column."""
        return [
            block.values if block.kind == "vectors" else sparse.csc_array(block.values) for block in self.network.blocks
        ]

    @cached_property
    def statistics(self) -> dict[str, np.ndarray]:
        found = {"linked nodes": self.network.degrees}
        if self.directed:
            found |= _one_side("incoming ", self.incoming, self.negative.T.tocsr())
            found |= _one_side("outgoing ", self.outgoing, self.negative)
            returned = np.diff(_pattern(self.outgoing).multiply(self.incoming).tocsr().indptr)
            found["share of links returned"] = returned / np.maximum(np.diff(self.outgoing.indptr), 1)
        else:
            found |= _one_side("", self.ties, self.negative)
        if self.network.edge_list and (types := self.network.edge_list.types) is not None:
            listed, count = self.network.edge_list, self.network.n_nodes
            for kind in np.argsort(-np.bincount(types[types >= 0]), kind="stable")[:MAX_TYPES]:
                ends = listed.ends[types == kind].ravel()
                found[f"links of type {listed.type_names[kind]}"] = np.bincount(ends, minlength=count)
        if (kinds := self.network.kinds) is not None:
            found[f"is of kind {min(kinds.categories)}"] = kinds == min(kinds.categories)
        return {name: np.asarray(values, float) for name, values in found.items()}

    @cached_property
    def _steps(self) -> list[sparse.csr_array]:
        matrices = (self.ties, self.incoming, self.outgoing) if self.directed else (self.ties,)
        return [transitions(matrix).astype(np.float32) for matrix in matrices]

    def averaged(self, rows: np.ndarray) -> np.ndarray:
        """(n, scopes, d) float32: the rows (n, d), and their weighted means over each further scope."""
        found = np.empty((len(rows), len(self.scopes), rows.shape[1]), np.float32)
        found[:, 0] = rows
        found[:, 1] = product(self._steps[0], found[:, 0])
        found[:, 2] = product(self._steps[0], found[:, 1])
        for at, step in enumerate(self._steps[1:], 3):
            found[:, at] = product(step, found[:, 0])
        return found

    def reach(self, scope: str, node: int) -> sparse.csr_array:
        """(1, n): the weights of one node's mean over a scope."""
        if scope == OWN:
            return sparse.eye_array(1, self.network.n_nodes, k=node, dtype=np.float32, format="csr")
        at = self.scopes.index(scope)
        row = self._steps[max(at - 2, 0)][[node]]
        return row @ self._steps[0] if at == 2 else row

    def extreme(self, values: np.ndarray, scope: str) -> np.ndarray:
        """(n,): the highest or lowest of the values (n,) among each node's neighbours, and 0 without any."""
        found, linked = np.zeros_like(values), np.diff(self.ties.indptr) > 0
        found[linked] = EXTREMES[scope].reduceat(values[self.ties.indices], self.ties.indptr[:-1][linked])
        return found


def _pattern(matrix: sparse.csr_array) -> sparse.csr_array:
    return with_values(matrix, np.ones(matrix.nnz))


def _one_side(side: str, positive: sparse.csr_array, negative: sparse.csr_array) -> dict[str, np.ndarray]:
    against = np.diff(negative.indptr)
    count = np.diff(positive.indptr) + against
    with np.errstate(over="ignore", invalid="ignore"):
        total = np.nan_to_num(positive.sum(axis=1) - negative.sum(axis=1))
    return {
        f"{side}links": count,
        f"total {side}weight": total,
        f"mean {side}weight": np.where(count > 0, total / np.maximum(count, 1), 0),
        f"negative {side}links": against,
        f"negative share of {side}links": against / np.maximum(count, 1),
    }
