"""The encoder that NetVAE and OVAE share."""

from collections.abc import Sequence

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn

from netemb.core.cores import by_rows
from netemb.models.netvae.data import InputRows
from netemb.models.netvae.layers import Dense, SparseInput

FIRST_LOG_VARIANCE = -1.5
LOG_VARIANCE_RANGE = (-10.0, 4.0)
INFERENCE_BATCH = 4_096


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

    def posterior(self, rows: InputRows, nodes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The nodes' means (b, l), which are their embedding, and their average standard deviations (b,)."""
        last = [*self.parameters()][-1]
        means, spreads = np.empty((len(nodes), len(last) // 2), np.float32), np.empty(len(nodes), np.float32)

        @torch.no_grad()
        def infer(part: slice) -> None:
            torch.set_num_threads(1)
            mean, log_variance = self(rows[nodes[part]])
            means[part], spreads[part] = mean.cpu().numpy(), torch.exp(log_variance / 2).mean(dim=1).cpu().numpy()

        by_rows(infer, len(nodes), INFERENCE_BATCH if last.is_cpu else 16 * INFERENCE_BATCH)
        return means, spreads

    def arrays(self) -> list[np.ndarray]:
        """Each layer's weight and bias. The first weight has a row for each input."""
        return [weight.detach().cpu().numpy() for weight in self.parameters()]

    @classmethod
    def of_arrays(cls, arrays: Sequence[np.ndarray]) -> "Encoder":
        encoder = cls(1, 1, len(arrays) // 2 - 1, 1, np.random.default_rng(0))
        for weight, array in zip(encoder.parameters(), arrays, strict=True):
            weight.data = torch.from_numpy(array)
        return encoder


def sample_latent(mean: Tensor, log_variance: Tensor, noise: Tensor) -> Tensor:
    """Eq. 3: z = mu + sigma * epsilon."""
    return mean + torch.exp(log_variance / 2) * noise


def prior_divergence(mean: Tensor, log_variance: Tensor) -> Tensor:
    """Eq. 4, summed over the rows given. The paper's z squared is a misprint for sigma squared."""
    return (mean.square() + log_variance.exp() - log_variance - 1).sum() / 2
