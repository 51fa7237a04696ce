"""SDNE (Wang et al., 2016): an autoencoder of adjacency rows that also pulls linked nodes together."""

import math
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from netemb.core.network import Network
from netemb.graph.walks import draw_neighbours
from netemb.models.base import Listener, Model
from netemb.models.parameters import device_parameter, parameter

BATCH = 128


@dataclass(eq=False, repr=False, kw_only=True)
class SDNE(Model):
    title: ClassVar[str] = "SDNE"
    summary: ClassVar[str] = "Compresses each node's row of links with a deep autoencoder."
    libraries: ClassVar[tuple[str, ...]] = ("netemb.models.torch_loop",)
    node_limit: ClassVar[int | None] = 25_000

    dimension: int = parameter(64, "Length of each node's vector.", 2, 512)
    hidden: int = parameter(128, "Width of the hidden layers.", 2, 2048)
    steps: int = parameter(600, "Training steps.", 1, 1_000_000)
    alpha: float = parameter(1.0, "Weight of the distance between linked nodes.", 0, 1000)
    beta: float = parameter(10.0, "How much more a missed link costs than a false one.", 1, 100)
    nu: float = parameter(0.0, "Weight of the squared weights. It trades accuracy for rounder clusters.", 0, 100)
    learning_rate: float = parameter(0.005, "Adam's step size.", 1e-6, 1.0)
    device: str = device_parameter()

    def _working_bytes(self, network: Network) -> float:
        return network.n_nodes * (40 * self.hidden + 40 * BATCH + 16 * self.dimension) + 100 * network.n_links

    def _fit(self, network: Network, random: np.random.Generator, listener: Listener) -> np.ndarray:
        import torch
        from torch import nn

        from netemb.models.torch_loop import adam, descend, node_batches, seeded, sparse_tensor

        links, n_nodes = network.links.astype(np.float32), network.n_nodes
        batches = node_batches(n_nodes, BATCH, random)
        with seeded(random, self.device):
            encoder = nn.Sequential(nn.Linear(n_nodes, self.hidden), nn.Tanh(), nn.Linear(self.hidden, self.dimension))
            decoder = nn.Sequential(nn.Linear(self.dimension, self.hidden), nn.Tanh(), nn.Linear(self.hidden, n_nodes))
            nn.init.constant_(decoder.get_parameter("2.bias"), -math.log(n_nodes) / 2)
            encoder, decoder = encoder.to(self.device), decoder.to(self.device)

            def losses() -> dict[str, torch.Tensor]:
                nodes = next(batches)
                both = np.concatenate([nodes, draw_neighbours(links, nodes, random)])
                latent, partners = encoder(sparse_tensor(links[both]).to(self.device)).chunk(2)
                rows = torch.from_numpy(links[nodes].toarray()).to(self.device)
                misses = (decoder(latent).sigmoid() - rows) * (1 + (self.beta - 1) * rows)
                return {
                    "structure": misses.square().sum() / len(nodes),
                    "first order": self.alpha * (latent - partners).square().sum() / len(nodes),
                }

            optimiser = adam([*encoder.parameters(), *decoder.parameters()], self.learning_rate, self.nu)
            descend(optimiser, losses, self.steps, listener)
            return encoder(sparse_tensor(links).to(self.device)).detach().cpu().numpy()
