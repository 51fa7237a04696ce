"""Known labels as people paste them."""

import csv
import re
from collections import defaultdict

from netemb.core.errors import InputError, listed
from netemb.core.labels import folded
from netemb.core.network import Network

_HEADER = re.compile(r"(node|name|id|account)s?([\s,;]+(label|class|type|category))?", re.IGNORECASE)


def read_label_list(text: str, network: Network, usual_class: str) -> tuple[tuple[str, str], ...]:
    """(node, class) pairs from pasted lines: a name, a name and its class, or several names.

    A name that is not exact may differ in letter case or be a display name, if only one node fits.
    """
    loose = defaultdict(set)
    for name, shown in zip(network.names, network.display_names, strict=True):
        loose[folded(name)].add(name)
        loose[folded(shown)].add(name)
    own_classes = {folded(name) for name in network.classes}

    def node(word: str) -> str | None:
        if word in network.positions:
            return word
        fits = loose.get(folded(word), set())
        if len(fits) > 1:
            raise InputError(f"{word!r} could be any of {listed(map(repr, sorted(fits)), 5)}. Use one of those names.")
        return next(iter(fits), None)

    lines = [line.strip(" \t,;\ufeff") for line in text.splitlines()]
    rows = [[line] if node(line) else _fields(line) for line in lines if line]
    if rows and not node(rows[0][0]) and _HEADER.fullmatch(" ".join(rows[0])):
        rows = rows[1:]
    # Classes such as 0 and 1 can also be names, so several lines of two fields are always name and class.
    paired = sum(len(row) == 2 for row in rows) > 1
    pairs, missing = set(), []
    for row in rows:
        has_class = len(row) == 2 and (paired or folded(row[1]) in own_classes or not node(row[1]))
        for word in row[:1] if has_class else row:
            if found := node(word):
                pairs.add((found, row[1] if has_class else usual_class.strip()))
            else:
                missing.append(repr(word))
    if missing:
        raise InputError(f"No node has these names: {listed(missing, 12)}. Names look like {network.names[0]!r}.")
    if not pairs:
        raise InputError("The list has no names, so there are no known labels. Paste one name to a line.")
    if any(not label for _, label in pairs):
        raise InputError("Some names have no class. Give the class of the listed names.")
    return tuple(sorted(pairs))


def _fields(line: str) -> list[str]:
    separator = next((mark for mark in "\t;," if mark in line), " ")
    return [
        field.strip() for field in next(csv.reader([line], delimiter=separator, skipinitialspace=True)) if field.strip()
    ]
