"""One reader for each layout that the catalogue's public files come in. The papers' networks are undirected."""

import io
import json
import zipfile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.io import loadmat

from netemb.core.matrices import from_pairs
from netemb.core.network import Network
from netemb.io.readers.content import File
from netemb.io.readers.options import ReadOptions
from netemb.io.readers.sources import read_sources


def _classified(adjacency: Any, attributes: Any, node_classes: Any, **more: Any) -> Network:
    classes, labels = np.unique(np.asarray(node_classes).ravel(), return_inverse=True)
    return Network(adjacency != 0, attributes, labels, classes=classes, directed=False, **more)


def _named_links(path: Path, names: pd.Series) -> sparse.csr_array:
    ends = pd.read_csv(path, sep=r"\s+", header=None, dtype=str).to_numpy()
    return from_pairs(pd.Index(names).get_indexer(ends.ravel()).reshape(-1, 2), len(names))


def webkb(cites: Path, content: Path) -> Network:
    table = pd.read_csv(content, sep="\t", header=None)
    words, node_classes = table.iloc[:, 1:-1].to_numpy(), table.iloc[:, -1]
    return _classified(_named_links(cites, table[0]), words, node_classes, names=table[0])


def airports(edges: Path, labels: Path) -> Network:
    table = pd.read_csv(labels, sep=" ", dtype=str)
    return _classified(_named_links(edges, table["node"]), None, table["label"], names=table["node"])


def csr_archive(path: Path) -> Network:
    with np.load(path) as archive:
        adjacency, attributes = (
            sparse.csr_array(
                tuple(archive[f"{matrix}_{part}"] for part in ("data", "indices", "indptr")),
                shape=tuple(archive[f"{matrix}_shape"]),
            )
            for matrix in ("adj", "attr")
        )
        return Network(
            adjacency != 0,
            attributes,
            archive["labels"],
            names=[name.strip() for name in archive["node_names"]],
            classes=[name.rsplit("/", 1)[-1].replace("_", " ") for name in archive["class_names"]],
            vocabulary=archive.get("attr_names"),
            directed=False,
        )


def uai(path: Path) -> Network:
    with zipfile.ZipFile(path) as archive:
        pairs, words, labels = (
            np.loadtxt(archive.open(f"uai/uai.{part}"), np.int16) for part in ("edge", "feature", "label")
        )
    return _classified(from_pairs(pairs, len(labels)), sparse.csr_array(words), labels)


def pubmed(edges: Path, features: Path, labels: Path) -> Network:
    with zipfile.ZipFile(features) as archive:
        words = sparse.csr_array(loadmat(io.BytesIO(archive.read("pubmed.feature.mat")))["feature"])
    table = pd.read_csv(labels, sep=" ", header=None).sort_values(0)
    return _classified(from_pairs(np.loadtxt(edges, int), len(table)), words, table[1])


def wiki(path: Path) -> Network:
    variables = loadmat(path)
    return _classified(variables["W"], variables["fea"], variables["gnd"])


def facebook(edges: Path, features: Path, targets: Path) -> Network:
    pages = pd.read_csv(targets, keep_default_na=False).sort_values("id")
    words = json.loads(features.read_bytes())
    rows, columns = np.array([(int(page), word) for page in words for word in set(words[page])]).T
    attributes = sparse.csr_array((np.ones(len(rows)), (rows, columns)))
    adjacency = from_pairs(pd.read_csv(edges).to_numpy(), len(pages))
    return _classified(adjacency, attributes, pages["page_type"], display_names=pages["page_name"])


def tolokers(path: Path) -> Network:
    return platonov(path).replace(classes=["not banned", "banned"])


def platonov(path: Path, directed: bool = False) -> Network:
    with np.load(path) as archive:
        labels = archive["node_labels"]
        adjacency = from_pairs(archive["edges"], len(labels))
        return Network(adjacency, sparse.csr_array(archive["node_features"]), labels, directed=directed)


def as_a_user_would(
    links: Path, nodes: Path | None = None, classes: list[str] | None = None, **options: Any
) -> Network:
    """For files that need no reader of their own. `classes` are better names for theirs."""
    network = read_sources({"links": File.at(links)}, nodes and File.at(nodes), ReadOptions(**options))[0]
    return network if classes is None else network.replace(classes=classes)
