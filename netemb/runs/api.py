"""Runs from Python: train one, or open a stored one, and then explain, apply or export it."""

import os
import warnings
from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from netemb.core.errors import InputError, InputWarning, unknown
from netemb.core.files import atomic_file, check_output
from netemb.core.network import Network
from netemb.datasets.loading import name_of, read_and_warn
from netemb.evaluation.community_table import Describer
from netemb.evaluation.review import Review, review
from netemb.evaluation.scores import Score
from netemb.evaluation.self_check import SelfCheck
from netemb.evaluation.splits import Split
from netemb.io.exports import formats as exports
from netemb.io.exports.tables import spreadsheet_csv
from netemb.io.readers.content import File
from netemb.io.readers.joining import IN_ORDER
from netemb.io.readers.options import ReadOptions
from netemb.maps.cache import map_now
from netemb.maps.projections import MAX_FITTED
from netemb.models import DEFAULT_MODEL, MODELS, model_class
from netemb.models.base import Model
from netemb.models.outputs import Predictions
from netemb.models.outputs.explainer import Explainer
from netemb.models.outputs.traces import Trace
from netemb.models.outside import OWN, edition_of, outside_key, own_settings
from netemb.runs.applying import apply, fitted_model
from netemb.runs.changes import Changes
from netemb.runs.communities import RunCommunities, decisions
from netemb.runs.exporting import RunExporter
from netemb.runs.folder import RUN_FILES, read_folder
from netemb.runs.importing import Import
from netemb.runs.predictions import explainer, named, own_links, scored_predictions, trace_table
from netemb.runs.report import case_report
from netemb.runs.result import Result
from netemb.runs.reviewing import reviewed_spec
from netemb.runs.runner import run
from netemb.runs.source import Source
from netemb.runs.spec import Spec
from netemb.runs.split_files import zipped_splits
from netemb.runs.store import Store

EXPORTS = (*exports.FORMATS, "trace", "report", "split")


@dataclass(frozen=True)
class Run:
    """A fitted and scored model, with its network of n nodes. An output that the model does not give is None."""

    result: Result
    network: Network
    # The files that it was opened or trained from, which no export may replace.
    inputs: tuple[Path, ...] = ()

    def __repr__(self) -> str:
        return f"Run({self.id}: {self.result.record.title}; {self.network.summary})"

    @property
    def id(self) -> str:
        return self.result.record.id

    @property
    def embedding(self) -> np.ndarray | None:
        """(n, d) float32, in the order of `network.names`."""
        return self.result.embedding if self.result.outputs.embedding else None

    @cached_property
    def _communities(self) -> RunCommunities:
        return RunCommunities(self.result, self.network)

    @property
    def communities(self) -> np.ndarray:
        """(n,) integers, found without labels or a given count."""
        return self._communities.found

    def regroup(self, count: int | str) -> np.ndarray:
        """(n,) integers: exactly `count` communities, or "coarser" or "finer" ones, with no training.

        >>> len(set(netemb.train("karate", "netvae-plus").regroup(4)))
        4
        """
        return self._communities.members(count)

    def community_table(self, count: int | str | None = None) -> pd.DataFrame:
        """community, name, nodes, cohesion, set_apart_by, central, links_to. `count` is as for `regroup`."""
        return Describer(self.network).table(self._communities.members(count))

    @property
    def notes(self) -> list[str]:
        """What the run decided by itself, in words."""
        return decisions(self.result)

    @cached_property
    def _scored(self) -> Predictions:
        return scored_predictions(self.result, self.network)[0]

    @cached_property
    def _explainer(self) -> Explainer:
        return explainer(self.result, self.network)

    @property
    def predictions(self) -> pd.DataFrame | None:
        """node, known, predicted, probability. With one class known the last two are blank, and `influence` ranks."""
        if not self.result.record.has("predictions"):
            return None
        table = named(self._scored.table(self.network.names), self.network)
        return table.reindex(columns=[*dict.fromkeys(["node", "known", "predicted", "probability", *table.columns])])

    @property
    def reliability(self) -> pd.DataFrame | None:
        """model, probability, observed, cases: the self-check's reliability chart, for this model and its rival."""
        if not (check := SelfCheck.of(self.result.outputs.predictions)) or not (found := check.reliabilities()):
            return None
        return pd.concat(found, names=["model"]).reset_index("model").reset_index(drop=True)

    @property
    def importances(self) -> pd.DataFrame:
        """column, importance: how much each column of the profiles mattered overall."""
        return self._explainer.importances

    @property
    def scores(self) -> dict[str, Score]:
        return self.result.record.scores

    @property
    def changes(self) -> Changes | None:
        """For a run that `apply` made: `new_nodes`, `removed_nodes` and `flipped`. Print it for a summary."""
        return self.result.changes

    def apply(self, network: Any, /, nodes: Any = None, **options: Any) -> "Run":
        """The run for a later version of its network, in that version's order of nodes, with no training.

        network, nodes, options: a Network, or what `load` takes. Files are read as this run's were.
        If this run is in the store, so is the one returned.

        >>> later = run.apply("this-week.csv", nodes="accounts.csv")
        >>> later.predictions, later.changes.flipped
        """
        reading, kind = fitted_model(self.result).reading, model_class(self.result.record.spec.model)
        data = {name: options.pop(name) for name in kind.data_arguments() if name in options}
        later, source = _prepared(kind(**data), network, nodes, options, reading)[1:]
        applied = Run(*apply(self.result, self.network, later, source), (*self.inputs, *_paths(network, nodes)))
        if Store().record(self.id):
            applied.save()
        return applied

    def save(self) -> None:
        """Put it in the store, where the dashboard finds it."""
        Store().save(self.result, self.network)

    def explain(self, node: object, exact: bool = False) -> Trace:
        return self._explainer.explain(node, exact)

    def links_of(self, node: object) -> pd.DataFrame:
        """The node's own links, the latest first: direction, node, its known label, weight, time, type."""
        return own_links(self.network, self.network.index(node), self._scored).reset_index(drop=True)

    def review(self, cases: int | None = None, base_rate: float | None = None, label: str | None = None) -> Review:
        """The `precision` and `recall` to expect among the `cases` likeliest unknown nodes. Print it for a sentence.

        base_rate: the class's share of the unknown nodes. Without it the known labels count as a fair sample.
        label: the class to look for, by default the one that the self-check scores.
        """
        return review(self._scored, cases, base_rate, label)

    def with_labels(self, labels: Mapping[str, str]) -> "Run":
        """This run trained again, with these {node: class} known too. A ranking stays one."""
        spec = reviewed_spec(self.result, self.network, labels)
        return replace(self, result=run(spec, self.network, self.result.record.source))

    def export(
        self,
        format: str,
        path: str | os.PathLike[str],
        projection: str = "PCA",
        node: object = None,
        count: int | str | None = None,
    ) -> str:
        """Write one of EXPORTS, and return a sentence on how it wrote names. A trace or report needs its `node`.

        count: of the communities, in the formats that hold them, as for `regroup`.
        """
        if format not in EXPORTS:
            raise unknown("format", format, EXPORTS)
        check_output(Path(path), [*self.inputs, *self.result.record.source.files])
        methods = {method.casefold().replace("-", ""): method for method in MAX_FITTED}
        if (method := methods.get(projection.casefold().replace("-", ""))) is None:
            raise unknown("projection", projection, MAX_FITTED)
        if format in ("trace", "report") and node is None:
            raise InputError(f"Say which node's {format} to export.")
        if format == "trace":
            content, names = (
                spreadsheet_csv(trace_table(self.explain(node, exact=True), self.network)),
                exports.TRACE_NAMES,
            )
        elif format == "split":
            spec = self.result.record.spec
            if spec.applied_from and spec.split != Split():
                raise InputError("An applied run has no split of its own. Export that of the run that it came from.")
            content, names = zipped_splits(self.network, spec.split, [spec.seed]), "Names are exact."
        elif format == "report":
            content, names = (
                case_report(self.result, self.network, self.explain(node, exact=True), self.importances),
                "Names are exact.",
            )
        else:
            chosen = exports.FORMATS[format]
            if not self.result.record.has(chosen.needs):
                self.result.needs(None, str(chosen.needs))
            if reason := chosen.refusal(self.network):
                raise InputError(reason)
            exporter = RunExporter(self.result, self.network, lambda: map_now(self.result, method), count)
            content, names = chosen.write(exporter), chosen.names
        with atomic_file(Path(path)) as file:
            file.write(content)
        return names


def train(
    network: Any,
    model: str | type[Model] | Model = DEFAULT_MODEL,
    seed: int | None = None,
    known: float | None = None,
    hold_out_links: bool = False,
    *,
    n_jobs: int | None = None,
    **parameters: Any,
) -> Run:
    """Train and score a model on a Network, or on anything that `load` takes.

    model: a key of MODELS, or a Model or its class, which may be your own. `parameters` are its settings.
    seed: 0 by default.
    known: the share of the labels that the model may see. hold_out_links: whether to hide 15% of the links.
    n_jobs: the cores to use, by default all that the process may. It changes no result.

    >>> netemb.train("calls", "influence", known=0.1).scores["roc_auc"].value
    """
    seeds: set[Any] = {seed, parameters.pop("random_state", None)} - {None}
    if len(seeds) > 1:
        raise InputError("seed and random_state are one setting. Give one of them.")
    if isinstance(model, Model):
        seeds, made = seeds or {model.random_state} - {None}, copy(model).set_params(**parameters)
    elif isinstance(model, str) or (isinstance(model, type) and issubclass(model, Model)):
        made = (model_class(model) if isinstance(model, str) else model)(**parameters)
    else:
        raise InputError(f"model must be a key such as 'netvae', or a subclass of netemb.Model, not {model!r}.")
    given, whole, source = _prepared(made, network, None, {})
    seed, split = seeds.pop() if seeds else 0, Split(known, hold_out_links)
    if key := next((key for key, kind in MODELS.items() if kind is type(given)), None):
        spec, outside = Spec.of(whole, key, given.settings(), split, seed), None
    else:
        outside, given.random_state = given, seed
        key, settings = outside_key(OWN, given.title), tuple(sorted(own_settings(given).items()))
        spec = Spec(whole.hash, key, settings, split, int(seed), 1, edition=edition_of(type(given)))
    return Run(run(spec, whole, source, n_jobs=n_jobs, outside=outside), whole, _paths(network))


def import_run(
    network: Any,
    embedding: Any,
    name: str | None = None,
    seed: int | None = None,
    known: float | None = None,
    hold_out_links: bool = False,
    *,
    order: str | None = None,
    similarity: str = "cosine",
) -> Any:
    """A scored Run from an embedding that was made elsewhere; or from a list of them, a list of Runs, one a seed.

    embedding: a table, word2vec text, .npy or .npz file; an array, a DataFrame or a dict. It is joined by name.
    known, hold_out_links, seed: those of the `split` that it was trained on.
    order: of rows without names: "network" or "sorted". similarity: what ranks held-out links: "cosine" or "dot".

    >>> netemb.import_run("karate", "vectors.csv", name="mine").save()
    """
    several = isinstance(embedding, list | tuple) and all(
        isinstance(item, str | os.PathLike | Mapping) or getattr(item, "ndim", 0) == 2 for item in embedding
    )
    given = [*embedding] if several else [embedding]
    items = [File.at(*_paths(item)) if _paths(item) else item for item in given]
    wanted = Import(items, name, Split(known, hold_out_links), seed, order, similarity)
    whole, source = _prepared(Model(), network, None, {})[1:]
    runs = [Run(result, whole, _paths(network, *given)) for result in wanted.runs(whole, source)]
    if notes := [*dict.fromkeys(note for found in runs for note in found.result.outputs.notes if note not in IN_ORDER)]:
        warnings.warn("\n".join(notes), InputWarning, stacklevel=2)
    return runs if several else runs[0]


def split(network: Any, seed: int = 0, known: float | None = None, hold_out_links: bool = False) -> Network:
    """What `train` shows a model for these arguments. Train your own on it, and give `import_run` the same ones."""
    return Split(known, hold_out_links).apply(_prepared(Model(), network, None, {})[1], seed).visible


def _prepared(
    model: Model, given: Any, nodes: Any, options: dict[str, Any], reading: Mapping[str, Any] | None = None
) -> tuple[Model, Network, Source]:
    """The model without its data, and the network with them."""
    if not isinstance(given, Network):
        network = read_and_warn(given, nodes, ReadOptions.of(**options), reading, depth=2)
    elif nodes is not None or options:
        raise InputError("A Network is ready as it is, so it takes no node table or reading options.")
    else:
        network = given
    model, whole = model.with_data(network)
    source = Source.named(name) if (name := name_of(network)) else Source("from Python", ())
    # No command can load what was added.
    return model, whole, source if whole is network else Source(source.name, ())


def _paths(*given: Any) -> tuple[Path, ...]:
    return tuple(Path(item).expanduser().absolute() for item in given if isinstance(item, str | os.PathLike))


def open_run(run: str | os.PathLike[str]) -> Run:
    """A stored run by its id, or by the folder that `netemb train` wrote."""
    if Path(run).is_dir():
        return Run(*read_folder(Path(run)), _paths(*(Path(run, name) for name in RUN_FILES)))
    result = Store().result(str(run))
    return Run(result, Store().network(result.record.spec.network))
