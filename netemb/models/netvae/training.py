"""One step of training. A large batch is cut into shards, which cores take in turn."""

import math
from collections.abc import Mapping

import numpy as np
import torch
from torch import Tensor

from netemb.core.cores import each
from netemb.models.netvae.data import Batch, TrainingData
from netemb.models.netvae.modules import Autoencoder
from netemb.models.netvae.optimiser import RowWiseAdam
from netemb.models.torch_loop import node_batches

# A batch of over the first size has an even number of shards, each of up to the second.
MAX_WHOLE, MAX_SHARD = 512, 1024


class Training:
    def __init__(
        self,
        module: Autoencoder,
        data: TrainingData,
        loss_weights: Mapping[str, float],
        batch_size: int,
        rate: float,
        random: np.random.Generator,
    ) -> None:
        self.module, self.data, self.loss_weights, self.weights = module, data, loss_weights, list(module.parameters())
        self.batches, self.optimiser = node_batches(data.rows.n_nodes, batch_size, random), RowWiseAdam(module, rate)
        size = min(batch_size, data.rows.n_nodes)
        is_whole = size <= MAX_WHOLE or not self.weights[0].is_cpu
        self.streams = [random] if is_whole else random.spawn(2 * math.ceil(size / 2 / MAX_SHARD))

    def step(self) -> dict[str, Tensor]:
        """Returns the weighted terms."""
        shards = each(
            self._encode, zip(np.array_split(next(self.batches), len(self.streams)), self.streams, strict=True)
        )
        for batch, latent, _ in shards:
            self.module.decoder.remember(batch, latent)
        terms, gradients = zip(*each(self._differentiate, shards), strict=True)
        self.optimiser.step([dict(zip(self.weights, found, strict=True)) for found in gradients])
        return {name: torch.stack([found[name] for found in terms]).mean() for name in terms[0]}

    def _encode(self, shard: tuple[np.ndarray, np.random.Generator]) -> tuple[Batch, Tensor, Tensor]:
        torch.set_num_threads(1)
        batch = self.data.batch(shard[0])
        return batch, *self.module.encode(batch, shard[1])

    def _differentiate(self, shard: tuple[Batch, Tensor, Tensor]) -> tuple[dict[str, Tensor], tuple[Tensor, ...]]:
        torch.set_num_threads(1)
        terms = {name: self.loss_weights.get(name, 1.0) * term for name, term in self.module(*shard).items()}
        gradients = torch.autograd.grad(torch.stack(list(terms.values())).sum(), self.weights, allow_unused=True)
        return {name: term.detach() for name, term in terms.items()}, gradients
