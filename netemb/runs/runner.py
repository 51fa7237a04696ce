"""run(spec): the one call behind the pages and the command."""

import platform
import time
from collections import defaultdict
from datetime import UTC, datetime
from functools import cache
from importlib.metadata import version

import numpy as np

from netemb.core.network import Network
from netemb.evaluation.protocol import evaluate
from netemb.models.base import Listener, Step
from netemb.runs.result import Record, Result, Source
from netemb.runs.spec import Spec

LIBRARIES = ("netemb", "numpy", "scipy", "scikit-learn", "torch", "numba")


@cache
def library_versions() -> dict[str, str]:
    return {"python": platform.python_version()} | {name: version(name) for name in LIBRARIES}


def run(spec: Spec, network: Network, source: Source, listener: Listener = lambda _: None) -> Result:
    """Split, fit and score. The listener hears each training step, and Step(1) between scoring stages."""
    losses = defaultdict(list)

    def remember(step: Step) -> None:
        for name, value in step.losses.items():
            losses[f"loss_{name}"].append(value)
        listener(step)

    parts = spec.split.apply(network, spec.seed)
    model = spec.build()
    model.load_libraries()
    start = time.perf_counter()
    model.fit(parts.visible, remember)
    seconds = time.perf_counter() - start

    evaluation = evaluate(model, parts, lambda: listener(Step(1)))
    created = datetime.now(UTC).isoformat(timespec="milliseconds")
    record = Record(spec.id, spec, source, evaluation.scores, seconds, created, library_versions())
    history = {name: np.array(values, np.float32) for name, values in losses.items()}
    return Result(record, {"embedding": model.embedding_} | model.details() | evaluation.arrays | history)
