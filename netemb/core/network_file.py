"""A Network to and from one file."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from netemb.core.archive import read_archive, reading, restored, write_archive
from netemb.core.attributes import Block
from netemb.core.edges import EdgeList
from netemb.core.errors import StorageError
from netemb.core.network import Network


def write_network(network: Network, path: Path) -> None:
    content = {
        "hash": network.hash,
        "names": network.names,
        "display_names": None if network.display_names == network.names else network.display_names,
        "kinds": None if network.kinds is None else network.kinds.tolist(),
        "adjacency": None if network.edge_list else network.adjacency,
        "edges": network.edge_list,
        "attributes": network.blocks,
        "labels": network.labels,
        "classes": network.classes,
        "columns": {str(name): _plain(column) for name, column in network.columns.items()},
        "layers": [{"name": name, "links": layer} for name, layer in network.layers.items()],
        "reading": network.reading,
    }
    write_archive(path, content)


def read_network(path: Path, expected_hash: str | None = None) -> Network:
    content = read_archive(path)
    with reading(path):
        if content.pop("format_version") == 1:
            content = _from_version_1(content, path)
        stated_hash, edges = content.pop("hash"), content.pop("edges")
        content |= {
            "adjacency": restored(EdgeList, edges) if edges else content["adjacency"],
            "attributes": [restored(Block, block) for block in content["attributes"]],
            "columns": pd.DataFrame(content["columns"], index=range(len(content["names"]))),
            "layers": {layer["name"]: layer["links"] for layer in content["layers"]},
        }
        network = Network(**content)
    if stated_hash:
        # The checksums vouch for the content, and a later pandas may spell the same columns differently.
        network.hash = stated_hash
    if expected_hash not in (None, network.hash):
        raise StorageError(f"The network in {path} is not the one that its run was trained on. Train the run again.")
    return network


def _plain(column: pd.Series) -> list[object]:
    """Numbers or text, with None for a blank: what JSON can hold."""
    values = column if pd.api.types.is_numeric_dtype(column) else column.astype(str)
    return values.astype(object).where(column.notna(), None).tolist()


def _from_version_1(old: dict[str, Any], path: Path) -> dict[str, Any]:
    """It had one attribute matrix and no list of links. Only the name of the store's copy gave its hash."""
    arrays, names, origins = old.pop("arrays"), old.pop("vocabulary"), old.pop("origins")
    blocks = []
    if origins and names:
        kinds = np.array([*map(_column_kind, names, origins)])
        for run in np.split(np.arange(len(kinds)), np.flatnonzero(kinds[1:] != kinds[:-1]) + 1):
            blocks.append(Block(kinds[run[0]].item(), arrays["attributes"], names, origins).columns(run))
    elif "attributes" in arrays:
        blocks.append(Block.of(arrays["attributes"], names))
    return old | {
        # Columns of dates came back as text, which has another hash.
        "hash": path.stem if path.parent.name == "networks" and old["columns"] else None,
        "adjacency": arrays["adjacency"],
        "edges": None,
        "attributes": blocks,
        "labels": arrays.get("labels"),
        "layers": [{"name": name, "links": arrays[f"layer{at}"]} for at, name in enumerate(old["layers"])],
    }


def _column_kind(name: str, origin: str) -> str:
    return "numbers" if name == origin else "categories" if name.startswith(f"{origin} = ") else "words"
