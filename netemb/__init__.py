"""Train, explore, compare and explain network embeddings."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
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

# A name is imported on first use, and the lightest homes are tried first. Reading a file need not wait for the models.
_HOMES = (
    "core.errors",
    "core.network",
    "datasets.synthetic",
    "datasets.kept",
    "datasets.loading",
    "models",
    "models.parameters",
    "runs.api",
    "evaluation.reconstruction",
)


def __getattr__(name: str) -> Any:
    for home in _HOMES if name in __all__ else ():
        if hasattr(module := import_module(f"netemb.{home}"), name):
            return globals().setdefault(name, getattr(module, name))
    raise AttributeError(f"module 'netemb' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
