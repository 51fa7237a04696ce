"""A run's communities: those that it found, and coarser or finer ones, with no training."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from netemb.core.cores import on_cores
from netemb.core.errors import InputError
from netemb.core.network import Network
from netemb.evaluation.communities import Search
from netemb.features.link_scale import LinkScale
from netemb.features.positions import Positions
from netemb.graph.diffusion import smoothed
from netemb.graph.partitions import by_size, community_count, community_sums
from netemb.models.parameters import Parameter
from netemb.runs.result import Result

MODES = 48


@dataclass(frozen=True, eq=False)
class RunCommunities:
    result: Result
    network: Network

    @property
    def in_embedding(self) -> bool:
        """That of a model which makes predictions has seen labels, so there the links decide."""
        return bool(self.result.outputs.embedding and not self.result.outputs.predictions)

    @cached_property
    def found(self) -> np.ndarray:
        if stored := self.result.evaluation.communities:
            return stored.members
        with on_cores():
            return self._search.best().members(self._vectors)

    @property
    def count(self) -> int:
        return community_count(self.found)

    @property
    def most(self) -> int:
        return self._search.most

    def members(self, count: int | str | None = None) -> np.ndarray:
        """count: a number, 'coarser' or 'finer'."""
        if isinstance(count, str):
            count = self.step(self.count, count)
        if count is None or (count := Parameter(int, "", 1).checked("The count", count)) == self.count:
            return self.found
        with on_cores():
            members = by_size(self._search.exactly(min(count, self.most)).members(self._vectors))
        if members.max() + 1 < count:
            raise InputError(f"This run can be divided into at most {members.max() + 1:,} communities, not {count:,}.")
        return members

    def step(self, count: int, way: str) -> int:
        """The best count that is at least half as large again as this one, or as much smaller."""
        ranges = {"coarser": (max(2, count // 3), int(count / 1.5)), "finer": (int(np.ceil(1.5 * count)), 3 * count)}
        if way not in ranges:
            raise InputError(f"The count must be a whole number, 'coarser' or 'finer', not {way!r}.")
        if count <= 2 if way == "coarser" else count >= self.most:
            raise InputError(f"These {count:,} communities cannot be made {way}.")
        with on_cores():
            return len(self._search.best(*ranges[way]).centres)

    @cached_property
    def _search(self) -> Search:
        with on_cores():
            return Search(self._vectors, self.network.without_negative_links().adjacency)

    @cached_property
    def _vectors(self) -> np.ndarray:
        if self.in_embedding:
            return self.result.embedding
        ties = self.network.without_negative_links()
        links = LinkScale.fit(ties).transform(ties)
        rows = smoothed(Positions.fit(links, MODES, np.random.default_rng(0)).transform(links), links, 0.9)
        if stored := self.result.evaluation.communities:
            # Drawn towards the model's own communities, so that other counts merge and split those.
            sums = community_sums(rows, stored.members)
            rows += 2 * sums[stored.members] / np.bincount(stored.members)[stored.members, None]
        return rows


def decisions(result: Result) -> list[str]:
    """What the run settled by itself, in words."""
    if not (found := result.evaluation.communities):
        return result.outputs.notes
    count = community_count(found.members)
    return [*result.outputs.notes, f"It has {count:,} communit{'y' if count == 1 else 'ies'}, found without labels."]
