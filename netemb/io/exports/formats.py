"""A run in the formats that other tools read."""

import io
import re
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import quote

import networkx as nx
import numpy as np
import pandas as pd

from netemb.core.network import Network
from netemb.core.resources import free_memory, memory_phrase
from netemb.io.exports.tables import FOR_EXCEL, defused, embedding_lines, spreadsheet_csv, vector_lines
from netemb.maps.cache import Map
from netemb.runs.predictions import predictions
from netemb.runs.result import Result

# networkx holds the whole document, with an element for each node and link.
XML_BYTES_EACH = 2_000
_APOSTROPHE = (
    "A name that starts with =, +, - or @ gets an apostrophe before it, so that a spreadsheet keeps it as text."
)
_UNDO = "are percent-encoded, and so is % where two hex digits follow; urllib.parse.unquote undoes it."
_NOT_IN_XML = "\x00-\x08\x0b-\x1f\ufffe\uffff"


def _encoded(text: str, unsafe: str) -> str:
    """Percent-encode what matches the pattern, and any % that would otherwise be taken for an escape."""
    return re.sub(
        f"{unsafe}|%(?=[0-9A-Fa-f]{{2}})", lambda found: "%2D" if found[0] == "-" else quote(found[0], safe=""), text
    )


@dataclass(frozen=True)
class Exporter:
    """`find_map` is called only by the formats that hold positions."""

    result: Result
    network: Network
    find_map: Callable[[], Map]

    @cached_property
    def nodes(self) -> pd.DataFrame:
        """node, and whichever of name, class, cluster, module and the predictions the run has."""
        network, arrays = self.network, self.result.arrays
        table = pd.DataFrame({"node": network.names})
        if network.display_names != network.names:
            table["name"] = network.display_names
        if network.labels is not None:
            table["class"] = np.array([*network.classes, None], object)[network.labels]
        table["cluster"] = arrays["clusters"]
        if "modules" in arrays:
            table["module"] = arrays["modules"]
        if "proba" in arrays:
            table = table.join(predictions(self.result, network).drop(columns=["node", "true"]))
        return table

    def placed_nodes(self) -> pd.DataFrame:
        found = self.find_map()
        return self.nodes.join(pd.DataFrame(found.positions.astype(float), found.nodes, ["x", "y"]))

    def embedding_csv(self) -> bytes:
        return b"".join([FOR_EXCEL, *embedding_lines(map(defused, self.network.names), self.result.embedding)])

    def npz(self) -> bytes:
        buffer = io.BytesIO()
        np.savez(buffer, allow_pickle=False, names=np.array(self.network.names), embedding=self.result.embedding)
        return buffer.getvalue()

    def word2vec(self) -> bytes:
        names = (_encoded(name, r"\s").encode() for name in self.network.names)
        lines = (b"%b %b\n" % pair for pair in zip(names, vector_lines(self.result.embedding, " "), strict=True))
        return b"".join([b"%d %d\n" % self.result.embedding.shape, *lines])

    def projector(self) -> bytes:
        def cell(value: object) -> str:
            return (
                _encoded(value, r'[^\S ]|^[=+@" -]') if isinstance(value, str) else "" if pd.isna(value) else str(value)
            )

        rows = [self.nodes.columns, *self.nodes.map(cell).to_numpy()]
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr("vectors.tsv", b"\n".join([*vector_lines(self.result.embedding, "\t"), b""]))
            archive.writestr("metadata.tsv", "".join("\t".join(row) + "\n" for row in rows))
        return buffer.getvalue()

    def _graph(self) -> nx.Graph:
        table = self.placed_nodes().map(
            lambda value: _encoded(value, f"[{_NOT_IN_XML}]") if isinstance(value, str) else value
        )
        names, graph = table.pop("node").tolist(), nx.Graph()
        for name, row in zip(names, table.rename(columns={"name": "label"}).to_dict("records"), strict=True):
            graph.add_node(name, **{key: value for key, value in row.items() if not pd.isna(value)})
        first, second = self.network.pairs.T
        weights = self.network.adjacency[first, second].tolist()
        graph.add_weighted_edges_from(
            (names[i], names[j], weight) for i, j, weight in zip(first, second, weights, strict=True)
        )
        return graph

    def graphml(self) -> bytes:
        buffer = io.BytesIO()
        nx.write_graphml(self._graph(), buffer)
        return buffer.getvalue()

    def gexf(self) -> bytes:
        graph, buffer = self._graph(), io.BytesIO()
        for _, node in graph.nodes(data=True):
            if "x" in node:
                # Gephi draws at about this scale.
                node["viz"] = {"position": {"x": 100 * node["x"], "y": 100 * node["y"], "z": 0.0}}
        nx.write_gexf(graph, buffer)
        return buffer.getvalue()

    def projection_csv(self) -> bytes:
        return spreadsheet_csv(self.placed_nodes().dropna(subset="x"))

    def predictions_csv(self) -> bytes:
        table, arrays = predictions(self.result, self.network), self.result.arrays
        if "influence" not in table:
            table = table.join(pd.DataFrame(arrays["proba"], columns=[f"P({name})" for name in arrays["classes"]]))
        return spreadsheet_csv(table)


@dataclass(frozen=True)
class Format:
    title: str
    file_name: str
    write: Callable[[Exporter], bytes]
    # How names are written, where they might not be exact.
    names: str = "Names are exact."
    needs: str = "embedding"

    @property
    def has_positions(self) -> bool:
        return self.write in (Exporter.gexf, Exporter.graphml, Exporter.projection_csv)

    def refusal(self, network: Network) -> str | None:
        if self.write not in (Exporter.gexf, Exporter.graphml):
            return None
        need, free = network.nbytes + XML_BYTES_EACH * (network.n_nodes + network.n_links), free_memory(network)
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
    "gexf": Format("Network as GEXF", "network.gexf", Exporter.gexf, f"Control characters in names {_UNDO}"),
    "graphml": Format(
        "Network as GraphML", "network.graphml", Exporter.graphml, f"Control characters in names {_UNDO}"
    ),
    "projection": Format("Projection as CSV", "projection.csv", Exporter.projection_csv, _APOSTROPHE),
    "predictions": Format("Predictions as CSV", "predictions.csv", Exporter.predictions_csv, _APOSTROPHE, "proba"),
}
TRACE_NAMES = _APOSTROPHE
