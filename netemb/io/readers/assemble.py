"""From Drafts and a node table to a Network and its report."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from netemb.core.errors import InputError, listed
from netemb.core.labels import classes_of
from netemb.core.network import Network
from netemb.io.readers.draft import Draft
from netemb.io.readers.formats import naming
from netemb.io.readers.node_columns import NodeData, interpret
from netemb.io.readers.node_table import read_node_table
from netemb.io.readers.options import ReadOptions
from netemb.io.readers.raw_table import RawTable
from netemb.io.readers.report import Report

# The influence model's own views have these names.
_TAKEN = ("links", "structure", "attributes")


def assemble(
    drafts: Mapping[str, Draft], node_table: tuple[str, RawTable] | None, options: ReadOptions, title: str
) -> tuple[Network, Report]:
    """`drafts` go by the name that each has as a view, if there are several. Messages call them `title`."""
    first, *others = drafts.values()
    names = first.names
    for draft in others:
        names = names.append(draft.names[~draft.names.isin(names)])
    if names.empty:
        raise InputError(f"{title} has no nodes.")
    facts: dict[str, Any] = {
        "formats": [draft.format for draft in drafts.values()],
        "blank_rows": sum(draft.blank_rows for draft in drafts.values()),
        "notes": [note for draft in drafts.values() for note in draft.notes],
        "link_columns": first.link_columns,
    }
    names, nodes = _nodes(names, first, node_table, options, facts)
    with naming(title):
        directed, layers = _links(drafts, names, options, facts)
        network = Network(directed, names=names.tolist(), layers=layers, **nodes.arguments)
    facts["reversed_pairs"] = directed.nnz - network.n_links
    if len(twins := names[names.str.normalize("NFC").str.lower().duplicated()]):
        alike = "another name differs only in letter case or in how an accent is stored"
        facts["notes"].append(f"Kept apart, though {alike}: {listed(twins, 5)}.")
    return network, Report.of(network, node_columns=nodes.uses, chosen=first.chosen | nodes.chosen, **facts)


def _nodes(
    names: pd.Index, draft: Draft, node_table: tuple[str, RawTable] | None, options: ReadOptions, facts: dict[str, Any]
) -> tuple[pd.Index, NodeData]:
    columns, named, key = draft.columns, True, None
    decimal: bool | None = False
    if node_table:
        file_name, raw = node_table
        with naming(file_name):
            table, named, repeats = read_node_table(raw, names, options)
        decimal, key = raw.comma_is_decimal, table.index.name
        facts["blank_rows"] += raw.blank_rows
        facts["notes"] += [f"{repeats:,} repeated rows of the node table were merged."] if repeats else []
        facts["missing_from_node_table"] = names[~names.isin(table.index)].tolist()
        # Sorted, so that the order of the node table changes nothing.
        facts["missing_from_links"] = sorted(table.index[~table.index.isin(names)])
        names = names.append(pd.Index(facts["missing_from_links"], dtype=str))
        columns = (
            table if columns is None else table.join(columns.drop(columns=table.columns, errors="ignore"), how="outer")
        )
    if columns is None:
        columns = pd.DataFrame(index=names)
    data = (
        interpret(columns.reindex(names).fillna(""), named, options, decimal)
        if columns.size or options.class_column
        else NodeData()
    )
    data.chosen["node_id"] = key

    extra = len(names) - len(draft.names)
    if draft.labels is not None and "labels" not in data.arguments:
        labels, data.arguments["classes"] = classes_of(draft.labels)
        data.arguments["labels"] = np.append(labels, [-1] * extra).astype(int)
    if draft.attributes is not None:
        _add_attributes(data.arguments, draft, extra)
    return names, data


def _add_attributes(arguments: dict[str, Any], draft: Draft, extra_nodes: int) -> None:
    matrix = sparse.csr_array(draft.attributes, dtype=float)
    matrix.resize((matrix.shape[0] + extra_nodes, matrix.shape[1]))
    if "attributes" not in arguments:
        arguments |= {"attributes": matrix, "vocabulary": draft.vocabulary}
        return
    arguments["attributes"] = sparse.hstack([arguments["attributes"], matrix])
    numbered = [f"attribute {at}" for at in range(matrix.shape[1])]
    arguments["vocabulary"] += numbered if draft.vocabulary is None else list(draft.vocabulary)
    arguments["origins"] += [""] * matrix.shape[1]


def _links(
    drafts: Mapping[str, Draft], names: pd.Index, options: ReadOptions, facts: dict[str, Any]
) -> tuple[sparse.csr_array, dict[str, sparse.csr_array]]:
    parts = list(drafts.values())
    ends = np.vstack([parts[0].ends, *(names.get_indexer(draft.names)[draft.ends] for draft in parts[1:])]).astype(
        np.int32
    )
    weights, weighted = (
        np.concatenate([np.ones(len(draft.ends)) if draft.weights is None else draft.weights for draft in parts]),
        any(draft.weights is not None for draft in parts),
    )
    if negatives := np.count_nonzero(weights < 0):
        outcome = {
            "unweighted": "every link was kept and no weight is used. The negative option can drop those links instead",
            "drop": "those links were dropped",
            "absolute": "absolute values are used",
        }
        facts["notes"].append(f"{negatives:,} weights are negative, so {outcome[options.negative]}.")
        if options.negative == "unweighted":
            weights, weighted = np.ones(len(ends)), False
        elif options.negative == "absolute":
            weights = np.abs(weights)
    loops = ends[:, 0] == ends[:, 1]
    kept = ~loops & (weights > 0)

    def matrix(chosen: np.ndarray) -> sparse.csr_array:
        summed = sparse.csr_array((weights[chosen], (ends[chosen, 0], ends[chosen, 1])), shape=(len(names),) * 2)
        if not weighted:
            summed.data[:] = 1
        return summed

    directed = matrix(kept)
    facts |= {
        "records": len(ends),
        "self_loops": int(loops.sum()),
        "dropped_by_weight": int((~loops & ~kept).sum()),
        "repeats": int(kept.sum()) - directed.nnz,
    }
    return directed, {name: matrix(kept & chosen) for name, chosen in _views(drafts, len(ends)).items()}


def _views(drafts: Mapping[str, Draft], n_records: int) -> dict[str, np.ndarray]:
    """Which records belong to each file, and to each type of link."""
    views: dict[str, np.ndarray] = {}
    start = 0
    for file_name, draft in drafts.items():
        groups = {file_name: np.ones(len(draft.ends), bool)} if len(drafts) > 1 else {}
        if draft.kinds is not None:
            codes, kinds = classes_of(draft.kinds)
            groups |= {kind: codes == code for code, kind in enumerate(kinds)}
        for name, chosen in groups.items():
            # A comma would split the name in --set views=...
            name = f"{name} layer" if name in _TAKEN else name.replace(",", " ")
            views.setdefault(name, np.zeros(n_records, bool))[start : start + len(chosen)] |= chosen
        start += len(draft.ends)
    return views
