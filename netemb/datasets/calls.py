"""A synthetic call log with fraud rings, as an offline example for the influence model."""

import numpy as np
import pandas as pd
from scipy import sparse

from netemb.core.attributes import Block
from netemb.core.network import Network

ACCOUNTS, CIRCLES = 1200, 30
RINGS, RING_SIZE = 10, 12
LOOK_ALIKES = 60


def calls(seed: int = 0) -> Network:
    """Links are weighted by the number of calls.

    Honest accounts call within their circle. Ring members call each other often and strangers once.
    Look-alikes are honest sales lines, which call strangers too and whose attributes resemble fraud's.
    """
    random = np.random.default_rng(seed)
    fraud, sales, honest = np.split(random.permutation(ACCOUNTS), np.cumsum([RINGS * RING_SIZE, LOOK_ALIKES]))

    def among(callers: np.ndarray, callees: np.ndarray, each: float, repeats: float) -> np.ndarray:
        count = round(each * len(callers))
        return np.array(
            [random.choice(callers, count), random.choice(callees, count), 1 + random.poisson(repeats, count)]
        )

    log = [among(circle, circle, 3, 4) for circle in np.array_split(honest, CIRCLES)]
    log += [among(ring, ring, 1.8, 6) for ring in np.array_split(fraud, RINGS)]
    log += [among(honest, honest, 0.5, 1), among(fraud, honest, 4, 0.2), among(sales, honest, 7, 0.5)]
    callers, callees, times = np.hstack(log)
    made = sparse.csr_array((times, (callers, callees)), shape=(ACCOUNTS, ACCOUNTS))

    is_fraud = np.isin(np.arange(ACCOUNTS), fraud)
    busy = is_fraud | np.isin(np.arange(ACCOUNTS), sales)
    columns = pd.DataFrame(
        {
            "account age in days": random.lognormal(np.where(busy, 5.3, 6.4), 0.8).round(),
            "mean call in seconds": random.lognormal(np.where(busy, 4.2, 4.9), 0.5).round(),
            "share of calls at night": random.beta(np.where(is_fraud, 3, 2), 9).round(2),
            "devices used": 1 + random.poisson(np.where(busy, 1.2, 0.4)),
        }
    )
    return Network(
        made + made.T,
        [Block("numbers", sparse.csr_array(columns.to_numpy(float)), [*columns], [*columns])],
        is_fraud,
        [f"account-{number:04}" for number in range(ACCOUNTS)],
        ["honest", "fraud"],
        columns=columns,
    )
