"""The fully connected decoder: NetVAE's for attributes, and OVAE's for the whole row [A, X]."""

import math
from collections.abc import Mapping
from itertools import pairwise
from typing import Any

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn

from netemb.core.cores import by_rows
from netemb.core.matrices import TALL, dense
from netemb.features.scaling import Features
from netemb.models.netvae.data import Batch, as_words
from netemb.models.netvae.layers import Dense, to_device

# The outputs that one core takes at a time: few enough to stay in its cache.
BLOCK = 1024


class _CrossEntropy(torch.autograd.Function):
    """Summed binary cross-entropy of hidden @ weight.T + bias against sparse targets, which are capped at 1.

    The logits are made, scored and differentiated a block of outputs at a time, and never held whole.
    """

    @staticmethod
    def forward(context: Any, hidden: Tensor, weight: Tensor, bias: Tensor, targets: sparse.csr_array) -> Tensor:
        # With a column of ones, the bias is one more column of the weight.
        rows = torch.hstack([hidden.detach(), hidden.new_ones(len(hidden), 1)])
        negated, by_output = torch.hstack([weight.detach(), bias.detach()[:, None]]).neg_(), targets.tocsc()
        cells = np.repeat(np.arange(len(weight)) * len(rows), np.diff(by_output.indptr)) + by_output.indices
        values, by_weight = to_device(rows, np.minimum(by_output.data, 1)).to(rows.dtype), torch.empty_like(negated)

        def block(part: slice) -> tuple[Tensor, Tensor]:
            torch.set_num_threads(1)
            entries = slice(by_output.indptr[part.start], by_output.indptr[part.stop])
            places = to_device(rows, cells[entries] - part.start * len(rows))
            against = _times(negated[part], rows.T)
            # The clamps keep it finite past a logit of 85.
            present = against.view(-1).index_select(0, places).clamp_min_(-85) @ values[entries]
            absence = against.sigmoid_()
            errors = torch.rsub(absence, 1).view(-1).index_add_(0, places, values[entries], alpha=-1).view_as(absence)
            by_weight[part] = _times(errors, rows)
            return present - _log_(absence.clamp_min_(math.exp(-85))).sum(), _times(errors.T, negated[part])

        count = math.ceil(len(weight) / BLOCK) if rows.is_cpu else 1
        found = by_rows(block, len(weight), math.ceil(len(weight) / (count + count % 2 * (count > 1))))
        losses, by_row = (torch.stack(parts).sum(dim=0) for parts in zip(*found, strict=True))
        context.gradients = -by_row[:, :-1], by_weight[:, :-1], by_weight[:, -1]
        return losses

    @staticmethod
    def backward(context: Any, upstream: Tensor) -> tuple[Tensor | None, ...]:
        return *(gradient * upstream for gradient in context.gradients), None


def _times(first: Tensor, second: Tensor) -> Tensor:
    """NumPy's BLAS is as quick as torch's on Intel's processors, and half as quick again on AMD's."""
    return torch.from_numpy(first.numpy() @ second.numpy()) if first.is_cpu else first @ second


def _log_(values: Tensor) -> Tensor:
    """In place. NumPy's is three times as quick as torch's on AMD's processors."""
    return torch.from_numpy(np.log(values.numpy(), out=values.numpy())) if values.is_cpu else values.log_()


def _presence(words: sparse.csr_array) -> np.ndarray:
    return np.sum(by_rows(lambda part: words[part].minimum(1).sum(axis=0), words.shape[0], TALL), axis=0)


class _Output(nn.Module):
    """Eq. 17: cross-entropy for words, and a unit Gaussian for the real columns."""

    def __init__(self, inputs: int, targets: Features, random: np.random.Generator) -> None:
        super().__init__()
        self.logits = Dense(inputs, targets.words.shape[1], random)
        self.means = Dense(inputs, targets.reals.shape[1], random)
        # Start from each column's log-odds, or the first steps go to learning that most entries are zero.
        frequency = (_presence(targets.words) + 0.5) / (targets.words.shape[0] + 1)
        self.logits.bias.data = torch.logit(torch.from_numpy(frequency)).float()

    def forward(self, targets: Features, hidden: Tensor) -> Tensor:
        loss = hidden.new_zeros(())
        if targets.words.shape[1]:
            loss = _CrossEntropy.apply(hidden, self.logits.weight, self.logits.bias, targets.words)
        if targets.reals.shape[1]:
            misses = self.means(hidden) - to_device(hidden, dense(targets.reals))
            loss = loss + misses.square().sum() / 2
        return loss


class RowDecoder(nn.Module):
    """One network from the latent rows to all the targets, with a loss term for each named part."""

    def __init__(self, parts: Mapping[str, Features], widths: list[int], random: np.random.Generator) -> None:
        super().__init__()
        self.hidden = nn.Sequential()
        for inputs, outputs in pairwise(widths):
            self.hidden.extend([Dense(inputs, outputs, random, gain=2**0.5), nn.ReLU()])
        self.outputs = nn.ModuleDict(
            {name: _Output(widths[-1], part, random) for name, part in parts.items() if part.width}
        )

    def remember(self, batch: Batch, latent: Tensor) -> None:
        """It keeps nothing between batches."""

    def forward(self, batch: Batch, latent: Tensor) -> dict[str, Tensor]:
        hidden = self.hidden(latent)
        targets = {"structure": as_words(batch.links), "attributes": batch.attributes}
        return {name: output(targets[name], hidden) / len(latent) for name, output in self.outputs.items()}
