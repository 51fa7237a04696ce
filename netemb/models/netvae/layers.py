"""Layers that draw their first weights from a given generator, never from torch's global one."""

from typing import Any

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn
from torch.nn import functional

from netemb.core.cores import by_rows
from netemb.core.matrices import TALL


def gaussian(random: np.random.Generator, *shape: int) -> Tensor:
    if shape[0] <= 2 * TALL:
        return torch.from_numpy(random.standard_normal(shape, dtype=np.float32))
    values, streams = np.empty(shape, np.float32), random.spawn(shape[0] // TALL + 1)
    by_rows(
        lambda part: streams[part.start // TALL].standard_normal(dtype=np.float32, out=values[part]), shape[0], TALL
    )
    return torch.from_numpy(values)


def to_device(tensor: Tensor, array: np.ndarray) -> Tensor:
    """The array on the tensor's device. The network stays in main memory, and a batch travels."""
    return torch.from_numpy(array).to(tensor.device)


class Dense(nn.Module):
    def __init__(self, inputs: int, outputs: int, random: np.random.Generator, gain: float = 0.6) -> None:
        super().__init__()
        self.weight = nn.Parameter(gaussian(random, outputs, inputs) * gain / inputs**0.5)
        self.bias = nn.Parameter(torch.zeros(outputs))

    def forward(self, rows: Tensor) -> Tensor:
        return functional.linear(rows, self.weight, self.bias)


def sparse_product(matrix: sparse.csr_array, dense: Tensor) -> Tensor:
    """matrix @ dense. embedding_bag is torch's quickest way to it on a CPU."""
    return functional.embedding_bag(
        to_device(dense, matrix.indices),
        dense.detach(),
        to_device(dense, matrix.indptr),
        mode="sum",
        per_sample_weights=to_device(dense, matrix.data).to(dense.dtype),
        include_last_offset=True,
    )


class _SparseProduct(torch.autograd.Function):
    """matrix @ weight, whose gradient holds only the rows of the weight that the batch touched."""

    @staticmethod
    def forward(context: Any, matrix: sparse.csr_array, weight: Tensor) -> Tensor:
        context.matrix = matrix
        return sparse_product(matrix, weight)

    @staticmethod
    def backward(context: Any, upstream: Tensor) -> tuple[None, Tensor]:
        matrix = context.matrix
        # Sorting just the entries keeps a step's cost free of the layer's width, which grows with the network.
        if matrix.shape[1] > 10 * matrix.nnz:
            touched, columns = np.unique(matrix.indices, return_inverse=True)
        else:
            used = np.bincount(matrix.indices, minlength=matrix.shape[1]) > 0
            touched, columns = np.flatnonzero(used), (np.cumsum(used, dtype=np.int32) - 1).take(matrix.indices)
        narrow = sparse.csr_array((matrix.data, columns, matrix.indptr), shape=(len(upstream), len(touched)))
        return None, torch.sparse_coo_tensor(
            to_device(upstream, touched).long()[None],
            sparse_product(narrow.T.tocsr(), upstream.contiguous()),
            (matrix.shape[1], upstream.shape[1]),
            is_coalesced=True,
            check_invariants=False,
        )


class SparseInput(nn.Module):
    """A linear layer over sparse rows. A step costs what the batch holds, however wide the layer is."""

    def __init__(self, inputs: int, outputs: int, random: np.random.Generator) -> None:
        super().__init__()
        self.weight = nn.Parameter(gaussian(random, inputs, outputs).mul_(0.05))
        self.bias = nn.Parameter(torch.zeros(outputs))

    def forward(self, rows: sparse.csr_array) -> Tensor:
        return _SparseProduct.apply(rows, self.weight) + self.bias
