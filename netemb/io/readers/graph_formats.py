"""Formats that list nodes and links as records: networkx's graphs, GraphML, GEXF, GML and node-link JSON."""

import io
import json
import re
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
from defusedxml import DefusedXmlException, ElementTree

from netemb.core.errors import InputError
from netemb.io.readers.cells import as_text, text_column
from netemb.io.readers.content import MAX_NESTING, File
from netemb.io.readers.draft import Draft
from netemb.io.readers.link_columns import describe_links
from netemb.io.readers.options import ReadOptions

Record = Mapping[str, Any]
# Where a drawing put a node says nothing about it.
_DRAWING = {"x", "y", "z", "r", "g", "b", "vx", "vy", "color", "colour", "shape"}
_TOO_DEEP = f"It nests deeper than the limit of {MAX_NESTING} levels."


def _table(records: Sequence[Record]) -> pd.DataFrame:
    """Text cells. A list of numbers becomes a column for each, and a list of words a text."""
    rows = []
    for record in records:
        row: dict[str, Any] = {}
        for key, value in record.items():
            if isinstance(value, list | tuple | np.ndarray) and all(np.isscalar(item) for item in value):
                is_text = any(type(item) is str for item in value)
                row |= (
                    {str(key): " ".join(map(str, value))}
                    if is_text
                    else {f"{key} {at}": item for at, item in enumerate(value)}
                )
            elif not isinstance(value, dict | list | tuple | np.ndarray):
                row[str(key)] = value
        rows.append(row)
    table = pd.DataFrame(rows, index=range(1, len(rows) + 1), dtype=object)
    return pd.DataFrame({key: text_column(column).str.strip() for key, column in table.items()}, index=table.index)


def records_draft(
    names: Sequence[str], nodes: Sequence[Record], ends: Any, links: Sequence[Record], options: ReadOptions, kind: str
) -> Draft:
    index = pd.Index(names, dtype=str)
    if not index.is_unique:
        raise InputError(f"Two nodes are named {index[index.duplicated()][0]!r}. Give each a name of its own.")
    draft = Draft(index, np.array(ends, int).reshape(-1, 2), columns=_table(nodes).set_axis(index), format=kind)
    describe_links(draft, _table(links), options)
    return draft


def graph_draft(
    graph: nx.Graph,
    options: ReadOptions,
    kind: str = "networkx graph",
    name_key: str | None = None,
    two_way: Collection[tuple[str, str]] = (),
) -> Draft:
    """`name_key` is a node attribute to take the names from, if it names every node differently.

    `two_way` holds the links of a directed graph that have no direction.
    """
    names, nodes = [str(node) for node in graph], [dict(data) for _, data in graph.nodes(data=True)]
    own = [as_text(node.get(name_key)) for node in nodes]
    if all(own) and len(set(own)) == len(own):
        names = own
        for node in nodes:
            del node[name_key]
    places = {node: at for at, node in enumerate(graph)}
    links = list(graph.edges(data=True))
    ends = [(places[first], places[second]) for first, second, _ in links]
    draft = records_draft(names, nodes, ends, [data for _, _, data in links], options, kind)
    draft.directed = graph.is_directed()
    draft.two_way = np.array([(first, second) in two_way for first, second, _ in links], bool) if two_way else None
    return draft


def _without_drawing(draft: Draft) -> Draft:
    assert draft.columns is not None
    if {"x", "y"} <= set(draft.columns.columns):
        draft.columns = draft.columns.drop(columns=list(_DRAWING), errors="ignore")
    return draft


def _checked_xml(file: File, default_key: str, link_key: str) -> tuple[str, set[tuple[str, str]]]:
    """The text with one direction for all its links, as networkx refuses a mix; and a mix's undirected links.

    The keys are the attributes in which the graph, and each link, give their direction.
    """
    text, depth, default = file.text.lstrip(), 0, "undirected"
    has_arcs, two_way = False, set()
    try:
        for event, element in ElementTree.iterparse(io.StringIO(text), ("start", "end")):
            depth += 1 if event == "start" else -1
            if depth > MAX_NESTING:
                raise InputError(_TOO_DEEP)
            tag = element.tag.rpartition("}")[2] if event == "start" else ""
            if tag == "graph":
                default = element.get(default_key, default)
                has_arcs |= default == "directed"
            elif tag == "edge" and element.get(link_key, default) in ("directed", "true"):
                has_arcs = True
            elif tag == "edge":
                two_way.add((element.get("source"), element.get("target")))
            element.clear()
    except DefusedXmlException:
        raise InputError("It declares XML entities, which are never expanded. Remove its DOCTYPE.") from None
    text = re.sub(rf"""(<edge\b[^>]*?)\s{link_key}=["'](?:(?:un)?directed|mutual|true|false)["']""", r"\1", text)
    if not has_arcs:
        return text, set()
    text = re.sub(rf"""(<graph\b[^>]*?)\s{default_key}=["']\w+["']""", r"\1", text)
    return re.sub(r"<graph\b", f'<graph {default_key}="directed"', text), two_way


def _refuse_deep_brackets(text: str) -> None:
    brackets = re.sub(r'"(?:[^"\\]|\\.)*+"|[^][{}"]++', "", text).encode()
    steps = np.where(np.isin(np.frombuffer(brackets, np.uint8), list(b"[{")), 1, -1)
    if steps.cumsum().max(initial=0) > MAX_NESTING:
        raise InputError(_TOO_DEEP)


def read_graphml(file: File, options: ReadOptions) -> Draft:
    text, two_way = _checked_xml(file, "edgedefault", "directed")
    graph = nx.parse_graphml(text, force_multigraph=True)
    for _, node in graph.nodes(data=True):
        node |= {key: value for key, value in graph.graph["node_default"].items() if key not in node}
    # igraph numbers its nodes n0, n1, ..., and keeps the user's names in an attribute.
    numbered = all(node == f"n{at}" for at, node in enumerate(graph))
    return _without_drawing(graph_draft(graph, options, "GraphML", "name" if numbered else None, two_way))


def read_gexf(file: File, options: ReadOptions) -> Draft:
    text, two_way = _checked_xml(file, "defaultedgetype", "type")
    # networkx knows only two of the namespaces.
    text = re.sub(r'xmlns="[^"]*gexf[^"]*"', 'xmlns="http://www.gexf.net/1.2draft"', text, count=1)
    return graph_draft(nx.read_gexf(io.StringIO(text)), options, "GEXF", None, two_way)


def read_gml(file: File, options: ReadOptions) -> Draft:
    _refuse_deep_brackets(file.text.replace("\\", ""))
    # networkx reads only ASCII, and refuses a repeated link unless the graph says that it may have them.
    text = file.text.encode("ascii", "xmlcharrefreplace").decode()
    text = re.sub(r"(?m)^\s*multigraph\s+\d", "", text)
    text = re.sub(r"(?m)(^|\s)graph\s*\[", r"\1graph [ multigraph 1 ", text, count=1)
    graph = nx.parse_gml(text, label=None)
    has_labels = all("label" in node for _, node in graph.nodes(data=True))
    return graph_draft(graph, options, "GML", "label" if has_labels else "name")


class _Number(str):
    """A JSON number, exactly as written."""


def read_node_link(file: File, options: ReadOptions) -> Draft:
    """d3's, networkx's, vis.js's and Cytoscape's layouts. networkx's reader would merge the names 1 and 1.0."""
    _refuse_deep_brackets(file.text)
    document: Any = json.loads(file.text, parse_int=_Number, parse_float=_Number)
    document = {"links": document} if isinstance(document, list) else document
    directed = _json_direction(document)
    document = document.get("elements", document)
    if not isinstance(document, dict) or not {"links", "edges"} & set(document):
        raise InputError("Node-link JSON needs a list under 'links' or 'edges', and this has none.")
    nodes, links = (
        [_json_record(item) for item in items]
        for items in (document.get("nodes", []), document["links" if "links" in document else "edges"])
    )
    key = next((key for key in ("id", "key", "name", "label") if nodes and all(key in node for node in nodes)), None)
    names = [_json_name(node.pop(key)) if key else str(at) for at, node in enumerate(nodes)]
    ends = []
    for number, link in enumerate(links, 1):
        sides = ("source", "target") if "source" in link else ("from", "to")
        if not all(side in link for side in sides):
            raise InputError(f"Link {number:,} lacks a 'source' or a 'target'.")
        ends += [link.pop(side) for side in sides]

    places = {name: at for at, name in enumerate(names)}
    are_positions = all(isinstance(end, _Number) and end.isdecimal() and int(end) < len(nodes) for end in ends)
    if are_positions and (key != "id" or not all(end in places for end in ends)):
        positions = [int(end) for end in ends]
        if len(places) < len(names):
            nodes = [node | {"name": name} for node, name in zip(nodes, names, strict=True)]
            names = [str(at) for at in range(len(nodes))]
    else:
        positions = [places.setdefault(_json_name(end), len(places)) for end in ends]
        names += list(places)[len(set(names)) :]
    nodes += [{}] * (len(names) - len(nodes))
    draft = records_draft(names, nodes, positions, links, options, "node-link JSON")
    draft.directed = draft.directed if directed is None else directed
    return _without_drawing(draft)


def _json_direction(document: Any) -> bool | None:
    """As networkx says it, or graphology."""
    if isinstance(document.get("directed"), bool):
        return document["directed"]
    options = document.get("options")
    return {"directed": True, "undirected": False}.get(str(options.get("type"))) if isinstance(options, dict) else None


def _json_record(item: Any) -> dict[str, Any]:
    if isinstance(item, list):
        return dict(zip(("source", "target", "weight"), item, strict=False))
    if not isinstance(item, dict):
        return {"id": item}
    inner = item.get("data", item.get("attributes"))
    return item | inner if isinstance(inner, dict) else item


def _json_name(value: Any) -> str:
    if isinstance(value, dict):
        return _json_name(value.get("id", value.get("name")))
    if value is None:
        raise InputError("A node or an end of a link has the name null.")
    return str(value)
