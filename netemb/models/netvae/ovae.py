"""OVAE, the ordinary VAE that the NetVAE paper compares with (its section 3.4)."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from netemb.core.network import Network
from netemb.models.netvae.data import TrainingData, as_words
from netemb.models.netvae.variational import VariationalModel
from netemb.models.parameters import parameter


@dataclass(eq=False, repr=False, kw_only=True)
class OVAE(VariationalModel):
    """NetVAE's encoder, prior and budget, with one decoder for the whole row [A, X].

    That row has an entry for every node, so an epoch is n x n by nature.
    """

    title: ClassVar[str] = "OVAE"
    summary: ClassVar[str] = "Decodes links and attributes with one neural network."
    presets: ClassVar[dict[str, dict[str, Any]]] = {"paper": {"kl_weight": 1.0, "structure_weight": 1.0}}
    node_limit: ClassVar[int | None] = 50_000

    # Each pair stands in two rows, so this weighs a pair as NetVAE's default does.
    structure_weight: float = parameter(2.5, "Weight of the links in each row's reconstruction.", 0, 1000)

    def _decoder_outputs(self, network: Network) -> int:
        return network.n_nodes + network.n_attributes

    def _decoder(self, data: TrainingData, random: np.random.Generator) -> Any:
        from netemb.models.netvae.rows import RowDecoder

        parts = {"structure": as_words(data.links), "attributes": data.attributes}
        return RowDecoder(parts, self._decoder_widths(), random)
