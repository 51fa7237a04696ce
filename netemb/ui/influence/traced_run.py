"""The run being questioned, with whatever is worked out once and asked for at every click."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
import pandas as pd

from netemb.core.network import UNKNOWN, Network
from netemb.figures.trace import Actor
from netemb.models.outputs.explainer import Explainer
from netemb.models.outputs.traces import Trace
from netemb.runs import predictions
from netemb.runs.result import Result


@dataclass(frozen=True, eq=False)
class TracedRun:
    result: Result
    network: Network

    @property
    def classes(self) -> list[str]:
        return self.result.predictions.classes

    @property
    def seen(self) -> np.ndarray:
        return self.result.predictions.seen

    @property
    def proba(self) -> np.ndarray:
        return self.result.predictions.proba

    @property
    def ranked_class(self) -> int | None:
        return self.result.predictions.ranked_class

    @property
    def has_traces(self) -> bool:
        return self.result.outputs.evidence is not None

    @cached_property
    def explainer(self) -> Explainer:
        return predictions.explainer(self.result, self.network)

    @cached_property
    def predictions(self) -> pd.DataFrame:
        """The unknown nodes, indexed by node."""
        table = predictions.predictions(self.result, self.network)
        return table[~table.known].drop(columns="known").dropna(axis=1, how="all")

    @cached_property
    def trace(self) -> Callable[[str], Trace]:
        return lru_cache(maxsize=16)(self.explainer.explain)

    @cached_property
    def reach(self) -> Callable[[str], pd.DataFrame]:
        return lru_cache(maxsize=4)(self.explainer.influenced_by)

    @cached_property
    def what_if(self) -> Callable[[str, tuple[str, ...], str | None], Trace]:
        explainer = self.explainer
        return lru_cache(maxsize=2)(lambda name, nodes, label: explainer.what_if(name, dict.fromkeys(nodes, label)))

    @cached_property
    def class_flows(self) -> np.ndarray:
        """(predicted class, class of the sources), with rows that sum to 1."""
        free, flows = self.seen == UNKNOWN, np.zeros((len(self.classes), len(self.classes)))
        np.add.at(flows, self.proba[free].argmax(axis=1), self.explainer.evidence.influence[free])
        return flows / np.maximum(flows.sum(axis=1, keepdims=True), 1e-300)

    def title(self, name: str) -> str:
        return self.network.display_names[self.network.positions[name]]

    def actors(self, names: Iterable[str]) -> dict[str, Actor]:
        actors = {}
        for name in names:
            node = self.network.positions[name]
            known = bool(self.seen[node] != UNKNOWN)
            label = int(self.proba[node].argmax()) if known or self.ranked_class is None else UNKNOWN
            actors[name] = Actor(node, self.title(name), label, [*self.classes, "ranked only"][label], known)
        return actors
