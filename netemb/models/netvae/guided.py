"""The NetVAE inside NetVAE+. It reads a guide in place of its links, so no weight belongs to one node."""

import math
from dataclasses import replace

import numpy as np
from scipy import sparse

from netemb.core.budget import FULL_EFFORT_NODES
from netemb.core.matrices import Matrix
from netemb.core.network import Network
from netemb.features.scaling import Scaler
from netemb.graph.growth import Growth
from netemb.models.netvae.model import NetVAE
from netemb.models.netvae.variational import BATCH, ENOUGH_ROWS, MAX_BATCH, STEPS

MIN_STEPS = 50
# There it only finds the modules, so a small one will do.
WITHOUT_ATTRIBUTES = {"dimension": 32, "hidden": 32, "learning_rate": 0.015}


class GuidedVAE(NetVAE):
    """guide: (n, d), each node's attributes and position, averaged along the links as far as they are trusted."""

    title = NetVAE.title
    min_epochs = 1
    guide: np.ndarray
    scaler: Scaler

    def machine_refusal(self, network: Network) -> None:
        """NetVAE+ has made that check, for all its parts."""

    @classmethod
    def can_diverge(cls) -> bool:
        return False

    def _scaler(self, network: Network) -> Scaler:
        """Words alone. Measurements come in through the guide, where those that are noise have been cut down."""
        return replace(self.scaler, real_columns=np.empty(0, int), vector_columns=np.empty(0, int))

    def _input_blocks(self, links: sparse.csr_array, attributes: Matrix) -> list[Matrix]:
        return [attributes, self.guide]

    def _extended(self, first_layer: np.ndarray, growth: Growth) -> np.ndarray:
        return first_layer

    def _default_steps(self, network: Network) -> int:
        """One epoch fills the table of memberships. With no words to decode, there are only the modules to learn."""
        if len(self.scaler.word_columns):
            return super()._default_steps(network)
        return max(MIN_STEPS, math.ceil(network.n_nodes / self._batch_size(network)))

    def _batch_size(self, network: Network) -> int:
        """A large network's epochs are taken in few steps, as only a large batch can be shared among cores."""
        rows = network.n_nodes
        if rows > FULL_EFFORT_NODES and len(self.scaler.word_columns):
            rows = max(rows, min(3 * rows, ENOUGH_ROWS))
        return int(np.clip(rows // STEPS, BATCH, MAX_BATCH))
