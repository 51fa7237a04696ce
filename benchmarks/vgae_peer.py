"""The peer that speeds are measured against: PyTorch Geometric's VGAE, as its own example trains it."""

import time

import numpy as np
import torch
from torch import Tensor, nn
from torch_geometric.nn import VGAE, GCNConv

from netemb.core.matrices import dense
from netemb.core.network import Network

EPOCHS, HIDDEN, DIMENSION = 200, 128, 64


class _Encoder(nn.Module):
    def __init__(self, inputs: int) -> None:
        super().__init__()
        self.shared = GCNConv(inputs, HIDDEN, cached=True)
        self.mean = GCNConv(HIDDEN, DIMENSION, cached=True)
        self.log_spread = GCNConv(HIDDEN, DIMENSION, cached=True)

    def forward(self, attributes: Tensor, links: Tensor) -> tuple[Tensor, Tensor]:
        hidden = self.shared(attributes, links).relu()
        return self.mean(hidden, links), self.log_spread(hidden, links)


def vgae_seconds(network: Network) -> float:
    """The time of 200 full-batch epochs."""
    assert network.attributes is not None
    attributes = torch.from_numpy(dense(network.attributes)).float()
    links = torch.from_numpy(np.vstack(network.adjacency.nonzero())).long()
    model = VGAE(_Encoder(network.n_attributes))
    optimiser = torch.optim.Adam(model.parameters(), lr=0.01)
    start = time.perf_counter()
    for _ in range(EPOCHS):
        optimiser.zero_grad()
        latent = model.encode(attributes, links)
        (model.recon_loss(latent, links) + model.kl_loss() / network.n_nodes).backward()
        optimiser.step()
    return time.perf_counter() - start
