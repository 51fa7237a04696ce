"""What NetVAE and OVAE have in common: the encoder, the prior and the budget."""

import math
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from scipy import sparse

from netemb.core.budget import FULL_EFFORT_NODES
from netemb.core.matrices import Matrix
from netemb.core.network import Network
from netemb.core.resources import scaling_bytes
from netemb.features.link_scale import LinkScale
from netemb.features.scaling import Scaler, unit_rows
from netemb.graph.growth import Growth
from netemb.models.base import Listener, Model
from netemb.models.netvae.data import InputRows, TrainingData
from netemb.models.outputs import Embedding, Outputs
from netemb.models.parameters import device_parameter, parameter

if TYPE_CHECKING:
    from netemb.models.netvae.encoder import Encoder
    from netemb.models.netvae.modules import Autoencoder

BATCH, MAX_BATCH, STEPS, ENOUGH_ROWS = 256, 8192, 150, 1_000_000


@dataclass(frozen=True, eq=False)
class Weights:
    """What outlives training. The encoder's first array has a row for each node, and then for each other input.

    modules: where the decoder is a block model, the weight and bias of eq. 13, and the block rates.
    """

    scaler: Scaler
    encoder: list[np.ndarray]
    modules: list[np.ndarray]
    link_scale: LinkScale = field(default_factory=LinkScale)


@dataclass(eq=False, repr=False, kw_only=True)
class VariationalModel(Model):
    """After `fit`, `uncertainty_` (n,) holds each node's average posterior standard deviation."""

    revision: ClassVar[int] = 3
    libraries: ClassVar[tuple[str, ...]] = ("netemb.models.netvae.training",)
    State: ClassVar[type] = Weights
    min_epochs: ClassVar[int] = 2

    dimension: int = parameter(64, "Length of each node's vector.", 2, 512)
    steps: int = parameter(0, "Training steps. 0 chooses by the size of the network.", 0, 1_000_000)
    learning_rate: float = parameter(5e-3, "Adam's step size.", 1e-6, 1.0)
    kl_weight: float = parameter(0.03, "Weight of the prior (eq. 4). At 1 the posterior collapses.", 0, 1000)
    structure_weight: float = parameter(5.0, "Weight of the links' loss (eq. 8).", 0, 1000)
    dropout: float = parameter(0.4, "Share of the input entries hidden at each step.", 0, 0.95)
    batch_size: int = parameter(0, "Nodes in one step. 0 is 256, and more past 25,000 nodes.", 0, MAX_BATCH)
    hidden: int = parameter(128, "Width of the hidden layers.", 2, 2048)
    encoder_depth: int = parameter(1, "Hidden layers in the encoder.", 1, 4)
    decoder_depth: int = parameter(0, "Hidden layers in the fully connected decoder.", 0, 4)
    device: str = device_parameter()

    def _fit(self, network: Network, random: np.random.Generator, listener: Listener) -> np.ndarray:
        """Minimise eq. 18, with a weight on each term (1 where none is given)."""
        from netemb.models.netvae.training import Training
        from netemb.models.torch_loop import repeat, torch_session

        scaler, link_scale = self._scaler(network), LinkScale.fit(network)
        data, batch_size = self.training_data(network, scaler, link_scale), self._batch_size(network)
        with torch_session():
            module = self.build(data, random).to(self.device)
            training = Training(module, data, self.loss_weights(), batch_size, self.learning_rate, random)
            steps = self.steps or self._default_steps(network)
            repeat(training.step, steps, listener, lambda nodes: module.encoder.posterior(data.rows, nodes)[0])
            self.state_ = Weights(scaler, module.encoder.arrays(), self._module_weights(module.decoder), link_scale)
            # The table of memberships is as large as the embedding.
            del training, module.decoder
            return self._encode(module.encoder, data.rows)

    def _apply(self, growth: Growth, state: Weights, earlier: Outputs, random: np.random.Generator) -> np.ndarray:
        from netemb.models.netvae.encoder import Encoder
        from netemb.models.torch_loop import torch_session

        self.state_ = replace(state, encoder=[self._extended(state.encoder[0], growth), *state.encoder[1:]])
        with torch_session():
            rows = self.training_data(growth.after, state.scaler, state.link_scale).rows
            return self._encode(Encoder.of_arrays(self.state_.encoder), rows)

    def _extended(self, first_layer: np.ndarray, growth: Growth) -> np.ndarray:
        """A link to a new node counts as a link to that node's neighbours."""
        count = growth.before.n_nodes
        return np.vstack([growth.extended(first_layer[:count]), first_layer[count:]])

    def _encode(self, encoder: "Encoder", rows: InputRows) -> np.ndarray:
        embedding, self.uncertainty_ = encoder.posterior(rows, np.arange(rows.n_nodes))
        return embedding

    def training_data(self, network: Network, scaler: Scaler, link_scale: LinkScale) -> TrainingData:
        features, links = scaler.transform(network), link_scale.transform(network)
        return TrainingData(InputRows(self._input_blocks(links, scaler.weighted(features))), links, features)

    def build(self, data: TrainingData, random: np.random.Generator) -> "Autoencoder":
        """The untrained torch module."""
        from netemb.models.netvae.encoder import Encoder
        from netemb.models.netvae.modules import Autoencoder

        encoder = Encoder(data.rows.width, self.hidden, self.encoder_depth, self.dimension, random)
        return Autoencoder(encoder, self._decoder(data, random), self.dropout)

    def loss_weights(self) -> dict[str, float]:
        return {"prior": self.kl_weight, "structure": self.structure_weight}

    def outputs(self) -> Outputs:
        return Outputs(Embedding(self.embedding_, self.uncertainty_))

    def _working_bytes(self, network: Network) -> float:
        outputs = self._decoder_outputs(network)
        first_layer = 4 * (network.n_nodes + network.n_attributes) * self.hidden
        decoder = 16 * outputs * (self._decoder_widths()[-1] + BATCH)
        return (
            first_layer
            + decoder
            + 16 * network.n_nodes * self.dimension
            + 40 * network.n_links
            + scaling_bytes(network)
        )

    def _scaler(self, network: Network) -> Scaler:
        return Scaler.fit(network)

    def _input_blocks(self, links: sparse.csr_array, attributes: Matrix) -> list[Matrix]:
        """The encoder's input U = [A, X], (n, n + m), with each block's rows scaled to about unit length."""
        return [unit_rows(links), attributes]

    def _batch_size(self, network: Network) -> int:
        """The shared weights need only so many steps, and a larger batch can be shared among cores."""
        is_large = network.n_nodes > FULL_EFFORT_NODES
        return self.batch_size or (min(max(network.n_nodes // 50, 1024), MAX_BATCH) if is_large else BATCH)

    def _default_steps(self, network: Network) -> int:
        """Three epochs, falling to `min_epochs`: after a million rows, the shared weights have seen enough."""
        epoch = math.ceil(network.n_nodes / (size := self._batch_size(network)))
        return max(STEPS, self.min_epochs * epoch, min(3 * epoch, math.ceil(ENOUGH_ROWS / size)))

    def _decoder_widths(self) -> list[int]:
        return [self.dimension] + [self.hidden] * self.decoder_depth

    def _decoder_outputs(self, network: Network) -> int:
        return network.n_attributes

    def _decoder(self, data: TrainingData, random: np.random.Generator) -> Any:
        raise NotImplementedError

    def _module_weights(self, decoder: Any) -> list[np.ndarray]:
        return []
