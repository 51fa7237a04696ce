"""Train, explore, compare and explain network embeddings."""

from netemb.analysis.reconstruction import precision_at_k
from netemb.data.loading import load
from netemb.errors import InputError, NetembError, StorageError, TrainingError
from netemb.models import MODELS
from netemb.models.influence.model import InfluenceModel
from netemb.models.netvae import NetVAE
from netemb.models.ovae import OVAE
from netemb.network import Network

__all__ = [
    "MODELS",
    "OVAE",
    "InfluenceModel",
    "InputError",
    "NetVAE",
    "NetembError",
    "Network",
    "StorageError",
    "TrainingError",
    "load",
    "precision_at_k",
]
