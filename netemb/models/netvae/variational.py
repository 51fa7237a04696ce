"""What NetVAE and OVAE have in common: the encoder, the prior and the budget."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from scipy import sparse

from netemb.core.network import Network
from netemb.features.scaling import Features, unit_rows
from netemb.models.base import Listener, Model
from netemb.models.parameters import device_parameter, parameter

if TYPE_CHECKING:
    from torch import nn

    from netemb.models.netvae.modules import Autoencoder


@dataclass(eq=False, repr=False, kw_only=True)
class VariationalModel(Model):
    """After `fit`, `uncertainty_` (n,) holds each node's average posterior standard deviation."""

    libraries: ClassVar[tuple[str, ...]] = ("netemb.models.netvae.training",)

    dimension: int = parameter(64, "Length of each node's vector.", 2, 512)
    steps: int = parameter(0, "Training steps. 0 chooses by the size of the network.", 0, 1_000_000)
    learning_rate: float = parameter(5e-3, "Adam's step size.", 1e-6, 1.0)
    kl_weight: float = parameter(0.03, "Weight of the prior (eq. 4). At 1 the posterior collapses.", 0, 1000)
    structure_weight: float = parameter(5.0, "Weight of the links' loss (eq. 8).", 0, 1000)
    dropout: float = parameter(0.4, "Share of the input entries hidden at each step.", 0, 0.95)
    batch_size: int = parameter(256, "Nodes in one step.", 8, 8192)
    hidden: int = parameter(128, "Width of the hidden layers.", 2, 2048)
    encoder_depth: int = parameter(1, "Hidden layers in the encoder.", 1, 4)
    decoder_depth: int = parameter(0, "Hidden layers in the fully connected decoder.", 0, 4)
    device: str = device_parameter()

    def _fit(self, network: Network, random: np.random.Generator, listener: Listener) -> np.ndarray:
        from netemb.models.netvae.training import train
        from netemb.models.torch_loop import torch_session

        with torch_session():
            module = self.build(network, random).to(self.device)
            steps = self.steps or self._default_steps(network)
            train(module, self.loss_weights(), steps, self.batch_size, self.learning_rate, random, listener)
            embedding, self.uncertainty_ = module.posterior(np.arange(network.n_nodes))
            self._keep(module, embedding)
        return embedding

    def build(self, network: Network, random: np.random.Generator) -> "Autoencoder":
        """The untrained torch module."""
        from netemb.models.netvae.encoder import Encoder
        from netemb.models.netvae.modules import Autoencoder

        features = Features.of(network.attributes, network.n_nodes)
        rows = self._rows(network, features)
        encoder = Encoder(rows.shape[1], self.hidden, self.encoder_depth, self.dimension, random)
        return Autoencoder(rows, encoder, self._decoder(network, features, random), self.dropout)

    def loss_weights(self) -> dict[str, float]:
        return {"prior": self.kl_weight, "structure": self.structure_weight}

    def details(self) -> dict[str, Any]:
        return {"uncertainty": self.uncertainty_}

    def _working_bytes(self, network: Network) -> float:
        outputs = self._decoder_outputs(network)
        first_layer = 4 * (network.n_nodes + network.n_attributes) * self.hidden
        decoder = 16 * outputs * (self._decoder_widths()[-1] + min(self.batch_size, network.n_nodes))
        return (
            first_layer + decoder + 16 * network.n_nodes * self.dimension + 40 * network.n_links + 30 * network.n_values
        )

    def _rows(self, network: Network, features: Features) -> sparse.csr_array:
        """The encoder's input U = [A, X], (n, n + m), with each block's rows scaled to about unit length."""
        return sparse.hstack([unit_rows(network.links), features.weighted()], format="csr", dtype=np.float32)

    def _default_steps(self, network: Network) -> int:
        """Three epochs, falling to two by half a million nodes: the shared weights have seen enough by then."""
        epoch = math.ceil(network.n_nodes / self.batch_size)
        return max(150, 2 * epoch, min(3 * epoch, math.ceil(1_000_000 / self.batch_size)))

    def _decoder_widths(self) -> list[int]:
        return [self.dimension] + [self.hidden] * self.decoder_depth

    def _decoder_outputs(self, network: Network) -> int:
        return network.n_attributes

    def _decoder(self, network: Network, features: Features, random: np.random.Generator) -> "nn.Module":
        raise NotImplementedError

    def _keep(self, module: "Autoencoder", embedding: np.ndarray) -> None:
        """Take from the trained decoder whatever outlives it."""
