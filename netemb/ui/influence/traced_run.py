"""The run being questioned, with whatever is worked out once and asked for at every click."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial

import numpy as np
import pandas as pd

from netemb.core.labels import class_sizes
from netemb.core.network import UNKNOWN, Network
from netemb.evaluation.review import Review, review
from netemb.evaluation.self_check import SelfCheck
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
    def seekable(self) -> list[str]:
        """The classes that can be looked for, the usual one first: of many, the one with fewest known labels."""
        found = self.result.predictions
        if found.ranked_class is not None:
            return [self.classes[found.ranked_class]]
        sizes = class_sizes(self.seen, len(self.classes))
        return [
            self.classes[at]
            for at in sorted(range(len(sizes)), key=lambda at: (at != found.sought_class, not sizes[at], sizes[at]))
        ]

    @cached_property
    def self_check(self) -> SelfCheck | None:
        return SelfCheck.of(self.result.predictions)

    @cached_property
    def reliabilities(self) -> dict[str, pd.DataFrame]:
        return self.self_check.reliabilities() if self.self_check else {}

    @cached_property
    def predictions(self) -> pd.DataFrame:
        """The unknown nodes, indexed by node."""
        table = predictions.predictions(self.result.predictions, self.result.evaluation.hidden_labels, self.network)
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
    def review(self) -> Callable[[int | None, float | None, str], Review]:
        return lru_cache(maxsize=2)(partial(review, self.result.predictions))

    @cached_property
    def class_flows(self) -> np.ndarray:
        """(predicted class, class of the sources), with rows that sum to 1."""
        free, flows = self.seen == UNKNOWN, np.zeros((len(self.classes), len(self.classes)))
        np.add.at(flows, self.proba[free].argmax(axis=1), self.explainer.evidence.influence[free])
        return flows / np.maximum(flows.sum(axis=1, keepdims=True), 1e-300)

    def title(self, name: str) -> str:
        return self.network.display_names[self.network.positions[name]]

    def by_node(self, table: pd.DataFrame) -> pd.DataFrame:
        """As a page shows it: with display names, and indexed by node so that a click can select one."""
        shown = predictions.named(table, self.network).rename(columns=str.capitalize)
        return shown.set_axis([self.network.positions[name] for name in table.node])

    def actors(self, names: Iterable[str], trace: Trace) -> dict[str, Actor]:
        """The trace has the last word on its own node and its sources, which a what-if changes."""
        actors, sources = {}, dict(zip(trace.sources.node, trace.sources.label, strict=True))
        for name in names:
            node = self.network.positions[name]
            label = UNKNOWN if self.ranked_class is not None else int(self.proba[node].argmax())
            if name in sources or (name == trace.node and not trace.is_ranking):
                label = self.classes.index(sources.get(name, trace.prediction))
            actors[name] = Actor(node, self.title(name), label, [*self.classes, "ranked only"][label], name in sources)
        return actors
