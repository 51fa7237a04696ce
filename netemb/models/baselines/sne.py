"""SNE (Liao et al., 2018), as its authors' code has it: a node's identity and words predict its neighbours."""

import math
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from netemb.core.matrices import entry_rows
from netemb.core.network import Network
from netemb.features.words import bag_of_words
from netemb.models.base import Listener, Model
from netemb.models.parameters import device_parameter, parameter

BATCH, NEGATIVES, EPOCHS, MIN_STEPS = 128, 10, 20, 1000
# Adam moves every node's weights at each step. Past this many in an epoch, a step takes several batches.
MAX_EPOCH = 100


@dataclass(eq=False, repr=False, kw_only=True)
class SNE(Model):
    """h = [E, weight X W] scores each other node j by O_j . h + b_j, in a sampled softmax. The embedding is h + O."""

    title: ClassVar[str] = "SNE"
    summary: ClassVar[str] = "Joins a vector for the node and one for its attributes, and predicts its neighbours."
    libraries: ClassVar[tuple[str, ...]] = ("netemb.models.torch_loop",)

    dimension: int = parameter(64, "Length of each node's vector, half for the attributes.", 2, 512)
    attribute_weight: float = parameter(1.0, "Weight of the attributes' half (lambda).", 0, 100)
    steps: int = parameter(0, "Training steps. 0 is twenty passes over the links, and at least 1,000.", 0, 1_000_000)
    learning_rate: float = parameter(0.001, "Adam's step size.", 1e-6, 1.0)
    device: str = device_parameter()

    def _working_bytes(self, network: Network) -> float:
        return 40 * self.dimension * network.n_nodes + 100 * network.n_links + 60 * network.n_values

    def _fit(self, network: Network, random: np.random.Generator, listener: Listener) -> np.ndarray:
        import torch
        from torch.nn import functional, init

        from netemb.models.torch_loop import adam, descend, seeded

        bag, n_nodes = bag_of_words(network), network.n_nodes
        sources, targets = entry_rows(network.links), network.links.indices
        batches, half = math.ceil(len(sources) / BATCH / MAX_EPOCH), self.dimension // 2 * bool(bag.nnz)

        def tensor(indices: np.ndarray) -> torch.Tensor:
            return torch.from_numpy(indices).to(self.device, torch.long)

        with seeded(random, self.device):
            first = (
                torch.empty(n_nodes, self.dimension - half).uniform_(-1, 1),
                torch.empty(bag.shape[1], half).uniform_(-1, 1),
                init.trunc_normal_(torch.empty(n_nodes, self.dimension)) / self.dimension**0.5,
                torch.zeros(n_nodes),
            )
            identities, words, outputs, biases = weights = [part.to(self.device).requires_grad_() for part in first]

            def hidden(nodes: np.ndarray) -> torch.Tensor:
                own, rows = functional.embedding(tensor(nodes), identities), bag[nodes]
                if not half:
                    return own
                text = functional.embedding_bag(tensor(rows.indices), words, tensor(rows.indptr[:-1]), mode="sum")
                return torch.hstack([own, self.attribute_weight * text])

            def losses() -> dict[str, torch.Tensor]:
                # A batch is a stretch of the list of links, so it has few distinct nodes.
                links = (random.integers(len(sources), size=(batches, 1)) + np.arange(BATCH)) % len(sources)
                nodes, places = np.unique(sources[links], return_inverse=True)
                rows = functional.embedding(tensor(places), hidden(nodes))
                others = tensor(np.hstack([targets[links], random.integers(n_nodes, size=(batches, NEGATIVES))]))
                linked, drawn = functional.embedding(others, outputs).split(BATCH, dim=1)
                true = (rows * linked).sum(dim=2) + biases[others[:, :BATCH]]
                logits = torch.cat([true[..., None], rows @ drawn.mT + biases[others[:, None, BATCH:]]], dim=2)
                return {"structure": (logits.logsumexp(dim=2) - true).mean()}

            steps = self.steps or max(MIN_STEPS, EPOCHS * math.ceil(len(sources) / BATCH / batches))
            descend(adam(weights, self.learning_rate), losses, steps, listener)
            return (hidden(np.arange(n_nodes)) + outputs).detach().cpu().numpy()
