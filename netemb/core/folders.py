"""Replace a set of files in a folder all at once, so that a kill leaves the old set or the new one."""

import ctypes
import shutil
import uuid
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from netemb.core.files import writing

# Once a draft has this name it counts as written, wherever each of its files has got to.
_COMMITTED = ".netemb-next"
_AT_FDCWD, _RENAME_EXCHANGE = -100, 2


def current(folder: Path, name: str) -> Path:
    """Where to read one of the files."""
    waiting = folder / _COMMITTED / name
    return waiting if waiting.exists() else folder / name


@contextmanager
def atomic_folder(folder: Path, replaced: Collection[str]) -> Iterator[Path]:
    """Yields a draft to fill. Its files take the place of those named in `replaced`, and all others stay."""
    folder, is_new = folder.resolve(), not folder.exists()
    draft = folder / f".netemb-{uuid.uuid4().hex}.draft"
    try:
        with writing(folder):
            folder.mkdir(parents=True, exist_ok=True)
            _move_in(folder, ())
            for abandoned in folder.glob(".netemb-*.draft"):
                shutil.rmtree(abandoned, ignore_errors=True)
            draft.mkdir()
            yield draft
            only_ours = {path.name for path in folder.iterdir()} <= {*replaced, draft.name}
            if not (only_ours and folder != Path.cwd() and _swapped(draft, folder)):
                draft.rename(folder / _COMMITTED)
                _move_in(folder, replaced)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
        if is_new:
            with suppress(OSError):
                folder.rmdir()


def _move_in(folder: Path, replaced: Collection[str]) -> None:
    """The old files go first, so that another program never finds some of each."""
    if not (committed := folder / _COMMITTED).exists():
        return
    waiting = list(committed.iterdir())
    for name in {*replaced, *(path.name for path in waiting)}:
        (folder / name).unlink(missing_ok=True)
    for path in waiting:
        path.replace(folder / path.name)
    committed.rmdir()


def _swapped(draft: Path, folder: Path) -> bool:
    """Linux can exchange two folders in one step, so that no file is missing even for a moment."""
    sibling = folder.with_name(draft.name)
    try:
        exchange = ctypes.CDLL(None).renameat2
        shutil.copystat(folder, draft)
        draft.rename(sibling)
    except (OSError, AttributeError, TypeError):
        return False
    if exchange(_AT_FDCWD, bytes(sibling), _AT_FDCWD, bytes(folder), _RENAME_EXCHANGE):
        sibling.rename(draft)
        return False
    shutil.rmtree(sibling, ignore_errors=True)
    return True
