"""A model whose predictions are absorbing walks, and can therefore be explained exactly."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import pandas as pd

from netemb.core.errors import InputError
from netemb.core.network import Network
from netemb.models.outputs import Outputs
from netemb.models.outputs.evidence import Evidence
from netemb.models.outputs.explainer import NO_TRACE, Explainer
from netemb.models.outputs.traces import Trace
from netemb.models.semi_supervised import SemiSupervisedModel


@dataclass(eq=False, repr=False, kw_only=True)
class TraceableModel(SemiSupervisedModel):
    """After `fit`: `influence_` (n, c) holds each class's summed shares, and `class_scales_` (c,) turn them
    into `proba_`. Where only one class is known, `is_ranking_` is true and that class's column of `proba_`
    is its influence: a ranking, not a probability.
    """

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

    def outputs(self) -> Outputs:
        outputs = super().outputs()
        if self.explainer_ is None or outputs.predictions is None:
            return outputs
        evidence = replace(self.explainer_.evidence, totals=self.explainer_.evidence.source_totals())
        predictions = replace(outputs.predictions, reached=evidence.influence.sum(axis=1) > 0)
        return replace(outputs, predictions=predictions, evidence=evidence)

    def _explainer(self) -> Explainer:
        if not hasattr(self, "explainer_"):
            raise InputError("Call fit before asking for a trace.")
        if self.explainer_ is None:
            raise InputError(NO_TRACE)
        return self.explainer_

    def _conclude(self, network: Network, evidence: Evidence) -> None:
        self.explainer_: Explainer | None = Explainer(network, network.classes, evidence)
        self.influence_, self.class_scales_, self.is_ranking_ = evidence.influence, evidence.scales, evidence.is_ranking
        self.proba_ = evidence.proba(evidence.influence)
