"""Work on several cores, with one result on any number of them.

A library's own threads round sums differently for each count, so they are held at one. The work is cut into pieces
that do not depend on the count, and threads of ours take those in turn.
"""

import threading
import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar, copy_context
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from numbers import Integral
from typing import Any, TypeVar

from threadpoolctl import ThreadpoolController

from netemb.core.errors import InputError

MAX_JOBS = 1024
Item = TypeVar("Item")
Answer = TypeVar("Answer")


@dataclass(frozen=True)
class _Team:
    size: int
    idle: threading.Semaphore


_team: ContextVar[_Team | None] = ContextVar("team", default=None)
# The threads that lead a team now, as those of runs that go side by side do.
_leaders: set[int] = set()


@cache
def _usable() -> int:
    """Within the process's affinity, and a container's quota."""
    return int(import_module("joblib").cpu_count())


def job_count(n_jobs: int | None = None) -> int:
    if n_jobs is None or n_jobs == -1:
        return _usable()
    if isinstance(n_jobs, bool) or not isinstance(n_jobs, Integral) or not 1 <= n_jobs <= MAX_JOBS:
        raise InputError(f"n_jobs must be a whole number from 1 to {MAX_JOBS:,}, not {n_jobs!r}.")
    return int(n_jobs)


@cache
def _libraries(kind: str) -> list[Any]:
    import_module("sklearn.cluster")
    return ThreadpoolController().select(user_api=kind).lib_controllers


def _set_threads(library: Any, count: int) -> None:
    library.set_num_threads(count)
    # A recent threadpoolctl would ignore every other thread from here on.
    getattr(library, "clear_controlling_thread", lambda: None)()


def _hold_at_one(kind: str, undo: ExitStack) -> None:
    """threadpoolctl's own limits can be lifted only by the thread that set them."""
    for library in _libraries(kind):
        undo.callback(_set_threads, library, library.num_threads)
        _set_threads(library, 1)


class _WholeProcess:
    """BLAS's thread count and the warning filters belong to all threads, so the last one out puts them back."""

    def __init__(self) -> None:
        self._lock, self._users, self._undo = threading.Lock(), 0, ExitStack()

    def __enter__(self) -> None:
        with self._lock:
            if not self._users:
                _hold_at_one("blas", self._undo)
                self._undo.enter_context(warnings.catch_warnings())
                # scikit-learn warns of small classes, repeated rows and early stops, which are all ordinary here.
                warnings.filterwarnings("ignore", category=UserWarning, module="sklearn")
            self._users += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                self._undo.close()


_whole_process = _WholeProcess()


@contextmanager
def on_cores(n_jobs: int | None = None) -> Iterator[None]:
    """Inside, `each` keeps so many cores busy: by default as many as it did outside, or else all."""
    if n_jobs is None and _team.get():
        yield
        return
    size, is_outermost = job_count(n_jobs), not _team.get()
    token = _team.set(_Team(size, threading.Semaphore(size - 1)))
    try:
        with _whole_process, ExitStack() as undo:
            # OpenMP's count is each thread's own.
            _hold_at_one("openmp", undo)
            if is_outermost:
                _leaders.add(threading.get_ident())
                undo.callback(_leaders.remove, threading.get_ident())
            yield
    finally:
        _team.reset(token)


@cache
def _threads(size: int) -> ThreadPoolExecutor:
    """More than cores, as those that wait for their own pieces use none."""
    return ThreadPoolExecutor(4 * size, "netemb", _hold_at_one, ("openmp", ExitStack()))


def _share(team: _Team) -> int:
    """Teams at work together divide the cores, as more threads than cores only fight for the interpreter."""
    count = len(_leaders)
    return team.size if count < 2 else min(team.size, _usable() // count)


def each(work: Callable[[Item], Answer], items: Iterable[Item]) -> list[Answer]:
    """The answers in order. The caller works too, so calls may nest."""
    waiting, team = list(enumerate(items))[::-1], _team.get()
    if team is None or (hands := min(_share(team), len(waiting))) < 2:
        return [work(item) for _, item in waiting[::-1]]
    answers: list[Any] = [None] * len(waiting)
    failures: list[BaseException] = []
    changed, running = threading.Condition(), set[int]()

    def take_turns() -> None:
        while True:
            with changed:
                if not waiting:
                    return
                at, item = waiting.pop()
                running.add(at)
            try:
                answers[at] = work(item)
            except BaseException as failure:
                with changed:
                    failures.append(failure)
                    waiting.clear()
            with changed:
                running.remove(at)
                changed.notify()

    def help_out() -> None:
        with team.idle:
            for turn in turns[:]:
                turn()

    # A helper that gets its core too late must not keep the work's arrays alive meanwhile.
    turns = [take_turns]
    helpers = [_threads(team.size).submit(copy_context().run, help_out) for _ in range(hands - 1)]
    take_turns()
    for helper in helpers:
        helper.cancel()
    if running:
        team.idle.release()
        with changed:
            changed.wait_for(lambda: not running)
        team.idle.acquire()
    turns.clear()
    if failures:
        raise failures[0]
    return answers


def together(*calls: Callable[[], Any]) -> list[Any]:
    return each(lambda call: call(), calls)


def by_rows(work: Callable[[slice], Answer], count: int, height: int) -> list[Answer]:
    """`each` over slices of so many rows."""
    return each(work, (slice(start, min(start + height, count)) for start in range(0, count, height)))
