"""TF-IDF and a truncated SVD: a strong floor that takes under a second."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from sklearn.preprocessing import normalize

from netemb.core.network import Network
from netemb.features.scaling import content_rows
from netemb.graph.diffusion import smoothed
from netemb.models.base import Listener, Model
from netemb.models.parameters import parameter


@dataclass(eq=False, repr=False, kw_only=True)
class SVD(Model):
    title: ClassVar[str] = "SVD"
    summary: ClassVar[str] = "The attributes' main directions, which can be averaged along links."

    dimension: int = parameter(64, "Length of each node's vector.", 2, 512)
    smoothing: float = parameter(0.0, "How much to average along links. 0.9 suits links that join alike nodes.", 0, 1)

    def _fit(self, network: Network, random: np.random.Generator, listener: Listener) -> np.ndarray:
        return normalize(smoothed(content_rows(network, self.dimension, random), network.links, self.smoothing))
