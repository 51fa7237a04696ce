"""A model whose predictions are weighted means of known labels, and can therefore be explained exactly."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from netemb.core.errors import InputError
from netemb.core.labels import class_sizes, folded, only_class
from netemb.core.network import Network
from netemb.models.outputs import HeldOut, Outputs
from netemb.models.outputs.evidence import Evidence
from netemb.models.outputs.explainer import NO_TRACE, Explainer
from netemb.models.outputs.traces import Trace
from netemb.models.parameters import parameter
from netemb.models.semi_supervised import SemiSupervisedModel


@dataclass(eq=False, repr=False, kw_only=True)
class TraceableModel(SemiSupervisedModel):
    """After `fit`: `influence_` (n, c) holds each class's summed shares, which `class_scales_` (c,) and the rest of
    the calibration turn into `proba_`. Where only one class is known, or `ranked_class` is set, `is_ranking_` is true
    and that class's column of `proba_` is its influence: a ranking, not a probability.
    """

    ranked_class: str = parameter("", "Rank by this class against all other nodes, known or not, with no verdicts.")

    def choices(self, name: str, network: Network) -> tuple[str, ...]:
        return ("", *network.classes) if name == "ranked_class" else super().choices(name, network)

    def data_refusal(self, network: Network) -> str | None:
        if self.ranked_class and len(network.known) and self._ranked(network) is None:
            return f"No known node has the class {self.ranked_class!r}, so nothing can be ranked by it."
        return super().data_refusal(network)

    def _ranked(self, network: Network) -> int | None:
        assert network.labels is not None
        sizes = class_sizes(network.labels, len(network.classes))
        if not self.ranked_class:
            return only_class(sizes)
        asked = (
            at for at in np.flatnonzero(sizes).tolist() if folded(network.classes[at]) == folded(self.ranked_class)
        )
        return next(asked, None)

    def explain(self, node: object, exact: bool = False) -> Trace:
        """The known nodes behind this node's prediction. Past 50,000 nodes it may be a local push, unless `exact`."""
        return self._explainer().explain(node, exact)

    def what_if(self, node: object, changes: Mapping[str, str | None]) -> Trace:
        """The node's trace with some labels changed, or withdrawn by None. Nothing is refitted."""
        return self._explainer().what_if(node, changes)

    def influenced_by(self, node: object, exact: bool = False) -> pd.DataFrame:
        return self._explainer().influenced_by(node, exact)

    def most_influential(self) -> pd.DataFrame:
        return self._explainer().most_influential

    def importances(self) -> pd.DataFrame:
        """column, importance: how much each column of the profiles mattered overall."""
        return self._explainer().importances

    def outputs(self) -> Outputs:
        outputs = super().outputs()
        if self.explainer_ is None or outputs.predictions is None:
            return outputs
        evidence = replace(self.explainer_.evidence, totals=self.explainer_.evidence.source_totals())
        reached = evidence.influence.sum(axis=1) > 0
        predictions = replace(
            outputs.predictions, reached=reached, ranked=evidence.ranked_class, held_out=self.held_out_
        )
        return replace(outputs, predictions=predictions, evidence=evidence)

    def _explainer(self) -> Explainer:
        if not hasattr(self, "explainer_"):
            raise InputError("Call fit before asking for a trace.")
        if self.explainer_ is None:
            raise InputError(NO_TRACE)
        return self.explainer_

    def _conclude(self, network: Network, evidence: Evidence, held_out: HeldOut | None = None) -> None:
        self.held_out_ = held_out
        self.explainer_: Explainer | None = Explainer(network, network.classes, evidence)
        self.influence_, self.class_scales_, self.is_ranking_ = evidence.influence, evidence.scales, evidence.is_ranking
        self.proba_ = evidence.proba(evidence.influence, ~evidence.free)
