"""Graphviz's DOT language."""

import re
from itertools import pairwise, product

from netemb.core.errors import InputError
from netemb.io.readers import limits
from netemb.io.readers.content import File
from netemb.io.readers.draft import Draft
from netemb.io.readers.formats.records import Records
from netemb.io.readers.options import ReadOptions

_TOKEN = re.compile(
    r"""(//[^\n]*|^\#[^\n]*|/\*.*?(?:\*/|\Z))|"(?:[^"\\]|\\.)*+"?|<(?:[^<>]|<[^<>]*+>)*+>|--|->|-?[\d.]++[eE][+-]\d+|-?[\w.\x80-\U0010ffff]+|\S""",
    re.DOTALL | re.MULTILINE,
)
_MARKS = {"{", "}", "[", "]", ";", ",", "=", ":", "--", "->", "+", ""}
_DRAWING = set(
    "color fillcolor fontcolor fontname fontsize shape style pos width height penwidth fixedsize peripheries margin "
    "tooltip url image xlabel xlp".split()
)


class _Parser:
    """Recursive descent over Graphviz's own grammar."""

    def __init__(self, text: str) -> None:
        self.tokens = (found[0] for found in _TOKEN.finditer(text) if not found[1])
        self.next, self.records, self.size = next(self.tokens, ""), Records("DOT"), len(text)
        self.is_strict = self.accept("strict")
        self.directed = self.take().lower() == "digraph"
        self.pairs: set[tuple[str, str]] = set()
        self.n_links = 0

    def take(self) -> str:
        token, self.next = self.next, next(self.tokens, "")
        if not token:
            raise InputError("It ends before its closing brace, so it is cut off.")
        return token

    def accept(self, token: str) -> bool:
        return self.next.lower() == token and bool(self.take())

    def name(self) -> str:
        if (token := self.take()) in _MARKS:
            raise InputError(f"It has {token!r} where a name belongs, before {self.next[:30]!r}.")
        text = token[1:-1].replace('\\"', '"').replace("\\\n", "") if token[0] in '"<' else token
        return text + self.name() if self.accept("+") else text

    def attributes(self) -> dict[str, str]:
        found = {}
        while self.accept("["):
            while not self.accept("]"):
                key = self.name()
                found[key] = self.name() if self.accept("=") else "true"
                _ = self.accept(",") or self.accept(";")
        return found

    def block(self, defaults: dict[str, dict[str, str]], depth: int) -> dict[str, None]:
        """A graph or a subgraph. Returns its nodes."""
        if depth > limits.MAX_NESTING:
            raise InputError(limits.TOO_DEEP)
        if self.next != "{":
            self.name()
        if not self.accept("{"):
            raise InputError(f"It has {self.next[:30]!r} where an opening brace belongs.")
        defaults = dict(defaults)
        nodes: dict[str, None] = {}
        while not self.accept("}"):
            if (scope := self.next.lower()) in defaults:
                self.take()
                defaults[scope] = defaults[scope] | self.attributes()
            elif not self.accept(";"):
                nodes |= self.statement(defaults, depth)
        return nodes

    def operand(self, defaults: dict[str, dict[str, str]], depth: int) -> dict[str, None]:
        if self.accept("subgraph") or self.next == "{":
            return self.block(defaults, depth + 1)
        nodes: dict[str, None] = {}
        while not nodes or self.accept(","):
            name = self.name()
            if self.accept("="):
                self.name()
                break
            while self.accept(":"):
                self.name()
            if name not in self.records.places:
                self.records.node(name, defaults["node"])
            nodes[name] = None
        return nodes

    def statement(self, defaults: dict[str, dict[str, str]], depth: int) -> dict[str, None]:
        groups = [self.operand(defaults, depth)]
        while self.accept("--") or self.accept("->"):
            groups.append(self.operand(defaults, depth))
        values = self.attributes()
        for name in groups[0] if len(groups) == 1 else ():
            self.records.node(name, values, may_repeat=True)
        for sources, targets in pairwise(groups):
            self.n_links += len(sources) * len(targets)
            if len(sources) * len(targets) > 1:
                limits.check_objects(self.n_links, self.size)
            for pair in product(sources, targets):
                self.link(pair, defaults["edge"] | values)
        return {name: None for group in groups for name in group}

    def link(self, pair: tuple[str, str], values: dict[str, str]) -> None:
        if self.is_strict:
            if pair in self.pairs or (not self.directed and pair[::-1] in self.pairs):
                return
            self.pairs.add(pair)
        arrow = values.pop("dir", "forward")
        source, target = pair[::-1] if self.directed and arrow == "back" else pair
        self.records.link(source, target, values, self.directed and arrow not in ("none", "both"))


def read_dot(file: File, options: ReadOptions) -> Draft:
    limits.check_objects(file.text.count("-") + file.text.count("="), len(file.content))
    parser = _Parser(file.text)
    parser.block({"graph": {}, "node": {}, "edge": {}}, 0)
    parser.records.notes += ["It holds several graphs, and the first was read."] * bool(parser.next.strip(";"))
    draft = parser.records.draft()
    assert draft.columns is not None
    if "label" in draft.columns:
        # \N stands for the node's own name.
        draft.columns["label"] = draft.columns["label"].replace("\\N", "")
    draft.not_attributes |= {name: "it is part of a drawing" for name in draft.columns if name.lower() in _DRAWING}
    return draft
