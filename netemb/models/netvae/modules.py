"""An encoder joined to a decoder. A loss is a set of named terms, each a mean per node of the batch."""

import numpy as np
import torch
from torch import Tensor, nn

from netemb.core.matrices import with_values
from netemb.models.netvae.blocks import BlockDecoder
from netemb.models.netvae.data import Batch
from netemb.models.netvae.encoder import Encoder, prior_divergence, sample_latent
from netemb.models.netvae.layers import Dense, gaussian
from netemb.models.netvae.mixture import mixture_energy
from netemb.models.netvae.rows import RowDecoder


class DualDecoder(nn.Module):
    """NetVAE's decoder: the block model and mixture for links, and a RowDecoder for attributes."""

    def __init__(
        self,
        degrees: np.ndarray,
        attributes: RowDecoder,
        dimension: int,
        covariance: str,
        random: np.random.Generator,
    ) -> None:
        super().__init__()
        self.n_nodes, self.covariance = len(degrees), covariance
        self.to_modules = Dense(dimension, dimension, random)
        self.blocks = BlockDecoder(degrees, dimension)
        self.attributes = attributes

    def membership(self, latent: Tensor) -> Tensor:
        """Eq. 13: gamma, (b, l)."""
        return torch.softmax(self.to_modules(latent), dim=1)

    @torch.no_grad()
    def remember(self, batch: Batch, latent: Tensor) -> None:
        self.blocks.remember(batch.nodes, self.membership(latent))

    def forward(self, batch: Batch, latent: Tensor) -> dict[str, Tensor]:
        membership = self.membership(latent)
        terms = {
            "structure": self.blocks(batch.nodes, batch.links, membership) / len(latent),
            # Eq. 16 is a mean where the other terms of eq. 18 are sums, so a node's part is 1 / n of it.
            "energy": mixture_energy(latent, membership, self.covariance) / self.n_nodes,
        }
        return terms | self.attributes(batch, latent)


class Autoencoder(nn.Module):
    def __init__(self, encoder: Encoder, decoder: DualDecoder | RowDecoder, dropout: float) -> None:
        super().__init__()
        self.encoder, self.decoder, self.dropout = encoder, decoder, dropout

    def encode(self, batch: Batch, random: np.random.Generator) -> tuple[Tensor, Tensor]:
        """The sampled latent rows, and the prior's term."""
        rows = batch.rows
        if self.dropout:
            kept = (random.random(rows.nnz, dtype=np.float32) >= self.dropout) / np.float32(1 - self.dropout)
            rows = with_values(rows, rows.data * kept)
        mean, log_variance = self.encoder(rows)
        latent = sample_latent(mean, log_variance, gaussian(random, *mean.shape).to(mean.device))
        return latent, prior_divergence(mean, log_variance) / len(latent)

    def forward(self, batch: Batch, latent: Tensor, prior: Tensor) -> dict[str, Tensor]:
        """The terms of eq. 18, unweighted, once the decoder has remembered the batch."""
        return self.decoder(batch, latent) | {"prior": prior}
