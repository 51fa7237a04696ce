"""What the models that learn from labels have in common."""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from netemb.core.network import Network
from netemb.models.base import Model
from netemb.models.outputs import Outputs, Predictions

# Nodes times classes. The influence model holds some twenty arrays of that size.
MAX_CELLS = 30_000_000


@dataclass(eq=False, repr=False, kw_only=True)
class SemiSupervisedModel(Model):
    """After `fit`, `proba_` (n, c) has a column for each class index, learned from the labels that are not -1."""

    uses_labels: ClassVar[bool] = True
    if TYPE_CHECKING:
        proba_: np.ndarray = field(init=False)

    def data_refusal(self, network: Network) -> str | None:
        if network.n_nodes * len(network.classes) > MAX_CELLS:
            return (
                f"{len(network.classes):,} classes are too many for {network.n_nodes:,} nodes: {self.title} takes "
                f"up to {MAX_CELLS // network.n_nodes:,}. Is the class column an identifier?"
            )
        return super().data_refusal(network)

    def outputs(self) -> Outputs:
        return replace(super().outputs(), predictions=Predictions(self.proba_, self.classes_, self.seen_labels_))

    def _prepare(self, network: Network) -> None:
        assert network.labels is not None
        self.classes_, self.seen_labels_ = network.classes, network.labels
