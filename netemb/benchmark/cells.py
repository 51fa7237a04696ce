"""Running a grid's cells: side by side on this computer's cores, or on a Dask cluster."""

import json
import queue
import threading
from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import asdict, dataclass
from functools import lru_cache

import numpy as np

from netemb.core.archive import restored
from netemb.core.cores import job_count
from netemb.core.network import Network
from netemb.core.resources import stated_memory, unused_memory
from netemb.jobs.cluster import map_on_cluster
from netemb.jobs.helper import Helper
from netemb.jobs.worker import Cancelled
from netemb.models import model_class
from netemb.runs.remote import attempt, packed_network, run_packed, unpacked_outcome
from netemb.runs.result import Result
from netemb.runs.source import Source
from netemb.runs.spec import Spec

# A helper takes a few seconds to start, which a grid that ends this soon would never gain back.
HEAD_START_SECONDS = 0.5
POLL_SECONDS = 0.05


@dataclass(frozen=True)
class Cell:
    spec: Spec
    network: Network
    source: Source


# Each cell with its result, or the reason that it has none.
Outcomes = Generator[tuple[Cell, Result | str], None, None]


def run_here(cells: Sequence[Cell], checkpoint: Callable[[], None], n_jobs: int | None = None) -> Outcomes:
    """As many at a time as there are cores and memory for: one in this process, and each other in a helper."""
    cores, need = job_count(n_jobs), max((cell.spec.build().memory(cell.network) for cell in cells), default=1)
    on_gpu = any(dict(cell.spec.parameters).get("device") == "cuda" for cell in cells)
    count = 1 if on_gpu else max(1, min(cores, len(cells), (stated_memory() or unused_memory()) // need))
    lanes = _Lanes(deque(cells), cores, count)
    with ThreadPoolExecutor(count) as threads:
        running = [threads.submit(lanes.here), *(threads.submit(lanes.in_helper) for _ in range(count - 1))]
        try:
            for _ in cells:
                while True:
                    checkpoint()
                    for lane in running:
                        if lane.done():
                            lane.result()
                    with suppress(queue.Empty):
                        ended = lanes.ended.get(timeout=POLL_SECONDS)
                        break
                yield ended
        finally:
            lanes.closed.set()


class _Lanes:
    def __init__(self, waiting: deque[Cell], cores: int, count: int) -> None:
        self.waiting, self.cores, self.share, self.helping = waiting, cores, cores // count, list[Helper]()
        self.ended, self.closed = queue.SimpleQueue[tuple[Cell, Result | str]](), threading.Event()
        self.packed = lru_cache(maxsize=2)(packed_network)

    def _checkpoint(self, *_: object) -> None:
        if self.closed.is_set():
            raise Cancelled

    def _cells(self) -> Generator[Cell, None, None]:
        with suppress(IndexError):
            while not self.closed.is_set():
                yield self.waiting.popleft()

    def here(self) -> None:
        for cell in self._cells():
            # The last cells take the cores that the helpers leave.
            n_jobs = self.cores - self.share * len(self.helping) if self.waiting else self.cores
            self.ended.put((cell, attempt(cell.spec, cell.network, cell.source, self._checkpoint, n_jobs)))

    def in_helper(self) -> None:
        if self.closed.wait(HEAD_START_SECONDS) or not (models := {cell.spec.model for cell in self.waiting.copy()}):
            return
        with closing(Helper()) as helper:
            self.helping.append(helper)
            if helper.call(_get_ready, self._checkpoint, models=sorted(models)) is not None:
                for cell in self._cells():
                    self.ended.put((cell, self._ask(helper, cell)))
            self.helping.remove(helper)

    def _ask(self, helper: Helper, cell: Cell) -> Result | str:
        request = json.dumps([cell.spec.to_json(), asdict(cell.source), self.share if self.waiting else self.cores])
        network = np.frombuffer(self.packed(cell.network), np.uint8)
        if (answer := helper.call(_answer, self._checkpoint, request=request, network=network)) is None:
            return "Its process ended without a result, perhaps for lack of memory. Run the grid again, with one job."
        return unpacked_outcome(answer.tobytes() if answer.ndim else str(answer))


def _get_ready(models: np.ndarray) -> np.ndarray:
    for model in models.tolist():
        model_class(model).load_libraries()
    return models


def _answer(request: np.ndarray, network: np.ndarray) -> np.ndarray:
    spec, source, n_jobs = json.loads(str(request))
    outcome = run_packed(Spec.from_json(spec), restored(Source, source), n_jobs, network.tobytes())
    return np.array(outcome) if isinstance(outcome, str) else np.frombuffer(outcome, np.uint8)


def _on_worker(spec: Spec, source: Source, packed: bytes) -> bytes | str:
    from distributed import get_worker

    return run_packed(spec, source, get_worker().state.nthreads, packed)


def run_on_cluster(cells: Sequence[Cell], checkpoint: Callable[[], None], address: str) -> Outcomes:
    networks = {cell.network.hash: cell.network for cell in cells}
    packed = {key: packed_network(network) for key, network in networks.items()}
    calls = [((cell.spec, cell.source), cell.network.hash) for cell in cells]
    with closing(map_on_cluster(_on_worker, calls, packed, checkpoint, address)) as outcomes:
        for at, outcome in outcomes:
            yield cells[at], unpacked_outcome(outcome)
