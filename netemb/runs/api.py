"""Runs from Python: train one, or open a stored one, and then explain or export it."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from netemb.core.errors import InputError, unknown
from netemb.core.files import atomic_file, check_output
from netemb.core.network import Network
from netemb.datasets.loading import is_name, load
from netemb.evaluation.scores import Score
from netemb.evaluation.splits import Split
from netemb.io.exports import formats as exports
from netemb.io.exports.tables import spreadsheet_csv
from netemb.maps.cache import map_now
from netemb.maps.projections import MAX_NODES
from netemb.models import model_class
from netemb.models.outputs.traces import Trace
from netemb.runs.folder import FILES, read_folder
from netemb.runs.predictions import explainer, trace_table
from netemb.runs.result import Result, Source
from netemb.runs.runner import run
from netemb.runs.spec import Spec
from netemb.runs.store import Store

EXPORTS = (*exports.FORMATS, "trace")


@dataclass(frozen=True)
class Run:
    """A finished run with its network."""

    result: Result
    network: Network
    # The files that it was opened or trained from, which no export may replace.
    inputs: tuple[Path, ...] = ()

    @property
    def id(self) -> str:
        return self.result.record.id

    @property
    def embedding(self) -> np.ndarray:
        return self.result.embedding

    @property
    def scores(self) -> dict[str, Score]:
        return self.result.record.scores

    def save(self) -> None:
        """Put it in the store, where the dashboard finds it."""
        Store().save(self.result, self.network)

    def explain(self, node: object, exact: bool = False) -> Trace:
        return explainer(self.result, self.network).explain(node, exact)

    def export(self, format: str, path: str | os.PathLike[str], projection: str = "PCA", node: object = None) -> str:
        """Write one of EXPORTS, and return a sentence on how it wrote the names. A trace needs its `node`."""
        if format not in EXPORTS:
            raise unknown("format", format, EXPORTS)
        check_output(Path(path), [*self.inputs, *self.result.record.source.files])
        methods = {method.casefold().replace("-", ""): method for method in MAX_NODES}
        if (method := methods.get(projection.casefold().replace("-", ""))) is None:
            raise unknown("projection", projection, MAX_NODES)
        if format == "trace":
            if node is None:
                raise InputError("Say which node's trace to export.")
            content, names = spreadsheet_csv(trace_table(self.explain(node, exact=True))), exports.TRACE_NAMES
        else:
            chosen = exports.FORMATS[format]
            if chosen.needs not in self.result.arrays:
                raise InputError(f"{self.result.record.spec.title} makes no predictions. Train the influence model.")
            if reason := chosen.refusal(self.network):
                raise InputError(reason)
            exporter = exports.Exporter(self.result, self.network, lambda: map_now(self.result, method))
            content, names = chosen.write(exporter), chosen.names
        with atomic_file(Path(path)) as file:
            file.write(content)
        return names


def train(
    network: Any,
    model: str = "netvae",
    seed: int | None = None,
    known: float | None = None,
    hold_out_links: bool = False,
    **parameters: Any,
) -> Run:
    """Train and score a model on a Network, or on anything that `load` takes."""
    source = Source.named(network) if is_name(network) else Source("from Python", ())
    inputs = (Path(network).expanduser().absolute(),) if isinstance(network, str | os.PathLike) else ()
    network = network if isinstance(network, Network) else load(network)
    seeds = {seed, parameters.pop("random_state", None)} - {None}
    if len(seeds) > 1:
        raise InputError("seed and random_state are one setting. Give one of them.")
    given, whole = model_class(model)(**parameters).with_data(network)
    if whole is not network:
        # No command can load what was added.
        network, source = whole, Source(source.name, ())
    spec = Spec.of(network, model, given.settings(), Split(known, hold_out_links), seeds.pop() if seeds else 0)
    return Run(run(spec, network, source), network, inputs)


def open_run(run: str | os.PathLike[str]) -> Run:
    """A stored run by its id, or by the folder that `netemb train` wrote."""
    if Path(run).is_dir():
        return Run(
            *read_folder(Path(run)), tuple(Path(run, name).absolute() for name in FILES if name != "embedding.csv")
        )
    result = Store().result(str(run))
    return Run(result, Store().network(result.record.spec.network))
