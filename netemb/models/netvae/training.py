"""The training loop: node batches, Adam for dense weights, and row-wise steps for the sparse first layer."""

import math
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

import numpy as np
import torch
from torch.optim.adam import adam

from netemb.core.errors import TrainingError
from netemb.models.base import Listener, Step
from netemb.models.netvae.layers import SparseInput
from netemb.models.netvae.modules import Autoencoder

DECAY = 0.99
# A row of the first layer moves only when a batch touches it, so it takes longer steps.
ROW_RATE = 2.0


class Optimiser:
    """Fused Adam, with RMSprop on just the touched rows of the first layer, one scale to a row.

    It calls Adam's function, as torch.optim.Adam imports the compiler: longer than most fits take.
    """

    def __init__(self, module: Autoencoder) -> None:
        self.wide = next(layer.weight for layer in module.modules() if isinstance(layer, SparseInput))
        self.row_squares, self.row_steps = self.wide.new_zeros(len(self.wide)), self.wide.new_zeros(len(self.wide))
        self.state = {
            weight: (torch.zeros_like(weight), torch.zeros_like(weight), weight.new_zeros(()))
            for weight in module.parameters()
            if weight is not self.wide
        }

    @torch.no_grad()
    def step(self, rate: float) -> None:
        weights: list[Any] = [weight for weight in self.state if weight.grad is not None]
        means, squares, steps = map(list, zip(*(self.state[weight] for weight in weights), strict=True))
        adam(
            weights, [weight.grad for weight in weights], means, squares, [], steps,
            lr=rate, beta1=0.9, beta2=DECAY, eps=1e-8, weight_decay=0, amsgrad=False, maximize=False, fused=True,
        )  # fmt: skip
        assert self.wide.grad is not None
        rows, gradient = self.wide.grad._indices()[0], self.wide.grad._values()
        self.row_steps[rows] += 1
        self.row_squares[rows] = row_squares = self.row_squares[rows].lerp(gradient.square().mean(dim=1), 1 - DECAY)
        scale = (row_squares / (1 - DECAY ** self.row_steps[rows])).sqrt() + 1e-8
        self.wide.index_add_(0, rows, gradient.mul_((-rate * ROW_RATE / scale)[:, None]))


def node_batches(n_nodes: int, batch_size: int, random: np.random.Generator) -> Iterator[np.ndarray]:
    """Batches of nearly equal size, without end; each epoch holds every node once."""
    while True:
        yield from np.array_split(random.permutation(n_nodes), math.ceil(n_nodes / batch_size))


def train(
    module: Autoencoder,
    weights: Mapping[str, float],
    steps: int,
    batch_size: int,
    learning_rate: float,
    random: np.random.Generator,
    listener: Listener,
) -> None:
    """Minimise eq. 18, with a weight on each term (1 where none is given)."""
    optimiser = Optimiser(module)
    for step, nodes in enumerate(islice(node_batches(module.rows.shape[0], batch_size, random), steps), 1):
        terms = {name: weights.get(name, 1.0) * term for name, term in module(nodes, random).items()}
        losses = {name: term.item() for name, term in terms.items()}
        if not math.isfinite(sum(losses.values())):
            raise TrainingError.at_step(step)
        module.zero_grad()
        torch.stack(list(terms.values())).sum().backward()
        optimiser.step(learning_rate)
        listener(Step(step / steps, losses, lambda nodes: module.posterior(nodes)[0]))
