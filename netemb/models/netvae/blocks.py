"""NetVAE's structure decoder: a degree-corrected block model, with its exact loss and nothing n x n."""

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn

from netemb.core.matrices import entry_rows
from netemb.models.netvae.layers import to_device

MIN_RATE = 1e-12
# Modules start out linking mostly within themselves. From a flat start, memberships get no gradient.
FIRST_AFFINITY = 3.0


def link_correction(rates: Tensor) -> Tensor:
    """What eq. 8 charges a link, -log(1 - exp(-rate)), less the rate that it would charge a non-link."""
    return -torch.log(-torch.expm1(-rates.clamp_min(MIN_RATE))) - rates


class BlockDecoder(nn.Module):
    """Eq. 6 to 8, with d_i d_j phi read as a rate: p = 1 - exp(-rate), which cannot exceed 1.

    A non-link then costs its rate, and the rates of all of a node's pairs add up through one
    vector, the sum of every node's degree-weighted membership. A table holds each node's last
    such row, so a batch needs only its own links.
    """

    degrees: Tensor
    table: Tensor
    total: Tensor

    def __init__(self, degrees: np.ndarray, n_modules: int) -> None:
        super().__init__()
        self.total_degree = float(degrees.sum())
        self.register_buffer("degrees", torch.from_numpy(degrees).float())
        self.log_affinity = nn.Parameter(FIRST_AFFINITY * torch.eye(n_modules))
        self.register_buffer("table", (self.degrees / n_modules)[:, None].repeat(1, n_modules))
        self.register_buffer("total", self.table[:, 0].sum(dtype=torch.float64).repeat(n_modules))

    def block_rates(self) -> Tensor:
        """Phi, (l, l): symmetric, positive, and scaled by 1 / 2e so that all ones is the configuration model."""
        return torch.exp((self.log_affinity + self.log_affinity.T) / 2) / self.total_degree

    @torch.no_grad()
    def remember(self, nodes: np.ndarray, membership: Tensor) -> None:
        """Put the nodes' degree-weighted memberships (b, l) in the table, which `forward` expects."""
        index = to_device(membership, nodes)
        weighted = self.degrees[index, None] * membership
        self.total += (weighted - self.table.index_select(0, index)).sum(dim=0, dtype=torch.float64)
        self.table.index_copy_(0, index, weighted)

    def forward(self, nodes: np.ndarray, links: sparse.csr_array, membership: Tensor) -> Tensor:
        """The nodes' part of eq. 8: half of the loss of each pair they are in. `links` holds their rows.

        A link of strength s counts as s of a link and 1 - s of a non-link.
        Eq. 5 samples a module, which has no gradient; this takes the expectation, the membership.
        """
        weighted = self.degrees[to_device(membership, nodes), None] * membership
        held = weighted.detach()
        # The table has no gradient, so a node takes on the other half of its pairs' gradients too.
        outgoing = (2 * weighted - held) @ self.block_rates()
        all_pairs = (outgoing * (self.total.to(held.dtype) - held).clamp_min(0)).sum()

        near = outgoing.index_select(0, to_device(held, entry_rows(links)).long())
        far = self.table.index_select(0, to_device(held, links.indices))
        strengths = to_device(held, links.data).to(held.dtype)
        return (all_pairs + (strengths * link_correction((near * far).sum(dim=1))).sum()) / 2
