"""Seeded synthetic networks."""

from numbers import Real

import numpy as np
from scipy import sparse

from netemb.core.errors import InputError
from netemb.core.matrices import from_pairs
from netemb.core.network import Network

VOCABULARY = 1000
WORDS_PER_NODE = 20
WORDS_PER_TOPIC = 100
TOPIC_SHARE = 0.2
MAX_NODES, MAX_LINKS = 10_000_000, 100_000_000


def _checked(name: str, value: float, low: int, high: int, whole: bool = False) -> float:
    if not isinstance(value, Real) or not low <= value <= high or (whole and value % 1):
        raise InputError(f"{name} must be a {'whole ' * whole}number from {low} to {high:,}, not {value!r}.")
    return value


def planted(
    n_nodes: int = 2000, n_classes: int = 8, mean_degree: float = 10, inside: float = 0.8, seed: int = 0
) -> Network:
    """A degree-corrected block model with topic words.

    A share `inside` of the links stay in one class. A fifth of a node's 20 words come from its
    class's own 100, and the rest from all 1,000.
    """
    n_nodes = int(_checked("n_nodes", n_nodes, 2, MAX_NODES, whole=True))
    n_classes = int(_checked("n_classes", n_classes, 2, min(n_nodes, VOCABULARY // WORDS_PER_TOPIC), whole=True))
    _checked("mean_degree", mean_degree, 0, 2 * MAX_LINKS // n_nodes)
    _checked("inside", inside, 0, 1)
    seed = int(_checked("seed", seed, 0, 2**32 - 1, whole=True))
    random = np.random.default_rng(seed)
    labels = random.permutation(n_nodes) % n_classes
    activity = random.lognormal(sigma=0.6, size=n_nodes)

    n_links = round(n_nodes * mean_degree / 2)
    sources = random.choice(n_nodes, n_links, p=activity / activity.sum())
    shifts = np.where(random.random(n_links) < inside, 0, random.integers(1, n_classes, n_links))
    target_classes = (labels[sources] + shifts) % n_classes
    targets = np.empty_like(sources)
    for label in range(n_classes):
        members, wanted = np.flatnonzero(labels == label), target_classes == label
        targets[wanted] = random.choice(members, wanted.sum(), p=activity[members] / activity[members].sum())

    words = random.integers(VOCABULARY, size=(n_nodes, WORDS_PER_NODE))
    on_topic = round(WORDS_PER_NODE * TOPIC_SHARE)
    words[:, :on_topic] = labels[:, None] * WORDS_PER_TOPIC + words[:, :on_topic] % WORDS_PER_TOPIC
    rows = np.repeat(np.arange(n_nodes), WORDS_PER_NODE)
    counts = sparse.csr_array((np.ones(words.size), (rows, words.ravel())), shape=(n_nodes, VOCABULARY))
    return Network(
        from_pairs(np.column_stack([sources, targets]), n_nodes),
        counts > 0,
        labels,
        classes=[f"block {label}" for label in range(n_classes)],
        directed=False,
        vocabulary=[f"word{word}" for word in range(VOCABULARY)],
    )
