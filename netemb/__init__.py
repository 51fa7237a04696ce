"""Train, explore, compare and explain network embeddings."""

from netemb.core.errors import InputError, InputWarning, NetembError, StorageError, TrainingError
from netemb.core.network import Network
from netemb.datasets.kept import keep
from netemb.datasets.loading import inspect, load
from netemb.datasets.synthetic import planted
from netemb.evaluation.reconstruction import precision_at_k
from netemb.models import MODELS
from netemb.models.influence.model import InfluenceModel
from netemb.models.netvae.model import NetVAE
from netemb.models.netvae.ovae import OVAE
from netemb.models.netvae.plus import NetVAEPlus
from netemb.runs.api import Run, open_run, train

__all__ = [
    "MODELS",
    "OVAE",
    "InfluenceModel",
    "InputError",
    "InputWarning",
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
