"""GML. networkx's reader takes 1e-05 for 1, and refuses repeated links and anything but ASCII."""

import html
import re
from collections.abc import Iterator
from typing import Any

from netemb.core.errors import InputError
from netemb.io.readers import limits
from netemb.io.readers.content import File
from netemb.io.readers.draft import Draft
from netemb.io.readers.formats.records import Records
from netemb.io.readers.options import ReadOptions

_TOKEN = re.compile(r'"[^"]*"?|#[^\n]*|[\[\]]|[^\s\[\]"]+')
_DRAWING = ("graphics", "LabelGraphics", "edgeAnchor")
_CUT_OFF = "It ends inside a bracket or a quote, so it is cut off."


def _pairs(tokens: Iterator[str], depth: int) -> Iterator[tuple[str, Any]]:
    """Keys and values up to the closing bracket. A list comes as an iterator, which must be used up before the next."""
    if depth > limits.MAX_NESTING:
        raise InputError(limits.TOO_DEEP)
    for key in tokens:
        if key == "]":
            return
        value = next(tokens, '"')
        if value[0] == '"' and (len(value) < 2 or value[-1] != '"'):
            raise InputError(_CUT_OFF)
        if value == "]" or key[0] in '["':
            raise InputError(f"It has {key[:30]} {value[:30]} where a key and its value belong.")
        yield (
            key,
            _pairs(tokens, depth + 1) if value == "[" else html.unescape(value[1:-1]) if value[0] == '"' else value,
        )
    if depth:
        raise InputError(_CUT_OFF)


def _record(pairs: Iterator[tuple[str, Any]]) -> dict[str, Any]:
    """A key that repeats is a list."""
    found: dict[str, list[Any]] = {}
    for key, value in pairs:
        value = value if isinstance(value, str) else _record(value)
        if key not in _DRAWING and value != "_networkx_list_start":
            found.setdefault(key, []).append(value)
    return {key: values[0] if len(values) == 1 else values for key, values in found.items()}


def _taken(record: dict[str, Any], key: str, kind: str) -> str:
    if not isinstance(value := record.pop(key, None), str):
        raise InputError(f"One of its {kind}s has no {key}, or several.")
    return value


def read_gml(file: File, options: ReadOptions) -> Draft:
    limits.check_objects(file.text.count("["), len(file.content))
    tokens = (found[0] for found in _TOKEN.finditer(file.text) if found[0][0] != "#")
    records, directed, graphs = Records("GML"), False, 0
    for name, graph in _pairs(tokens, 0):
        graphs += name == "graph"
        for key, value in () if isinstance(graph, str) else graph:
            record = {} if isinstance(value, str) else _record(value)
            if name != "graph" or graphs > 1:
                continue
            if key == "directed":
                directed = value == "1"
            elif key == "node":
                records.node(_taken(record, "id", key), record)
            elif key == "edge":
                record.pop("key", None)
                records.link(_taken(record, "source", key), _taken(record, "target", key), record)
    records.notes += [f"It holds {graphs} graphs, and the first was read."] * (graphs > 1)
    draft = records.draft(["label"] if "label" in records.nodes.cells else ["name"])
    draft.directed = directed
    return draft
