"""Graph convolution over one fixed graph, from PyTorch Geometric's layers."""

import warnings

import torch
from scipy import sparse
from torch import Tensor, nn
from torch_geometric.nn import GCNConv
from torch_geometric.nn.conv.gcn_conv import gcn_norm

from netemb.models.torch_loop import sparse_tensor


def normalised_graph(graph: sparse.csr_array) -> Tensor:
    """With self-loops and symmetric scaling, as CSR: several times quicker to multiply by than a list of links."""
    with warnings.catch_warnings():
        # torch announces that its CSR tensors are in beta.
        warnings.simplefilter("ignore", UserWarning)
        return gcn_norm(sparse_tensor(graph))[0].to_sparse_csr()


def convolution(inputs: int, outputs: int) -> GCNConv:
    return GCNConv(inputs, outputs, normalize=False)


class VariationalEncoder(nn.Module):
    def __init__(self, inputs: int, hidden: int, dimension: int) -> None:
        super().__init__()
        self.shared, self.output = convolution(inputs, hidden), convolution(hidden, 2 * dimension)

    def forward(self, rows: Tensor, graph: Tensor) -> tuple[Tensor, ...]:
        """The means and the log standard deviations."""
        return self.output(torch.relu(self.shared(rows, graph)), graph).chunk(2, dim=1)
