"""Labels that a user brings to a network: a node column, or a list of names."""

import difflib
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from netemb.core.attributes import column_origins
from netemb.core.errors import InputError, listed, unknown
from netemb.core.network import UNKNOWN, Network

# An analyst's list often holds more of what is sought than of the rest.
_ALARMING = "bad fraud fraudulent flagged suspect suspicious spam scam bot fake illicit malicious abuse anomaly".split()
_ORDINARY = "good honest ok fine clean clear cleared legit legitimate licit benign normal genuine".split()


def folded(text: str) -> str:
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


def labelled_by_values(network: Network, values: Any) -> Network:
    """With these labels: class indices, or class names. Either may be blank."""
    if np.shape(values) != (network.n_nodes,):
        raise InputError(f"y must hold {network.n_nodes:,} labels, one per node, but has shape {np.shape(values)}.")
    given = pd.Series(np.asarray(values, object)).infer_objects()
    if pd.api.types.is_numeric_dtype(given):
        indices = given.fillna(UNKNOWN).to_numpy()
        return network.replace(
            labels=indices, classes=network.classes if indices.max() < len(network.classes) else None
        )
    labels, classes = classes_of(given)
    return network.replace(labels=labels, classes=classes)


def labelled_by_column(network: Network, column: str) -> Network:
    """The attributes that were made from the column go, or they would give the hidden labels away."""
    if column not in network.columns:
        raise unknown("node column", column, network.columns.columns.tolist() or ["none"])
    labels, classes = classes_of(network.columns[column])
    network = network.replace(labels=labels, classes=classes)
    if column not in (column_origins(network.blocks) or ()):
        return network
    return network.replace(
        attributes=[
            block.columns(np.flatnonzero(np.array(block.origins) != column)) if block.origins else block
            for block in network.blocks
        ]
    )


def only_class(sizes: np.ndarray) -> int | None:
    """The one class that has known members, if just one has. Predictions are then a ranking by its influence."""
    return int(sizes.argmax()) if np.count_nonzero(sizes) == 1 else None


def class_sizes(labels: np.ndarray, n_classes: int) -> np.ndarray:
    return np.bincount(labels[labels != UNKNOWN], minlength=n_classes)


def labelled_by_list(network: Network, given: Sequence[tuple[str, str]]) -> tuple[Network, np.ndarray | None]:
    """The network with only the given labels; and its true labels, if the list speaks of the same classes."""
    if missing := [repr(name) for name, _ in given if name not in network.positions]:
        raise InputError(f"No node has these names: {listed(missing, 12)}.")
    given_labels, classes = classes_of(pd.Series([label for _, label in given]))
    own = {folded(name): index for index, name in enumerate(network.classes)}
    truth = network.labels if all(folded(name) in own for name in classes) else None
    if truth is not None:
        given_labels = np.array([*(own[folded(name)] for name in classes), UNKNOWN])[given_labels]
        classes = network.classes
    nodes, labels = [network.positions[name] for name, _ in given], np.full(network.n_nodes, UNKNOWN)
    labels[nodes] = given_labels
    if torn := [repr(network.names[nodes[at]]) for at in np.flatnonzero(labels[nodes] != given_labels)]:
        raise InputError(f"These nodes are listed with more than one class: {listed(torn, 12)}.")
    return network.replace(labels=labels, classes=classes), truth


def with_labels(network: Network, added: Sequence[tuple[str, str]]) -> Network:
    """With these labels besides its own, or in their place. A class that it lacks comes after the others."""
    labels = np.full(network.n_nodes, UNKNOWN) if network.labels is None else network.labels.copy()
    classes = list(network.classes)
    places = {folded(name): at for at, name in enumerate(classes)}
    for name, label in added:
        if not label.strip():
            raise InputError(f"The label added to {name!r} is blank. Give it a class.")
        if folded(label) not in places:
            if close := difflib.get_close_matches(folded(label), map(folded, network.classes), 1, 0.85):
                raise InputError(f"No class is named {label!r}. Is it {classes[places[close[0]]]!r}?")
            places[folded(label)] = len(classes)
            classes.append(label.strip())
        labels[network.index(name)] = places[folded(label)]
    return network.replace(labels=labels, classes=classes)


def sought_class(classes: Sequence[str], sizes: np.ndarray) -> int | None:
    """Of two known classes, the one to look for: by its name if that tells, and else the one with fewer labels."""
    if len(present := np.flatnonzero(sizes) if len(classes) > 2 else np.arange(len(classes))) != 2:
        return None
    names = {at: folded(classes[at]) for at in present.tolist()}
    return min(names, key=lambda at: ((names[at] in _ORDINARY) - (names[at] in _ALARMING), sizes[at]))
