"""A Network to and from one file."""

from pathlib import Path

import pandas as pd

from netemb.core.archive import read_archive, write_archive
from netemb.core.network import Network


def write_network(network: Network, path: Path) -> None:
    header = {
        "names": network.names,
        "display_names": None if network.display_names == network.names else network.display_names,
        "classes": network.classes,
        "vocabulary": network.vocabulary,
        "origins": network.origins,
        "columns": {str(name): _plain(column) for name, column in network.columns.items()},
        "layers": list(network.layers),
    }
    arrays = {"adjacency": network.adjacency, "attributes": network.attributes, "labels": network.labels}
    arrays |= {f"layer{position}": layer for position, layer in enumerate(network.layers.values())}
    write_archive(path, header, {name: array for name, array in arrays.items() if array is not None})


def read_network(path: Path) -> Network:
    header, arrays = read_archive(path)
    layers = {name: arrays.pop(f"layer{position}") for position, name in enumerate(header.pop("layers"))}
    columns = pd.DataFrame(header.pop("columns"), index=range(len(header["names"])))
    return Network(**arrays, **header, columns=columns, layers=layers)


def _plain(column: pd.Series) -> list[object]:
    """Numbers or text, with None for a blank: what JSON can hold."""
    values = column if pd.api.types.is_numeric_dtype(column) else column.astype(str)
    return values.astype(object).where(column.notna(), None).tolist()
