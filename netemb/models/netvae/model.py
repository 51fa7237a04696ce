"""NetVAE (Jin, Li, Jiao, He and Zhang, IJCAI 2019)."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from netemb.core.network import Network
from netemb.features.scaling import Features
from netemb.models.netvae.variational import VariationalModel
from netemb.models.parameters import parameter

if TYPE_CHECKING:
    from torch import nn


@dataclass(eq=False, repr=False, kw_only=True)
class NetVAE(VariationalModel):
    """One encoder for links and attributes, and a decoder for each.

    After `fit`, `modules_` (n,) holds each node's likeliest module, and `block_rates_` (l, l) how many
    times more often two modules link than their degrees alone would make them.
    """

    title: ClassVar[str] = "NetVAE"
    summary: ClassVar[str] = "Decodes links with a block model, and attributes with a neural network."
    presets: ClassVar[dict[str, dict[str, Any]]] = {
        "paper": {"kl_weight": 1.0, "structure_weight": 1.0, "energy_weight": 1.0}
    }

    energy_weight: float = parameter(1.0, "Weight of the mixture's energy (eq. 16).", 0, 100_000)
    covariance: str = parameter("diagonal", "The mixture's covariances.", choices=("diagonal", "full"))

    def loss_weights(self) -> dict[str, float]:
        return super().loss_weights() | {"energy": self.energy_weight}

    def details(self) -> dict[str, Any]:
        return super().details() | {"modules": self.modules_, "block_rates": self.block_rates_}

    def _working_bytes(self, network: Network) -> float:
        full = 24 * self.dimension**2 * (min(self.batch_size, network.n_nodes) + self.dimension)
        return super()._working_bytes(network) + (full if self.covariance == "full" else 0)

    def _decoder(self, network: Network, features: Features, random: np.random.Generator) -> "nn.Module":
        from netemb.models.netvae.modules import DualDecoder
        from netemb.models.netvae.rows import RowDecoder

        attributes = RowDecoder({"attributes": features}, self._decoder_widths(), random)
        return DualDecoder(network, attributes, self.dimension, self.covariance, random)

    def _keep(self, module: Any, embedding: np.ndarray) -> None:
        import torch

        decoder = module.decoder.cpu()
        with torch.no_grad():
            self.modules_ = decoder.to_modules(torch.from_numpy(embedding)).argmax(dim=1).numpy()
            self.block_rates_ = decoder.blocks.block_rates().numpy() * decoder.blocks.links.nnz
