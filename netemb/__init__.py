"""Train, explore, compare and explain network embeddings."""

from netemb.analysis.reconstruction import precision_at_k
from netemb.data.kept import keep
from netemb.data.loading import inspect, load
from netemb.data.synthetic import planted
from netemb.errors import InputError, NetembError, StorageError, TrainingError
from netemb.models import MODELS
from netemb.models.influence.model import InfluenceModel
from netemb.models.netvae import NetVAE
from netemb.models.netvae_plus import NetVAEPlus
from netemb.models.ovae import OVAE
from netemb.network import Network
from netemb.runs.api import Run, open_run, train

__all__ = [
    "MODELS",
    "OVAE",
    "InfluenceModel",
    "InputError",
    "NetVAE",
    "NetVAEPlus",
    "NetembError",
    "Network",
    "Run",
    "StorageError",
    "TrainingError",
    "inspect",
    "keep",
    "load",
    "open_run",
    "planted",
    "precision_at_k",
    "train",
]
