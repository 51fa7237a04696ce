"""Adam for dense weights, and row-wise steps for the sparse first layer."""

from collections.abc import Mapping, Sequence
from functools import partial, reduce
from itertools import pairwise
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.optim.adam import adam

from netemb.core.cores import together
from netemb.models.netvae.layers import SparseInput

DECAY = 0.99
# A row of the first layer moves only when a batch touches it, so it takes longer steps.
ROW_RATE = 2.0


class RowWiseAdam:
    """Fused Adam, with RMSprop on just the touched rows of the first layer, one scale to a row.

    It calls Adam's function, as torch.optim.Adam imports the compiler: longer than most fits take.
    """

    def __init__(self, module: nn.Module, rate: float) -> None:
        self.rate = rate
        self.wide = next(layer.weight for layer in module.modules() if isinstance(layer, SparseInput))
        self.row_squares, self.row_steps = self.wide.new_zeros(len(self.wide)), self.wide.new_zeros(len(self.wide))
        self.state = {
            weight: (torch.zeros_like(weight), torch.zeros_like(weight), weight.new_zeros(()))
            for weight in module.parameters()
            if weight is not self.wide
        }

    def step(self, shards: Sequence[Mapping[Tensor, Tensor]]) -> None:
        """From each shard's gradients, by weight. Dense ones are added up, and the first layer takes each in turn."""
        rows = [shard[self.wide] for shard in shards]
        # Ranges of rows with about as much work each, so that no two cores get the same row.
        touched = rows[0]._indices()[0]
        inner = [int(touched[at * len(touched) // len(rows)]) for at in range(1, len(rows) * bool(len(touched)))]
        cuts = [0, *inner, len(self.wide)]
        together(partial(self._step_dense, shards), *(partial(self._step_rows, rows, *span) for span in pairwise(cuts)))

    @torch.no_grad()
    def _step_dense(self, shards: Sequence[Mapping[Tensor, Tensor]]) -> None:
        torch.set_num_threads(1)
        weights: list[Any] = [weight for weight in self.state if shards[0][weight] is not None]
        gradients = [reduce(torch.add, (shard[weight] for shard in shards)).contiguous() for weight in weights]
        means, squares, steps = map(list, zip(*(self.state[weight] for weight in weights), strict=True))
        adam(
            weights, gradients, means, squares, [], steps,
            lr=self.rate, beta1=0.9, beta2=DECAY, eps=1e-8, weight_decay=0, amsgrad=False, maximize=False, fused=True,
        )  # fmt: skip

    @torch.no_grad()
    def _step_rows(self, shards: Sequence[Tensor], low: int, high: int) -> None:
        torch.set_num_threads(1)
        for shard in shards:
            rows, gradient = shard._indices()[0], shard._values()
            if len(shards) > 1:
                part = slice(*np.searchsorted(rows.numpy(), [low, high]))
                rows, gradient = rows[part], gradient[part]
            self.row_steps[rows] = steps = self.row_steps[rows] + 1
            squares = torch.linalg.vector_norm(gradient, dim=1).square_() / gradient.shape[1]
            self.row_squares[rows] = squares = self.row_squares[rows].lerp(squares, 1 - DECAY)
            scale = (squares / (1 - DECAY**steps)).sqrt() + 1e-8
            self.wide.index_add_(0, rows, gradient.mul_((-self.rate * ROW_RATE / scale)[:, None]))
