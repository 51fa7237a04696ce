"""Maps of runs and networks. Each is worked out once, then kept in memory and on disk."""

import atexit
import threading
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Protocol

import numpy as np
from cachetools import FIFOCache

from netemb.core.archive import read_archive, restored, write_archive
from netemb.core.errors import StorageError
from netemb.core.files import changing
from netemb.core.network import Network
from netemb.core.sampling import sample
from netemb.graph.diffusion import diffused_noise
from netemb.jobs.worker import Job, Worker
from netemb.maps import projections
from netemb.maps.placing import placed
from netemb.maps.process import MapProcess

MAPS_IN_MEMORY = 24
# In every key. Raise it when maps change, and those on disk are made again.
VERSION = 5
Project = Callable[[np.ndarray, str, int], np.ndarray]


class Embedded(Protocol):
    """A run, as far as its maps need it."""

    @property
    def embedding(self) -> np.ndarray: ...

    @property
    def stamp(self) -> str: ...


@dataclass(frozen=True, eq=False)
class Map:
    """positions: (n, 2 or 3). n_fitted: the nodes that the method saw. The rest stand among their neighbours."""

    method: str
    positions: np.ndarray
    n_fitted: int
    trustworthiness: float | None = None


def _positions(rows: np.ndarray, method: str, dimensions: int, project: Project) -> tuple[np.ndarray, int]:
    fitted = sample(len(rows), projections.MAX_FITTED[method])
    positions = project(rows[fitted] if len(fitted) < len(rows) else rows, method, dimensions)
    return placed(rows, fitted, positions).astype(np.float32, copy=False), len(fitted)


def _map(result: Embedded, method: str, dimensions: int, project: Project) -> Map:
    positions, n_fitted = _positions(result.embedding, method, dimensions, project)
    return Map(method, positions, n_fitted, projections.trustworthiness(result.embedding, positions))


def map_now(result: Embedded, method: str) -> Map:
    """For a caller that can wait."""
    if method != "UMAP":
        return _map(result, method, 2, projections.project)
    with closing(MapProcess()) as process:
        return _map(result, method, 2, partial(process.project, checkpoint=lambda: None))


class MapJob(Job):
    def __init__(self, key: str, title: str, task: Callable[[Job], None]) -> None:
        super().__init__(key, title)
        self.task = task

    def work(self) -> None:
        self.stage = "Working"
        self.task(self)

    def release(self) -> None:
        self.task = lambda _: None


class Maps:
    """`of_run` and `of_network` give the map if it is ready, and otherwise the job that is making it."""

    def __init__(self, home: Path) -> None:
        self._home, self._process = home, MapProcess()
        self._ready: FIFOCache[str, Map] = FIFOCache(MAPS_IN_MEMORY)
        self._lock, self.worker = threading.Lock(), Worker()
        atexit.register(self._process.close)

    def warm_up(self) -> None:
        """Have UMAP compiled by the time someone asks for it."""
        rows = np.random.default_rng(0).random((50, 4))

        def task(job: Job) -> None:
            self._process.project(rows, "UMAP", 2, job.checkpoint)

        self.worker.submit(MapJob("warm-up", "UMAP", task))

    def pca(self, result: Embedded, dimensions: int = 2) -> Map:
        """Quick enough to need no job."""
        key = self._key(result, "PCA", dimensions)
        return self._ready.get(key) or self._remember(key, _map(result, "PCA", dimensions, projections.project))

    def has(self, result: Embedded, method: str) -> bool:
        return self._key(result, method, 2) in self._ready

    def of_run(self, result: Embedded, method: str, dimensions: int = 2) -> Map | Job:
        if method == "PCA":
            return self.pca(result, dimensions)

        def make(job: Job) -> Map:
            return _map(result, method, dimensions, partial(self._process.project, checkpoint=job.checkpoint))

        return self._obtain(self._key(result, method, dimensions), method, make)

    def of_network(self, network: Network) -> Map | Job:
        """A layout from the links alone."""
        key = f"{network.hash}-layout-{VERSION}"
        if network.n_nodes <= projections.MAX_SPRING_NODES and key not in self._ready:
            self._remember(key, Map("Layout", projections.spring_layout(network.links), network.n_nodes))

        def make(job: Job) -> Map:
            # The sparser the sample, the further the noise must spread before any two of its nodes agree.
            steps = 6 + round(5 * np.log(max(1, network.n_nodes / projections.MAX_FITTED["UMAP"])))
            rows = diffused_noise(network.links, 48, np.random.default_rng(0), steps)
            return Map(
                "Layout", *_positions(rows, "UMAP", 2, partial(self._process.project, checkpoint=job.checkpoint))
            )

        return self._obtain(key, "The network's layout", make)

    @staticmethod
    def _key(result: Embedded, method: str, dimensions: int) -> str:
        return f"{result.stamp}-{method}-{dimensions}-{VERSION}"

    def _remember(self, key: str, found: Map) -> Map:
        with self._lock:
            self._ready[key] = found
        return found

    def _obtain(self, key: str, title: str, make: Callable[[Job], Map]) -> Map | Job:
        # The job is looked up first, as one that ends meanwhile has left its map by then.
        job, path = self.worker.job(key), self._home / "maps" / f"{key}.npz"
        if found := self._ready.get(key):
            return found
        with suppress(StorageError):
            return self._remember(key, restored(Map, read_archive(path)))

        def task(job: Job) -> None:
            made = self._remember(key, make(job))
            with suppress(StorageError), changing(self._home):
                write_archive(path, vars(made))

        return job or self.worker.submit(MapJob(key, title, task))
