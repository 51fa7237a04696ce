"""Train, explore, compare and explain network embeddings."""

from netemb.core.errors import InputError, InputWarning, NetembError, StorageError, TrainingError
from netemb.core.network import Network
from netemb.datasets.kept import keep
from netemb.datasets.loading import inspect, load
from netemb.datasets.synthetic import planted
from netemb.evaluation.reconstruction import precision_at_k
from netemb.models import MODELS
from netemb.models.base import Model
from netemb.models.influence.model import InfluenceModel
from netemb.models.netvae.model import NetVAE
from netemb.models.netvae.ovae import OVAE
from netemb.models.netvae.plus import NetVAEPlus
from netemb.models.parameters import parameter
from netemb.runs.api import Run, import_run, open_run, split, train

__all__ = [
    "MODELS",
    "OVAE",
    "InfluenceModel",
    "InputError",
    "InputWarning",
    "Model",
    "NetVAE",
    "NetVAEPlus",
    "NetembError",
    "Network",
    "Run",
    "StorageError",
    "TrainingError",
    "import_run",
    "inspect",
    "keep",
    "load",
    "open_run",
    "parameter",
    "planted",
    "precision_at_k",
    "split",
    "train",
]
