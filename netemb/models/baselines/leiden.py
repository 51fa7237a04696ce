"""Leiden (Traag, Waltman and van Eck, 2019): communities of high modularity, and no embedding."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from netemb.core.network import Network
from netemb.graph.partitions import agreement, by_size, in_units
from netemb.models.base import Listener, Model, Step
from netemb.models.outputs import Communities, Outputs
from netemb.models.parameters import parameter


@dataclass(eq=False, repr=False, kw_only=True)
class Leiden(Model):
    """After `fit`, `members_` (n,) holds each node's community. A node without links is one by itself."""

    title: ClassVar[str] = "Leiden"
    summary: ClassVar[str] = "Splits the network into groups that link mostly among themselves."
    libraries: ClassVar[tuple[str, ...]] = ("graspologic_native",)

    resolution: float = parameter(1.0, "Higher gives more and smaller communities.", 0.001, 1000)
    starts: int = parameter(3, "Searches from different seeds. The best is kept, and the others test it.", 1, 100)

    def inputs(self, network: Network) -> tuple[bool, list[str]]:
        return False, []

    def _working_bytes(self, network: Network) -> float:
        return (400 + 8 * self.starts) * network.n_nodes + 200 * network.n_links

    def _fit(self, network: Network, random: np.random.Generator, listener: Listener) -> None:
        from graspologic_native import leiden_csr

        links, count, found = in_units(network.adjacency), network.n_nodes, []
        arrays = links.indptr.astype(np.int64), links.indices, links.data
        for start, seed in enumerate(random.integers(2**32, size=self.starts).tolist()):
            listener(Step(start / self.starts))
            quality, members = leiden_csr(*arrays, count, resolution=self.resolution, iterations=2, seed=seed)
            found.append((quality, by_size(np.array([members[node] for node in range(count)]))))
        self.members_, *others = (members for _, members in sorted(found, key=lambda pair: -pair[0]))
        linked = network.degrees > 0
        agreements = [agreement(self.members_[linked], other[linked]) for other in others]
        self.stability_ = float(np.mean(agreements)) if others else None

    def outputs(self) -> Outputs:
        return Outputs(communities=Communities(self.members_, stability=self.stability_))
