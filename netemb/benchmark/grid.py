"""A grid of networks, models and seeds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from netemb.core.errors import InputError, unknown
from netemb.evaluation.splits import FEW_LABELS, Split
from netemb.models import model_class
from netemb.runs.spec import Spec

TASKS = {
    "nodes": ("linear_accuracy", "svm_accuracy", "cluster_accuracy", "nmi"),
    "communities": ("ami", "modularity", "stability", "module_ami"),
    "links": ("auc", "average_precision"),
    "few-labels": ("micro_f1", "macro_f1", "roc_auc", "average_precision"),
}
MAX_SEEDS = 100


@dataclass(frozen=True)
class Variant:
    """A row of the table: a model, with any settings that are not its defaults."""

    model: str
    parameters: Mapping[str, Any] = field(default_factory=dict)
    known: float = FEW_LABELS
    note: str = ""

    @property
    def name(self) -> str:
        return f"{self.model} ({self.note})" if self.note else self.model

    @property
    def title(self) -> str:
        title = model_class(self.model).title
        return f"{title} ({self.note})" if self.note else title


@dataclass(frozen=True)
class Grid:
    """device: for the models that have one."""

    networks: Sequence[str]
    variants: Sequence[Variant]
    seeds: int = 3
    task: str = "nodes"
    device: str = "cpu"

    def __post_init__(self) -> None:
        if self.task not in TASKS:
            raise unknown("task", self.task, TASKS)
        if not 1 <= self.seeds <= MAX_SEEDS:
            raise InputError(f"The number of seeds must be from 1 to {MAX_SEEDS}, not {self.seeds}.")
        if not self.networks or not self.variants:
            raise InputError("A grid needs at least one network and one model.")
        for variant in self.variants:
            Spec.of("", variant.model, self._parameters(variant))

    @property
    def n_cells(self) -> int:
        return len(self.networks) * len(self.variants) * self.seeds

    def _parameters(self, variant: Variant) -> dict[str, Any]:
        has_device = "device" in model_class(variant.model).parameters()
        return {**variant.parameters} | ({"device": self.device} if has_device else {})

    def specs(self, network_hash: str, variant: Variant) -> list[Spec]:
        """A model that learns from labels sees only a few, whatever the task."""
        hides = self.task == "few-labels" or model_class(variant.model).uses_labels
        split = Split(variant.known if hides else None, self.task == "links")
        parameters = self._parameters(variant)
        return [Spec.of(network_hash, variant.model, parameters, split, seed) for seed in range(self.seeds)]
