"""netemb.load and netemb.inspect: from a name, files or Python objects to a Network."""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
from scipy import sparse

from netemb.core.errors import InputError, listed
from netemb.core.network import Network
from netemb.datasets.catalogue import CATALOGUE
from netemb.datasets.kept import kept_names, network_names, read_kept
from netemb.io.readers.assemble import assemble
from netemb.io.readers.content import File
from netemb.io.readers.draft import Draft
from netemb.io.readers.edge_table import read_table
from netemb.io.readers.formats import naming, read_links, read_node_sheet
from netemb.io.readers.graph_formats import graph_draft
from netemb.io.readers.matrix_table import matrix_draft
from netemb.io.readers.options import ReadOptions
from netemb.io.readers.raw_table import RawTable
from netemb.io.readers.report import Report


def load(network: Any, /, nodes: Any = None, **options: Any) -> Network:
    """A network by its name, or from a file, a networkx graph, a DataFrame or a matrix.

    A list or dict of those is one network, with each as a separate influence view. `nodes` is a node table,
    as a file or a DataFrame. `options` are those of ReadOptions.
    """
    return read(network, nodes, ReadOptions.of(**options))[0]


def inspect(network: Any, /, nodes: Any = None, **options: Any) -> Report:
    """What `load` keeps, merges and drops."""
    return read(network, nodes, ReadOptions.of(**options))[1]


def is_name(source: Any) -> bool:
    """A file in the working folder goes before a kept network of its name, but not before the catalogue."""
    return isinstance(source, str) and (source in CATALOGUE or (source in kept_names() and not Path(source).is_file()))


def read_named(name: str) -> Network:
    return CATALOGUE[name].load() if name in CATALOGUE else read_kept(name)


def read(
    source: Any, nodes: Any, options: ReadOptions, reading: Mapping[str, Any] | None = None
) -> tuple[Network, Report]:
    """`reading` is that of an earlier version of the network, whose options and choices of columns then hold."""
    if is_name(source):
        if nodes is not None or options != ReadOptions():
            raise InputError(f"{source!r} is a ready network, so it takes no node table or reading options.")
        network = read_named(source)
        return network, Report.of(network)

    options = options.following(reading) if reading else options
    drafts, titles = {}, []
    node_table: tuple[str, RawTable] | None = None
    for view, part in _parts(source).items():
        titles.append(part.name if isinstance(part, File) else f"The {type(part).__name__}")
        with naming(titles[-1]):
            drafts[view], sheet = _draft(part, options)
        if sheet and not node_table:
            node_table = titles[-1], sheet
    if nodes is not None:
        table = _opened(nodes)
        table = replace(table, encoding=options.encoding) if isinstance(table, File) else table
        title = table.name if isinstance(table, File) else "The node table"
        with naming(title):
            node_table = (
                title,
                read_node_sheet(table) if isinstance(table, File) else RawTable.of_frame(pd.DataFrame(table)),
            )
    return assemble(drafts, node_table, options, listed(titles))


def no_such_network(name: str) -> InputError:
    names = listed(network_names(), 60)
    return InputError(f"There is no network or file named {name!r}. Give a file's path, or one of: {names}.")


def _opened(source: Any) -> Any:
    if not isinstance(source, str | os.PathLike):
        return source
    path = Path(source).expanduser()
    if not os.path.exists(path):  # noqa: PTH110 (Path.exists raises on a name that is too long)
        raise no_such_network(str(source))
    return File.at(path)


def _parts(source: Any) -> dict[str, Any]:
    """By the name that each would have as a view."""
    if isinstance(source, dict):
        parts = {str(view): _opened(part) for view, part in source.items()}
    else:
        parts = {}
        for number, part in enumerate(map(_opened, source if isinstance(source, list | tuple) else [source]), 1):
            stem = part.stem if isinstance(part, File) else "view"
            parts[f"{stem} {number}" if stem in parts or stem == "view" else stem] = part
    if not parts:
        raise InputError("Give at least one file of links.")
    return parts


def _draft(source: Any, options: ReadOptions) -> tuple[Draft, RawTable | None]:
    if isinstance(source, File):
        return read_links(replace(source, encoding=options.encoding), options)
    if isinstance(source, nx.Graph):
        return graph_draft(source, options), None
    if isinstance(source, pd.DataFrame):
        if source.index.equals(source.columns) and len(source) > 3 and options.layout != "edges":
            return matrix_draft(source.to_numpy(float), source.index.astype(str)), None
        return read_table(RawTable.of_frame(source), options), None
    if sparse.issparse(source) or isinstance(source, np.ndarray):
        is_pairs = isinstance(source, np.ndarray) and source.ndim == 2 and len(source) > 2 == source.shape[1]
        if is_pairs and options.layout in (None, "edges"):
            return _draft(pd.DataFrame(source), options)
        return matrix_draft(source, two_kinds=options.is_incidence), None
    raise InputError("netemb reads a name, a path, a networkx graph, a DataFrame or a matrix.")
