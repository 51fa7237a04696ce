"""TF-IDF and a truncated SVD: a strong floor that takes under a second."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from sklearn.preprocessing import normalize

from netemb.core.network import Network
from netemb.features.content import Content
from netemb.graph.diffusion import smoothed
from netemb.graph.growth import Growth
from netemb.models.base import Listener, Model
from netemb.models.outputs import Outputs
from netemb.models.parameters import parameter


@dataclass(eq=False, repr=False, kw_only=True)
class SVD(Model):
    title: ClassVar[str] = "SVD"
    summary: ClassVar[str] = "The attributes' main directions, which can be averaged along links."
    State: ClassVar[type] = Content

    dimension: int = parameter(64, "Length of each node's vector.", 2, 512)
    smoothing: float = parameter(0.0, "How much to average along links. 0.9 suits links that join alike nodes.", 0, 1)

    def _fit(self, network: Network, random: np.random.Generator, listener: Listener) -> np.ndarray:
        self.state_, rows = Content.fit(network, self.dimension, random)
        return normalize(smoothed(rows, network.links, self.smoothing))

    def _apply(self, growth: Growth, state: Content, earlier: Outputs, random: np.random.Generator) -> np.ndarray:
        self.state_, rows = state.apply(growth)
        return normalize(smoothed(rows, growth.after.links, self.smoothing))
