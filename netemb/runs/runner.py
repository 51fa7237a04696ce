"""run(spec): the one call behind the pages and the command."""

import platform
import time
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import cache
from importlib.metadata import version

import numpy as np

from netemb.core.cores import on_cores
from netemb.core.errors import TrainingError
from netemb.core.network import Network
from netemb.evaluation.communities import Regions
from netemb.evaluation.protocol import evaluate
from netemb.evaluation.scores import Score
from netemb.evaluation.splits import Parts
from netemb.features.schema import Schema
from netemb.models.base import Listener, Model, Step
from netemb.runs.result import Fitted, Record, Result
from netemb.runs.source import Source
from netemb.runs.spec import Spec

LIBRARIES = ("netemb", "numpy", "scipy", "scikit-learn", "torch", "numba")


@cache
def library_versions() -> dict[str, str]:
    return {"python": platform.python_version()} | {name: version(name) for name in LIBRARIES}


@dataclass(frozen=True)
class Scoring(Step):
    """A report from after the fit: with the scores so far."""

    scores: Mapping[str, Score] = field(default_factory=dict)


def run(
    spec: Spec,
    network: Network,
    source: Source,
    listener: Listener = lambda _: None,
    n_jobs: int | None = None,
    outside: Model | None = None,
) -> Result:
    """Split, fit and score. The listener hears each training Step, and a Scoring before and after each stage.

    outside: the model, where it is not one of netemb's.
    """
    assert spec.can_be_trained or outside
    losses = defaultdict(list)

    def remember(step: Step) -> None:
        for name, value in step.losses.items():
            losses[name].append(value)
        listener(step)

    parts, model = spec.split.apply(network, spec.seed), outside or spec.build()
    model.load_libraries()
    with on_cores(n_jobs):
        start = time.perf_counter()
        model.fit(parts.visible, listener=remember)
        result = scored(spec, source, model, parts, time.perf_counter() - start, listener)

    fitted, (reads_attributes, layers) = None, model.inputs(parts.visible)
    if not (outside or model.apply_refusal()):
        schema = Schema.of(parts.visible.blocks if reads_attributes else [])
        fitted = Fitted(network.reading, schema, layers, model.state_)
    return replace(result, losses={name: np.array(row, np.float32) for name, row in losses.items()}, fitted=fitted)


def scored(
    spec: Spec,
    source: Source,
    model: Model,
    parts: Parts,
    seconds: float,
    listener: Listener,
    regions: Regions | None = None,
) -> Result:
    if not (outputs := model.outputs()).present:
        raise TrainingError(
            f"{model.title} gave nothing. Its _fit must return the embedding, or its outputs something."
        )
    listener(Scoring(1, embed=outputs.embedding.vectors.__getitem__ if outputs.embedding else None))
    scores, evaluation = evaluate(model, outputs, parts, lambda so_far: listener(Scoring(1, scores=so_far)), regions)
    created = datetime.now(UTC).isoformat(timespec="milliseconds")
    record = Record(spec.id, spec, source, scores, outputs.present, seconds, created, library_versions())
    return Result(record, outputs, evaluation, {})
