"""A helper process, for work that cannot be interrupted, or would hold the interpreter's lock. Only arrays cross."""

import io
import os
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from typing import IO, Any

import numpy as np


def _send(pipe: IO[bytes], **arrays: Any) -> None:
    buffer = io.BytesIO()
    np.savez(buffer, allow_pickle=False, **arrays)
    pipe.write(buffer.tell().to_bytes(8) + buffer.getvalue())
    pipe.flush()


def _receive(pipe: IO[bytes]) -> dict[str, np.ndarray] | None:
    size = int.from_bytes(pipe.read(8))
    message = pipe.read(size)
    return dict(np.load(io.BytesIO(message))) if size and len(message) == size else None


class Helper:
    """Started on demand, and used by one thread at a time. niceness: how far it gives way to other work."""

    def __init__(self, niceness: int = 0) -> None:
        self._niceness = niceness
        self._process: subprocess.Popen[bytes] | None = None

    def call(
        self, function: Callable[..., np.ndarray], checkpoint: Callable[[], None], **arrays: Any
    ) -> np.ndarray | None:
        """function(**arrays), or None if the helper died. If `checkpoint` raises, the helper is ended."""
        process, answers = self._started(), []

        def exchange() -> None:
            assert process.stdin and process.stdout
            with suppress(OSError, ValueError):
                _send(process.stdin, _module=function.__module__, _name=function.__name__, **arrays)
                answers.append(_receive(process.stdout))

        thread = threading.Thread(target=exchange, daemon=True)
        thread.start()
        try:
            while thread.is_alive():
                checkpoint()
                thread.join(0.05)
        except BaseException:
            self.close()
            raise
        if answers and answers[0]:
            return answers[0]["answer"]
        self.close()
        return None

    def _started(self) -> "subprocess.Popen[bytes]":
        if self._process is None or self._process.poll() is not None:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-c", f"from {__name__} import serve; serve({self._niceness})"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                # Ctrl-C is the server's to handle. In a session of its own, Linux would ignore its niceness.
                process_group=0,
            )
        return self._process

    def close(self) -> None:
        if process := self._process:
            process.kill()
            process.wait()


def serve(niceness: int) -> None:
    if hasattr(os, "nice"):
        os.nice(niceness)
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    with suppress(BrokenPipeError):
        while request := _receive(sys.stdin.buffer):
            function = getattr(import_module(str(request.pop("_module"))), str(request.pop("_name")))
            _send(answers, answer=function(**request))
