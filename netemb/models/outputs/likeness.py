"""What "alike" means for two nodes: the columns and link patterns that they share, with their values."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from netemb.core.matrices import Matrix, dense
from netemb.core.network import Network
from netemb.core.sampling import sample
from netemb.features.link_statistics import EXTREMES, NEIGHBOURS, OWN, Links
from netemb.features.profile import Column, values_of
from netemb.features.scaling import Ranks, Scaler
from netemb.models.outputs.forest import Forest

# For a pair: the columns that are named, and the forest's most important ones that are looked at.
NAMED, EXAMINED = 4, 16
MAX_RANKED = 50_000
# On the scale of normal scores: the widest gap that is close, and where the top and bottom tenths begin.
CLOSE, EXTREME = 0.6, 1.28
DEGREE = Column("links", "linked nodes")


class Shared(NamedTuple):
    """typical: the median over all nodes, or a sample of MAX_RANKED."""

    column: str
    first: float
    second: float
    typical: float


class Likeness:
    """Of the network that the model read. A value for a node's surroundings is their mean on the model's scale."""

    def __init__(self, network: Network) -> None:
        self.network, self.links = network, Links(network, network.directed)
        self._column: Callable[[Column], tuple[np.ndarray, Ranks, float]] = lru_cache(maxsize=24)(self._scored)
        self._ranked_nodes = sample(network.n_nodes, MAX_RANKED)
        self._reach = lru_cache(maxsize=48)(self.links.reach)

    def in_graph(self, name: str, pair: tuple[int, int]) -> list[Shared]:
        """For the resemblance graph of this name."""
        if name == "role":
            return [self._compared(replace(DEGREE, scope=scope), pair)[1] for scope in (OWN, NEIGHBOURS)]
        found = self._attributes(OWN, pair) + (self._attributes(NEIGHBOURS, pair) if name == "surroundings" else [])
        compared = (self._compared(column, pair) for _, column in sorted(found, key=lambda item: -item[0]))
        return [shared for _, shared in compared if not np.isnan(shared[1:3]).any()][:NAMED]

    def in_forest(self, forest: Forest, pair: tuple[int, int]) -> list[Shared]:
        """The columns that matter most to the forest, among those in which the two are close."""
        found = []
        for at in np.argsort(-forest.importances, kind="stable")[: min(EXAMINED, np.count_nonzero(forest.importances))]:
            column, importance = forest.columns[at], forest.importances[at]
            if column.kind == "position":
                common = len(np.intersect1d(*(self._reach(NEIGHBOURS, node).indices for node in pair)))
                found += [(importance / 2, Shared("neighbours in common", common, common, np.nan))] * bool(common)
            elif column.kind == "content":
                parts = self._attributes(column.scope, pair)
                found += [(importance * part / parts[0][0] / 2, self._compared(one, pair)[1]) for part, one in parts]
            elif (compared := self._compared(column, pair))[0]:
                found.append((importance * compared[0], compared[1]))
        ranked = (shared for _, shared in sorted(found, key=lambda item: -item[0]) if not np.isnan(shared[1:3]).any())
        return list(dict.fromkeys(ranked))[:NAMED]

    def _scored(self, column: Column) -> tuple[np.ndarray, Ranks, float]:
        [values] = values_of([column], self.links)
        some = values[self._ranked_nodes]
        return values, Ranks.fit(iter([some]), 1, normal=True), float(np.median(some))

    def _compared(self, column: Column, pair: tuple[int, int]) -> tuple[float, Shared]:
        """With how telling it is that they are close, from 0 to 1. A blank cell, which the model filled in, is NaN."""
        values, ranks, typical = self._column(replace(column, scope=OWN))
        found = []
        for node in pair:
            reach = self._reach(NEIGHBOURS if column.scope in EXTREMES else column.scope, node)
            if not reach.nnz or self._is_blank(column, node):
                found.append(np.nan)
            elif column.scope in EXTREMES or reach.nnz == 1:
                found.append(EXTREMES.get(column.scope, np.maximum).reduce(values[reach.indices]))
            else:
                score = reach.data @ np.interp(values[reach.indices], ranks.knots, ranks.scores)
                found.append(np.interp(score, ranks.scores, ranks.knots))
        scores = np.interp(found, ranks.knots, ranks.scores)
        is_close = np.ptp(scores) <= CLOSE or scores.min() > EXTREME or scores.max() < -EXTREME
        closeness, title = float(np.exp(-(min(np.ptp(scores), CLOSE) ** 2))) if is_close else 0, column.title
        if column.kind == "attribute" and column.scope == OWN and ranks.knots.tolist() == [0, 1] and not any(found):
            # That neither has what few have says little.
            closeness, title, found, typical = (
                closeness * min(1, 2 * values.mean()),
                f"not {title}",
                [1, 1],
                1 - typical,
            )
        return closeness, Shared(title, float(found[0]), float(found[1]), typical if column.scope == OWN else np.nan)

    def _is_blank(self, column: Column, node: int) -> bool:
        table = self.network.columns
        return (
            column.kind == "attribute"
            and column.scope == OWN
            and column.name in table
            and pd.isna(table[column.name].iloc[node])
        )

    @cached_property
    def _weighted(self) -> tuple[Matrix, np.ndarray]:
        """The attributes as the model weighs them, and each one's column in the network."""
        scaler = Scaler.fit(self.network)
        return scaler.weighted(scaler.transform(self.network)), scaler.places(self.network)

    def _attributes(self, scope: str, pair: tuple[int, int]) -> list[tuple[float, Column]]:
        """Those that add most to the two nodes' dot product, with what they add."""
        if not self.network.blocks:
            return []
        (rows, places), names = self._weighted, self.network.vocabulary
        first, second = (dense(self._reach(scope, node) @ rows)[0] for node in pair)
        parts = first * second
        return [
            (
                parts[at],
                Column("attribute", names[places[at]] if names else f"attribute {places[at]}", scope, int(places[at])),
            )
            for at in np.argsort(-parts, kind="stable")[:NAMED]
            if parts[at] > 0
        ]
