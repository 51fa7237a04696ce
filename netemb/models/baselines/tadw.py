"""TADW (Yang et al., 2015): DeepWalk's matrix, factorised through the nodes' text."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from sklearn.preprocessing import normalize

from netemb.core.network import Network
from netemb.features.content import Content
from netemb.graph.walks import transitions
from netemb.models.base import Listener, Model, Step
from netemb.models.parameters import parameter

# The text's directions are whitened. With nearly as many as nodes they could fit anything, and would say nothing.
MIN_DIRECTIONS, MAX_DIRECTIONS, NODES_PER_DIRECTION = 16, 200, 10


@dataclass(eq=False, repr=False, kw_only=True)
class TADW(Model):
    """Minimises |M - W (T H)'|^2 + penalty (|W|^2 + |H|^2) / 2, with M = (P + P^2) / 2, by exact alternating steps.

    M is only ever multiplied by thin matrices, so it is never formed.
    """

    title: ClassVar[str] = "TADW"
    summary: ClassVar[str] = "Factorises the links so that one factor is a function of the attributes."
    revision: ClassVar[int] = 2

    dimension: int = parameter(64, "Length of each node's vector, half for each factor.", 2, 512)
    rounds: int = parameter(10, "Alternations between the two factors.", 1, 200)
    penalty: float = parameter(0.2, "Weight of the factors' squared lengths.", 1e-4, 100)

    def _working_bytes(self, network: Network) -> float:
        return 26 * MAX_DIRECTIONS * network.n_nodes + super()._working_bytes(network)

    def _fit(self, network: Network, random: np.random.Generator, listener: Listener) -> np.ndarray:
        step, rank, ridge = transitions(network.adjacency), self.dimension // 2, self.penalty / 2
        directions = int(np.clip(network.n_nodes // NODES_PER_DIRECTION, MIN_DIRECTIONS, MAX_DIRECTIONS))
        text = normalize(Content.fit(network, directions, random)[1].astype(float), axis=0)
        text_spread, text_axes = np.linalg.eigh(text.T @ text)
        reached = (step @ text + step @ (step @ text)) / 2
        mixing = random.standard_normal((text.shape[1], rank))
        for done in range(self.rounds):
            context = text @ mixing
            nodes = reached @ mixing @ np.linalg.inv(context.T @ context + ridge * np.eye(rank))
            # T'T H W'W + ridge H = T'M'W, which is diagonal in the two Gram matrices' own axes.
            node_spread, node_axes = np.linalg.eigh(nodes.T @ nodes)
            turned = text_axes.T @ (reached.T @ nodes) @ node_axes
            mixing = text_axes @ (turned / (np.outer(text_spread, node_spread) + ridge)) @ node_axes.T
            listener(Step((done + 1) / self.rounds))
        return np.hstack([normalize(nodes), normalize(text @ mixing)])
