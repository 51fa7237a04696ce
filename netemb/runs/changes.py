"""What applying a run to a later version of its network changed."""

from dataclasses import dataclass, field

import pandas as pd

from netemb.core.errors import listed

LISTED = 5


@dataclass(frozen=True)
class Changes:
    """flips: for each earlier node whose verdict is now another, the one that it had and the one that it has.

    The surest come first.
    """

    new_nodes: list[str] = field(default_factory=list)
    removed_nodes: list[str] = field(default_factory=list)
    new_links: int = 0
    removed_links: int = 0
    flips: list[tuple[str, str, str]] | None = None
    notes: list[str] = field(default_factory=list)

    @property
    def flipped(self) -> pd.DataFrame:
        """node, before, after."""
        return pd.DataFrame(self.flips or [], columns=["node", "before", "after"], dtype=str)

    def table(self, predictions: pd.DataFrame | None) -> pd.DataFrame:
        """A row for each node that flipped, is new or has gone, with its prediction if the run makes any."""
        groups = {"flipped": self.flipped.drop(columns="after")}
        groups |= {"new": pd.DataFrame({"node": self.new_nodes}), "removed": pd.DataFrame({"node": self.removed_nodes})}
        table = pd.concat(groups, names=["change"]).reset_index("change").reset_index(drop=True).astype({"node": str})
        if predictions is None:
            return table[["node", "change"]]
        table = table[["node", "change", "before"]].merge(predictions, "left", on="node")
        return table[[*table.columns.drop("known"), "known"]]

    def sentences(self) -> list[str]:
        lines = [
            f"{_count(len(self.new_nodes), 'new node')}{_some(self.new_nodes)}. {_count(self.new_links, 'new link')}."
        ]
        if self.removed_nodes or self.removed_links:
            nodes, links = _count(len(self.removed_nodes), "node"), _count(self.removed_links, "link")
            lines.append(f"Gone: {links} and {nodes}{_some(self.removed_nodes)}.")
        if self.flips is not None:
            flips = [f"{node} ({before} to {after})" for node, before, after in self.flips]
            lines.append(f"{_count(len(flips), 'verdict')} flipped{_some(flips)}.")
        return lines + self.notes

    def __str__(self) -> str:
        return "\n".join(self.sentences())


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _some(items: list[str]) -> str:
    return f": {listed(items, LISTED)}" if items else ""
