"""The encoder that NetVAE and OVAE share."""

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn

from netemb.models.netvae.layers import Dense, SparseInput

FIRST_LOG_VARIANCE = -1.5
LOG_VARIANCE_RANGE = (-10.0, 4.0)


class Encoder(nn.Module):
    """Eq. 1 and 2: sparse rows (b, n + m) to a mean and a log-variance, each (b, l).

    The paper takes sigma from a ReLU, whose zeros would put log 0 into eq. 4.
    """

    def __init__(self, inputs: int, hidden: int, depth: int, dimension: int, random: np.random.Generator) -> None:
        super().__init__()
        layers: list[nn.Module] = [SparseInput(inputs, hidden, random), nn.ReLU()]
        for _ in range(depth - 1):
            layers += [Dense(hidden, hidden, random, gain=2**0.5), nn.ReLU()]
        self.layers = nn.Sequential(*layers, Dense(hidden, 2 * dimension, random))

    def forward(self, rows: sparse.csr_array) -> tuple[Tensor, Tensor]:
        mean, offset = self.layers(rows).chunk(2, dim=1)
        return mean, (FIRST_LOG_VARIANCE + offset).clamp(*LOG_VARIANCE_RANGE)


def sample_latent(mean: Tensor, log_variance: Tensor, noise: Tensor) -> Tensor:
    """Eq. 3: z = mu + sigma * epsilon."""
    return mean + torch.exp(log_variance / 2) * noise


def prior_divergence(mean: Tensor, log_variance: Tensor) -> Tensor:
    """Eq. 4, summed over the rows given. The paper's z squared is a misprint for sigma squared."""
    return (mean.square() + log_variance.exp() - log_variance - 1).sum() / 2
