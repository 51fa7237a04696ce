"""The review loop: the same run again, with the labels that a review found."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from netemb.core.errors import InputError
from netemb.core.network import Network
from netemb.evaluation.splits import Split
from netemb.models import model_class
from netemb.runs.result import Result
from netemb.runs.spec import Spec

CLEARED = "cleared"


def cleared_class(classes: Sequence[str], sought: str) -> str:
    """What a node is that is not of the sought class."""
    others = [name for name in classes if name != sought]
    return others[0] if len(others) == 1 else CLEARED


def reviewed_spec(result: Result, network: Network, marks: Mapping[str, str]) -> Spec:
    if not isinstance(marks, Mapping) or any(label is None for label in marks.values()):
        raise InputError("Give the labels as a dict from each node's name to its class.")
    spec, found = result.record.spec, result.predictions
    if spec.origin:
        raise InputError(f"{spec.title} was made outside netemb, so it cannot be trained again here.")
    split, rules = spec.split, model_class(spec.model).parameters()
    parameters = {name: value for name, value in spec.parameters if name in rules}
    # A few cleared nodes are no sample of the rest: set against them alone, nearly every node would be flagged.
    if found.ranked_class is not None and "ranked_class" in rules:
        parameters["ranked_class"] = found.classes[found.ranked_class]
    if spec.applied_from:
        known = ((network.names[node], found.classes[found.seen[node]]) for node in np.flatnonzero(found.seen >= 0))
        split = Split(column=split.column, given=tuple(sorted(known)))
    added = dict(split.added) | {network.names[network.index(name)]: str(label) for name, label in marks.items()}
    return Spec.of(network, spec.model, parameters, replace(split, added=tuple(sorted(added.items()))), spec.seed)
