"""Python's own graphs, tables and arrays. Other libraries' are known by what they offer, so none is imported."""

from collections.abc import Iterator
from dataclasses import replace
from numbers import Number
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
from scipy import sparse

from netemb.core.errors import InputError
from netemb.io.readers.draft import Draft
from netemb.io.readers.formats.arrays import from_array, from_variables
from netemb.io.readers.formats.matrix_table import matrix_draft
from netemb.io.readers.formats.records import Records
from netemb.io.readers.formats.tables import read_table
from netemb.io.readers.options import ReadOptions
from netemb.io.readers.raw_table import RawTable


def is_rows(source: Any) -> bool:
    """Whether it is a list of links or of a matrix's rows, and no list of networks."""
    first = next(iter(source), None) if isinstance(source, list | tuple | set) else None
    return isinstance(first, dict) or (
        isinstance(first, list | tuple | np.ndarray) and len(first) > 1 and isinstance(first[0], str | Number)
    )


def read_object(source: Any, options: ReadOptions) -> Draft:
    if isinstance(source, nx.Graph):
        return _networkx(source)
    if isinstance(source, pd.DataFrame):
        if source.index.equals(source.columns) and len(source) > 3 and options.layout != "edges":
            return matrix_draft(source.to_numpy(float), source.index.astype(str))
        return read_table(RawTable.of_frame(source), options)
    # Such as zip(sources, targets), and a networkx graph's edges.
    if isinstance(source, Iterator) or type(source).__module__ == nx.reportviews.__name__:
        source = list(source)
    if is_rows(source):
        return _rows(list(source), options)
    if hasattr(source, "processed_dir"):
        raise InputError("This is a PyG data set. Pass one of its graphs, such as dataset[0].")
    if hasattr(source, "edge_types"):
        raise InputError("A graph with several kinds of node has no one edge_index. Pass its to_homogeneous().")
    if hasattr(source, "edge_index"):
        return _geometric(source, options)
    if hasattr(source, "get_edgelist"):
        return _igraph(source)
    if sparse.issparse(array := _array(source)) or isinstance(array, np.ndarray):
        return from_array(array, options)
    raise InputError("netemb reads a name, a path, a graph of networkx, igraph or PyG, a DataFrame, a matrix or pairs.")


def _array(value: Any) -> Any:
    """A torch tensor as NumPy's or SciPy's."""
    if not hasattr(value, "detach"):
        return value
    tensor = value.detach().cpu()
    tensor = tensor.float() if "16" in str(tensor.dtype) and tensor.is_floating_point() else tensor
    if "sparse" not in str(tensor.layout):
        return tensor.numpy()
    entries = tensor.to_sparse_coo().coalesce()
    return sparse.coo_array((entries.values().numpy(), tuple(entries.indices().numpy())), shape=tuple(tensor.shape))


def _rows(rows: list[Any], options: ReadOptions) -> Draft:
    if isinstance(rows[0], dict):
        return read_table(RawTable.of_frame(pd.DataFrame(rows, dtype=object)), options)
    if len(rows) == 2 and len(rows[0]) == len(rows[1]) > 4:
        return from_array(np.array(rows), options)
    if any(isinstance(row[-1], dict) for row in rows[:100]):
        records = Records("list of links")
        for source, target, *values in rows:
            records.link(str(source), str(target), values[-1] if values else {})
        return records.draft()
    # Tuples are links, even where there are as many as each is long.
    layout = options.layout or ("edges" if isinstance(rows[0], tuple) or len(rows[0]) == 2 else None)
    return read_table(RawTable.of_frame(pd.DataFrame(rows, dtype=object)), replace(options, layout=layout))


def _networkx(graph: nx.Graph) -> Draft:
    records = Records("networkx graph")
    for node, values in graph.nodes(data=True):
        records.node(str(node), {key: _array(value) for key, value in values.items()})
    for source, target, values in graph.edges(data=True):
        records.link(str(source), str(target), values, graph.is_directed())
    return records.draft(has_drawing=False)


def _igraph(graph: Any) -> Draft:
    records = Records("igraph graph")
    for at, vertex in enumerate(graph.vs):
        records.node(str(at), vertex.attributes())
    for (source, target), edge in zip(graph.get_edgelist(), graph.es, strict=True):
        records.link(str(source), str(target), edge.attributes(), graph.is_directed())
    return records.draft(["name"], has_drawing=False)


def _geometric(data: Any, options: ReadOptions) -> Draft:
    fields = data.to_dict() if hasattr(data, "to_dict") else vars(data)
    arrays = {name: _array(value) for name, value in fields.items() if value is not None and name != "num_nodes"}
    for name, value in arrays.items():
        try:
            arrays[name] = value if sparse.issparse(value) else np.asarray(value)
        except ValueError:
            # Lists of unequal lengths.
            arrays[name] = np.fromiter(value, object)
    draft = from_variables(arrays, options, first=0, count=getattr(data, "num_nodes", None))
    draft.format = "PyG graph"
    return draft
