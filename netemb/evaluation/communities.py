"""Communities in an embedding, found without labels or a given count."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import pdist
from sklearn.cluster import KMeans
from sklearn.preprocessing import normalize

from netemb.core.cores import by_rows, each, on_cores
from netemb.core.matrices import TALL
from netemb.core.sampling import sample
from netemb.features.decomposition import principal_axes
from netemb.graph.partitions import agreement, community_count, community_sums, link_sample, modularity

# Few communities show best in few axes. More communities than that need the many.
FEW_AXES, MANY_AXES = 24, 96
MAX_FITTED, MAX_IN_TREE, MAX_LINKS, MAX_COUNT = 8_000, 1_500, 20_000, 500
# Added to the modularity, so that the silhouette decides where the links follow no communities.
BASE_MODULARITY = 0.1
# A power of the count. Where finer and coarser fit alike, coarser wins.
PRICE = 0.05
STABILITY_SEEDS = 3


@dataclass(frozen=True, eq=False)
class Regions:
    """A division of an embedding's space: a node belongs to the nearest centre, in its leading axes."""

    mean: np.ndarray
    axes: np.ndarray
    centres: np.ndarray

    def members(self, vectors: np.ndarray) -> np.ndarray:
        def nearest(part: slice) -> np.ndarray:
            return _nearest(normalize((vectors[part] - self.mean) @ self.axes), self.centres)

        return np.concatenate(by_rows(nearest, len(vectors), TALL))


@dataclass(frozen=True, eq=False)
class Grouping:
    """members: (n,). regions: what found them, unless the model did. An applied run keeps them, and so the numbers."""

    members: np.ndarray
    regions: Regions | None = None


class Search:
    """Finds regions in one embedding, (n, d), from a sample of its nodes. The links help to choose how many."""

    def __init__(self, vectors: np.ndarray, adjacency: sparse.csr_array) -> None:
        linked, links = link_sample(adjacency, MAX_LINKS)
        some, ends = vectors[sample(len(vectors), MAX_FITTED)], vectors[linked]
        mean = some.mean(axis=0)
        axes = principal_axes(normalize(some - mean), MANY_AXES)
        self._few, self._many = (
            _Space(some, mean, axes[:, :count].copy(), ends, links) for count in (FEW_AXES, MANY_AXES)
        )
        # Rows that differ only by rounding cannot be told apart.
        self.most = min(MAX_COUNT, len(np.unique(self._few.leaves.round(4) + 0.0, axis=0)))

    def exactly(self, count: int) -> Regions:
        return (self._few if count <= FEW_AXES else self._many).exactly(count)

    def best(self, low: int = 2, high: int | None = None) -> Regions:
        """By default, communities hold three nodes or more on average."""
        high = min(self.most, high or max(2, len(self._few.points) // 3))
        low = min(low, high)
        found = self._few.best(low, max(low, min(high, 2 * MANY_AXES)))
        return found if len(found.centres) <= FEW_AXES else self._many.best(max(low, FEW_AXES + 1), high)

    def stability(self, regions: Regions) -> float:
        """The mean agreement with as many communities, each time from another half of the nodes and a random start."""
        points, count = (self._few if regions.axes is self._few.axes else self._many).points, len(regions.centres)
        own = _nearest(points, regions.centres)

        def again(seed: int) -> float:
            half = np.random.default_rng(seed).permutation(points)[: max(len(own) // 2, count)]
            return agreement(own, _kmeans(half, count, random_state=seed).predict(points))

        return float(np.mean(each(again, range(STABILITY_SEEDS))))


class _Space:
    """k-means at many counts, each started from a cut of one Ward tree, so that the counts nearly nest."""

    def __init__(
        self, vectors: np.ndarray, mean: np.ndarray, axes: np.ndarray, ends: np.ndarray, links: sparse.csr_array
    ) -> None:
        self.mean, self.axes, self.links = mean, axes, links
        self.points, self.ends = (normalize((rows - mean) @ axes) for rows in (vectors, ends))
        self.leaves = self.points[sample(len(vectors), MAX_IN_TREE)]

    @cached_property
    def _tree(self) -> np.ndarray:
        tree = linkage(pdist(self.leaves), "ward")
        # Ranks for heights, or tied merges would leave some counts without a cut.
        tree[:, 2] = np.arange(1, len(tree) + 1)
        return tree

    def exactly(self, count: int) -> Regions:
        """With the largest community first."""
        cut = fcluster(self._tree, count, "maxclust") - 1
        start = community_sums(self.leaves, cut) / np.bincount(cut)[:, None]
        found = _kmeans(self.points, len(start), init=start)
        order = np.argsort(-np.bincount(found.labels_, minlength=len(start)), kind="stable")
        return Regions(self.mean, self.axes, found.cluster_centers_[order[: community_count(found.labels_)]])

    def quality(self, centres: np.ndarray) -> float:
        """The silhouette, times the modularity: either alone is often flat over many counts.

        Pairs of twins have a high silhouette in any network, so one member of each community earns nothing.
        """
        fit = silhouette(self.points, _nearest(self.points, centres)) - len(centres) / len(self.points)
        borne_out = max(modularity(self.links, _nearest(self.ends, centres)), 0) + BASE_MODULARITY
        return float(fit * borne_out / len(centres) ** PRICE) if fit > 0 else fit

    def best(self, low: int, high: int) -> Regions:
        """The count in this range of the best quality: first roughly, and then nearer and nearer."""
        tried: dict[int, tuple[float, Regions]] = {}

        def judged(count: int) -> tuple[float, Regions]:
            regions = self.exactly(count)
            return self.quality(regions.centres), regions

        def best_of(counts: Iterable[float]) -> int:
            # The slowest first, so that the cores end together.
            new = sorted({round(count) for count in counts} - tried.keys(), reverse=True)
            tried.update([*zip(new, each(judged, new), strict=True)][::-1])
            return max(tried, key=lambda count: tried[count][0])

        rough = best_of(np.geomspace(low, high, 2 + int(3 * np.log(high / low))))
        near = best_of(np.linspace(rough / 1.3, rough * 1.3, 7).clip(low, high))
        return tried[best_of(np.arange(near - 2, near + 3).clip(low, high))][1]


def silhouette(points: np.ndarray, members: np.ndarray) -> float:
    """The mean silhouette by cosine distance. For unit rows, the distances to a community add up through its sum."""
    members = np.unique(members, return_inverse=True)[1]
    sizes, rows = np.bincount(members), np.arange(len(points))
    if len(sizes) < 2:
        return 0.0
    totals = sizes - points @ community_sums(points, members).T
    within = (totals[rows, members] - 1 + (points**2).sum(axis=1)) / np.maximum(sizes[members] - 1, 1)
    totals[rows, members] = np.inf
    nearest = (totals / sizes).min(axis=1)
    return float(np.mean((sizes[members] > 1) * (nearest - within) / np.maximum(within, nearest).clip(1e-6)))


def _nearest(points: np.ndarray, centres: np.ndarray) -> np.ndarray:
    return ((centres**2).sum(axis=1) - points @ (2 * centres.T)).argmin(axis=1)


def _kmeans(points: np.ndarray, count: int, **start: object) -> KMeans:
    with on_cores():
        return KMeans(count, n_init=1, max_iter=20, **start).fit(points)
