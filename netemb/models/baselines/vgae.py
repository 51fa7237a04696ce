"""VGAE (Kipf and Welling, 2016) and its adversarially regularised form, ARVGA (Pan et al., 2018)."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from netemb.core.network import Network
from netemb.models.base import Listener, Model
from netemb.models.parameters import device_parameter, parameter

if TYPE_CHECKING:
    from torch import Tensor, nn


@dataclass(eq=False, repr=False, kw_only=True)
class VGAE(Model):
    title: ClassVar[str] = "VGAE"
    summary: ClassVar[str] = "Encodes by graph convolution, and decodes links by inner products."
    libraries: ClassVar[tuple[str, ...]] = ("netemb.models.baselines.convolution",)
    link_rule: ClassVar[str] = "the model's own inner product"

    dimension: int = parameter(64, "Length of each node's vector.", 2, 512)
    hidden: int = parameter(128, "Width of the hidden layer.", 2, 2048)
    epochs: int = parameter(200, "Passes over the whole network.", 1, 100_000)
    learning_rate: float = parameter(0.005, "Adam's step size.", 1e-6, 1.0)
    device: str = device_parameter()

    def link_vectors(self) -> np.ndarray:
        return self.embedding_

    def _working_bytes(self, network: Network) -> float:
        per_node = (16 if network.n_values else 32) * self.hidden + 32 * self.dimension
        return per_node * network.n_nodes + (200 + 22 * self.dimension) * network.n_links + 70 * network.n_values

    def _fit(self, network: Network, random: np.random.Generator, listener: Listener) -> np.ndarray:
        import torch

        from netemb.models.baselines.convolution import VariationalEncoder, normalised_graph
        from netemb.models.torch_loop import adam, descend, input_rows, seeded

        with seeded(random, self.device):
            rows, graph = input_rows(network).to(self.device), normalised_graph(network.links).to(self.device)
            links = torch.from_numpy(network.pairs.T).to(self.device, torch.long)
            module = self._module(VariationalEncoder(rows.shape[1], self.hidden, self.dimension).to(self.device))

            def losses() -> dict[str, torch.Tensor]:
                latent, others = module.encode(rows, graph), torch.randint(network.n_nodes, links.shape).to(self.device)
                terms = {"structure": module.recon_loss(latent, links, others), "prior": module.kl_loss() / len(latent)}
                return terms | self._further_losses(module, latent)

            descend(adam(module.encoder.parameters(), self.learning_rate), losses, self.epochs, listener)
            return module.eval().encode(rows, graph).detach().cpu().numpy()

    def _module(self, encoder: "nn.Module") -> Any:
        from torch_geometric import nn

        return nn.VGAE(encoder)

    def _further_losses(self, module: Any, latent: "Tensor") -> dict[str, "Tensor"]:
        return {}


@dataclass(eq=False, repr=False, kw_only=True)
class ARVGA(VGAE):
    title: ClassVar[str] = "ARVGA"
    summary: ClassVar[str] = "VGAE, with a critic that pushes the vectors towards a Gaussian."

    critic_weight: float = parameter(0.1, "Weight of fooling the critic.", 0, 100)

    def _module(self, encoder: "nn.Module") -> Any:
        from torch.optim import Adam
        from torch_geometric import nn

        module = nn.ARGVA(encoder, nn.MLP([self.dimension, 64, 64, 1], norm=None).to(self.device))
        module.critic_optimiser = Adam(module.discriminator.parameters(), 0.001)
        return module

    def _further_losses(self, module: Any, latent: "Tensor") -> dict[str, "Tensor"]:
        module.critic_optimiser.zero_grad()
        module.discriminator_loss(latent).backward()
        module.critic_optimiser.step()
        return {"critic": self.critic_weight * module.reg_loss(latent)}
