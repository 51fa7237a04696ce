"""Drawing a network from a mixed-membership block model, in time that grows with its links."""

import numpy as np


def draw_block_model(weights: np.ndarray, rates: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """(e, 2) pairs i < j, each a link with chance 1 - exp(-weights[i] @ rates @ weights[j]).

    Each pair of blocks gets a Poisson number of links, whose ends are drawn by their weights (n, k).
    """
    totals = weights.sum(axis=0)
    counts = random.poisson(rates * np.outer(totals, totals) / 2)
    blocks = np.column_stack(np.divmod(np.arange(counts.size).repeat(counts.ravel()), len(totals)))
    ends = np.empty_like(blocks)
    for block in np.flatnonzero(counts.sum(axis=0) + counts.sum(axis=1)):
        wanted = blocks == block
        ends[wanted] = random.choice(len(weights), np.count_nonzero(wanted), p=weights[:, block] / totals[block])
    ends = np.sort(ends[ends[:, 0] != ends[:, 1]])
    return np.column_stack(np.divmod(np.unique(ends[:, 0] * len(weights) + ends[:, 1]), len(weights)))
