"""Link weights of any unit and spread, as strengths from 0 to 1."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from netemb.core.matrices import entry_rows, with_values
from netemb.core.network import Network

# The strongest tenth of the links count in full.
FULL_QUANTILE = 0.9


@dataclass(frozen=True)
class LinkScale:
    """A strength is log(1 + weight / the geometric mean), less what its two nodes' totals would give by chance.

    The log keeps a few heavy links from drowning the rest. Taking off chance hardly touches a sparse network, and
    leaves of a complete one the links that stand out. log_typical is None where all the weights were equal.
    """

    log_typical: float | None = None
    full: float = 1.0

    @classmethod
    def fit(cls, network: Network) -> "LinkScale":
        weights = network.adjacency.data
        if not len(weights) or weights.min() == weights.max():
            return cls()
        log_typical = float(np.log(weights).mean())
        return cls(log_typical, float(np.quantile(_excess(network.adjacency, log_typical).data, FULL_QUANTILE)))

    def transform(self, network: Network) -> sparse.csr_array:
        if self.log_typical is None:
            return network.links
        excess = _excess(network.adjacency, self.log_typical)
        return with_values(excess, np.minimum(excess.data / self.full, 1))


def _excess(adjacency: sparse.csr_array, log_typical: float) -> sparse.csr_array:
    excess = with_values(adjacency, np.logaddexp(0, np.log(adjacency.data) - log_typical)).copy()
    totals = excess.sum(axis=1)
    excess.data = np.maximum(excess.data - totals[entry_rows(excess)] * totals[excess.indices] / totals.sum(), 0)
    excess.eliminate_zeros()
    return excess
