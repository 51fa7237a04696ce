"""The Network: what every model takes and every reader makes."""

import copy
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

from netemb.core.errors import InputError, listed
from netemb.core.matrices import entry_rows, finite_csr, undirected, with_values

UNKNOWN = -1


class Network:
    """An undirected network of n nodes, with optional attributes and labels. Treat it as read-only.

    adjacency: (n, n) weights. Self-loops are dropped, and a pair keeps the larger of its two directions.
    attributes: (n, m) finite numbers. `vocabulary` names the m columns, and `origins` gives the node
        column that each was made from.
    labels: (n,) indices into `classes`, -1 where unknown.
    names: n unique names. `display_names` need not be unique.
    columns: a table of n rows to colour and describe nodes by; models never see it.
    layers: named (n, n) kinds of link, which the influence model can take as views.
    """

    def __init__(
        self,
        adjacency: Any,
        attributes: Any = None,
        labels: Any = None,
        names: Iterable[object] | None = None,
        classes: Iterable[object] | None = None,
        *,
        display_names: Iterable[object] | None = None,
        vocabulary: Iterable[object] | None = None,
        origins: Iterable[object] | None = None,
        columns: pd.DataFrame | None = None,
        layers: Mapping[str, Any] | None = None,
    ) -> None:
        self.adjacency = undirected(adjacency, "The adjacency matrix")
        count = self.n_nodes
        self.names = _texts(range(count) if names is None else names, count, "names")
        if len(set(self.names)) < count:
            repeated = [repr(name) for name, times in Counter(self.names).items() if times > 1]
            raise InputError(f"Node names must be unique, but these repeat: {listed(repeated, 5)}.")
        self.display_names = self.names if display_names is None else _texts(display_names, count, "display names")
        self.attributes = _attributes(attributes, count)
        self.vocabulary = None if vocabulary is None else _texts(vocabulary, self.n_attributes, "words")
        self.origins = None if origins is None else _texts(origins, self.n_attributes, "origins")
        self.labels, self.classes = _labels(labels, classes, count)
        self.columns = pd.DataFrame(index=range(count)) if columns is None else columns.reset_index(drop=True)
        if len(self.columns) != count:
            raise InputError(f"Expected {count:,} rows of node columns, but got {len(self.columns):,}.")
        self.layers = {name: undirected(layer, f"The layer {name!r}", count) for name, layer in (layers or {}).items()}

    def __repr__(self) -> str:
        return f"Network({self.summary})"

    @property
    def summary(self) -> str:
        counts = (self.n_nodes, self.n_links, self.n_attributes, len(self.classes))
        return "{:,} nodes, {:,} links, {:,} attributes, {:,} classes".format(*counts)

    def replace(self, **changes: Any) -> "Network":
        """A copy with some of the constructor's arguments changed."""
        kept = ("adjacency", "attributes", "labels", "names", "classes")
        kept_beside = ("display_names", "vocabulary", "origins", "columns", "layers")
        arguments = {name: getattr(self, name) for name in kept + kept_beside}
        if changes.get("attributes", self.attributes) is not self.attributes:
            arguments["vocabulary"] = arguments["origins"] = None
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
    def n_attributes(self) -> int:
        return 0 if self.attributes is None else int(self.attributes.shape[1])

    @property
    def n_values(self) -> int:
        """The attribute values that are not zero."""
        return 0 if self.attributes is None else int(self.attributes.nnz)

    @property
    def nbytes(self) -> int:
        """Roughly, with the names and what is derived from the links."""
        layers = sum(layer.nnz for layer in self.layers.values())
        return 150 * self.n_nodes + 48 * self.n_links + 12 * (self.n_values + layers)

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
    def known(self) -> np.ndarray:
        """The nodes that have a label."""
        return np.empty(0, int) if self.labels is None else np.flatnonzero(self.labels != UNKNOWN)

    @cached_property
    def homophily(self) -> float | None:
        """The share of links between labelled nodes that stay inside one class."""
        if self.labels is None:
            return None
        ends = self.labels[self.pairs]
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

    def neighbours(self, node: int) -> np.ndarray:
        return self.adjacency.indices[self.adjacency.indptr[node] : self.adjacency.indptr[node + 1]]

    @cached_property
    def hash(self) -> str:
        """A digest of all the content."""
        digest = hashlib.sha256()
        texts = [
            self.names,
            self.display_names,
            self.classes,
            self.vocabulary,
            self.origins,
            list(self.layers),
        ]
        digest.update(json.dumps([*texts, self.n_attributes, self.columns.to_json()]).encode())
        for matrix in (self.adjacency, self.attributes, *self.layers.values()):
            if matrix is not None:
                for part in (matrix.indptr, matrix.indices, matrix.data):
                    digest.update(np.ascontiguousarray(part).data)
        if self.labels is not None:
            digest.update(self.labels.data)
        return digest.hexdigest()[:16]


def _attributes(attributes: Any, n_nodes: int) -> sparse.csr_array | None:
    if attributes is None:
        return None
    matrix = finite_csr(attributes, "The attribute matrix")
    if matrix.shape[0] != n_nodes:
        raise InputError(f"Expected {n_nodes:,} rows of attributes, but got {matrix.shape[0]:,}.")
    return matrix if matrix.shape[1] else None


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
