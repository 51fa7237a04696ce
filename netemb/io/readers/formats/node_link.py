"""Node-link JSON, as d3, networkx, vis.js, Cytoscape, graphology, VOSviewer and the JSON Graph Format write it."""

import json
import re
from contextlib import suppress
from typing import Any

import numpy as np

from netemb.core.errors import InputError
from netemb.io.readers import limits
from netemb.io.readers.content import File
from netemb.io.readers.draft import Draft
from netemb.io.readers.formats.records import Records
from netemb.io.readers.options import ReadOptions

_SIDES = (("source", "target"), ("from", "to"), ("source_id", "target_id"), ("src", "dst"))
_STRUCTURE = ("id", "key", *(side for sides in _SIDES for side in sides))
_WRAPPERS = ("elements", "network", "graph")
# Where Cytoscape, graphology and the JSON Graph Format keep the user's own fields.
_USER_FIELDS = ("data", "attributes", "metadata")
_CYTOSCAPE_COLUMNS = ("SUID", "selected", "shared_name", "shared_interaction", "id_original")


class _Number(str):
    """A JSON number, exactly as written, so that the names 1 and 1.0 stay apart."""

    __slots__ = ()


_decode = json.JSONDecoder(parse_int=_Number, parse_float=_Number, strict=False).decode


def _parsed(file: File) -> Any:
    text = file.text
    limits.check_objects(text.count(",") + 2 * text.count("{"), len(file.content))
    brackets = re.sub(r'"(?:[^"\\]|\\.)*+"?|[^][{}"]++', "", text).encode()
    steps = np.where(np.isin(np.frombuffer(brackets, np.uint8), list(b"[{")), np.int8(1), np.int8(-1))
    if steps.cumsum(dtype=np.int32).max(initial=0) > limits.MAX_NESTING:
        raise InputError(limits.TOO_DEEP)
    try:
        return _decode(text)
    except json.JSONDecodeError as error:
        if error.msg == "Extra data" and "\n" in text.strip():
            # JSON Lines.
            with suppress(json.JSONDecodeError):
                return _decode("[{}]".format(",".join(filter(str.strip, text.split("\n")))))
        state = "cut off" if steps.sum() > 0 else "not valid JSON"
        raise InputError(f"It is {state}: {error}.") from None


def _lists(document: Any) -> tuple[list[Any], list[Any], bool | None]:
    """The nodes, the links, and the direction if it is stated."""
    directed = None
    while isinstance(document, dict):
        kind = document["options"].get("type") if isinstance(document.get("options"), dict) else None
        stated = document.get("directed", {"directed": True, "undirected": False}.get(str(kind)))
        directed = stated if isinstance(stated, bool) else directed
        links = document.get("links", document.get("edges"))
        if links is None and isinstance(document.get("adjacency"), list):
            links = _adjacent(document["nodes"], document["adjacency"], bool(directed))
        if isinstance(links, list):
            # VOSviewer's links have no direction.
            directed = False if "items" in document and directed is None else directed
            nodes = document.get("nodes") or document.get("items") or []
            if isinstance(nodes, dict):
                nodes = [{"id": name, **values} for name, values in nodes.items()]
            return nodes, links, directed
        document = next((document[key] for key in _WRAPPERS if key in document), None)
    if not isinstance(document, list):
        raise InputError("Node-link JSON needs a list under 'links' or 'edges', and this has none.")
    # Cytoscape's flat list holds both.
    is_node = [isinstance(item, dict) and "data" in item and "source" not in item["data"] for item in document]
    nodes = [item for item, flag in zip(document, is_node, strict=True) if flag]
    return nodes, [item for item, flag in zip(document, is_node, strict=True) if not flag], directed


def _adjacent(nodes: list[Any], neighbours: list[Any], directed: bool) -> list[Any]:
    """networkx's adjacency_data, which lists an undirected link at both its ends."""
    return [
        {key: value for key, value in other.items() if key != "id"} | {"source": node["id"], "target": other["id"]}
        for node, others in zip(nodes, neighbours, strict=True)
        for other in others
        if directed or str(node["id"]) <= str(other["id"])
    ]


def _fields(item: Any, own: tuple[str, ...]) -> tuple[dict[str, Any], dict[str, Any]]:
    """Where the format's `own` fields are, and the user's. Most formats have them in one place."""
    if isinstance(item, list):
        if len(item) > 3:
            raise InputError("A link's list holds a source, a target and a weight. Save a matrix as CSV.")
        item = dict(zip(("source", "target", "weight"), item, strict=False))
    if not isinstance(item, dict):
        return {"id": item}, {}
    keys = item.keys() & _USER_FIELDS
    if not keys or not (key := min((key for key in keys if isinstance(item[key], dict)), default=None)):
        return item, item
    if not any(name in item for name in own):
        return item[key], item[key]
    return item, {name: value for name, value in item.items() if name not in (key, *_STRUCTURE)} | item[key]


def _name(value: Any) -> str:
    if isinstance(value, dict):
        return _name(value.get("id", value.get("name")))
    if value is None:
        raise InputError("A node or an end of a link has the name null.")
    return str(value)


def read_node_link(file: File, options: ReadOptions) -> Draft:
    listed_nodes, listed_links, directed = _lists(_parsed(file))
    nodes = [_fields(item, ("id", "key")) for item in listed_nodes]
    key = next((key for key in ("id", "key", "name", "label") if nodes and all(key in own for own, _ in nodes)), None)
    names = [_name(own.pop(key)) if key else str(at) for at, (own, _) in enumerate(nodes)]
    ends, links = [], []
    for number, item in enumerate(listed_links, 1):
        own, values = _fields(item, ("source", "from", "source_id", "src"))
        if not (sides := next((sides for sides in _SIDES if sides[0] in own and sides[1] in own), None)):
            raise InputError(f"Link {number:,} lacks a 'source' or a 'target'.")
        ends.append([own.pop(side) for side in sides])
        values.pop("undirected", None)
        links.append((values, False if own.get("undirected") is True else directed))

    known = set(names)
    are_positions = all(
        isinstance(end, _Number) and end.isdecimal() and int(end) < len(nodes) for pair in ends for end in pair
    )
    if are_positions and (key != "id" or not all(end in known for pair in ends for end in pair)):
        if len(known) < len(names):
            nodes = [(own, values | {"name": name}) for (own, values), name in zip(nodes, names, strict=True)]
            names = [str(at) for at in range(len(nodes))]
        ends = [[names[int(end)] for end in pair] for pair in ends]
    records = Records("node-link JSON")
    for name, (_, values) in zip(names, nodes, strict=True):
        records.node(name, values)
    for (source, target), (values, direction) in zip(ends, links, strict=True):
        records.link(_name(source), _name(target), values, direction)
    draft = records.draft()
    assert draft.columns is not None
    own_columns: tuple[str, ...] = _CYTOSCAPE_COLUMNS if "SUID" in draft.columns else ()
    # networkx's Cytoscape export repeats each name as a value.
    if "value" in draft.columns and draft.columns["value"].tolist() == draft.names.tolist():
        own_columns += ("value",)
    draft.not_attributes |= dict.fromkeys(own_columns, "it is Cytoscape's own")
    styles = [name for name in draft.columns if re.fullmatch(r"(color|font)( .+)?|shape", name)]
    draft.not_attributes |= dict.fromkeys(styles, "it is part of a drawing")
    return draft
