"""Maps of runs and networks. Each is worked out once, then kept in memory and on disk."""

import atexit
from collections import OrderedDict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from sklearn.preprocessing import normalize

from netemb.core.archive import read_archive, write_archive
from netemb.core.errors import StorageError
from netemb.core.files import changing
from netemb.core.network import Network
from netemb.core.sampling import sample
from netemb.graph.diffusion import diffused_noise
from netemb.jobs.worker import Job, Worker
from netemb.maps import projections
from netemb.maps.process import MapProcess
from netemb.runs.result import Result
from netemb.runs.store import Store

MAPS_IN_MEMORY = 24
ANCHORS = 5


@dataclass(frozen=True, eq=False)
class Map:
    """Positions for `nodes`: all of them, or a random sample of a large network."""

    method: str
    nodes: np.ndarray
    positions: np.ndarray
    trustworthiness: float | None = None

    def including(self, nodes: np.ndarray, embedding: np.ndarray) -> "Map":
        """With any of these nodes that the sample left out, each put among the drawn nodes nearest to it."""
        extra = np.setdiff1d(nodes, self.nodes)
        if not len(extra):
            return self
        cosines = normalize(embedding[extra]) @ normalize(embedding[self.nodes]).T
        nearest = np.argpartition(-cosines, ANCHORS, axis=1)[:, :ANCHORS]
        positions = np.vstack([self.positions, np.median(self.positions[nearest], axis=1)])
        drawn, order = np.unique(np.append(self.nodes, extra), return_index=True)
        return replace(self, nodes=drawn, positions=positions[order])


def _map(result: Result, method: str, dimensions: int, project: Callable[[np.ndarray, str, int], np.ndarray]) -> Map:
    nodes = sample(len(result.embedding), projections.MAX_NODES[method])
    rows = result.embedding[nodes]
    positions = project(rows, method, dimensions)
    return Map(method, nodes, positions, projections.trustworthiness(rows, positions))


def map_now(result: Result, method: str) -> Map:
    """Worked out in this process, for a caller that can wait."""
    return _map(result, method, 2, projections.project)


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

    def __init__(self, store: Store) -> None:
        self._store, self._process = store, MapProcess()
        self._ready: OrderedDict[str, Map] = OrderedDict()
        self.worker = Worker()
        atexit.register(self._process.close)

    def warm_up(self) -> None:
        """Have UMAP compiled by the time someone asks for it."""
        rows = np.random.default_rng(0).random((50, 4))

        def task(job: Job) -> None:
            self._process.project(rows, "UMAP", 2, job.checkpoint)

        self.worker.submit(MapJob("warm-up", "UMAP", task))

    @property
    def warming_up(self) -> bool:
        return any(job.key == "warm-up" for job in self.worker.active())

    def pca(self, result: Result, dimensions: int = 2) -> Map:
        """Quick enough to need no job."""
        key = self._key(result, "PCA", dimensions)
        if key not in self._ready:
            self._remember(key, _map(result, "PCA", dimensions, projections.project))
        return self._ready[key]

    def of_run(self, result: Result, method: str, dimensions: int = 2) -> Map | Job:
        if method == "PCA":
            return self.pca(result, dimensions)

        def make(job: Job) -> Map:
            return _map(result, method, dimensions, partial(self._process.project, checkpoint=job.checkpoint))

        return self._obtain(self._key(result, method, dimensions), method, make)

    def of_network(self, network: Network) -> Map | Job:
        """A layout from the links alone."""
        key = f"{network.hash}-layout"
        nodes = sample(network.n_nodes, projections.MAX_NODES["UMAP"])
        if network.n_nodes <= projections.MAX_SPRING_NODES and key not in self._ready:
            self._remember(key, Map("Layout", nodes, projections.spring_layout(network.links)))

        def make(job: Job) -> Map:
            # The sparser the sample, the further the noise must spread before any two drawn nodes agree.
            steps = 6 + round(5 * np.log(network.n_nodes / len(nodes)))
            rows = diffused_noise(network.links, 48, np.random.default_rng(0), steps)[nodes]
            return Map("Layout", nodes, self._process.project(rows, "UMAP", 2, job.checkpoint))

        return self._obtain(key, "The network's layout", make)

    @staticmethod
    def _key(result: Result, method: str, dimensions: int) -> str:
        """With the run's time, as one that is trained again can come out differently."""
        return f"{result.record.id}-{method}-{dimensions}-{''.join(filter(str.isdigit, result.record.created))}"

    def _remember(self, key: str, found: Map) -> Map:
        self._ready[key] = found
        while len(self._ready) > MAPS_IN_MEMORY:
            self._ready.popitem(last=False)
        return found

    def _obtain(self, key: str, title: str, make: Callable[[Job], Map]) -> Map | Job:
        # The job is looked up first, as one that ends meanwhile has left its map by then.
        job, path = self.worker.job(key), self._store.path("maps", key)
        if found := self._ready.get(key):
            return found
        with suppress(StorageError):
            header, arrays = read_archive(path)
            return self._remember(key, Map(**header, **arrays))

        def task(job: Job) -> None:
            made = self._remember(key, make(job))
            with suppress(StorageError), changing(self._store.folder):
                header = {"method": made.method, "trustworthiness": made.trustworthiness}
                write_archive(path, header, {"nodes": made.nodes, "positions": made.positions})

        return job or self.worker.submit(MapJob(key, title, task))
