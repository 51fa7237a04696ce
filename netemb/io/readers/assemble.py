"""From Drafts and a node table to a Network and its report."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from netemb.core.attributes import Block
from netemb.core.errors import InputError, listed
from netemb.core.labels import classes_of
from netemb.core.network import UNKNOWN, Network
from netemb.io.readers.cells import among, word
from netemb.io.readers.detect import naming
from netemb.io.readers.direction import is_directed
from netemb.io.readers.draft import Draft, NodeTable
from netemb.io.readers.link_columns import LinkRoles, link_roles
from netemb.io.readers.link_list import link_list
from netemb.io.readers.names import look_alikes
from netemb.io.readers.node_columns import NodeRoles, node_roles
from netemb.io.readers.node_table import read_node_table
from netemb.io.readers.options import Hint, ReadOptions
from netemb.io.readers.raw_table import RawTable
from netemb.io.readers.report import Report
from netemb.io.readers.two_kinds import described_kind, separate, sides_of


def assemble(
    drafts: Mapping[str, Draft], titles: list[str], node_table: tuple[str, RawTable] | None, options: ReadOptions
) -> tuple[Network, Report]:
    """`drafts` go by the name that each has as a view, if there are several. Messages call them by their `titles`."""
    roles = []
    for title, draft in zip(titles, drafts.values(), strict=True):
        with naming(title):
            if draft.names.empty:
                raise InputError("It has no nodes.")
            roles.append(link_roles(draft, options))
            draft.directed = is_directed(draft, roles[-1]) if options.directed is None else options.directed
            draft.sides = sides_of(draft, options)
        if draft.node_table and not node_table:
            node_table = title, draft.node_table
    with naming(listed(titles)):
        separate(drafts.values())
    first, *others = drafts.values()
    names = first.names
    for draft in others:
        names = names.append(draft.names[~among(draft.names, names)])
    facts = _link_facts(list(drafts.values()), roles, titles)

    of_links = [column for role in roles for column in role.ignored]
    with naming(node_table[0] if node_table else titles[0]):
        table, kind = _node_table(names, first, node_table and node_table[1], options, facts)
        names = table.cells.index
        nodes = node_roles(table, _for_nodes(options, of_links))
    # Several files need not have the same columns, so their guesses are not remembered.
    chosen = roles[0].chosen | nodes.chosen
    remembered = {
        role: column for role, column in chosen.items() if not others or role in (*nodes.chosen, *options.changes())
    }
    more = {"names": names.tolist(), "reading": options.remembered(remembered, of_links + nodes.ignored)}
    kinds = [draft.kinds for draft in drafts.values() if draft.kinds is not None]
    if kinds and options.two_kinds is not False:
        known = pd.concat(kinds)
        more["kinds"] = known[~known.index.duplicated()].reindex(names).fillna(kind or "")
    with naming(listed(titles)):
        _add_arrays(nodes, first, len(names))
        edges, layers = link_list(drafts, roles, names, options, facts)
        network = Network(edges, layers=layers, **more, **nodes.arguments)
    merged = facts["self_loops"] + facts["dropped_by_weight"] + facts["repeats"]
    facts["reversed_pairs"] = facts["records"] - merged - network.n_links
    facts["notes"] += [*nodes.notes, *look_alikes(names, "names"), *look_alikes(pd.Index(network.classes), "classes")]
    if not options.encoding:
        facts["notes"] += _guessed_encodings(facts["encodings"], names)
    return network, Report.of(network, node_columns=nodes.uses, chosen=chosen, **facts)


def _link_facts(drafts: list[Draft], roles: list[LinkRoles], titles: list[str]) -> dict[str, Any]:
    notes = []
    uses: dict[str, str] = {}
    for at, (draft, role, title) in enumerate(zip(drafts, roles, titles, strict=True)):
        notes += [f"{title}: {note}" if len(drafts) > 1 else note for note in draft.notes]
        uses |= {f"{name} of {title}" if at else name: use for name, use in role.uses.items()}
        if at and (draft.attributes is not None or draft.labels is not None or getattr(draft.columns, "size", 0)):
            notes.append(f"{title}: its node columns were not used, as only the first file's are.")
    return {
        "formats": [draft.format for draft in drafts],
        "encodings": [draft.encoding for draft in drafts if draft.encoding],
        "blank_rows": sum(draft.blank_rows for draft in drafts),
        "link_columns": drafts[0].link_columns,
        "link_column_uses": uses,
        "notes": notes,
    }


def _guessed_encodings(encodings: list[str], names: pd.Index) -> list[str]:
    """One code page passes for another, and only the user can tell from the names."""
    guessed = [name for name in dict.fromkeys(encodings) if not name.lower().startswith(("ascii", "utf"))]
    if not guessed or (accented := names[names.str.contains(r"[^\x00-\x7f]")]).empty:
        return []
    return [
        f"The encoding was guessed as {listed(guessed)}, which gives names such as {listed(accented[:3])}. "
        "If they are misspelt, set the encoding option."
    ]


def _for_nodes(options: ReadOptions, of_links: list[str]) -> ReadOptions:
    """A column to ignore that was found among the links need not be among the nodes too."""
    found = {word(column) for column in of_links}
    return replace(options, ignore=tuple(Hint(name) if word(str(name)) in found else name for name in options.ignore))


def _node_table(
    names: pd.Index, draft: Draft, raw: RawTable | None, options: ReadOptions, facts: dict[str, Any]
) -> tuple[NodeTable, str | None]:
    """The node table beside the format's own columns, with a row for every node; and the kind that it is about."""
    own = pd.DataFrame(index=names) if draft.columns is None else draft.columns
    table, kind = NodeTable(own, own.columns.tolist()), None
    if raw:
        kind = None if draft.kinds is None else described_kind(raw, draft.kinds)
        prefix = f"{kind} " if kind and names.str.startswith(f"{kind} ").any() else ""
        linked = names[names.str.startswith(prefix)].str.removeprefix(prefix) if prefix else names
        table = read_node_table(raw, linked, options)
        listed_names = table.cells.index = prefix + table.cells.index if prefix else table.cells.index
        described = names if draft.kinds is None or not kind else draft.names[draft.kinds == kind]
        facts["missing_from_node_table"] = described[~among(described, listed_names)].tolist()
        # Sorted, so that the order of the node table changes nothing.
        facts["missing_from_links"] = sorted(listed_names[~among(listed_names, names)])
        facts["blank_rows"] += raw.blank_rows
        facts["encodings"] += [raw.encoding] * bool(raw.encoding)
        facts["notes"] += table.notes
        if replaced := [name for name in own if name in table.cells]:
            facts["notes"].append(f"The node table's columns replace the network's own: {listed(replaced, 12)}.")
        names, own = names.append(pd.Index(facts["missing_from_links"], dtype=str)), own.drop(columns=replaced)
        table.columns += own.columns.tolist()
        table.cells = table.cells.join(own, how="outer") if own.size else table.cells
    if not table.cells.index.equals(names):
        table.cells = table.cells.reindex(names, fill_value="")
    if raw and own.size:
        table.cells = table.cells.fillna("")
    table.not_attributes = {name: why for name, why in draft.not_attributes.items() if name in own}
    return table, kind


def _add_arrays(nodes: NodeRoles, draft: Draft, n_nodes: int) -> None:
    """The labels and attributes that a format holds as arrays. Nodes that it does not know get none."""
    if draft.labels is not None and "labels" in nodes.arguments:
        nodes.notes.append("The network's own labels were not used, as the node table has a class.")
    elif draft.labels is not None:
        labels, nodes.arguments["classes"] = classes_of(draft.labels)
        nodes.arguments["labels"] = np.pad(labels, (0, n_nodes - len(labels)), constant_values=UNKNOWN)
    if draft.attributes is not None:
        block = Block.of(draft.attributes, draft.vocabulary)
        block.values.resize((n_nodes, block.width), **({"refcheck": False} if block.kind == "vectors" else {}))
        nodes.arguments["attributes"].append(block)
