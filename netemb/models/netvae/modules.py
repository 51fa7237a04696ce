"""An encoder joined to a decoder. A loss is a set of named terms, each a mean per node of the batch."""

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn

from netemb.core.network import Network
from netemb.models.netvae.blocks import BlockDecoder
from netemb.models.netvae.encoder import Encoder, prior_divergence, sample_latent
from netemb.models.netvae.layers import Dense, gaussian
from netemb.models.netvae.mixture import mixture_energy
from netemb.models.netvae.rows import RowDecoder

INFERENCE_BATCH = 16_384


class DualDecoder(nn.Module):
    """NetVAE's decoder: the block model and mixture for links, and a RowDecoder for attributes."""

    def __init__(
        self,
        network: Network,
        attributes: RowDecoder,
        dimension: int,
        covariance: str,
        random: np.random.Generator,
    ) -> None:
        super().__init__()
        self.n_nodes, self.covariance = network.n_nodes, covariance
        self.to_modules = Dense(dimension, dimension, random)
        self.blocks = BlockDecoder(network, dimension)
        self.attributes = attributes

    def membership(self, latent: Tensor) -> Tensor:
        """Eq. 13: gamma, (b, l)."""
        return torch.softmax(self.to_modules(latent), dim=1)

    def forward(self, nodes: np.ndarray, latent: Tensor) -> dict[str, Tensor]:
        membership = self.membership(latent)
        terms = {
            "structure": self.blocks(nodes, membership) / len(nodes),
            # Eq. 16 is a mean where the other terms of eq. 18 are sums, so a node's part is 1 / n of it.
            "energy": mixture_energy(latent, membership, self.covariance) / self.n_nodes,
        }
        return terms | self.attributes(nodes, latent)


class Autoencoder(nn.Module):
    def __init__(self, rows: sparse.csr_array, encoder: Encoder, decoder: nn.Module, dropout: float) -> None:
        super().__init__()
        self.rows, self.encoder, self.decoder, self.dropout = rows, encoder, decoder, dropout

    def forward(self, nodes: np.ndarray, random: np.random.Generator) -> dict[str, Tensor]:
        """The terms of eq. 18, unweighted."""
        rows = self.rows[nodes]
        if self.dropout:
            rows.data *= (random.random(rows.nnz, dtype=np.float32) >= self.dropout) / np.float32(1 - self.dropout)
        mean, log_variance = self.encoder(rows)
        latent = sample_latent(mean, log_variance, gaussian(random, *mean.shape).to(mean.device))
        return self.decoder(nodes, latent) | {"prior": prior_divergence(mean, log_variance) / len(nodes)}

    @torch.no_grad()
    def posterior(self, nodes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The nodes' means (b, l), which are their embedding, and their average standard deviations (b,)."""
        means, spreads = [], []
        for start in range(0, len(nodes), INFERENCE_BATCH):
            mean, log_variance = self.encoder(self.rows[nodes[start : start + INFERENCE_BATCH]])
            means.append(mean.cpu())
            spreads.append(torch.exp(log_variance / 2).mean(dim=1).cpu())
        return torch.cat(means).numpy(), torch.cat(spreads).numpy()
