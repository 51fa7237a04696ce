"""An embedding, a network or predictions in the formats that other tools read."""

import io
import re
import zipfile
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

import networkx as nx
import numpy as np
import pandas as pd
from networkx.readwrite.gexf import GEXFWriter

from netemb.core.edges import EdgeList
from netemb.core.network import Network
from netemb.core.resources import free_memory, memory_phrase
from netemb.io.exports.tables import FOR_EXCEL, defused, embedding_lines, spreadsheet_csv, vector_lines
from netemb.io.readers.formats.xml_graphs import CREATOR, RUN_COLUMNS

# networkx holds the whole document, with an element for each node and link.
XML_BYTES_EACH = 2_000
_APOSTROPHE = (
    "A name that starts with =, +, - or @ and is no number like -1 gets an apostrophe before it, so that a spreadsheet "
    "keeps it as text."
)
_UNDO = "are percent-encoded, and so is % where two hex digits follow; urllib.parse.unquote undoes it."
# networkx takes these keys of a node for its own.
_RESERVED = ("id", "label", "class", "pid", "start", "end", "viz", "spells", "slices", "parents", "x", "y")
_NOT_IN_XML = "\x00-\x08\x0b-\x1f\ufffe\uffff"


def _encoded(text: str, unsafe: str) -> str:
    """Percent-encode what matches the pattern, and any % that would otherwise be taken for an escape."""
    return re.sub(
        f"{unsafe}|%(?=[0-9A-Fa-f]{{2}})", lambda found: "%2D" if found[0] == "-" else quote(found[0], safe=""), text
    )


def _for_xml(value: Any) -> Any:
    if isinstance(value, pd.Timestamp):
        return value.isoformat()
    return _encoded(value, f"[{_NOT_IN_XML}]") if isinstance(value, str) else value


def _filled(row: dict[Any, Any]) -> dict[Any, Any]:
    return {key: value for key, value in row.items() if not pd.isna(value)}


def _links_for_xml(network: Network) -> tuple[nx.Graph, pd.DataFrame]:
    """An empty graph of the right kind, and its links: each pair once, unless that would lose something."""
    listed = network.edge_list
    if not listed or not (listed.directed or network.n_negative or {"times", "types"} & listed.arrays.keys()):
        listed = EdgeList.of_matrix(network.adjacency, directed=False)
    # GEXF keeps the word type for a link's direction.
    edges = listed.table(network.names).rename(columns={"type": "link_type"}).map(_for_xml)
    repeats = len(np.unique(listed.ends if listed.directed else np.sort(listed.ends), axis=0)) < len(edges)
    kinds = (nx.DiGraph, nx.MultiDiGraph) if listed.directed else (nx.Graph, nx.MultiGraph)
    return kinds[repeats](), edges


class Exporter(ABC):
    """A subclass gives what is to be written. Each format asks only for what it needs."""

    network: Network

    @property
    @abstractmethod
    def embedding(self) -> np.ndarray: ...

    @abstractmethod
    def nodes(self) -> pd.DataFrame:
        """A row for each node, starting with the column `node`."""

    @abstractmethod
    def placed_nodes(self) -> pd.DataFrame:
        """The same with x and y, for the nodes that have a position."""

    @abstractmethod
    def predictions(self) -> pd.DataFrame: ...

    def embedding_csv(self) -> bytes:
        return b"".join([FOR_EXCEL, *embedding_lines(map(defused, self.network.names), self.embedding)])

    def npz(self) -> bytes:
        buffer = io.BytesIO()
        np.savez(buffer, allow_pickle=False, names=np.array(self.network.names), embedding=self.embedding)
        return buffer.getvalue()

    def word2vec(self) -> bytes:
        names = (_encoded(name, r"\s").encode() for name in self.network.names)
        lines = (b"%b %b\n" % pair for pair in zip(names, vector_lines(self.embedding, " "), strict=True))
        return b"".join([b"%d %d\n" % self.embedding.shape, *lines])

    def projector(self) -> bytes:
        def cell(value: object) -> str:
            return (
                _encoded(value, r'[^\S ]|^[=+@" -]') if isinstance(value, str) else "" if pd.isna(value) else str(value)
            )

        nodes = self.nodes()
        rows = [nodes.columns, *nodes.map(cell).to_numpy()]
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr("vectors.tsv", b"\n".join([*vector_lines(self.embedding, "\t"), b""]))
            archive.writestr("metadata.tsv", "".join("\t".join(row) + "\n" for row in rows))
        return buffer.getvalue()

    def _graph(self) -> nx.Graph:
        table = self.placed_nodes().rename(columns={"name": "label"})
        own = self.network.columns.rename(columns=lambda name: _for_xml(str(name)))
        taken = {*table.columns, *RUN_COLUMNS, *_RESERVED}
        table = table.join(own.rename(columns=lambda name: f"{name} (column)" if name in taken else name)).map(_for_xml)
        names, (graph, edges) = table.pop("node").tolist(), _links_for_xml(self.network)
        for name, row in zip(names, table.to_dict("records"), strict=True):
            graph.add_nodes_from([(name, _filled(row))])
        for at, row in enumerate(edges.to_dict("records")):
            # A key becomes the link's id, which GraphML wants unique in the whole graph.
            graph.add_edge(row.pop("source"), row.pop("target"), *[at] * graph.is_multigraph(), **_filled(row))
        return graph

    def graphml(self) -> bytes:
        graph, buffer = self._graph(), io.BytesIO()
        graph.graph["creator"] = CREATOR
        nx.write_graphml(graph, buffer)
        return buffer.getvalue()

    def gexf(self) -> bytes:
        graph, buffer = self._graph(), io.BytesIO()
        for _, node in graph.nodes(data=True):
            if "x" in node:
                # Gephi draws at about this scale.
                node["viz"] = {"position": {"x": 100 * node["x"], "y": 100 * node["y"], "z": 0.0}}
        writer = GEXFWriter(graph)
        writer.xml.find("meta/creator").text = CREATOR
        # networkx gives the graph a name, which the schema forbids.
        del writer.xml.find("graph").attrib["name"]
        writer.write(buffer)
        return buffer.getvalue()

    def projection_csv(self) -> bytes:
        return spreadsheet_csv(self.placed_nodes().dropna(subset="x"))

    def communities_csv(self) -> bytes:
        return spreadsheet_csv(self.nodes().filter(["node", "name", "community"]))

    def predictions_csv(self) -> bytes:
        return spreadsheet_csv(self.predictions())


@dataclass(frozen=True)
class Format:
    title: str
    file_name: str
    write: Callable[[Exporter], bytes]
    # How names are written, where they might not be exact.
    names: str = "Names are exact."
    # The output that a run must have for it.
    needs: str | None = "embedding"

    @property
    def has_positions(self) -> bool:
        return self.write in (Exporter.gexf, Exporter.graphml, Exporter.projection_csv)

    def refusal(self, network: Network) -> str | None:
        if self.write not in (Exporter.gexf, Exporter.graphml):
            return None
        need, free = (
            network.nbytes + XML_BYTES_EACH * (network.n_nodes + len(network.edges) + network.columns.size // 4),
            free_memory(network),
        )
        if need <= free:
            return None
        return f"This format would need {memory_phrase(need, free)}. Export the projection or the predictions instead."


FORMATS = {
    "csv": Format("Embedding as CSV", "embedding.csv", Exporter.embedding_csv, _APOSTROPHE),
    "npz": Format("Embedding for NumPy", "embedding.npz", Exporter.npz),
    "word2vec": Format(
        "Embedding as word2vec text",
        "embedding.txt",
        Exporter.word2vec,
        f"Spaces, tabs and line breaks in names {_UNDO}",
    ),
    "projector": Format(
        "Embedding for TensorBoard's Projector",
        "projector.zip",
        Exporter.projector,
        f"Tabs, line breaks and a leading =, +, -, @ or quote in names {_UNDO}",
    ),
    "gexf": Format("Network as GEXF", "network.gexf", Exporter.gexf, f"Control characters in names {_UNDO}", None),
    "graphml": Format(
        "Network as GraphML", "network.graphml", Exporter.graphml, f"Control characters in names {_UNDO}", None
    ),
    "projection": Format("Projection as CSV", "projection.csv", Exporter.projection_csv, _APOSTROPHE),
    "communities": Format("Communities as CSV", "communities.csv", Exporter.communities_csv, _APOSTROPHE, None),
    "predictions": Format(
        "Predictions as CSV", "predictions.csv", Exporter.predictions_csv, _APOSTROPHE, "predictions"
    ),
}
TRACE_NAMES = _APOSTROPHE
