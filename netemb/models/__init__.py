"""The registry. Adding a model is one file and one line here."""

from netemb.errors import unknown
from netemb.models.base import Model
from netemb.models.influence.model import InfluenceModel
from netemb.models.label_propagation import LabelPropagation
from netemb.models.netvae import NetVAE
from netemb.models.ovae import OVAE

MODELS: dict[str, type[Model]] = {
    "netvae": NetVAE,
    "ovae": OVAE,
    "influence": InfluenceModel,
    "label-propagation": LabelPropagation,
}


def model_class(key: str) -> type[Model]:
    if key not in MODELS:
        raise unknown("model", key, MODELS)
    return MODELS[key]
