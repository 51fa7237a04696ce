"""GraRep (Cao et al., 2015): one factorisation for each power of the walk."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from netemb.core.network import Network
from netemb.graph.walks import transitions
from netemb.models.base import Listener, Model, Step
from netemb.models.parameters import parameter


@dataclass(eq=False, repr=False, kw_only=True)
class GraRep(Model):
    title: ClassVar[str] = "GraRep"
    summary: ClassVar[str] = "Factorises where walks of one, two, three and four steps end."
    node_limit: ClassVar[int | None] = 20_000

    dimension: int = parameter(64, "Length of each node's vector, shared among the orders.", 2, 512)
    orders: int = parameter(4, "The longest walk.", 1, 10)

    def _working_bytes(self, network: Network) -> float:
        return 8 * network.n_nodes**2 + 20 * network.n_nodes * self.dimension

    def _fit(self, network: Network, random: np.random.Generator, listener: Listener) -> np.ndarray:
        n_nodes, step = network.n_nodes, transitions(network.adjacency).astype(np.float32)
        power, parts = np.eye(n_nodes, dtype=np.float32), []
        for order, share in enumerate(np.array_split(np.arange(self.dimension), min(self.orders, self.dimension)), 1):
            power = step @ power
            # The positive part of log(chance / the column's mean chance), in place, as each copy is n x n.
            surprise = power / np.maximum(power.mean(axis=0), 1e-30)
            np.log(np.maximum(surprise, 1, out=surprise), out=surprise)
            rank = min(len(share), n_nodes)
            left, strengths, _ = randomized_svd(surprise, rank, n_iter=4, random_state=random.integers(2**31))
            del surprise
            parts.append(normalize(left * np.sqrt(strengths)))
            listener(Step(order / self.orders))
        return np.hstack(parts)
