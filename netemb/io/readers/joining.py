"""Vectors from elsewhere, put in a network's order of nodes."""

from collections.abc import Callable
from urllib.parse import unquote

import numpy as np
import pandas as pd
from sklearn.preprocessing import normalize

from netemb.core.errors import AmbiguousInput, InputError, listed
from netemb.core.network import Network
from netemb.core.sampling import sample
from netemb.io.readers.names import respelled
from netemb.io.readers.vectors import Vectors

ORDERS = {"network": "its rows follow the network's own order", "sorted": "its rows follow the nodes' sorted names"}
IN_ORDER = [f"It has no names, so {meaning}." for meaning in ORDERS.values()]
MAX_WIDTH, MAX_COMPARED, LISTED = 8192, 20_000, 8
# Standard errors by which one order must bring linked nodes nearer, to cast doubt on the other.
DOUBT = 4
# What exports and spreadsheets do to a name.
_SPELLINGS: tuple[Callable[[pd.Series], pd.Series], ...] = (
    lambda names: names,
    lambda names: names.str.removeprefix("'"),
    lambda names: names.map(unquote),
    respelled,
    lambda names: names.str.replace("_", " "),
)


def joined(vectors: Vectors, network: Network, order: str | None = None) -> tuple[np.ndarray, list[str]]:
    """(n, d) float32, with zeros for a node that has no vector; and notes on what was left over on either side."""
    if vectors.rows.shape[1] > MAX_WIDTH:
        raise InputError(f"Its vectors have {vectors.rows.shape[1]:,} numbers each, and the limit is {MAX_WIDTH:,}.")
    with np.errstate(over="ignore"):
        rows = vectors.rows.astype(np.float32)
    header, names, nodes = _key(vectors, network)
    unused = [name for name in vectors.keys if name and name != header]
    notes = vectors.notes + [f"Columns that were not used: {listed(unused, LISTED)}."] * bool(unused)
    if (broken := np.flatnonzero(~(np.abs(rows) < 1e18).all(axis=1))).size:
        which = f"Row {broken[0] + 1:,}" if names is None else f"The vector of {names.iloc[broken[0]]!r}"
        raise InputError(f"{which} has a value that is missing, infinite or huge. Mend it, or leave it out.")

    numbers = _row_numbers(names, len(rows)) if len(rows) == network.n_nodes else None
    if numbers is not None and (order or not header or (nodes < 0).any()):
        if header and not order:
            doubt = f"Its names count from {numbers.min()}, and the network's do not. They may be row numbers."
            raise AmbiguousInput(doubt, "order", ORDERS)
        rows, usual = rows[np.argsort(numbers)], "sorted" if (nodes >= 0).all() else "network"
        order = order or _checked_order(rows, network, usual)
        return _in_order(rows, network, order), notes + [IN_ORDER[order == "sorted"]] * (usual == "network")
    if names is None or (not header and _row_numbers(names, len(rows)) is not None):
        raise InputError(
            f"It has {len(rows):,} rows and no names, and the network has {network.n_nodes:,} nodes. "
            "Give each row its node's name."
        )
    if order:
        raise InputError("Its rows have names, so they are joined by those. Leave out the order option.")
    if (nodes < 0).all():
        raise InputError(
            f"None of its names is a node's. They look like {names.iloc[0]!r}, and the network's like "
            f"{network.names[0]!r}."
        )
    embedding, is_placed = np.zeros((network.n_nodes, rows.shape[1]), np.float32), nodes >= 0
    embedding[nodes[is_placed]] = rows[is_placed]
    if (torn := is_placed & (embedding[nodes] != rows).any(axis=1)).any():
        raise InputError(f"It has more than one vector for {listed(map(repr, names[torn].unique()), LISTED)}.")
    if (missing := np.setdiff1d(np.arange(network.n_nodes), nodes)).size:
        notes.append(
            f"{len(missing):,} of the {network.n_nodes:,} nodes are missing from it. They get a vector of zeros, and "
            f"count against its scores: {listed((network.names[node] for node in missing), LISTED)}."
        )
    if len(extra := names[~is_placed]):
        notes.append(f"{len(extra):,} extra names are not in the network, and were left out: {listed(extra, LISTED)}.")
    return embedding, notes


def _key(vectors: Vectors, network: Network) -> tuple[str | None, pd.Series | None, np.ndarray]:
    """The column that names most nodes: its header, its cells, and each row's node or -1."""
    found = [(header, names, _nodes(names, network)) for header, names in vectors.keys.items()]
    # A class column can hold small numbers too, but it repeats them.
    named = [key for key in found if key[1].nunique() > 0.5 * len(key[1])]
    # A table's own index counts only where no column could be the names.
    named = [key for key in named if key[0] or _row_numbers(key[1], len(key[1])) is None] or named
    return max(named, key=lambda key: len(np.unique(key[2])), default=(None, None, np.full(len(vectors.rows), -1)))


def _nodes(names: pd.Series, network: Network) -> np.ndarray:
    nodes, own = np.full(len(names), -1), pd.Index(network.names)
    for spelled in _SPELLINGS:
        if (lost := nodes < 0).any():
            found = own.get_indexer(spelled(names[lost]))
            nodes[lost] = np.where(np.isin(found, nodes), -1, found)
    shown = pd.Series(range(network.n_nodes), network.display_names)
    by_display = shown[~shown.index.duplicated(keep=False)].reindex(names, fill_value=-1).to_numpy()
    return max(nodes, by_display, key=lambda found: np.count_nonzero(found >= 0))


def _row_numbers(names: pd.Series | None, count: int) -> np.ndarray | None:
    """The names as numbers, if they count the rows from 0 or 1."""
    if names is None:
        return np.arange(count)
    if not names.str.fullmatch(r"\d{1,9}").all():
        return None
    numbers = names.astype(int).to_numpy()
    return numbers if numbers.min() < 2 and np.ptp(numbers) == count - 1 and len(np.unique(numbers)) == count else None


def _in_order(rows: np.ndarray, network: Network, order: str) -> np.ndarray:
    if order == "network":
        return rows
    names = pd.Series(network.names)
    keys = names.astype(int) if names.str.fullmatch(r"-?\d{1,18}").all() else names
    return rows[np.argsort(keys.argsort().to_numpy())]


def _checked_order(rows: np.ndarray, network: Network, usual: str) -> str:
    """The usual order, unless the links plainly speak for the other."""
    pairs, other = network.pairs[sample(network.n_links, MAX_COMPARED)], next(name for name in ORDERS if name != usual)
    directions = normalize(rows - rows.mean(axis=0))
    ours, theirs = (np.einsum("ij,ij->i", *_in_order(directions, network, name)[pairs.T]) for name in (usual, other))
    if len(pairs) and (theirs - ours).mean() > DOUBT * (theirs - ours).std() / len(pairs) ** 0.5:
        raise AmbiguousInput(f"Its rows have no names, and fit the links better if {ORDERS[other]}.", "order", ORDERS)
    return usual
