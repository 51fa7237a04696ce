"""The Network: what every model takes and every reader makes."""

import copy
import dataclasses
import difflib
import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from netemb.core.attributes import Block, column_names, column_origins, merged
from netemb.core.edges import EdgeList, has_direction
from netemb.core.errors import InputError, listed
from netemb.core.matrices import (
    Matrix,
    entry_rows,
    from_pairs,
    hstack,
    nbytes,
    square,
    undirected,
    with_values,
)

UNKNOWN = -1


class Network:
    """A network of n nodes, with optional attributes and labels. Treat it as read-only.

    adjacency: (n, n) weights, which may be negative; or an EdgeList, with `names`. Self-loops are dropped.
    attributes: (n, m) finite numbers, whose columns `vocabulary` names; or a list of Blocks.
    labels: (n,) indices into `classes`, -1 where unknown.
    names: n unique names. `display_names` need not be unique.
    directed: whether a row links to a column. By default, unless the matrix is symmetric or triangular.
    kinds: each node's kind, such as user or film, where there are two.
    columns: a table of n rows to colour and describe nodes by; models never see it.
    layers: named (n, n) kinds of link, which a model can take as views.
    reading: how its files were read, so that a later version is read alike. It is no part of the hash.

    The attribute `adjacency` is symmetric and holds the weights' sizes: a pair keeps the larger of its two directions.
    `edges` has the links as they were given.
    """

    def __init__(
        self,
        adjacency: Any,
        attributes: Any = None,
        labels: Any = None,
        names: Iterable[object] | None = None,
        classes: Iterable[object] | None = None,
        *,
        directed: bool | None = None,
        kinds: Any = None,
        display_names: Iterable[object] | None = None,
        vocabulary: Iterable[object] | None = None,
        columns: pd.DataFrame | None = None,
        layers: Mapping[str, Any] | None = None,
        reading: Mapping[str, Any] | None = None,
    ) -> None:
        names = None if names is None else list(names)
        # The list is None where the adjacency says it all.
        self.adjacency, self.edge_list = _links(adjacency, directed, names)
        count = self.n_nodes
        self.names = _texts(range(count) if names is None else names, count, "names")
        if len(set(self.names)) < count:
            repeated = [repr(name) for name, times in Counter(self.names).items() if times > 1]
            raise InputError(f"Node names must be unique, but these repeat: {listed(repeated, 5)}.")
        self.display_names = self.names if display_names is None else _texts(display_names, count, "display names")
        self.kinds = None if kinds is None else pd.Categorical(_texts(kinds, count, "kinds"))
        self.blocks = _blocks(attributes, vocabulary, count)
        self.labels, self.classes = _labels(labels, classes, count)
        self.columns = pd.DataFrame(index=range(count)) if columns is None else columns.reset_index(drop=True)
        if len(self.columns) != count:
            raise InputError(f"Expected {count:,} rows of node columns, but got {len(self.columns):,}.")
        self.layers = {name: undirected(layer, f"The layer {name!r}", count) for name, layer in (layers or {}).items()}
        self.reading = dict(reading or {})

    def __repr__(self) -> str:
        return f"Network({self.summary})"

    @property
    def summary(self) -> str:
        counts = (self.n_nodes, self.n_links, self.n_attributes, len(self.classes))
        return "{:,} nodes, {:,} links, {:,} attributes, {:,} classes".format(*counts)

    def replace(self, **changes: Any) -> "Network":
        """A copy with some of the constructor's arguments changed."""
        kept = ("labels", "names", "classes", "kinds", "display_names", "columns", "layers", "reading")
        arguments = {name: getattr(self, name) for name in kept}
        arguments |= {"adjacency": self.edge_list or self.adjacency, "attributes": self.blocks}
        if self.labels is None:
            arguments["classes"] = None
        arguments |= changes
        if changes.keys() <= {"labels", "classes"}:
            return self._relabelled(arguments["labels"], arguments["classes"])
        return Network(**arguments)

    def _relabelled(self, labels: Any, classes: Iterable[object] | None) -> "Network":
        """It shares the matrices, as every split makes one and they can be gigabytes."""
        twin = copy.copy(self)
        twin.labels, twin.classes = _labels(labels, classes, self.n_nodes)
        for stale in ("known", "homophily", "hash"):
            vars(twin).pop(stale, None)
        return twin

    @property
    def n_nodes(self) -> int:
        return int(self.adjacency.shape[0])

    @property
    def n_links(self) -> int:
        return int(self.adjacency.nnz) // 2

    @property
    def directed(self) -> bool:
        return self.edge_list is not None and self.edge_list.directed

    @cached_property
    def edges(self) -> pd.DataFrame:
        """A row for each link as it was read: source, target, weight (signed), time, type."""
        return (self.edge_list or EdgeList.of_matrix(self.adjacency, False)).table(self.names)

    @cached_property
    def n_negative(self) -> int:
        return int(self.edge_list.is_negative.sum()) if self.edge_list else 0

    def without_negative_links(self) -> "Network":
        """What models learn from and are scored on: distrust or enmity is no tie."""
        if self.edge_list is None or not self.n_negative:
            return self
        return self.replace(adjacency=self.edge_list.take(~self.edge_list.is_negative))

    def without_pairs(self, pairs: np.ndarray) -> "Network":
        """With every link between these (k, 2) nodes gone, in either direction and from every layer."""
        gone = from_pairs(np.vstack([pairs, pairs[:, ::-1]]), self.n_nodes)
        layers = {name: layer - layer * gone for name, layer in self.layers.items()}
        if self.edge_list is None:
            return self.replace(adjacency=self.adjacency - self.adjacency * gone, layers=layers)
        return self.replace(adjacency=self.edge_list.take(gone[tuple(self.edge_list.ends.T)] == 0), layers=layers)

    @cached_property
    def attributes(self) -> Matrix | None:
        """(n, m), all the blocks side by side: an array if they are all vectors, and otherwise CSR."""
        return hstack([block.values for block in self.blocks]) if self.blocks else None

    @cached_property
    def vocabulary(self) -> list[str] | None:
        return column_names(self.blocks)

    @property
    def n_attributes(self) -> int:
        return sum(block.width for block in self.blocks)

    @property
    def n_values(self) -> int:
        """The attribute values that are stored."""
        return sum(int(block.values.size) for block in self.blocks)

    @property
    def nbytes(self) -> int:
        """Roughly, with the names and what is derived from the links."""
        matrices = [*self.layers.values(), *(block.values for block in self.blocks)]
        listed_links = self.edge_list.arrays.values() if self.edge_list else ()
        return 150 * self.n_nodes + 48 * self.n_links + sum(map(nbytes, [*matrices, *listed_links]))

    @cached_property
    def links(self) -> sparse.csr_array:
        """The adjacency matrix with every weight set to 1."""
        return with_values(self.adjacency, np.ones_like(self.adjacency.data))

    @cached_property
    def degrees(self) -> np.ndarray:
        return np.diff(self.adjacency.indptr)

    @cached_property
    def pairs(self) -> np.ndarray:
        """(e, 2): each link once, the lower index first."""
        rows = entry_rows(self.adjacency)
        upper = rows < self.adjacency.indices
        return np.column_stack([rows[upper], self.adjacency.indices[upper]])

    @cached_property
    def is_two_sided(self) -> bool:
        """Whether every link joins two kinds, so that a pair of one kind could not be a link."""
        return self.kinds is not None and bool(np.diff(self.kinds.codes[self.pairs]).all())

    @cached_property
    def sides(self) -> np.ndarray:
        """Two nodes can be linked if these differ: their kinds, or else their rows."""
        return self.kinds.codes if self.kinds is not None and self.is_two_sided else np.arange(self.n_nodes)

    @cached_property
    def known(self) -> np.ndarray:
        """The nodes that have a label."""
        return np.empty(0, int) if self.labels is None else np.flatnonzero(self.labels != UNKNOWN)

    @cached_property
    def homophily(self) -> float | None:
        """The share of positive links between labelled nodes that stay inside one class."""
        if self.labels is None:
            return None
        ends = self.labels[self.without_negative_links().pairs]
        ends = ends[(ends != UNKNOWN).all(axis=1)]
        return float(np.mean(ends[:, 0] == ends[:, 1])) if len(ends) else None

    @cached_property
    def positions(self) -> dict[str, int]:
        return {name: node for node, name in enumerate(self.names)}

    def index(self, name: object) -> int:
        """The row of the node with this name, or else of the only one with this display name."""
        text = str(name)
        if text in self.positions:
            return self.positions[text]
        if self.display_names.count(text) == 1:
            return self.display_names.index(text)
        close = difflib.get_close_matches(text, self.names[:20_000])
        hint = f"Close names: {listed(map(repr, close))}." if close else f"Names look like {self.names[0]!r}."
        raise InputError(f"No node is named {text!r}. {hint}")

    def title(self, name: str) -> str:
        """The display name with the id, where they differ."""
        shown = self.display_names[self.positions[name]]
        return name if shown == name else f"{shown} ({name})"

    def neighbours(self, node: int) -> np.ndarray:
        return self.adjacency.indices[self.adjacency.indptr[node] : self.adjacency.indptr[node + 1]]

    @cached_property
    def hash(self) -> str:
        """A digest of all the content."""
        texts: list[Any] = [self.names, self.display_names, self.classes, self.vocabulary, column_origins(self.blocks)]
        texts += [list(self.layers), self.n_attributes, self.columns.to_json()]
        arrays: list[Any] = [self.adjacency, *(block.values for block in self.blocks if block.kind == "vectors")]
        if others := [block.values for block in self.blocks if block.kind != "vectors"]:
            arrays.append(hstack(others))
        arrays += [*self.layers.values(), *([] if self.labels is None else [self.labels])]
        if self.edge_list:
            texts += [self.directed, self.edge_list.type_names, list(self.edge_list.arrays)]
            arrays += self.edge_list.arrays.values()
        if self.kinds is not None:
            texts.append(self.kinds.categories.tolist())
            arrays.append(self.kinds.codes)
        digest = hashlib.sha256(json.dumps(texts).encode())
        for array in arrays:
            for part in (array.indptr, array.indices, array.data) if sparse.issparse(array) else [array]:
                digest.update(np.ascontiguousarray(part).view(np.uint8).ravel().data)
        return digest.hexdigest()[:16]


def _links(given: Any, directed: bool | None, names: list[object] | None) -> tuple[sparse.csr_array, EdgeList | None]:
    if isinstance(given, EdgeList):
        edges = given if directed is None else dataclasses.replace(given, directed=directed)
        return edges.adjacency(len(names or ())), edges
    matrix = square(given, "The adjacency matrix")
    directed = has_direction(matrix) if directed is None else directed
    if not directed and matrix.data.min(initial=0) >= 0:
        return undirected(matrix, "The adjacency matrix"), None
    edges = EdgeList.of_matrix(matrix, directed)
    return edges.adjacency(matrix.shape[0]), edges


def _blocks(attributes: Any, vocabulary: Iterable[object] | None, n_nodes: int) -> list[Block]:
    if attributes is None:
        return []
    are_blocks = isinstance(attributes, list) and all(isinstance(block, Block) for block in attributes)
    blocks = attributes if are_blocks else [Block.of(attributes, vocabulary)]
    for block in blocks:
        if block.values.shape[0] != n_nodes:
            raise InputError(f"Expected {n_nodes:,} rows of attributes, but got {block.values.shape[0]:,}.")
    return merged(blocks)


def _texts(values: Iterable[object], count: int, what: str) -> list[str]:
    texts = [str(value) for value in values]
    if len(texts) != count:
        raise InputError(f"Expected {count:,} {what}, but got {len(texts):,}.")
    return texts


def _labels(labels: Any, classes: Iterable[object] | None, n_nodes: int) -> tuple[np.ndarray | None, list[str]]:
    if labels is None:
        return None, []
    given = np.asarray(labels)
    if given.shape != (n_nodes,):
        raise InputError(f"Expected {n_nodes:,} labels, one per node, but got shape {given.shape}.")
    if given.dtype.kind not in "biuf" or not np.isfinite(given).all() or (given != given.astype(int)).any():
        raise InputError("Labels must be class indices (0, 1, ...), with -1 where the class is unknown.")
    indices = given.astype(np.int64)
    highest = int(indices.max())
    if classes is None and highest > max(n_nodes, 10_000):
        raise InputError(f"The label {highest:,} is too large for a class index. Number the classes from 0.")
    names = [str(name) for name in (range(highest + 1) if classes is None else classes)]
    if indices.min() < UNKNOWN or highest >= len(names):
        raise InputError(f"Labels must lie between -1 (unknown) and {len(names) - 1}, the last class.")
    return indices, names
