"""Training and applying as jobs, with what a page needs to show them live."""

import time
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np

from netemb.core.budget import LARGE_NETWORK
from netemb.core.errors import AmbiguousInput, InputError
from netemb.core.network import Network
from netemb.core.resources import free_memory
from netemb.core.sampling import sample
from netemb.evaluation.scores import Score
from netemb.jobs.worker import SAVING, Job
from netemb.maps.projections import aligned, project
from netemb.models.base import Step
from netemb.runs.applying import apply, fitted_model
from netemb.runs.importing import Import
from netemb.runs.remote import PREVIEW_NODES, PREVIEW_SECONDS, run_on_cluster
from netemb.runs.result import Record
from netemb.runs.runner import Scoring, run
from netemb.runs.source import Source
from netemb.runs.spec import Spec
from netemb.runs.store import Store

# Light runs go side by side, as each leaves cores idle.
LANES = 3
# Gives a network and its report's warnings, from how an earlier version of it was read.
LaterNetwork = Callable[[Mapping[str, Any]], tuple[Network, list[str]]]


class TrainingJob(Job):
    """preview: positions of the `preview_nodes`. scores: those so far, once the fit has ended."""

    def __init__(
        self, spec: Spec, network: Network, source: Source, store: Store, scheduler: str | None = None
    ) -> None:
        super().__init__(spec.id, f"{spec.title} on {source.name}")
        self.spec, self.source, self.store, self.scheduler = spec, source, store, scheduler
        self.is_light = network.n_nodes <= LARGE_NETWORK and 2 * LANES * spec.build().memory(network) < free_memory(
            network
        )
        self.network: Network | None = network
        self.losses: list[dict[str, float]] = []
        self.scores: dict[str, Score] | None = None
        self.preview_nodes = sample(network.n_nodes, PREVIEW_NODES)
        self.preview: np.ndarray | None = None
        self._previewed = -np.inf

    def work(self) -> None:
        assert self.network is not None
        self.stage = "Preparing"
        runner = partial(run_on_cluster, self.scheduler) if self.scheduler else run
        result = runner(self.spec, self.network, self.source, self._hear)
        self.checkpoint()
        self.stage = SAVING
        self.store.save_or_hold(result, self.network)

    def release(self) -> None:
        self.network, self.losses, self.preview = None, [], None

    def _hear(self, step: Step) -> None:
        self.checkpoint()
        if step.losses:
            self.losses.append(dict(step.losses))
        if step.embed and (step.done == 1 or time.monotonic() - self._previewed > PREVIEW_SECONDS):
            positions = project(step.embed(self.preview_nodes), "PCA")
            # PCA's axes can flip between steps, which would make the picture jump.
            self.preview = positions if self.preview is None else aligned(positions, self.preview)
            self._previewed = time.monotonic()
        if isinstance(step, Scoring):
            self.scores = (self.scores or {}) | dict(step.scores)
        self.stage, self.done = "Training" if self.scores is None else "Scoring", step.done


class ApplyingJob(Job):
    """run_id: of the outcome, once there is one."""

    def __init__(self, record: Record, read: LaterNetwork, source: Source, store: Store) -> None:
        super().__init__(f"apply-{record.id}", f"{record.spec.title} to {source.name}")
        self.record, self.source, self.store = record, source, store
        self.read: LaterNetwork | None = read
        self.run_id: str | None = None
        self.warnings: list[str] = []

    def work(self) -> None:
        assert self.read is not None
        self.stage = "Reading"
        earlier, network = self.store.result(self.record.id), self.store.network(self.record.spec.network)
        later, self.warnings = self.read(fitted_model(earlier).reading)
        self.stage, self.done = "Applying", 0.3
        result, later = apply(earlier, network, later, self.source, self.checkpoint)
        self.stage = SAVING
        self.store.save_or_hold(result, later)
        self.run_id = result.record.id

    def release(self) -> None:
        self.read = None


class ImportingJob(Job):
    """run_ids: of the seeds that are stored."""

    def __init__(self, wanted: Import, network: Network, source: Source, store: Store) -> None:
        super().__init__(f"import-{id(wanted)}", f"{wanted.title} on {source.name}")
        self.given: tuple[Import, Network] | None = wanted, network
        self.source, self.store, self.run_ids = source, store, list[str]()

    def work(self) -> None:
        assert self.given is not None
        (wanted, network), self.stage = self.given, "Scoring"
        try:
            for result in wanted.runs(network, self.source, self.checkpoint):
                self.store.save_or_hold(result, network)
                self.run_ids.append(result.record.id)
                self.done = len(self.run_ids) / len(wanted.embeddings)
        except AmbiguousInput as error:
            raise InputError(f"{error.doubt} Choose the order of its rows.") from error

    def release(self) -> None:
        self.given = None
