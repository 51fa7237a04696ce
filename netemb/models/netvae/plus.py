"""NetVAE+: the attributes' factors, the links' modes and a NetVAE, each counted as far as the network bears it out."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from netemb.core.budget import Budget
from netemb.core.network import Network
from netemb.features.decomposition import principal_axes
from netemb.features.factors import Factors
from netemb.features.link_scale import LinkScale
from netemb.features.positions import Positions
from netemb.features.scaling import Scaler
from netemb.graph.diffusion import smoothed
from netemb.graph.growth import Growth
from netemb.graph.nearest import knn_graph, most_similar
from netemb.models.base import Listener, Model
from netemb.models.netvae.guided import GuidedVAE
from netemb.models.netvae.link_trust import Judgement
from netemb.models.netvae.model import NetVAE
from netemb.models.netvae.variational import Weights
from netemb.models.outputs import Communities, Embedding, Outputs
from netemb.models.parameters import device_parameter, parameter

DIMENSION, DIMENSION_WITHOUT_ATTRIBUTES = 128, 320
FACTORS, LEADING, MODES_BESIDE_ATTRIBUTES = 96, 44, 64
ALIKE_NODES, NODES_PER_MODE = 15, 16
# With d directions that matter, a row is divided by the root of its square plus SLACK / d mean squares.
SLACK = 40
# The structure term is a sum over a node's links, so past this degree it is scaled down to keep its balance.
BALANCED_DEGREE = 5
# The share that a doubtful part keeps, so that a classifier can still find what is in it.
FAINT = 0.6


@dataclass(frozen=True, eq=False)
class PlusState:
    """learned: each stage's mean and size, and the last one's axes."""

    scaler: Scaler
    link_scale: LinkScale
    factors: Factors | None
    positions: Positions | None
    judgement: Judgement
    vae: Weights | None
    learned: dict[str, np.ndarray]


@dataclass(eq=False, repr=False, kw_only=True)
class NetVAEPlus(Model):
    """After `fit`, `link_trust_` is from 0 to 1; `modules_`, `block_rates_` and `uncertainty_` are NetVAE's."""

    title: ClassVar[str] = "NetVAE+"
    summary: ClassVar[str] = "NetVAE and an SVD, averaged along the links as far as the links deserve it."
    revision: ClassVar[int] = 2
    libraries: ClassVar[tuple[str, ...]] = NetVAE.libraries
    State: ClassVar[type] = PlusState

    dimension: int = parameter(0, "Length of each node's vector. 0 is 128, or up to 320 without attributes.", 0, 320)
    steps: int = parameter(0, "Training steps. 0 chooses by the size of the network.", 0, 1_000_000)
    trust_links: str = parameter("auto", "Whether neighbours say what a node is.", choices=("auto", "always", "never"))
    smoothing: float = parameter(0.9, "The most that a node is averaged with its neighbours.", 0, 1)
    sharpening: float = parameter(0.9, "How much to average among alike nodes, where links are not trusted.", 0, 1)
    vae_weight: float = parameter(0.8, "Weight of NetVAE's vectors beside the SVD's.", 0, 100)
    own_weight: float = parameter(0.3, "Weight of a node's own vector beside the averaged one.", 0, 10)
    device: str = device_parameter()

    def _working_bytes(self, network: Network) -> float:
        width = (FACTORS + 3 * MODES_BESIDE_ATTRIBUTES) * bool(network.blocks) or Budget.of(network.n_nodes).modes + 96
        return (16 * width + 6 * self.dimension) * network.n_nodes + 120 * network.n_links + 30 * network.n_values

    def _fit(self, network: Network, random: np.random.Generator, listener: Listener) -> np.ndarray:
        scaler, link_scale = Scaler.fit(network), LinkScale.fit(network)
        links, factors, positions = link_scale.transform(network), None, None
        rows = np.empty((network.n_nodes, 0), np.float32)
        if scaler.width:
            factors, rows = Factors.fit(network, scaler, FACTORS, random)
        judgement = Judgement.of(rows, factors.shared if factors else np.empty(0), links, self.trust_links, random)
        if not factors:
            count = int(
                np.clip(network.n_nodes // NODES_PER_MODE, MODES_BESIDE_ATTRIBUTES, Budget.of(network.n_nodes).modes)
            )
            positions = Positions.fit(links, max(count, self.dimension), random)
        elif self.trust_links != "never" and any(_position_weights(judgement)):
            positions = Positions.fit(links, MODES_BESIDE_ATTRIBUTES, random)
        state = PlusState(scaler, link_scale, factors, positions, judgement, None, {})
        return self._embed(links, rows, state, lambda vae: vae.fit(network, listener=listener), random)

    def _apply(self, growth: Growth, state: PlusState, earlier: Outputs, random: np.random.Generator) -> np.ndarray:
        network = growth.after
        links = state.link_scale.transform(network)
        rows = state.factors.transform(network) if state.factors else np.empty((network.n_nodes, 0), np.float32)
        if state.positions:
            state = replace(
                state, positions=replace(state.positions, basis=growth.extended(state.positions.basis, links))
            )
        return self._embed(links, rows, state, lambda vae: vae.apply(growth, state.vae, earlier), random)

    def _embed(
        self,
        links: sparse.csr_array,
        factors: np.ndarray,
        state: PlusState,
        learn: Callable[[GuidedVAE], object],
        random: np.random.Generator,
    ) -> np.ndarray:
        """From the factors on. Means, sizes and axes are taken from the state, and found only where it lacks them."""
        found, stages = state.judgement, _Stages(dict(state.learned))

        def averaged(rows: np.ndarray) -> np.ndarray:
            return smoothed(rows, links, min(found.smoothing, self.smoothing), symmetric=True)

        content = stages.unit("content", (factors * found.scales)[:, :LEADING])
        near = averaged(content)
        places = factors[:, :0]
        if state.positions:
            amount = self.smoothing * (self.trust_links != "never")
            places = stages.unit("places", normalize(smoothed(state.positions.transform(links), links, amount)))
        leading, faint = _position_weights(found)
        guide = _joined((stages.unit("guide", near), found.attributes), (places[:, :MODES_BESIDE_ATTRIBUTES], leading))
        vae = self._vae(links, state, guide, random)
        learn(vae)
        self.link_trust_, self.uncertainty_ = found.trust, vae.uncertainty_
        self.modules_, self.block_rates_ = vae.modules_, vae.block_rates_

        latent = stages.unit("latent", vae.embedding_)
        # With no words to decode, it has learned from the links alone.
        has_words = len(state.scaler.word_columns) > 0
        weight = self.vae_weight * max(found.communities * found.trust, FAINT if has_words else FAINT / 3)
        if not state.factors:
            joined = _joined((places, 1), (latent, FAINT * self.own_weight * weight))
        else:
            shared = stages.unit("near", _joined((near, found.attributes), (averaged(latent), weight)))
            shared = _joined((shared, max(found.attributes, self.own_weight)), (places, leading))
            if sharpening := self.sharpening * (1 - found.trust) * found.pattern:
                shared = stages.unit("alike", _among_alike(normalize(shared), sharpening, random))
            own = (stages.unit("factors", factors), max(found.attributes, FAINT / 2)), (latent, weight), (places, faint)
            joined = _joined((shared, 1), (stages.unit("own", _joined(*own)), self.own_weight))
        dimension = self.dimension or (DIMENSION if state.factors else DIMENSION_WITHOUT_ATTRIBUTES)
        embedding = stages.reduced(stages.unit("joined", joined), dimension)
        self.state_ = replace(state, vae=vae.state_, learned=stages.learned)
        return embedding

    def _vae(
        self, links: sparse.csr_array, state: PlusState, guide: np.ndarray, random: np.random.Generator
    ) -> GuidedVAE:
        vae = GuidedVAE(steps=self.steps, device=self.device, random_state=int(random.integers(2**31)))
        # It keeps a tenth however poor the links, so that the modules are still learned.
        trust = max(state.judgement.trust * max(state.judgement.communities, 0.3), 0.1)
        vae.structure_weight *= trust * float(min(1, BALANCED_DEGREE * links.shape[0] / links.sum()))
        vae.guide, vae.scaler = guide, state.scaler
        return vae

    def outputs(self) -> Outputs:
        by_hand = f"With trust_links={self.trust_links}, it trusted the links {self.link_trust_:.0%}."
        return Outputs(
            Embedding(self.embedding_, self.uncertainty_),
            Communities(self.modules_, self.block_rates_),
            notes=[str(self.state_.judgement) if self.trust_links == "auto" else by_hand],
        )


@dataclass(frozen=True)
class _Stages:
    """Centres and scales rows by what each named stage first saw, so that later nodes land in the same space."""

    learned: dict[str, np.ndarray]

    def unit(self, stage: str, rows: np.ndarray) -> np.ndarray:
        """Lengths are drawn towards 1, and less so the fewer columns matter: of one, only its sign would be left."""
        rows = rows - self.learned.setdefault(stage, rows.mean(axis=0))
        if f"{stage} size" not in self.learned:
            variances = np.einsum("ij,ij->j", rows, rows) / len(rows) + 1e-12
            self.learned[f"{stage} size"] = np.array([variances.sum(), np.sum((variances / variances.sum()) ** 2)])
        usual, concentration = self.learned[f"{stage} size"].tolist()
        slack = SLACK * concentration
        rows /= np.sqrt((np.einsum("ij,ij->i", rows, rows)[:, None] + slack * usual) / (1 + slack))
        return rows

    def reduced(self, rows: np.ndarray, dimension: int) -> np.ndarray:
        if "axes" not in self.learned:
            self.learned["axes"] = principal_axes(rows, dimension)
        return rows @ self.learned["axes"]


def _position_weights(found: Judgement) -> tuple[float, float]:
    """In the averaged vector, where they stand in for attributes that say nothing; and in the node's own."""
    if not len(found.scales):
        return 1, 0
    unexplained = 1 - found.agreement
    return max(found.links_alone, unexplained * (1 - found.pattern) / 2), FAINT * found.communities


def _joined(*parts: tuple[np.ndarray, float]) -> np.ndarray:
    """Side by side, each times its weight."""
    return np.hstack([rows * np.float32(weight) for rows, weight in parts if weight], dtype=np.float32)


def _among_alike(rows: np.ndarray, amount: float, random: np.random.Generator) -> np.ndarray:
    """Average each row with its nearest ones, which stand in for links that cannot be trusted."""
    nearest, _ = most_similar(rows, ALIKE_NODES, random)
    return smoothed(rows, knn_graph(nearest, np.ones(nearest.shape)), amount)
