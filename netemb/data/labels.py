"""Labels that a user brings to a network: a node column, or a list of names."""

import csv
import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import pandas as pd

from netemb.errors import InputError, listed, unknown
from netemb.network import UNKNOWN, Network

_HEADER = re.compile(r"(node|name|id|account)s?([\s,;]+(label|class|type|category))?", re.IGNORECASE)


def _folded(text: str) -> str:
    return text.strip().casefold()


def classes_of(values: pd.Series) -> tuple[np.ndarray, list[str]]:
    """Labels and class names. A blank is unknown, and spellings that differ only in letter case are one class."""
    codes, distinct = pd.factorize(values)
    texts = pd.Series(
        [f"{value:.15g}" if isinstance(value, float) else str(value).strip() for value in distinct], dtype=str
    ).str.normalize("NFC")
    # The commonest spelling names the class.
    by_use = pd.DataFrame({"text": texts, "uses": -np.bincount(codes[codes >= 0], minlength=len(texts))})
    spellings = by_use[texts != ""].sort_values(["uses", "text"]).text
    spellings = spellings.groupby(spellings.str.casefold()).first()
    numbers = pd.to_numeric(spellings, errors="coerce")
    if numbers.notna().all():
        spellings = spellings[numbers.sort_values(kind="stable").index]
    return np.append(spellings.index.get_indexer(texts.str.casefold()), UNKNOWN)[codes], spellings.tolist()


def labelled_by_column(network: Network, column: str) -> Network:
    """The attributes that were made from the column go, or they would give the hidden labels away."""
    if column not in network.columns:
        raise unknown("node column", column, network.columns.columns.tolist() or ["none"])
    labels, classes = classes_of(network.columns[column])
    network = network.replace(labels=labels, classes=classes)
    if network.attributes is None or network.origins is None or network.vocabulary is None:
        return network
    kept = np.flatnonzero([origin != column for origin in network.origins])
    return network.replace(
        attributes=network.attributes[:, kept],
        vocabulary=[network.vocabulary[at] for at in kept],
        origins=[network.origins[at] for at in kept],
    )


def labelled_by_list(network: Network, given: Sequence[tuple[str, str]]) -> tuple[Network, np.ndarray | None]:
    """The network with only the given labels; and its true labels, if the list speaks of the same classes."""
    if missing := [repr(name) for name, _ in given if name not in network.positions]:
        raise InputError(f"No node has these names: {listed(missing, 12)}.")
    given_labels, classes = classes_of(pd.Series([label for _, label in given]))
    own = {_folded(name): index for index, name in enumerate(network.classes)}
    truth = network.labels if all(_folded(name) in own for name in classes) else None
    if truth is not None:
        given_labels = np.array([*(own[_folded(name)] for name in classes), UNKNOWN])[given_labels]
        classes = network.classes
    nodes, labels = [network.positions[name] for name, _ in given], np.full(network.n_nodes, UNKNOWN)
    labels[nodes] = given_labels
    if torn := [repr(network.names[nodes[at]]) for at in np.flatnonzero(labels[nodes] != given_labels)]:
        raise InputError(f"These nodes are listed with more than one class: {listed(torn, 12)}.")
    return network.replace(labels=labels, classes=classes), truth


def read_label_list(text: str, network: Network, usual_class: str) -> tuple[tuple[str, str], ...]:
    """(node, class) pairs from pasted lines: a name, a name and its class, or several names.

    A name that is not exact may differ in letter case or be a display name, if only one node fits.
    """
    loose = defaultdict(set)
    for name, shown in zip(network.names, network.display_names, strict=True):
        loose[_folded(name)].add(name)
        loose[_folded(shown)].add(name)
    own_classes = {_folded(name) for name in network.classes}

    def node(word: str) -> str | None:
        if word in network.positions:
            return word
        fits = loose.get(_folded(word), set())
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
        has_class = len(row) == 2 and (paired or _folded(row[1]) in own_classes or not node(row[1]))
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
