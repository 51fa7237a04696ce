"""What "alike" means for two nodes: the columns and link patterns that they share, with their values."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from netemb.core.matrices import Matrix, dense
from netemb.core.network import Network
from netemb.features.link_statistics import EXTREMES, NEIGHBOURS, OWN, Links
from netemb.features.profile import Column, values_of
from netemb.features.scaling import Ranks, Scaler
from netemb.models.outputs.forest import Forest

# For a pair: the columns that are named, and the forest's most important ones that are looked at.
NAMED, EXAMINED = 4, 16
DEGREE = Column("links", "linked nodes")


class Shared(NamedTuple):
    """typical: the median over all nodes."""

    column: str
    first: float
    second: float
    typical: float


class Likeness:
    """Of the network that the model read. A value for a node's surroundings is their mean on the model's scale."""

    def __init__(self, network: Network) -> None:
        self.network, self.links = network, Links(network, network.directed)
        self._column: Callable[[Column], tuple[np.ndarray, Ranks, float]] = lru_cache(maxsize=48)(self._scored)
        self._reach = lru_cache(maxsize=48)(self.links.reach)

    def in_graph(self, name: str, pair: tuple[int, int]) -> list[Shared]:
        """For the resemblance graph of this name."""
        if name == "role":
            return [self._compared(replace(DEGREE, scope=scope), pair)[1] for scope in (OWN, NEIGHBOURS)]
        found = self._attributes(OWN, pair) + (self._attributes(NEIGHBOURS, pair) if name == "surroundings" else [])
        return [self._compared(column, pair)[1] for _, column in sorted(found, key=lambda item: -item[0])[:NAMED]]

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
            elif (compared := self._compared(column, pair))[0] > 0.3:
                found.append((importance * compared[0], compared[1]))
        return list(dict.fromkeys(shared for _, shared in sorted(found, key=lambda item: -item[0])))[:NAMED]

    def _scored(self, column: Column) -> tuple[np.ndarray, Ranks, float]:
        [values] = values_of([column], self.links)
        ranks = Ranks.fit(iter([values]), 1, normal=True)
        return values, ranks, float(np.median(values))

    def _compared(self, column: Column, pair: tuple[int, int]) -> tuple[float, Shared]:
        """With how close the two are, from 0 to 1."""
        values, ranks, typical = self._column(replace(column, scope=OWN))
        found = []
        for node in pair:
            reach = self._reach(NEIGHBOURS if column.scope in EXTREMES else column.scope, node)
            if not reach.nnz:
                found.append(np.nan)
            elif column.scope in EXTREMES or reach.nnz == 1:
                found.append(EXTREMES.get(column.scope, np.maximum).reduce(values[reach.indices]))
            else:
                score = reach.data @ np.interp(values[reach.indices], ranks.knots, ranks.scores)
                found.append(np.interp(score, ranks.scores, ranks.knots))
        gap = np.ptp(np.interp(found, ranks.knots, ranks.scores))
        shared = Shared(column.title, float(found[0]), float(found[1]), typical if column.scope == OWN else np.nan)
        return float(np.nan_to_num(np.exp(-(gap**2)))), shared

    @cached_property
    def _weighted(self) -> tuple[Matrix, np.ndarray]:
        """The attributes as the model weighs them, and each one's column in the network."""
        scaler, blocks = Scaler.fit(self.network), self.network.blocks
        is_vector = np.repeat([block.kind == "vectors" for block in blocks], [block.width for block in blocks])
        others, vectors = np.flatnonzero(~is_vector), np.flatnonzero(is_vector)
        places = [others[scaler.word_columns], others[scaler.real_columns], vectors[scaler.vector_columns]]
        return scaler.weighted(scaler.transform(self.network)), np.concatenate(places)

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
