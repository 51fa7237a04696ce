"""The run being questioned, with whatever is worked out once and asked for at every click."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
import pandas as pd

from netemb.figures.trace import Actor
from netemb.models.influence.explainer import Explainer
from netemb.models.influence.traces import Trace
from netemb.network import UNKNOWN, Network
from netemb.runs import predictions
from netemb.runs.result import Result


@dataclass(frozen=True, eq=False)
class Case:
    network: Network
    result: Result

    @cached_property
    def classes(self) -> list[str]:
        return self.result.arrays["classes"].tolist()

    @property
    def seen(self) -> np.ndarray:
        return self.result.arrays["seen_labels"]

    @cached_property
    def ranked_class(self) -> int | None:
        return predictions.ranked_class(self.result)

    @property
    def has_traces(self) -> bool:
        return "graph_names" in self.result.arrays

    @cached_property
    def explainer(self) -> Explainer:
        return predictions.explainer(self.result, self.network)

    @cached_property
    def predictions(self) -> pd.DataFrame:
        """The unknown nodes, indexed by node."""
        table = predictions.predictions(self.result, self.network)
        return table[~table.known].drop(columns="known").dropna(axis=1, how="all")

    def title(self, name: str) -> str:
        return self.network.display_names[self.network.positions[name]]

    def actors(self, names: Iterable[str]) -> dict[str, Actor]:
        actors = {}
        for name in names:
            node = self.network.positions[name]
            known = bool(self.seen[node] != UNKNOWN)
            label = int(self.result.arrays["proba"][node].argmax()) if known or self.ranked_class is None else UNKNOWN
            actors[name] = Actor(node, self.title(name), label, [*self.classes, "ranked only"][label], known)
        return actors


case_of = lru_cache(maxsize=2)(Case)


@lru_cache(maxsize=16)
def trace_of(case: Case, node: int) -> Trace:
    return case.explainer.explain(case.network.names[node])


@lru_cache(maxsize=4)
def reach_of(case: Case, node: int) -> pd.DataFrame:
    return case.explainer.influenced_by(case.network.names[node])
