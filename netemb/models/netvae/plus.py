"""NetVAE+: NetVAE and an SVD of the attributes, averaged along links as far as the links deserve it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from netemb.core.budget import Budget
from netemb.core.matrices import Matrix, with_values
from netemb.core.network import Network
from netemb.features.content import Content
from netemb.features.decomposition import principal_axes, truncated_svd
from netemb.features.scaling import Scaler, unit_rows
from netemb.graph.diffusion import smoothed
from netemb.graph.growth import Growth
from netemb.graph.nearest import knn_graph, most_similar
from netemb.graph.neighbourhood import neighbourhood
from netemb.models.base import Listener, Model
from netemb.models.netvae.link_trust import link_signs
from netemb.models.netvae.model import NetVAE
from netemb.models.netvae.variational import Weights
from netemb.models.outputs import Communities, Embedding, Outputs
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
    scaler: Scaler

    def machine_refusal(self, network: Network) -> None:
        """NetVAE+ has made that check, for all its parts."""

    def _scaler(self, network: Network) -> Scaler:
        return self.scaler

    def _input_blocks(self, network: Network, attributes: Matrix) -> list[Matrix]:
        return [self.trust * unit_rows(network.links), attributes, sparse.csr_array(self.guide)]


@dataclass(frozen=True, eq=False)
class PlusState:
    """signs: the two parts of the trust. surroundings: the content's rows, where they were sampled by walks.

    learned: each stage's mean, and the last one's axes.
    """

    content: Content
    surroundings: np.ndarray | None
    signs: tuple[float, float]
    vae: Weights | None
    learned: dict[str, np.ndarray]


@dataclass(eq=False, repr=False, kw_only=True)
class NetVAEPlus(Model):
    """After `fit`, `link_trust_` is from 0 to 1; `modules_`, `block_rates_` and `uncertainty_` are NetVAE's."""

    title: ClassVar[str] = "NetVAE+"
    summary: ClassVar[str] = "NetVAE and an SVD, averaged along the links as far as the links deserve it."
    libraries: ClassVar[tuple[str, ...]] = NetVAE.libraries
    State: ClassVar[type] = PlusState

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
        if (scaler := Scaler.fit(network)).width:
            content, rows = Content.fit(network, CONTENT_DIMENSION, random, scaler)
        else:
            rows, basis = truncated_svd(_surroundings(network, random), SURROUNDINGS_DIMENSION, random)
            content, rows = Content(scaler, basis), normalize(rows)
        fixed = {"always": (1.0, 0.0), "never": (0.0, 0.0)}
        signs = fixed.get(self.trust_links) or link_signs(network, rows, random)
        state = PlusState(content, None if scaler.width else rows, signs, None, {})
        return self._embed(network, rows, state, lambda vae: vae.fit(network, listener=listener), random)

    def _apply(self, growth: Growth, state: PlusState, earlier: Outputs, random: np.random.Generator) -> np.ndarray:
        if state.surroundings is None:
            rows = state.content.apply(growth)[1]
        else:
            # Walks are random, so only the nodes whose links changed take new ones.
            basis, rows = growth.extended(state.content.basis), state.surroundings[growth.origins]
            changed = np.flatnonzero(growth.rewired(growth.before.links, growth.after.links))
            if len(changed):
                rows[changed] = normalize(_surroundings(growth.after, random)[changed] @ basis)
            state = replace(state, content=replace(state.content, basis=basis), surroundings=rows)
        return self._embed(growth.after, rows, state, lambda vae: vae.apply(growth, state.vae, earlier), random)

    def _embed(
        self,
        network: Network,
        content: np.ndarray,
        state: PlusState,
        learn: Callable[[_GuidedVAE], object],
        random: np.random.Generator,
    ) -> np.ndarray:
        """From the content on. Means and axes are taken from the state, and found only where it lacks them."""
        (alike, grouped), learned = state.signs, dict(state.learned)
        trust = alike + grouped
        # Where only communities vouch for the links, a node's own content would hide its neighbours' faint signal.
        amount = self.smoothing * alike + self.smoothing**0.1 * grouped

        def averaged(rows: np.ndarray) -> np.ndarray:
            return smoothed(rows, network.links, amount, symmetric=True)

        def standard(stage: str, rows: np.ndarray) -> np.ndarray:
            return normalize(rows - learned.setdefault(stage, rows.mean(axis=0)), copy=False)

        vae = _GuidedVAE(steps=self.steps, device=self.device, random_state=int(random.integers(2**31)))
        vae.structure_weight *= max(trust, MIN_STRUCTURE)
        vae.trust, vae.scaler = trust, state.content.scaler
        vae.guide = standard("guide", averaged(standard("content", content[:, :GUIDE_DIMENSION])))
        learn(vae)
        self.link_trust_, self.uncertainty_ = trust, vae.uncertainty_
        self.modules_, self.block_rates_ = vae.modules_, vae.block_rates_

        weight = self.vae_weight * (1 if vae.scaler.width else VAE_SHARE_WITHOUT_ATTRIBUTES)
        own = np.hstack([content, weight * normalize(vae.embedding_)], dtype=np.float32)
        shared = standard("linked", normalize(averaged(own)))
        if sharpening := self.sharpening * (1 - trust):
            shared = standard("alike", _among_alike(shared, sharpening, random))
        joined = np.hstack([shared, self.own_weight * standard("own", own)])
        joined -= learned.setdefault("joined", joined.mean(axis=0))
        if "axes" not in learned:
            learned["axes"] = principal_axes(joined, self.dimension)
        self.state_ = replace(state, vae=vae.state_, learned=learned)
        return normalize(joined @ learned["axes"])

    def outputs(self) -> Outputs:
        return Outputs(
            Embedding(self.embedding_, self.uncertainty_),
            Communities(self.modules_, self.block_rates_),
            notes=[f"Judging without labels, {self.title} trusted this network's links {self.link_trust_:.0%}."],
        )


def _among_alike(rows: np.ndarray, amount: float, random: np.random.Generator) -> np.ndarray:
    """Average each row with its nearest ones, which stand in for links that cannot be trusted."""
    nearest, _ = most_similar(rows, ALIKE_NODES, random)
    return smoothed(rows, knn_graph(nearest, np.ones(nearest.shape)), amount)


def _surroundings(network: Network, random: np.random.Generator) -> sparse.csr_array:
    """For a network without attributes: the nodes that short walks meet, as a node's words."""
    count = Budget.of(network.n_nodes).surrounding_nodes
    met = neighbourhood(network.links, HOPS, count, random)[0] + sparse.eye_array(network.n_nodes, format="csr")
    rows = with_values(met, np.sqrt(met.data / np.sqrt(network.degrees[met.indices] + 1)))
    return unit_rows(rows).astype(np.float32)
