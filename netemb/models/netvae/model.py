"""NetVAE (Jin, Li, Jiao, He and Zhang, IJCAI 2019)."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np
from scipy.special import softmax

from netemb.core.cores import by_rows
from netemb.core.matrices import TALL
from netemb.core.network import Network
from netemb.graph.block_model import draw_block_model
from netemb.models.netvae.data import InputRows, TrainingData
from netemb.models.netvae.variational import VariationalModel
from netemb.models.outputs import Communities, Outputs
from netemb.models.parameters import parameter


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

    def outputs(self) -> Outputs:
        return replace(super().outputs(), communities=Communities(self.modules_, self.block_rates_))

    def drawn_links(self, network: Network, nodes: np.ndarray, random: np.random.Generator) -> np.ndarray | None:
        """By eq. 6 to 8, which are given each node's true degree. None if they have diverged past all use."""
        (weight, bias, rates), degrees = self.state_.modules, self.state_.link_scale.transform(network).sum(axis=1)
        weights = degrees[nodes, None] * softmax((self.embedding_[nodes] @ weight.T + bias).astype(float), axis=1)
        rates, totals = rates / (degrees.sum() or 1), weights.sum(axis=0)
        return draw_block_model(weights, rates, random) if totals @ rates @ totals < 20 * degrees.sum() else None

    def _working_bytes(self, network: Network) -> float:
        full = 24 * self.dimension**2 * (min(self._batch_size(network), network.n_nodes) + self.dimension)
        return super()._working_bytes(network) + (full if self.covariance == "full" else 0)

    def _decoder(self, data: TrainingData, random: np.random.Generator) -> Any:
        from netemb.models.netvae.modules import DualDecoder
        from netemb.models.netvae.rows import RowDecoder

        attributes = RowDecoder({"attributes": data.attributes}, self._decoder_widths(), random)
        return DualDecoder(data.links.sum(axis=1), attributes, self.dimension, self.covariance, random)

    def _module_weights(self, decoder: Any) -> list[np.ndarray]:
        rates = decoder.blocks.block_rates() * decoder.blocks.total_degree
        return [weight.detach().cpu().numpy() for weight in (*decoder.to_modules.parameters(), rates)]

    def _encode(self, encoder: Any, rows: InputRows) -> np.ndarray:
        embedding = super()._encode(encoder, rows)
        weight, bias, self.block_rates_ = self.state_.modules
        likeliest = by_rows(lambda part: (embedding[part] @ weight.T + bias).argmax(axis=1), len(embedding), TALL)
        self.modules_ = np.concatenate(likeliest)
        return embedding
