"""One node's trace, as tables and as a sentence."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import pandas as pd

from netemb.core.errors import joined

CAVEAT = "Influence here is the model's attribution, not proof of cause."


@dataclass(frozen=True, eq=False)
class Trace:
    """Why one node got its prediction.

    sources: node, label, share; the known nodes behind it, strongest first.
    unexplained: 1 less the shares: the walks that faded out, or reach no known label; and the residual.
    residual: the evidence that a local push left unassigned. No share is short by more. 0 in an exact trace.
    by_view: each source's share (rows, as in `sources`) split by similarity graph (columns).
    classes: label, share, scale, proba. Exact even in a local push. proba is share times scale, normalised.
    paths: one row for each step of the strongest path from each of the strongest sources.
    """

    node: str
    sources: pd.DataFrame
    unexplained: float
    residual: float
    by_view: pd.DataFrame
    classes: pd.DataFrame
    paths: pd.DataFrame
    is_known: bool
    is_ranking: bool

    @property
    def has_evidence(self) -> bool:
        return bool(self.classes.share.any())

    @property
    def prediction(self) -> str:
        return str(self.classes.label[self.classes["share" if self.is_ranking else "proba"].idxmax()])

    def sentence(self, title: Callable[[str], str] = str) -> str:
        """The trace in one sentence. `title` turns a node's name into what to call it."""
        if self.is_known:
            return f"Known to be {self.prediction}: its label was given, so its trace is itself."
        if not self.has_evidence:
            fallback = "It ranks last." if self.is_ranking else "It gets the proportions of the known classes."
            return f"No evidence: no known label reaches this node. {fallback}"
        top, total = self.sources[self.sources.label == self.prediction].head(3), self.classes.share.sum()
        reason = "its evidence is spread thinly over distant sources"
        if len(top):
            reason = f"{top.share.sum() / total:.0%} of the evidence comes from {joined(map(title, top.node))}"
        if self.is_ranking:
            return f"Influence of {self.prediction}, {total:.2f} (a ranking, not a probability): {reason}."
        return f"Predicted {self.prediction}, {self.classes.proba.max():.2f}: {reason}."

    def residual_note(self) -> str | None:
        if not self.residual:
            return None
        return (
            f"Found by local push, with a residual of {100 * self.residual:.2g}% of the trace, or "
            f"{100 * self.residual / self.classes.share.sum():.3g}% of its evidence. The sources' shares lack that "
            "much in all, and the classes' shares are exact."
        )

    def to_json(self) -> dict[str, Any]:
        tables = {name: getattr(self, name).to_dict("records") for name in ("sources", "classes", "paths")}
        facts = {"summary": self.sentence(), "is_ranking": self.is_ranking}
        facts |= {"unexplained": self.unexplained, "residual": self.residual}
        return {"node": self.node, "prediction": self.prediction if self.has_evidence else None} | facts | tables
