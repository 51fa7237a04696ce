"""NetVAE+: the attributes' factors, the links' modes and a NetVAE, each counted as far as the network bears it out."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import ClassVar

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from netemb.core.budget import Budget
from netemb.core.network import Network
from netemb.core.resources import scaling_bytes
from netemb.features.factors import Factors
from netemb.features.link_scale import LinkScale
from netemb.features.positions import Positions
from netemb.features.scaling import Scaler
from netemb.graph.diffusion import smoothed
from netemb.graph.growth import Growth
from netemb.graph.nearest import knn_graph, most_similar
from netemb.models.base import Listener, Model
from netemb.models.netvae.guided import WITHOUT_ATTRIBUTES, GuidedVAE
from netemb.models.netvae.link_trust import Judgement
from netemb.models.netvae.model import NetVAE
from netemb.models.netvae.stages import MAX_FULL_PRECISION, Stages, joined, rowwise
from netemb.models.netvae.variational import Weights
from netemb.models.outputs import Communities, Embedding, Outputs
from netemb.models.parameters import device_parameter, parameter

DIMENSION, DIMENSION_WITHOUT_ATTRIBUTES = 128, 320
FACTORS, LEADING, MODES = 96, 44, 64
ALIKE_NODES, NODES_PER_MODE = 15, 32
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
    revision: ClassVar[int] = 4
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
        """With attributes, it holds most where the links are not trusted, which is not known beforehand."""
        per_node = (
            2_600 if network.blocks else 24 * max(Budget.of(network.n_nodes).modes, self.dimension)
        ) + 4 * self.dimension
        at_full_precision = 1_200 * min(network.n_nodes, MAX_FULL_PRECISION)
        return per_node * network.n_nodes + at_full_precision + 60 * network.n_links + scaling_bytes(network)

    def _fit(self, network: Network, random: np.random.Generator, listener: Listener) -> np.ndarray:
        scaler, link_scale = Scaler.fit(network), LinkScale.fit(network)
        links, factors, positions = link_scale.transform(network), None, None
        rows = np.empty((network.n_nodes, 0), np.float32)
        if scaler.width:
            factors, rows = Factors.fit(network, scaler, FACTORS, random)
        judgement = Judgement.of(rows, factors, links, self.trust_links, random)
        rows = rowwise(np.asarray, rows)
        if not factors:
            count = min(max(network.n_nodes // NODES_PER_MODE, 2 * MODES), Budget.of(network.n_nodes).modes)
            positions = Positions.fit(links, max(count, self.dimension), random)
        elif self.trust_links != "never" and (judgement.positions or judgement.communities):
            positions = Positions.fit(links, MODES, random)
        state = PlusState(scaler, link_scale, factors, positions, judgement, None, {})
        return self._embed(links, rows, state, lambda vae: vae.fit(network, listener=listener), random)

    def _apply(self, growth: Growth, state: PlusState, earlier: Outputs, random: np.random.Generator) -> np.ndarray:
        network = growth.after
        links = state.link_scale.transform(network)
        rows = state.factors.transform(network) if state.factors else np.empty((network.n_nodes, 0), np.float32)
        rows = rowwise(np.asarray, rows)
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
        found, stages = state.judgement, Stages(dict(state.learned))

        def averaged(rows: np.ndarray) -> np.ndarray:
            amount = min(found.smoothing, self.smoothing)
            return rowwise(np.asarray, smoothed(rows, links, amount, symmetric=True))

        def modes(places: np.ndarray, leading: np.ndarray) -> np.ndarray:
            """Where the attributes agree with the links, they say which of the links' modes matter."""
            return stages.borne_out("modes", places, leading, found.agreement) if found.agreement else places

        def guide(near: np.ndarray, places: np.ndarray, leading: np.ndarray) -> np.ndarray:
            parts = (stages.unit("guide", near), found.attributes), (modes(places, leading)[:, :MODES], found.positions)
            return joined(*parts)

        places = factors[:, :0]
        if state.positions:
            places = smoothed(state.positions.transform(links), links, self.smoothing * (self.trust_links != "never"))
            places = rowwise(lambda rows: stages.unit("places", normalize(rows)), places)
        near = rowwise(lambda rows: stages.unit("content", rows * found.scales[:LEADING]), factors[:, :LEADING])
        leading, near = near[:, :8].copy(), averaged(near)
        vae = self._vae(links, state, rowwise(guide, near, places, leading), random)
        learn(vae)
        self.link_trust_, self.uncertainty_, self.vae_ = found.trust, vae.uncertainty_, vae
        self.modules_, self.block_rates_ = vae.modules_, vae.block_rates_
        del vae.guide

        vae.embedding_ = rowwise(np.asarray, vae.embedding_)
        weight = self.vae_weight * max(found.communities * found.trust, FAINT)
        if not (state.factors and state.factors.are_of_text):
            # With no text to decode, it has learned from little but the links.
            weight /= 2

        def together(near: np.ndarray, latent: np.ndarray, places: np.ndarray, leading: np.ndarray) -> np.ndarray:
            """What a node shares with those around it."""
            rows = stages.unit("near", joined((near, found.attributes), (latent, weight)))
            return joined((rows, max(found.attributes, FAINT / 2)), (modes(places, leading), found.positions))

        def final(factors: np.ndarray, latent: np.ndarray, places: np.ndarray, *parts: np.ndarray) -> np.ndarray:
            latent = stages.unit("latent", latent)
            if state.factors:
                shared = stages.unit("alike", *parts) if sharpening else together(*parts)
                own = stages.unit("factors", factors), max(found.attributes, FAINT / 2)
                faint = FAINT * found.communities * max(found.trust, FAINT)
                rest = stages.unit("own", joined(own, (latent, weight), (places, faint)))
            else:
                shared, rest = places, FAINT * weight * latent
            dimension = self.dimension or (DIMENSION if state.factors else DIMENSION_WITHOUT_ATTRIBUTES)
            return stages.reduced(stages.unit("joined", joined((shared, 1), (rest, self.own_weight))), dimension)

        parts: tuple[np.ndarray, ...] = ()
        if state.factors:
            parts = near, averaged(rowwise(partial(stages.unit, "latent"), vae.embedding_)), places, leading
        if sharpening := self.sharpening * (1 - found.trust) * found.pattern:
            parts = (
                _among_alike(
                    rowwise(lambda *rows: normalize(together(*rows)), *parts, is_final=True), sharpening, random
                ),
            )
        embedding = rowwise(final, factors, vae.embedding_, places, *parts, is_final=True)
        self.state_ = replace(state, vae=vae.state_, learned=stages.learned)
        return embedding

    def _vae(
        self, links: sparse.csr_array, state: PlusState, guide: np.ndarray, random: np.random.Generator
    ) -> GuidedVAE:
        vae = GuidedVAE(steps=self.steps, device=self.device, random_state=int(random.integers(2**31)))
        # It keeps a tenth however poor the links, so that the modules are still learned.
        trust = max(state.judgement.trust * max(state.judgement.communities, 0.3), 0.1)
        vae.structure_weight *= trust * float(min(1, BALANCED_DEGREE * links.shape[0] / links.sum()))
        if not state.factors:
            vae.set_params(**WITHOUT_ATTRIBUTES)
        vae.guide, vae.scaler = guide, state.scaler
        return vae

    def drawn_links(self, network: Network, nodes: np.ndarray, random: np.random.Generator) -> np.ndarray | None:
        return self.vae_.drawn_links(network, nodes, random)

    def outputs(self) -> Outputs:
        by_hand = f"With trust_links={self.trust_links}, it trusted the links {self.link_trust_:.0%}."
        return Outputs(
            Embedding(self.embedding_, self.uncertainty_),
            Communities(self.modules_, self.block_rates_),
            notes=[str(self.state_.judgement) if self.trust_links == "auto" else by_hand],
        )


def _among_alike(rows: np.ndarray, amount: float, random: np.random.Generator) -> np.ndarray:
    """Average each row with its nearest ones, which stand in for links that cannot be trusted."""
    nearest, _ = most_similar(rows, ALIKE_NODES, random)
    graph = knn_graph(nearest, np.ones(nearest.shape, np.float32))
    # In place and a few columns at a time, to hold less.
    for start in range(0, rows.shape[1], MODES):
        rows[:, start : start + MODES] = smoothed(rows[:, start : start + MODES], graph, amount)
    return rows
