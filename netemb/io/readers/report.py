"""The import report: what was kept, merged and dropped."""

from collections import defaultdict
from dataclasses import asdict, dataclass, field
from typing import Any

from netemb.core.errors import listed
from netemb.core.network import Network

_ROLES = {
    "source": "source",
    "target": "target",
    "weight": "weight",
    "time": "time",
    "link_type": "link type",
    "node_id": "node name",
    "class_column": "class",
    "display_column": "display name",
}
_COUNTS = {
    "records": "links listed",
    "repeats": "repeats merged",
    "reversed_pairs": "reversed pairs merged",
    "self_loops": "self-loops dropped",
    "dropped_by_weight": "links dropped for their weight",
    "blank_rows": "blank rows skipped",
    "unlinked_nodes": "unlinked nodes kept",
}


@dataclass
class Report:
    """records = edges + repeats + reversed_pairs + self_loops + dropped_by_weight."""

    nodes: int
    edges: int
    records: int
    unlinked_nodes: int
    attributes: int
    classes: list[str]
    labelled_nodes: int
    weighted: bool
    directed: bool
    negative_links: int
    kinds: list[str]
    views: list[str]
    repeats: int = 0
    reversed_pairs: int = 0
    self_loops: int = 0
    dropped_by_weight: int = 0
    blank_rows: int = 0
    missing_from_node_table: list[str] = field(default_factory=list)
    missing_from_links: list[str] = field(default_factory=list)
    formats: list[str] = field(default_factory=list)
    encodings: list[str] = field(default_factory=list)
    link_columns: list[str] = field(default_factory=list)
    link_column_uses: dict[str, str] = field(default_factory=dict)
    node_columns: dict[str, str] = field(default_factory=dict)
    chosen: dict[str, str | None] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, network: Network, **more: Any) -> "Report":
        facts: dict[str, Any] = {
            "nodes": network.n_nodes,
            "edges": network.n_links,
            "records": network.n_links,
            "unlinked_nodes": int((network.degrees == 0).sum()),
            "attributes": network.n_attributes,
            "classes": network.classes,
            "labelled_nodes": len(network.known),
            "weighted": bool(network.n_negative or (network.adjacency.data != 1).any()),
            "directed": network.directed,
            "negative_links": network.n_negative,
            "kinds": [] if network.kinds is None else [kind for kind in network.kinds.categories if kind],
            "views": list(network.layers),
        }
        return cls(**facts | more)

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"treated_as": "directed" if self.directed else "undirected"}

    def counts(self) -> list[tuple[str, int]]:
        return [(meaning, getattr(self, name)) for name, meaning in _COUNTS.items()]

    def sentences(self) -> list[str]:
        """Everything but the counts, the columns' uses and the warnings."""
        encoding = f", in {listed(dict.fromkeys(self.encodings))}" if self.encodings else ""
        lines = [f"Read as: {'; '.join(self.formats)}{encoding}."] if self.formats else []
        direction = "Links are undirected."
        if self.directed:
            direction = "Links are directed. That is kept, though the count and the models take a pair as one link."
        lines.append(direction + " Repeats add their weights, and two directions keep the larger." * self.weighted)
        if self.kinds:
            lines.append(f"Kinds of node: {listed(self.kinds)}.")
        if roles := [f"{column} as {_ROLES[role]}" for role, column in self.chosen.items() if column]:
            lines.append(f"Columns: {', '.join(roles)}.")
        if self.classes:
            lines.append(
                f"{self.labelled_nodes:,} nodes have one of {len(self.classes):,} classes: {listed(self.classes, 12)}."
            )
        if self.views:
            lines.append(f"Separate influence views: {listed(self.views)}.")
        return lines

    def warnings(self) -> list[str]:
        """What was left out, changed or guessed. Whoever reads a file is told of these, with or without the report."""
        lines = []
        for part, uses in (("Link", self.link_column_uses), ("Node", self.node_columns)):
            by_reason = defaultdict(list)
            for column, use in uses.items():
                by_reason[use].append(repr(column))
            lines += [
                f"{part} column {columns[0]}: {use}."
                if len(columns) == 1
                else f"Each of the {part.lower()} columns {listed(columns, 8)}: {use}."
                for use, columns in by_reason.items()
                if use.startswith("not used")
            ]
        if self.dropped_by_weight:
            lines.append(f"{self.dropped_by_weight:,} rows are no links, for their weight.")
        for names, where in ((self.missing_from_node_table, "the node table"), (self.missing_from_links, "the links")):
            if names:
                lines.append(f"Kept, though missing from {where} ({len(names):,}): {listed(names, 5)}.")
        return lines + self.notes

    def __str__(self) -> str:
        lines = [f"{self.nodes:,} nodes, {self.edges:,} links and {self.attributes:,} attributes kept"]
        lines += [f"{count:>12,}  {meaning}" for meaning, count in self.counts()]
        used = {column: use for column, use in self.node_columns.items() if not use.startswith("not used")}
        columns = [f"Node column {column!r}: {use}" for column, use in used.items()]
        more = [f"and {len(columns) - 30:,} more node columns"] if len(columns) > 30 else []
        return "\n".join(
            lines + self.sentences() + columns[:30] + more + [f"Warning: {line}" for line in self.warnings()]
        )
