"""What the torch models share: one thread, a seed that touches nothing else, input tensors, and the training loop."""

import math
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

import numpy as np
import torch
from scipy import sparse
from torch import Tensor

from netemb.core.errors import TrainingError
from netemb.core.network import Network
from netemb.features.scaling import Scaler
from netemb.models.base import Listener, Step

_GLOBAL_GENERATOR = threading.Lock()


@contextmanager
def seeded(random: np.random.Generator, device: str) -> Iterator[None]:
    """PyTorch Geometric draws from torch's global generator, so that is seeded, and put back afterwards."""
    with (
        _GLOBAL_GENERATOR,
        torch_session(),
        torch.random.fork_rng(devices=[torch.cuda.current_device()] if device == "cuda" else []),
    ):
        seed = int(random.integers(2**31))
        torch.default_generator.manual_seed(seed)
        if device == "cuda":
            torch.cuda.manual_seed(seed)
        yield


def sparse_tensor(matrix: sparse.csr_array) -> Tensor:
    entries = matrix.tocoo()
    places, values = torch.from_numpy(np.vstack(entries.coords)).long(), torch.from_numpy(entries.data).float()
    return torch.sparse_coo_tensor(places, values, entries.shape, check_invariants=False).coalesce()


def input_rows(network: Network, use_attributes: bool = True) -> Tensor:
    """The attributes, or each node's identity where there are none."""
    scaler = Scaler.fit(network) if use_attributes else None
    if not scaler or not scaler.width:
        rows = sparse.eye_array(network.n_nodes, format="csr")
    elif isinstance(rows := scaler.weighted(scaler.transform(network)), np.ndarray):
        return torch.from_numpy(rows)
    tensor = sparse_tensor(rows)
    # torch's dense product overtakes its sparse one at about this density.
    return tensor.to_dense() if rows.nnz > 0.03 * math.prod(rows.shape) else tensor


def node_batches(n_nodes: int, batch_size: int, random: np.random.Generator) -> Iterator[np.ndarray]:
    """Batches of nearly equal size, without end; each epoch holds every node once."""
    while True:
        yield from np.array_split(random.permutation(n_nodes), math.ceil(n_nodes / batch_size))


def adam(weights: Iterable[Tensor], learning_rate: float, weight_decay: float = 0) -> torch.optim.Optimizer:
    return torch.optim.Adam(weights, learning_rate, weight_decay=weight_decay, fused=True)


def descend(
    optimiser: torch.optim.Optimizer,
    losses: Callable[[], dict[str, Tensor]],
    steps: int,
    listener: Listener,
) -> None:
    """Minimise the sum of the named terms."""

    def step() -> dict[str, Tensor]:
        terms = losses()
        optimiser.zero_grad()
        torch.stack(list(terms.values())).sum().backward()
        optimiser.step()
        return terms

    repeat(step, steps, listener)


def repeat(
    step: Callable[[], dict[str, Tensor]],
    steps: int,
    listener: Listener,
    embed: Callable[[np.ndarray], np.ndarray] | None = None,
) -> None:
    """Take the steps, each of which gives its loss's terms, and report them."""
    for done in range(1, steps + 1):
        values = {name: term.item() for name, term in step().items()}
        if not math.isfinite(sum(values.values())):
            raise TrainingError.at_step(done)
        listener(Step(done / steps, values, embed))


@contextmanager
def torch_session() -> Iterator[None]:
    """One thread: small batches gain little from more, and each thread count rounds sums differently."""
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    except torch.OutOfMemoryError as error:
        raise TrainingError("The GPU ran out of memory. Lower the widths, or set the device to cpu.") from error
    finally:
        torch.set_num_threads(before)
