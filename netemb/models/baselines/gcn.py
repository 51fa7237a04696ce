"""GCN (Kipf and Welling, 2017), and N-GCN as the influence paper uses it: one GCN for each view, joined."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from scipy import sparse

from netemb.core.network import Network
from netemb.graph.views import role_graph, view_stream
from netemb.models.base import Listener
from netemb.models.parameters import device_parameter, parameter
from netemb.models.semi_supervised import SemiSupervisedModel


@dataclass(eq=False, repr=False, kw_only=True)
class GCN(SemiSupervisedModel):
    """The embedding is the hidden layer."""

    title: ClassVar[str] = "GCN"
    summary: ClassVar[str] = "Learns the known labels through two layers of graph convolution."
    libraries: ClassVar[tuple[str, ...]] = ("netemb.models.baselines.convolution",)

    dimension: int = parameter(32, "Width of the hidden layer.", 2, 512)
    epochs: int = parameter(200, "Passes over the whole network.", 1, 100_000)
    learning_rate: float = parameter(0.01, "Adam's step size.", 1e-6, 1.0)
    use_attributes: bool = parameter(True, "Off, as in the influence paper, a node's only input is its identity.")
    device: str = device_parameter()

    def _graphs(self, network: Network, random: np.random.Generator) -> list[sparse.csr_array]:
        return [network.links]

    def _working_bytes(self, network: Network) -> float:
        per_graph = 24 * (self.dimension + len(network.classes)) * network.n_nodes + 200 * network.n_links
        return per_graph + 100 * network.n_values

    def _fit(self, network: Network, random: np.random.Generator, listener: Listener) -> np.ndarray:
        import torch
        from torch.nn import ModuleList, functional

        from netemb.models.baselines.convolution import convolution, normalised_graph
        from netemb.models.torch_loop import adam, descend, input_rows, seeded

        assert network.labels is not None
        known = torch.from_numpy(network.known).to(self.device)
        labels = torch.from_numpy(network.labels).to(self.device)[known]
        with seeded(random, self.device):
            rows = input_rows(network, self.use_attributes).to(self.device)
            graphs = [normalised_graph(graph).to(self.device) for graph in self._graphs(network, random)]
            first = ModuleList(convolution(rows.shape[1], self.dimension) for _ in graphs).to(self.device)
            second = ModuleList(convolution(self.dimension, len(network.classes)) for _ in graphs).to(self.device)

            def forward(dropout: float) -> tuple[torch.Tensor, torch.Tensor]:
                """Adding the views' outputs is one linear layer over their joined hidden rows."""
                hidden = [layer(rows, graph).relu() for layer, graph in zip(first, graphs, strict=True)]
                parts = zip(second, hidden, graphs, strict=True)
                logits = [layer(functional.dropout(part, dropout), graph) for layer, part, graph in parts]
                return torch.hstack(hidden), torch.stack(logits).sum(dim=0)

            def losses() -> dict[str, torch.Tensor]:
                return {"labels": functional.cross_entropy(forward(0.5)[1][known], labels)}

            optimiser = adam([*first.parameters(), *second.parameters()], self.learning_rate, 5e-4)
            descend(optimiser, losses, self.epochs, listener)
            embedding, logits = (output.detach().cpu() for output in forward(0))
        self.proba_ = logits.double().softmax(dim=1).numpy()
        return embedding.numpy()


@dataclass(eq=False, repr=False, kw_only=True)
class NGCN(GCN):
    title: ClassVar[str] = "N-GCN"
    revision: ClassVar[int] = 2
    summary: ClassVar[str] = "One GCN over the links and one over likeness of role, joined."

    def _working_bytes(self, network: Network) -> float:
        return (1.5 + len(network.layers)) * super()._working_bytes(network)

    def _graphs(self, network: Network, random: np.random.Generator) -> list[sparse.csr_array]:
        role = role_graph(network.links, view_stream(int(random.integers(2**32)), "structure"))
        return [network.links, role.steps + role.steps.T, *network.layers.values()]
