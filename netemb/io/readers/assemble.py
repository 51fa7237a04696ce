"""From Drafts and a node table to a Network and its report."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from netemb.core.attributes import Block
from netemb.core.errors import InputError, listed
from netemb.core.labels import classes_of
from netemb.core.network import Network
from netemb.io.readers.cells import word
from netemb.io.readers.direction import is_directed
from netemb.io.readers.draft import Draft
from netemb.io.readers.formats import naming
from netemb.io.readers.link_list import link_list
from netemb.io.readers.node_columns import NodeData, interpret
from netemb.io.readers.node_table import read_node_table
from netemb.io.readers.options import Hint, ReadOptions, is_given
from netemb.io.readers.raw_table import RawTable
from netemb.io.readers.report import Report
from netemb.io.readers.two_kinds import SIDES, described_kind, separate


def assemble(
    drafts: Mapping[str, Draft], node_table: tuple[str, RawTable] | None, options: ReadOptions, title: str
) -> tuple[Network, Report]:
    """`drafts` go by the name that each has as a view, if there are several. Messages call them `title`."""
    for draft in drafts.values():
        draft.directed = is_directed(draft) if options.directed is None else options.directed
        if options.two_kinds and not draft.sides:
            draft.sides = SIDES
    with naming(title):
        separate(drafts.values())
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
    of_links = [column for draft in drafts.values() for column in draft.ignored]
    names, nodes = _nodes(names, first, node_table, _for_nodes(options, of_links), facts)
    chosen = first.chosen | nodes.chosen
    more = {"names": names.tolist(), "reading": options.remembered(chosen, of_links + nodes.ignored)}
    if kinds := [
        draft.kinds for draft in drafts.values() if draft.kinds is not None and options.two_kinds is not False
    ]:
        known = pd.concat(kinds)
        more["kinds"] = known[~known.index.duplicated()].reindex(names).fillna(nodes.kind or "")
    with naming(title):
        edges, layers = link_list(drafts, names, options, facts)
        network = Network(edges, layers=layers, **more, **nodes.arguments)
    merged = facts["self_loops"] + facts["dropped_by_weight"] + facts["repeats"]
    facts["reversed_pairs"] = facts["records"] - merged - network.n_links
    if len(twins := names[names.str.normalize("NFC").str.lower().duplicated()]):
        alike = "another name differs only in letter case or in how an accent is stored"
        facts["notes"].append(f"Kept apart, though {alike}: {listed(twins, 5)}.")
    return network, Report.of(network, node_columns=nodes.uses, chosen=chosen, **facts)


def _for_nodes(options: ReadOptions, of_links: list[str]) -> ReadOptions:
    """A column to ignore that was found among the links need not be among the nodes too."""
    found = {word(column) for column in of_links}
    return replace(options, ignore=tuple(Hint(name) if word(str(name)) in found else name for name in options.ignore))


def _nodes(
    names: pd.Index, draft: Draft, node_table: tuple[str, RawTable] | None, options: ReadOptions, facts: dict[str, Any]
) -> tuple[pd.Index, NodeData]:
    columns, named, key, kind = draft.columns, True, None, None
    decimal: bool | None = False
    if node_table:
        file_name, raw = node_table
        kind = None if draft.kinds is None else described_kind(raw, draft.kinds)
        prefix = f"{kind} " if kind and names.str.startswith(f"{kind} ").any() else ""
        linked = names[names.str.startswith(prefix)].str.removeprefix(prefix) if prefix else names
        with naming(file_name):
            table, named, repeats = read_node_table(raw, linked, options)
        table.index = prefix + table.index if prefix else table.index
        decimal, key = raw.comma_is_decimal, table.index.name
        facts["blank_rows"] += raw.blank_rows
        facts["notes"] += [f"{repeats:,} repeated rows of the node table were merged."] if repeats else []
        described = names if draft.kinds is None or not kind else draft.names[draft.kinds == kind]
        facts["missing_from_node_table"] = described[~described.isin(table.index)].tolist()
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
        if columns.size or any(map(is_given, (options.class_column, options.display_column, *options.ignore)))
        else NodeData()
    )
    data.chosen["node_id"], data.kind = key, kind

    extra = len(names) - len(draft.names)
    if draft.labels is not None and "labels" not in data.arguments:
        labels, data.arguments["classes"] = classes_of(draft.labels)
        data.arguments["labels"] = np.append(labels, [-1] * extra).astype(int)
    if draft.attributes is not None:
        block = Block.of(draft.attributes, draft.vocabulary)
        # The nodes that only the node table or another file knows get zeros.
        block.values.resize((len(names), block.width), **({"refcheck": False} if block.kind == "vectors" else {}))
        data.arguments["attributes"] = [*data.arguments.get("attributes", ()), block]
    return names, data
