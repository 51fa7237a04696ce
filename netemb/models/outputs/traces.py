"""One node's trace, as tables and as a sentence."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from netemb.core.digits import percent, probability
from netemb.core.errors import joined

CAVEAT = "Influence here is the model's attribution, not proof of cause."


@dataclass(frozen=True, eq=False)
class Trace:
    """Why one node got its prediction.

    sources: node, label, share; the known nodes behind it, strongest first.
    unexplained: 1 less the shares: the walks that faded out, or reach no known label; and the residual.
    residual: the evidence that a local push left unassigned. No share is short by more. 0 in an exact trace.
    by_view: each source's share (rows, as in `sources`) split by graph or forest (columns).
    classes: label, share, proportion, lift, scale, proba. Exact even in a local push.
    power, floor: the calibration. lift is share / proportion + floor, and proba is proportion x scale x lift ^ power,
    normalised.
    paths: one row for each step of the strongest path from each of the strongest sources.
    """

    node: str
    sources: pd.DataFrame
    unexplained: float
    residual: float
    by_view: pd.DataFrame
    classes: pd.DataFrame
    power: float
    floor: float
    paths: pd.DataFrame
    is_known: bool
    is_ranking: bool
    unpack: Callable[["Trace"], pd.DataFrame]

    @cached_property
    def alike(self) -> pd.DataFrame:
        """source, from, to, relation, column, from_value, to_value, typical: what alike pairs have in common."""
        return self.unpack(self)

    @property
    def has_evidence(self) -> bool:
        return bool(self.classes.share.any())

    @property
    def prediction(self) -> str:
        """In a ranking, the class that is ranked by."""
        by = "proportion" if self.is_ranking and not self.is_known else "proba"
        return str(self.classes.label[self.classes[by].idxmax()])

    @property
    def value(self) -> float:
        """The prediction's probability, or in a ranking its influence."""
        return float(self.classes.proba[self.classes.label == self.prediction].iloc[0])

    def sentence(self, title: Callable[[str], str] = str) -> str:
        """The trace in one sentence. `title` turns a node's name into what to call it."""
        if self.is_known:
            return f"Known to be {self.prediction}: its label was given, so its trace is itself."
        if not self.has_evidence:
            fallback = "It ranks last." if self.is_ranking else "It gets the proportions of the known classes."
            return f"No evidence: no known label reaches this node. {fallback}"
        top = self.sources[self.sources.label == self.prediction].head(3)
        reason = "its evidence is spread thinly over distant sources" if self.residual else "no source has that class"
        if len(top):
            reason = f"{percent(top.share.sum())} of the evidence comes from {joined(map(title, top.node))}"
        if self.is_ranking:
            return (
                f"Influence of {self.prediction}, {probability(self.value)} (a ranking, not a probability): {reason}."
            )
        return f"Predicted {self.prediction}, {probability(self.value)}: {reason}."

    @property
    def is_adjusted(self) -> bool:
        """Whether a step lies between the shares and the value."""
        return not self.is_known and int(np.count_nonzero(self.classes.share)) > self.is_ranking

    def calibration_note(self) -> str:
        if self.is_ranking:
            return f"Its influence is the share of {self.prediction} × that share's part of all classes' shares."
        if (self.power, self.floor) == (1, 0):
            return "Not calibrated: a class's probability is its share × its scale, normalised."
        return (
            f"A class's lift is its share ÷ its proportion of the known labels + {self.floor:.4g}. Its probability is "
            f"proportion × scale × lift to the power {self.power:.4g}, normalised."
        )

    def residual_note(self) -> str | None:
        if not self.residual:
            return None
        return (
            f"Found by local push, with a residual of {percent(self.residual)}. The sources' shares lack that much in "
            "all, and the classes' shares are exact."
        )

    def to_json(self) -> dict[str, Any]:
        tables = {name: getattr(self, name).to_dict("records") for name in ("sources", "classes", "paths")}
        tables["alike"] = self.alike.astype(object).where(self.alike.notna(), None).to_dict("records")
        facts = {"summary": self.sentence(), "is_ranking": self.is_ranking}
        facts |= {"unexplained": self.unexplained, "residual": self.residual, "power": self.power, "floor": self.floor}
        return {"node": self.node, "prediction": self.prediction if self.has_evidence else None} | facts | tables
