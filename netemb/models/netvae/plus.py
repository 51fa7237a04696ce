"""NetVAE+: NetVAE and an SVD of the attributes, averaged along links as far as the links deserve it."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from netemb.core.budget import Budget
from netemb.core.matrices import with_values
from netemb.core.network import Network
from netemb.features.linear import standard_rows
from netemb.features.scaling import Features, principal_rows, unit_rows
from netemb.graph.diffusion import smoothed
from netemb.graph.nearest import knn_graph, most_similar
from netemb.graph.neighbourhood import neighbourhood
from netemb.models.base import Listener, Model
from netemb.models.netvae.link_trust import link_signs
from netemb.models.netvae.model import NetVAE
from netemb.models.parameters import device_parameter, parameter

CONTENT_DIMENSION, GUIDE_DIMENSION = 96, 64
ALIKE_NODES = 15
HOPS, SURROUNDINGS_DIMENSION = 8, 32
# Without attributes NetVAE is weak, and has only the links that the content was made from.
VAE_SHARE_WITHOUT_ATTRIBUTES = 0.4
# The structure term keeps a tenth of its weight however poor the links, so that the modules are still learned.
MIN_STRUCTURE = 0.1


class _GuidedVAE(NetVAE):
    """NetVAE, whose encoder reads the links by their trust, and also each node's smoothed content."""

    trust: float
    guide: np.ndarray

    def machine_refusal(self, network: Network) -> None:
        """NetVAE+ has made that check, for all its parts."""

    def _rows(self, network: Network, features: Features) -> sparse.csr_array:
        blocks = [self.trust * unit_rows(network.links), features.weighted(), sparse.csr_array(self.guide)]
        return sparse.hstack(blocks, format="csr", dtype=np.float32)


@dataclass(eq=False, repr=False, kw_only=True)
class NetVAEPlus(Model):
    """After `fit`, `link_trust_` is from 0 to 1; `modules_`, `block_rates_` and `uncertainty_` are NetVAE's."""

    title: ClassVar[str] = "NetVAE+"
    summary: ClassVar[str] = "NetVAE and an SVD, averaged along the links as far as the links deserve it."
    libraries: ClassVar[tuple[str, ...]] = NetVAE.libraries

    dimension: int = parameter(128, "Length of each node's vector.", 2, 320)
    steps: int = parameter(0, "Training steps. 0 chooses by the size of the network.", 0, 1_000_000)
    trust_links: str = parameter("auto", "Whether neighbours say what a node is.", choices=("auto", "always", "never"))
    smoothing: float = parameter(0.8, "How much to average along fully trusted links.", 0, 1)
    sharpening: float = parameter(0.9, "How much to average among alike nodes, where links are not trusted.", 0, 1)
    vae_weight: float = parameter(0.7, "Weight of NetVAE's vectors beside the SVD's.", 0, 100)
    own_weight: float = parameter(0.25, "Weight of a node's own vector beside the averaged one.", 0, 10)
    device: str = device_parameter()

    def _working_bytes(self, network: Network) -> float:
        return (4000 + 6 * self.dimension) * network.n_nodes + 60 * network.n_links + 30 * network.n_values

    def _fit(self, network: Network, random: np.random.Generator, listener: Listener) -> np.ndarray:
        features = Features.of(network.attributes, network.n_nodes)
        content = features.content(CONTENT_DIMENSION, random) if features.width else _surroundings(network, random)
        fixed = {"always": (1.0, 0.0), "never": (0.0, 0.0)}
        alike, grouped = fixed.get(self.trust_links) or link_signs(network, content, random)
        trust = alike + grouped
        # Where only communities vouch for the links, a node's own content would hide its neighbours' faint signal.
        amount = self.smoothing * alike + self.smoothing**0.1 * grouped

        def averaged(rows: np.ndarray) -> np.ndarray:
            return smoothed(rows, network.links, amount, symmetric=True)

        vae = _GuidedVAE(steps=self.steps, device=self.device, random_state=int(random.integers(2**31)))
        vae.structure_weight *= max(trust, MIN_STRUCTURE)
        vae.trust, vae.guide = trust, standard_rows(averaged(standard_rows(content[:, :GUIDE_DIMENSION])))
        vae.fit(network, listener)
        self.link_trust_, self.uncertainty_ = trust, vae.uncertainty_
        self.modules_, self.block_rates_ = vae.modules_, vae.block_rates_

        weight = self.vae_weight * (1 if features.width else VAE_SHARE_WITHOUT_ATTRIBUTES)
        own = np.hstack([content, weight * normalize(vae.embedding_)], dtype=np.float32)
        shared = _among_alike(standard_rows(normalize(averaged(own))), self.sharpening * (1 - trust), random)
        joined = np.hstack([shared, self.own_weight * standard_rows(own)])
        joined -= joined.mean(axis=0)
        _, axes = np.linalg.eigh(joined.T @ joined)
        return normalize(joined @ axes[:, ::-1][:, : self.dimension])

    def details(self) -> dict[str, Any]:
        return {
            name: np.asarray(getattr(self, f"{name}_"))
            for name in ("link_trust", "uncertainty", "modules", "block_rates")
        }


def _among_alike(rows: np.ndarray, amount: float, random: np.random.Generator) -> np.ndarray:
    """Average each row with its nearest ones, which stand in for links that cannot be trusted."""
    if not amount:
        return rows
    nearest, _ = most_similar(rows, ALIKE_NODES, random)
    return standard_rows(smoothed(rows, knn_graph(nearest, np.ones(nearest.shape)), amount))


def _surroundings(network: Network, random: np.random.Generator) -> np.ndarray:
    """Content for a network without attributes: the nodes that short walks meet, as its words."""
    count = Budget.of(network.n_nodes).surrounding_nodes
    met = neighbourhood(network.links, HOPS, count, random)[0] + sparse.eye_array(network.n_nodes, format="csr")
    rows = with_values(met, np.sqrt(met.data / np.sqrt(network.degrees[met.indices] + 1)))
    return principal_rows(unit_rows(rows).astype(np.float32), SURROUNDINGS_DIMENSION, random)
