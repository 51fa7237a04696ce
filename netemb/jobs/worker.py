"""Long work on a thread of its own, so that a page stays usable and a click cannot interrupt it."""

import atexit
import logging
import queue
import threading
from collections.abc import Callable, Sequence

from netemb.core.errors import NetembError

log = logging.getLogger(__name__)
SAVING = "Saving"


class Cancelled(Exception):
    pass


def failure_message(error: Exception) -> str:
    """What to tell the user. A fault of ours also goes to the log, with its traceback."""
    if isinstance(error, NetembError):
        return str(error)
    if isinstance(error, MemoryError):
        return "The computer ran out of memory. Try a smaller network, or a lower dimension."
    log.error("Unexpected failure", exc_info=error)
    return f"Something unexpected went wrong ({type(error).__name__}). The terminal has the details."


class Job:
    """The worker writes the fields; pages only read them and call `cancel`."""

    # Whether it needs so little memory that others may run beside it.
    is_light = False

    def __init__(self, key: str, title: str) -> None:
        self.key, self.title = key, title
        self.stage, self.done = "Waiting", 0.0
        self.error: str | None = None
        self.cancelled = threading.Event()
        self.finished = threading.Event()

    @property
    def active(self) -> bool:
        return not (self.finished.is_set() or self.cancelled.is_set())

    def cancel(self) -> None:
        self.cancelled.set()

    def checkpoint(self) -> None:
        if self.cancelled.is_set():
            raise Cancelled

    def work(self) -> None:
        raise NotImplementedError

    def release(self) -> None:
        """Let go of anything large: an ended job is kept only for its outcome."""


class Worker:
    """Starts jobs in order: up to `lanes` light ones at a time, and any other alone.

    warm_up: steps that spare the first job a wait. After the first, they are taken only until a job comes.
    """

    def __init__(self, warm_up: Sequence[Callable[[], object]] = (), lanes: int = 1) -> None:
        self._jobs: dict[str, Job] = {}
        self._queue: queue.SimpleQueue[Job | None] = queue.SimpleQueue()
        self._lock, self._lanes, self._free = threading.Lock(), lanes, threading.Semaphore(lanes)
        self._thread = threading.Thread(target=self._serve, args=(warm_up,), daemon=True)
        self._thread.start()
        atexit.register(self.close)

    def submit(self, job: Job) -> Job:
        """Queue the job, unless one with its key is already under way."""
        with self._lock:
            twin = self._jobs.get(job.key)
            if twin and twin.active:
                return twin
            self._jobs.pop(job.key, None)
            self._jobs[job.key] = job
        self._queue.put(job)
        return job

    def job(self, key: str) -> Job | None:
        """The latest job with this key, if it is under way, failed or was cancelled."""
        return self._jobs.get(key)

    def active(self) -> list[Job]:
        with self._lock:
            return [job for job in self._jobs.values() if job.active]

    def forget(self, job: Job) -> None:
        with self._lock:
            if self._jobs.get(job.key) is job:
                del self._jobs[job.key]

    def close(self) -> None:
        """Ending the interpreter under a running torch kernel aborts it, so wait briefly for the next checkpoint.

        A finished run that is being saved gets all the time it needs.
        """
        jobs = self.active()
        for job in jobs:
            job.cancel()
        self._queue.put(None)
        self._thread.join(timeout=3)
        if any(job.stage == SAVING for job in jobs):
            self._thread.join()

    def _serve(self, warm_up: Sequence[Callable[[], object]]) -> None:
        try:
            for step in warm_up:
                step()
                if not self._queue.empty():
                    break
        except Exception as error:
            failure_message(error)
        for job in iter(self._queue.get, None):
            lanes = self._take(1 if job.is_light else self._lanes)
            threading.Thread(target=self._perform, args=(job, lanes), daemon=True).start()
        self._take(self._lanes)

    def _take(self, lanes: int) -> int:
        for _ in range(lanes):
            self._free.acquire()
        return lanes

    def _perform(self, job: Job, lanes: int) -> None:
        try:
            job.checkpoint()
            job.work()
        except Cancelled:
            pass
        except Exception as error:
            job.error = failure_message(error)
        else:
            self.forget(job)
        finally:
            job.release()
            job.finished.set()
            self._free.release(lanes)
