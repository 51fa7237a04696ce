"""The fully connected decoder: NetVAE's for attributes, and OVAE's for the whole row [A, X]."""

import math
from collections.abc import Mapping
from itertools import pairwise
from typing import Any

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn

from netemb.core.matrices import dense, entry_rows
from netemb.features.scaling import Features
from netemb.models.netvae.data import Batch, as_words
from netemb.models.netvae.layers import Dense, to_device


class _CrossEntropy(torch.autograd.Function):
    """Summed binary cross-entropy of dense logits against sparse targets, capped at 1 and never made dense."""

    @staticmethod
    def forward(context: Any, logits: Tensor, targets: sparse.csr_array) -> Tensor:
        places = to_device(logits, entry_rows(targets).astype(np.int64) * targets.shape[1] + targets.indices)
        values = to_device(logits, np.minimum(targets.data, 1)).to(logits.dtype)
        absence = logits.neg().sigmoid_()
        context.errors = (1 - absence).view(-1).index_add_(0, places, values, alpha=-1).view_as(logits)
        # Several times quicker than softplus. The clamps keep it finite past a logit of 85.
        present = logits.view(-1).index_select(0, places).clamp_max_(85) @ values
        return -absence.clamp_min_(math.exp(-85)).log_().sum() - present

    @staticmethod
    def backward(context: Any, upstream: Tensor) -> tuple[Tensor, None]:
        return context.errors.mul_(upstream), None


class _Output(nn.Module):
    """Eq. 17: cross-entropy for words, and a unit Gaussian for the real columns."""

    def __init__(self, inputs: int, targets: Features, random: np.random.Generator) -> None:
        super().__init__()
        self.logits = Dense(inputs, targets.words.shape[1], random)
        self.means = Dense(inputs, targets.reals.shape[1], random)
        # Start from each column's log-odds, or the first steps go to learning that most entries are zero.
        frequency = (targets.words.minimum(1).sum(axis=0) + 0.5) / (targets.words.shape[0] + 1)
        self.logits.bias.data = torch.logit(torch.from_numpy(frequency)).float()

    def forward(self, targets: Features, hidden: Tensor) -> Tensor:
        loss = _CrossEntropy.apply(self.logits(hidden), targets.words)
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

    def forward(self, batch: Batch, latent: Tensor) -> dict[str, Tensor]:
        hidden = self.hidden(latent)
        targets = {"structure": as_words(batch.links), "attributes": batch.attributes}
        return {name: output(targets[name], hidden) / len(latent) for name, output in self.outputs.items()}
