"""The registry. Adding a model is one file and one line here."""

from netemb.core.errors import unknown
from netemb.models.base import Model
from netemb.models.baselines.block_lda import BlockLDA
from netemb.models.baselines.boosting import Boosting
from netemb.models.baselines.deepwalk import DeepWalk, Node2Vec
from netemb.models.baselines.gcn import GCN, NGCN
from netemb.models.baselines.grarep import GraRep
from netemb.models.baselines.label_propagation import LabelPropagation
from netemb.models.baselines.label_propagation import propagated as propagated
from netemb.models.baselines.leiden import Leiden
from netemb.models.baselines.line import LINE
from netemb.models.baselines.sci import SCI
from netemb.models.baselines.sdne import SDNE
from netemb.models.baselines.sne import SNE
from netemb.models.baselines.svd import SVD
from netemb.models.baselines.tadw import TADW
from netemb.models.baselines.tlsc import TLSC
from netemb.models.baselines.tridnr import TriDNR
from netemb.models.baselines.vgae import ARVGA, VGAE
from netemb.models.influence.model import InfluenceModel
from netemb.models.netvae.model import NetVAE
from netemb.models.netvae.ovae import OVAE
from netemb.models.netvae.plus import NetVAEPlus
from netemb.models.outside import is_outside, stand_in

MODELS: dict[str, type[Model]] = {
    "netvae-plus": NetVAEPlus,
    "netvae": NetVAE,
    "ovae": OVAE,
    "influence": InfluenceModel,
    "svd": SVD,
    "deepwalk": DeepWalk,
    "node2vec": Node2Vec,
    "line": LINE,
    "grarep": GraRep,
    "sdne": SDNE,
    "tadw": TADW,
    "vgae": VGAE,
    "arvga": ARVGA,
    "tridnr": TriDNR,
    "sne": SNE,
    "leiden": Leiden,
    "block-lda": BlockLDA,
    "sci": SCI,
    "tlsc": TLSC,
    "label-propagation": LabelPropagation,
    "boosting": Boosting,
    "gcn": GCN,
    "ngcn": NGCN,
}

# What the pages and the command offer first.
DEFAULT_MODEL, DEFAULT_TRACEABLE = "netvae", "influence"
FEATURED_MODELS = ("netvae-plus", DEFAULT_MODEL, "ovae")
# Compare sets the default model against the first of these that takes the network.
DEFAULT_RIVALS = ("ovae", "svd")


def model_class(key: str) -> type[Model]:
    """Of a model from outside, there is only a stand-in."""
    if is_outside(key):
        return stand_in(key)
    if key not in MODELS:
        raise unknown("model", key, MODELS)
    return MODELS[key]
