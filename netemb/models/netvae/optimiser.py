"""Adam for dense weights, and row-wise steps for the sparse first layer."""

from typing import Any

import torch
from torch import nn
from torch.optim.adam import adam

from netemb.models.netvae.layers import SparseInput

DECAY = 0.99
# A row of the first layer moves only when a batch touches it, so it takes longer steps.
ROW_RATE = 2.0


class RowWiseAdam:
    """Fused Adam, with RMSprop on just the touched rows of the first layer, one scale to a row.

    It calls Adam's function, as torch.optim.Adam imports the compiler: longer than most fits take.
    """

    def __init__(self, module: nn.Module, rate: float) -> None:
        self.rate, self.zero_grad = rate, module.zero_grad
        self.wide = next(layer.weight for layer in module.modules() if isinstance(layer, SparseInput))
        self.row_squares, self.row_steps = self.wide.new_zeros(len(self.wide)), self.wide.new_zeros(len(self.wide))
        self.state = {
            weight: (torch.zeros_like(weight), torch.zeros_like(weight), weight.new_zeros(()))
            for weight in module.parameters()
            if weight is not self.wide
        }

    @torch.no_grad()
    def step(self) -> None:
        weights: list[Any] = [weight for weight in self.state if weight.grad is not None]
        means, squares, steps = map(list, zip(*(self.state[weight] for weight in weights), strict=True))
        adam(
            weights, [weight.grad for weight in weights], means, squares, [], steps,
            lr=self.rate, beta1=0.9, beta2=DECAY, eps=1e-8, weight_decay=0, amsgrad=False, maximize=False, fused=True,
        )  # fmt: skip
        assert self.wide.grad is not None
        rows, gradient = self.wide.grad._indices()[0], self.wide.grad._values()
        self.row_steps[rows] += 1
        self.row_squares[rows] = row_squares = self.row_squares[rows].lerp(gradient.square().mean(dim=1), 1 - DECAY)
        scale = (row_squares / (1 - DECAY ** self.row_steps[rows])).sqrt() + 1e-8
        self.wide.index_add_(0, rows, gradient.mul_((-self.rate * ROW_RATE / scale)[:, None]))
