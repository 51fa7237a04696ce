"""The conditions that every torch model trains under."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch

from netemb.errors import TrainingError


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
