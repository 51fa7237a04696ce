"""How far a node's neighbours say what it is, judged without labels."""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import ArpackError, eigsh

from netemb.core.matrices import from_pairs, undirected
from netemb.core.network import Network
from netemb.features.linear import standard_rows
from netemb.graph.walks import draw_neighbours

LEADING_DIRECTIONS = 16
SAMPLED_WALKS = 50_000
# Trust rises from 0 to 1 across each range.
LIKENESS_RANGE = (0.25, 0.35)
FADING_RANGE = (0, 0.03)
COMMUNITY_RANGE = (1.3, 1.5)


def link_signs(network: Network, content: np.ndarray, random: np.random.Generator) -> tuple[float, float]:
    """Two signs that add up to the trust, from 0 to 1: that linked nodes have like attributes, and whatever
    the links' communities add to that.

    The second is for social networks, whose few attributes say little about who is friends with whom.
    """
    one_link, two_links = likeness(network, content, random)
    # Likeness that does not fade with distance belongs to a whole region, such as a web site, not to a link.
    alike = float(np.interp(one_link, LIKENESS_RANGE, (0, 1)) * np.interp(one_link - two_links, FADING_RANGE, (0, 1)))
    grouped = float(np.interp(community_strength(network, random), COMMUNITY_RANGE, (0, 1))) if alike < 1 else 0
    return alike, max(grouped - alike, 0)


def likeness(network: Network, content: np.ndarray, random: np.random.Generator) -> tuple[float, float]:
    """How alike nodes are one link apart, and two: mean cosines in the content's leading directions."""
    rows = standard_rows(content[:, :LEADING_DIRECTIONS])
    nodes = random.choice(np.flatnonzero(network.degrees), SAMPLED_WALKS)
    near = draw_neighbours(network.links, nodes, random)
    far = draw_neighbours(network.links, near, random)
    one, two = (np.einsum("ij,ij->i", rows[nodes], rows[others]) for others in (near, far))
    return float(one.mean()), float(two[far != nodes].mean()) if (far != nodes).any() else 0.0


def community_strength(network: Network, random: np.random.Generator) -> float:
    """The second eigenvalue of the links, over that of the same degrees linked at random."""
    shuffled = from_pairs(random.permutation(network.pairs.ravel()).reshape(-1, 2), network.n_nodes)
    real, by_chance = (_second_eigenvalue(links, random) for links in (network.links, undirected(shuffled, "links")))
    return real / by_chance if by_chance > 1e-6 else 1.0


def _second_eigenvalue(links: sparse.csr_array, random: np.random.Generator) -> float:
    degrees = np.diff(links.indptr)
    if np.count_nonzero(degrees) < 8:
        return 0.0
    # Adding the mean degree keeps small trees and stray components from passing for communities.
    scale = sparse.diags_array((degrees + degrees.mean()) ** -0.5)
    try:
        values = eigsh(scale @ links @ scale, 3, which="LA", tol=1e-2, rng=random, return_eigenvectors=False)
    except ArpackError:
        return 0.0
    return float(np.sort(values)[-2])
