"""One seeded sample for everything that is too large to take whole, and the words that own up to it."""

import numpy as np


def sample(count: int, limit: int) -> np.ndarray:
    """Sorted indices: all of them, or a random `limit`."""
    if count <= limit:
        return np.arange(count)
    return np.sort(np.random.default_rng(0).choice(count, limit, replace=False))


def sample_note(taken: int, count: int, noun: str) -> str:
    return f"all {count:,} {noun}" if taken == count else f"a random {taken:,} of {count:,} {noun}"
