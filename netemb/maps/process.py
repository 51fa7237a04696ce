"""UMAP and t-SNE in a helper process.

UMAP's first use compiles for about a minute, neither method can be interrupted, and numba aborts a
process in which two threads use it. A helper keeps all of that away from the server.
"""

import io
import os
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import IO

import numpy as np

from netemb.core.errors import NetembError
from netemb.core.files import cache_folder
from netemb.maps.projections import project


def _send(pipe: IO[bytes], **arrays: np.ndarray) -> None:
    buffer = io.BytesIO()
    np.savez(buffer, allow_pickle=False, **arrays)
    pipe.write(buffer.tell().to_bytes(8) + buffer.getvalue())
    pipe.flush()


def _receive(pipe: IO[bytes]) -> dict[str, np.ndarray] | None:
    size = int.from_bytes(pipe.read(8))
    message = pipe.read(size)
    return dict(np.load(io.BytesIO(message))) if size and len(message) == size else None


def helper_environment() -> dict[str, str]:
    return {"NUMBA_CACHE_DIR": str(cache_folder() / "numba"), **os.environ}


class MapProcess:
    """Started on demand, and used by one thread at a time."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None

    def project(self, rows: np.ndarray, method: str, dimensions: int, checkpoint: Callable[[], None]) -> np.ndarray:
        """If `checkpoint` raises, the helper is ended, and the next call starts another."""
        process, answers = self._started(), []

        def exchange() -> None:
            assert process.stdin and process.stdout
            with suppress(OSError, ValueError):
                _send(process.stdin, rows=rows, method=np.array(method), dimensions=np.array(dimensions))
                answers.append(_receive(process.stdout))

        thread = threading.Thread(target=exchange, daemon=True)
        thread.start()
        try:
            while thread.is_alive():
                checkpoint()
                thread.join(0.05)
            if not answers or answers[0] is None:
                raise NetembError(f"{method} failed; the terminal has the details. Choose another projection.")
        except BaseException:
            self.close()
            raise
        return answers[0]["positions"]

    def _started(self) -> "subprocess.Popen[bytes]":
        if self._process is None or self._process.poll() is not None:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=helper_environment(),
                # Ctrl-C is the server's to handle.
                start_new_session=True,
            )
        return self._process

    def close(self) -> None:
        if process := self._process:
            process.kill()
            process.wait()


def serve() -> None:
    if hasattr(os, "nice"):
        os.nice(10)
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    with suppress(BrokenPipeError):
        while request := _receive(sys.stdin.buffer):
            _send(
                answers,
                positions=project(request["rows"], str(request["method"]), int(request["dimensions"])),
            )
