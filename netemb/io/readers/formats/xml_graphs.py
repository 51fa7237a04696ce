"""GraphML and GEXF, element by element. networkx's readers drop defaults and nested graphs, and refuse GEXF 1.3."""

import io
import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException, ElementTree

from netemb.core.errors import InputError, listed
from netemb.io.readers import limits
from netemb.io.readers.content import File
from netemb.io.readers.draft import Draft
from netemb.io.readers.formats.records import Records
from netemb.io.readers.options import ReadOptions

# What netemb's own exports say of themselves, and the columns in them that a run made.
CREATOR = "netemb"
RUN_COLUMNS = ("cluster", "module", "community", "known", "predicted", "probability", "influence", "kind")
_CUT_OFF = ("no element found", "unclosed")


def _elements(file: File) -> Iterator[tuple[bool, Element]]:
    """Each element as it starts (True) and ends, without its namespace. A node or link is let go once it has ended."""
    limits.check_objects(file.content.count(b"<") // 2, len(file.content))
    # A declared encoding is the parser's to follow, but many files declare UTF-8 and are not.
    declares = not file.encoding and re.match(rb"""<\?xml[^>]*encoding=["'](iso|windows|koi)""", file.content, re.I)
    parents: list[Element] = []
    try:
        source = file.stream() if declares else io.TextIOWrapper(io.BytesIO(file.text.lstrip().encode()), "utf-8")
        for event, element in ElementTree.iterparse(source, ("start", "end")):
            if event == "start":
                element.tag = element.tag.rpartition("}")[2]
                parents.append(element)
                if len(parents) > limits.MAX_NESTING:
                    raise InputError(limits.TOO_DEEP)
                yield True, element
                continue
            parents.pop()
            yield False, element
            if element.tag in ("node", "edge") and parents:
                parents[-1].remove(element)
    except DefusedXmlException:
        raise InputError("It declares XML entities, which are never expanded. Remove its DOCTYPE.") from None
    except ParseError as error:
        raise InputError(
            f"It is {'cut off' if str(error).startswith(_CUT_OFF) else 'not valid XML'}: {error}."
        ) from None


def _required(element: Element, key: str) -> str:
    if (value := element.get(key)) is None:
        raise InputError(f"One of its <{element.tag}> elements has no {key}.")
    return value


def _own_export(draft: Draft) -> None:
    draft.not_attributes |= dict.fromkeys(RUN_COLUMNS, "a run made it")


def read_graphml(file: File, options: ReadOptions) -> Draft:
    records = Records("GraphML")
    titles: dict[str, str] = {}
    defaults: list[bool] = []
    graphs = hyperedges = 0
    is_ours = False

    def values(element: Element) -> dict[str, str]:
        found = {}
        for data in element.findall("data"):
            if not len(data):
                found[titles.get(key := data.get("key", ""), key)] = data.text or ""
            # yEd keeps a label inside its drawing.
            elif (label := data.find(f".//{element.tag.capitalize()}Label")) is not None:
                found.setdefault("label", label.text or "")
        return found

    for starts, element in _elements(file):
        if element.tag == "graph" and starts:
            graphs += not defaults
            defaults.append(element.get("edgedefault", "undirected") == "directed")
        elif element.tag == "graph":
            defaults.pop()
            is_ours |= values(element).get("creator") == CREATOR
        elif graphs > 1:
            continue
        elif starts:
            if element.tag == "node":
                records.place(_required(element, "id"))
        elif element.tag == "key":
            title = titles[_required(element, "id")] = element.get("attr.name") or element.attrib["id"]
            for scope, columns in (("node", records.nodes), ("edge", records.links)):
                if element.get("for", "all") in (scope, "all") and (default := element.findtext("default", "").strip()):
                    columns.defaults[title] = default
        elif element.tag == "node":
            records.node(element.attrib["id"], values(element))
        elif element.tag == "edge":
            directed = element.get("directed", str(defaults[-1:] == [True])).lower() in ("true", "1")
            records.link(_required(element, "source"), _required(element, "target"), values(element), directed)
        hyperedges += starts and element.tag == "hyperedge"
    records.notes += [f"It holds {graphs} graphs, and the first was read."] * (graphs > 1)
    records.notes += [f"{hyperedges:,} hyperedges were not read, as a link joins two nodes."] * (hyperedges > 0)
    # igraph numbers its nodes n0, n1, ..., and keeps the user's names in an attribute.
    draft = records.draft(["name"] * all(name == f"n{at}" for name, at in records.places.items()))
    if is_ours:
        _own_export(draft)
    return draft


def read_gexf(file: File, options: ReadOptions) -> Draft:
    records, default, is_ours = Records("GEXF"), "undirected", False
    titles: dict[str, dict[str, str]] = {"node": {}, "edge": {}}
    changing: set[str] = set()

    def values(element: Element) -> dict[str, str]:
        """Of an attribute that changes with time, the latest."""
        found: dict[str, str] = {}
        for item in sorted(element.findall("attvalues/attvalue"), key=_start):
            key = item.get("for") or item.get("id", "")
            title, value = titles[element.tag].get(key, key), item.get("value", "")
            changing.update([title] * (found.get(title, value) != value))
            found[title] = value
        return {key: element.attrib[key] for key in ("label", "weight", "kind") if key in element.attrib} | found

    for starts, element in _elements(file):
        if starts:
            default = element.get("defaultedgetype", default) if element.tag == "graph" else default
            if element.tag == "node":
                records.place(_required(element, "id"))
        elif element.tag == "creator":
            is_ours = element.text == CREATOR
        elif element.tag == "attributes":
            scope, columns = ("edge", records.links) if element.get("class") == "edge" else ("node", records.nodes)
            for attribute in element.findall("attribute"):
                title = titles[scope][_required(attribute, "id")] = attribute.get("title") or attribute.attrib["id"]
                if value := attribute.findtext("default", "").strip():
                    columns.defaults[title] = value
        elif element.tag == "node":
            records.node(element.attrib["id"], values(element))
        elif element.tag == "edge":
            found = {key: value for key, value in values(element).items() if key != "networkx_key"}
            if time := next(filter(None, map(_time, [element, *element.findall("spells/spell")])), None):
                found.setdefault("time", time)
            directed = element.get("type", default) == "directed"
            records.link(_required(element, "source"), _required(element, "target"), found, directed)
    records.links.defaults |= {"weight": "1"} if "weight" in records.links.cells.keys() - records.links.defaults else {}
    if changing:
        records.notes.append(f"These change with time, and their latest values were taken: {listed(sorted(changing))}.")
    draft = records.draft()
    if is_ours:
        _own_export(draft)
    return draft


def _time(element: Element) -> str:
    """When it begins, in any of GEXF's spellings."""
    for key in ("start", "startopen", "timestamp", "timestamps", "intervals"):
        if found := re.search(r"[^\s<>\[\](),;]+", element.get(key, "")):
            return found[0]
    return ""


def _start(element: Element) -> tuple[float, str]:
    try:
        return float(_time(element) or "-inf"), ""
    except ValueError:
        return 0, _time(element)
