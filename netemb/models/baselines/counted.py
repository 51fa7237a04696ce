"""What the models share that must be told how many communities to find."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from scipy import sparse

from netemb.core.network import Network
from netemb.features.words import bag_of_words
from netemb.graph.partitions import agreement, by_size
from netemb.models.base import Listener, Model, Step
from netemb.models.baselines.leiden import Leiden
from netemb.models.outputs import Communities, Outputs
from netemb.models.parameters import parameter

MAX_COMMUNITIES, MAX_ESTIMATED = 200, 50
# Hears the share of a search that is done.
Report = Callable[[float], None]


@dataclass(eq=False, repr=False, kw_only=True)
class CountedModel(Model):
    """A model implements `_search`. After `fit`, `members_` (n,) holds each node's community."""

    libraries: ClassVar[tuple[str, ...]] = Leiden.libraries

    communities: int = parameter(
        0, "How many to find. 0 is the number of classes, or without any an estimate.", 0, MAX_COMMUNITIES
    )
    starts: int = parameter(4, "Searches from different seeds. The best is kept, and the others test it.", 1, 100)

    def _told(self, network: Network) -> int | None:
        return self.communities or (len(network.classes) if 2 <= len(network.classes) <= MAX_COMMUNITIES else None)

    def _working_bytes(self, network: Network) -> float:
        count = self._told(network) or MAX_ESTIMATED
        cells = count * (network.n_nodes + 2 * network.n_attributes)
        return 64 * cells + 400 * network.n_nodes + 200 * network.n_links + 70 * network.n_values

    def _fit(self, network: Network, random: np.random.Generator, listener: Listener) -> None:
        self.told_, words, found = self._told(network), bag_of_words(network), []
        count = self.told_ or _estimated_count(network)
        basis = "as asked" if self.communities else "one for each class" if self.told_ else "going by Leiden's"
        self.note_ = f"It looked for {count:,} communities, {basis}."
        for start in range(self.starts):

            def report(done: float, start: int = start) -> None:
                listener(Step((start + done) / self.starts))

            found.append(self._search(network.links, words, count, random, report))
        self.members_, *others = (by_size(members) for _, members in sorted(found, key=lambda pair: -pair[0]))
        self.stability_ = float(np.mean([agreement(self.members_, other) for other in others])) if others else None

    def _search(
        self, links: sparse.csr_array, words: sparse.csr_array, count: int, random: np.random.Generator, report: Report
    ) -> tuple[float, np.ndarray]:
        """From one random start: how well it fits, and each node's community."""
        raise NotImplementedError

    def outputs(self) -> Outputs:
        return Outputs(communities=Communities(self.members_, None, self.stability_, self.told_), notes=[self.note_])


def _estimated_count(network: Network) -> int:
    """How many of Leiden's communities it takes to hold four in five of the links' ends."""
    sizes = np.sort(np.bincount(Leiden(starts=1).fit(network).members_, network.degrees))[::-1]
    return int(np.clip(np.searchsorted(np.cumsum(sizes), 0.8 * sizes.sum()) + 1, 2, MAX_ESTIMATED))
