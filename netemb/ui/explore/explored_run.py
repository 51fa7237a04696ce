"""The run being explored, with whatever is worked out once and asked for at every click."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial

import numpy as np
import pandas as pd

from netemb.core.network import Network
from netemb.evaluation.community_table import Describer
from netemb.evaluation.groups import Contrast
from netemb.evaluation.neighbours import nearest
from netemb.evaluation.protocol import Classified
from netemb.figures.colouring import (
    Amounts,
    Categories,
    Colouring,
    by_class,
    by_column,
    by_degree,
    by_frequency,
)
from netemb.models.outputs import Predictions
from netemb.runs.communities import RunCommunities
from netemb.runs.result import Result

COMMUNITY = "Community"
# A run needs one of these outputs to be explored.
EXPLORED = ("embedding", "communities")


@dataclass(frozen=True, eq=False)
class Partition:
    """table: as `Describer` gives it."""

    colouring: Categories
    table: pd.DataFrame


@dataclass(frozen=True, eq=False)
class ExploredRun:
    result: Result
    network: Network

    def nearest(self, node: int, without: np.ndarray | None = None) -> tuple[np.ndarray, np.ndarray]:
        return self._nearest(node) if without is None else nearest(self.result.directions, node, without=without)

    @cached_property
    def _nearest(self) -> Callable[[int], tuple[np.ndarray, np.ndarray]]:
        return lru_cache(maxsize=4)(partial(nearest, self.result.directions))

    @cached_property
    def _describer(self) -> Describer:
        return Describer(self.network)

    @property
    def contrast(self) -> Contrast:
        return self._describer.contrast

    @cached_property
    def communities(self) -> RunCommunities:
        return RunCommunities(self.result, self.network)

    @cached_property
    def partition(self) -> Callable[[int | None], Partition]:
        """For a count of communities, or for those that were found."""
        return lru_cache(maxsize=4)(lambda count: self._described("Community", self.communities.members(count)))

    def _described(self, title: str, members: np.ndarray) -> Partition:
        table, names = self._describer.table(members), [str(number) for number in range(members.max() + 1)]
        for number, name in zip(table.community, table.name, strict=True):
            names[number] = f"{number} · {name}"
        return Partition(Categories(title, members, names, "smaller"), table)

    @cached_property
    def colouring(self) -> Callable[[str], Colouring]:
        """The same object each time, so that it is painted once."""
        ways = self.colourings
        return lru_cache(maxsize=4)(lambda name: ways[name]())

    @cached_property
    def colourings(self) -> dict[str, Callable[[], Colouring]]:
        """The ways to colour that apply to this run, the most useful first."""
        network, outputs = self.network, self.result.outputs
        ways: dict[str, Callable[[], Colouring]] = {}
        if classes := by_class(network):
            ways["Class"] = lambda: classes
        ways[COMMUNITY] = lambda: self.partition(None).colouring
        if not outputs.embedding:
            ways = dict(reversed(ways.items()))
        if (clusters := self.result.evaluation.clusters) is not None and (clusters != self.communities.found).any():
            ways["Cluster"] = lambda: self._described("k-means cluster", clusters).colouring
        if (own := outputs.communities) and own.block_rates is not None:
            ways["Module"] = lambda: by_frequency("Module", pd.Series(own.members))
        if (kinds := network.kinds) is not None:
            ways["Kind"] = lambda: by_frequency("Kind", pd.Series(kinds.tolist()))
        ways["Degree"] = lambda: by_degree(network)
        if outputs.embedding and (spread := outputs.embedding.uncertainty) is not None:
            ways["Uncertainty"] = lambda: Amounts("Posterior spread", spread)
        if outputs.predictions:
            ways["Prediction"] = partial(_by_prediction, outputs.predictions)
        if classified := self.result.evaluation.classified:
            ways["Misclassified"] = partial(_by_mistake, classified)
        if changes := self.result.changes:
            ways["New nodes"] = lambda: Categories(
                "Node", pd.Index(network.names, object).isin(changes.new_nodes) - 1, ["new"], "earlier"
            )
        for name, column in network.columns.items():
            ways[f"Column: {name}"] = partial(by_column, str(name), column)
        return ways


def _by_prediction(found: Predictions) -> Colouring:
    if found.ranked_class is not None:
        return Amounts(f"Influence of {found.classes[found.ranked_class]}", found.proba[:, found.ranked_class])
    return Categories("Predicted class", found.proba.argmax(axis=1), found.classes)


def _by_mistake(found: Classified) -> Categories:
    codes = np.where((found.predicted < 0) | (found.truth < 0), -1, found.predicted != found.truth)
    return Categories("Prediction", codes, ["right", "wrong"], "not scored")
