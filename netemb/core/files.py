"""Where netemb keeps things, and writing a file there safely."""

import errno
import os
import uuid
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO

import platformdirs
from filelock import FileLock, Timeout

from netemb.core.errors import InputError, StorageError

LOCK_PATIENCE_SECONDS = 60
_HOME_PARTS = ("runs", "networks", "kept", "maps")


def home_folder() -> Path:
    """Runs and kept networks."""
    return Path(os.environ.get("NETEMB_HOME") or platformdirs.user_data_dir("netemb")).expanduser()


def cache_folder() -> Path:
    """Things that can be made again."""
    return platformdirs.user_cache_path("netemb")


def data_folder() -> Path:
    """Downloaded public files. It may be read-only."""
    return Path(os.environ.get("NETEMB_DATA") or cache_folder() / "data").expanduser()


def check_output(path: Path, inputs: Iterable[Path] = ()) -> None:
    """Refuse, before any work, a path whose writing would lose something. A rename heeds no file's permissions."""
    if path.resolve().parent in [(home_folder() / part).resolve() for part in _HOME_PARTS]:
        raise InputError(f"{path} is inside netemb's store. Write to another place.")
    if not os.path.exists(path):  # noqa: PTH110 (Path.exists raises on a name that is too long)
        return
    if any(other.exists() and path.samefile(other) for other in inputs):
        raise InputError(f"{path} is an input, and is never overwritten. Write to another place.")
    if path.is_dir():
        raise InputError(f"{path} is a folder, where a file is to be written.")
    if not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK)):
        raise InputError(f"{path} is read-only, and is never overwritten. Write to another place.")


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StorageError(
            f"Could not write {path}: {error.strerror}. Free some space, or use a folder you can write to."
        ) from error


@contextmanager
def changing(home: Path) -> Iterator[None]:
    """One writer at a time, among all tabs and commands. Readers need no lock, as every write is a rename."""
    with writing(home), ExitStack() as held:
        home.mkdir(parents=True, exist_ok=True)
        try:
            held.enter_context(FileLock(home / ".lock", LOCK_PATIENCE_SECONDS))
        except Timeout as error:
            raise StorageError(f"Another netemb is still writing to {home}. Let it finish, or end it.") from error
        except OSError as error:
            # Some network drives have no locks. Each file is still written whole.
            if error.errno not in (errno.ENOLCK, errno.EOPNOTSUPP, errno.ENOTSUP):
                raise
        else:
            # No one else is writing, so a draft is what a killed process left.
            for draft in [draft for part in _HOME_PARTS for draft in (home / part).glob(".*.draft")]:
                with suppress(OSError):
                    draft.unlink()
        yield


@contextmanager
def atomic_file(path: Path) -> Iterator[IO[bytes]]:
    """A file that appears at `path` whole, or not at all."""
    draft = path.with_name(f".{uuid.uuid4().hex}.draft")
    try:
        with writing(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            with draft.open("wb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
    finally:
        with suppress(OSError):
            draft.unlink()
