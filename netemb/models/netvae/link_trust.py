"""What NetVAE+ measures of a network, without labels, to decide how far its links and its attributes count."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from netemb.core.sampling import sample
from netemb.features.factors import Factors
from netemb.graph.spectrum import community_strength

# Each measure counts from 0 to 1 across its range. The first lies around one half: past that slope, the neighbours'
# mean is a better guess at a node than the mean of all nodes. The others start just above what chance gives.
SLOPE_RANGE, COMMUNITY_RANGE, SHARED_RANGE = (0.4, 0.6), (1.05, 1.2), (0, 0.25)
THINNESS_RANGE = (0.25, 0.75)
MAX_MEASURED = 100_000
# A direction with no support is cut to this many times the median variance, so a noisy column cannot lead.
UNSUPPORTED_VARIANCE = 2
# Variances are raised to this power where links agree: averaging then clears the weaker directions of their noise.
FLATTENING = 0.3


@dataclass(frozen=True, eq=False)
class Judgement:
    """The first five are from 0 to 1.

    agreement: that linked nodes have like attributes. communities: that the links form more of them than chance.
    pattern: that attribute columns vary together. reliability: the share of signal in a node's own attributes.
    thinness: that the attributes can tell few groups apart, from the product of 1 - shared over their directions.
    scales: (d,), for the attributes' directions.
    """

    agreement: float
    communities: float
    pattern: float
    reliability: float
    thinness: float
    scales: np.ndarray

    @classmethod
    def of(
        cls, rows: np.ndarray, factors: Factors | None, links: sparse.csr_array, asked: str, random: np.random.Generator
    ) -> "Judgement":
        """rows: the factors' own. asked: the setting `trust_links`."""
        if factors is None:
            return cls(0, float(asked != "never"), 0, 0, 1, np.empty(0, np.float32))
        nodes, shared = sample(len(rows), MAX_MEASURED), factors.shared
        means = normalize(links[nodes], norm="l1").astype(np.float32)
        own, around = rows[nodes], means @ rows
        around -= around.mean(axis=0)
        variances = own.var(axis=0) + 1e-30
        correlations = (own * around).mean(axis=0) / np.sqrt(variances * around.var(axis=0) + 1e-30)
        # A direction is signal as far as other columns or the neighbours bear it out.
        signal = np.maximum(shared, np.abs(correlations) - 2 / len(nodes) ** 0.5).clip(0, 1)
        typical = UNSUPPORTED_VARIANCE * np.median(variances)
        supported = signal * variances + (1 - signal) * np.minimum(variances, typical)
        weights = supported / variances * (signal**2 + 1e-4)
        noise = means.power(2) @ np.einsum(
            "ij,ij,j->i", rows, rows, (weights * (1 - 2 * signal).clip(0)).astype(np.float32)
        )
        slope = _cautious_slope((own * around) @ weights, around**2 @ weights, noise)
        agreement = {"always": 1.0, "never": 0.0}.get(asked, _ramp(slope, SLOPE_RANGE))
        communities = 0.0 if asked == "never" else _ramp(community_strength(links, random), COMMUNITY_RANGE)
        scales = np.sqrt((supported / typical) ** (1 - (1 - FLATTENING) * agreement) * typical / variances)
        if not factors.are_of_text:
            # A table's weak directions are plain noise, which flattening would raise. A vocabulary's still hold topics.
            scales *= (signal / (signal.max() + 1e-9) + 0.05) ** (agreement / 4)
        reliability = float(np.average(signal, weights=weights * variances))
        pattern, thinness = _ramp(shared.max(), SHARED_RANGE), _ramp(np.prod(1 - shared), THINNESS_RANGE)
        return cls(agreement, communities, pattern, reliability, thinness, scales.astype(np.float32))

    @property
    def links_alone(self) -> float:
        """How far the links' communities must speak for themselves, as the attributes show no pattern."""
        return self.communities * (1 - self.pattern)

    @property
    def trust(self) -> float:
        return max(self.agreement, self.links_alone)

    @property
    def attributes(self) -> float:
        """Their weight. It falls only where they have no pattern, and go against links that do."""
        return 1 - self.links_alone * (1 - self.agreement)

    @property
    def positions(self) -> float:
        """The weight of the links' own modes: beside attributes that are noise, or that agree but are too thin."""
        if not len(self.scales):
            return 1.0
        nothing_known = (1 - self.agreement) * (1 - self.pattern) / 2
        return max(self.links_alone, self.agreement * self.communities * self.thinness, nothing_known)

    @property
    def smoothing(self) -> float:
        """The less a node's own attributes can be relied on, the more it takes from its neighbours."""
        return self.trust * (1 - self.reliability / 2)

    def __str__(self) -> str:
        if not len(self.scales):
            return "It had no attributes to read, so it placed the nodes by their links alone."
        if self.agreement >= 0.5:
            reason = "linked nodes have like attributes, so it averaged each node with its neighbours"
        elif self.links_alone >= 0.5:
            reason = "they form communities, while the attributes look like noise and were mostly set aside"
        else:
            reason = "a node's neighbours say little about its attributes, so it went mainly by the attributes"
        return f"Judging without labels, it trusted the links {self.trust:.0%}: {reason}."


def _cautious_slope(products: np.ndarray, squares: np.ndarray, noise: np.ndarray) -> float:
    """The slope of nodes on their neighbours' means, less its standard error. Each argument has a term for each node.

    Noise in those means would flatten the slope, most of all where neighbours are few, so it is taken off.
    """
    total = max((squares - noise).sum(), 0.1 * squares.sum(), 1e-30)
    slope = products.sum() / total
    # A link enters the terms of both its ends.
    return float(slope - np.sqrt(2 * np.sum((products - slope * (squares - noise)) ** 2)) / total)


def _ramp(value: float, limits: tuple[float, float]) -> float:
    return float(np.interp(value, limits, (0, 1)))
