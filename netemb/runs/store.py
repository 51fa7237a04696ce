"""Finished runs on disk: one file a run, and one for each network that has runs."""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from netemb.core.archive import sound_header
from netemb.core.errors import InputError, StorageError
from netemb.core.files import changing, home_folder
from netemb.core.network import Network
from netemb.core.network_file import read_network, write_network
from netemb.runs.result import Record, Result
from netemb.runs.run_file import read_record, read_result, write_result


@dataclass(frozen=True)
class Unreadable:
    id: str
    reason: str


@dataclass(frozen=True)
class Unsaved:
    """A finished run that the disk would not take. It stays open until the process ends."""

    result: Result
    network: Network
    reason: str


@lru_cache(maxsize=100_000)
def _listing(path: Path, _modified: int, _size: int) -> Record | Unreadable:
    try:
        return read_record(path)
    except StorageError as error:
        return Unreadable(path.stem, str(error))


class Store:
    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or home_folder()
        self.unsaved: dict[str, Unsaved] = {}

    def path(self, kind: str, name: str) -> Path:
        # Ids arrive from URLs and command lines.
        if not re.fullmatch(r"[\w -]+", name):
            raise InputError(f"{name!r} is not the id of a run, nor a folder that holds one.")
        return self.folder / kind / f"{name}.npz"

    def save(self, result: Result, network: Network) -> None:
        """If the disk refuses, this raises, and the run can still be opened from this Store."""
        try:
            with changing(self.folder):
                self._write(result, network)
        except StorageError as error:
            self.unsaved[result.record.id] = Unsaved(result, network, str(error))
            raise
        self.unsaved.pop(result.record.id, None)

    def _write(self, result: Result, network: Network) -> None:
        if sound_header(path := self.path("networks", network.hash)) is None:
            write_network(network, path)
        # The same settings can give another result on a GPU, or after an upgrade. The run just shown is the one kept.
        path = self.path("runs", result.record.id)
        if sound_header(path) is None or getattr(self._stored(path), "scores", None) != result.record.scores:
            try:
                write_result(result, path)
            except StorageError:
                self._drop_if_unused(network.hash)
                raise

    def _drop_if_unused(self, network_hash: str) -> None:
        """Remove a network's copy and layout, unless a run needs them, or one that cannot be read might."""
        if not self.records(network_hash) and not self.unreadable():
            for path in (self.path("networks", network_hash), *self.folder.glob(f"maps/{network_hash}-*.npz")):
                with suppress(OSError):
                    path.unlink()

    def save_or_hold(self, result: Result, network: Network) -> None:
        """For work that goes on if the disk refuses: the run then stays in `unsaved`, with the reason."""
        with suppress(StorageError):
            self.save(result, network)

    def save_again(self) -> None:
        for held in list(self.unsaved.values()):
            self.save_or_hold(held.result, held.network)

    def entry(self, run_id: str) -> Record | Unreadable | None:
        if held := self.unsaved.get(run_id):
            return held.result.record
        return self._stored(self.path("runs", run_id))

    @staticmethod
    def _stored(path: Path) -> Record | Unreadable | None:
        try:
            status = path.stat()
        except OSError:
            return None
        return _listing(path, status.st_mtime_ns, status.st_size)

    def record(self, run_id: str) -> Record | None:
        entry = self.entry(run_id)
        return entry if isinstance(entry, Record) else None

    def _entries(self) -> list[Record | Unreadable | None]:
        ids = {path.stem for path in self.folder.glob("runs/*.npz") if path.stem.isalnum()}
        return [self.entry(run_id) for run_id in ids.union(self.unsaved)]

    def records(self, network_hash: str | None = None) -> list[Record]:
        """Newest first."""
        records = [entry for entry in self._entries() if isinstance(entry, Record)]
        wanted = [record for record in records if network_hash in (None, record.spec.network)]
        return sorted(wanted, key=lambda record: record.created, reverse=True)

    def unreadable(self) -> list[Unreadable]:
        return sorted((entry for entry in self._entries() if isinstance(entry, Unreadable)), key=str)

    def result(self, run_id: str, with_weights: bool = True) -> Result:
        if held := self.unsaved.get(run_id):
            return held.result
        if self.entry(run_id) is None:
            raise InputError(f"No run {run_id!r} is stored in {self.folder}. It may have been deleted.")
        return read_result(self.path("runs", run_id), with_weights)

    def network(self, network_hash: str) -> Network:
        for held in list(self.unsaved.values()):
            if held.network.hash == network_hash:
                return held.network
        return read_network(self.path("networks", network_hash), network_hash)

    def delete(self, run_id: str) -> None:
        """Delete a run with its maps, and with the copy of its network if no other run can need that."""
        if self.unsaved.pop(run_id, None):
            return
        with changing(self.folder):
            record = self.record(run_id)
            self.path("runs", run_id).unlink(missing_ok=True)
            for path in list(self.folder.glob(f"maps/{run_id}-*.npz")):
                path.unlink(missing_ok=True)
            if record:
                self._drop_if_unused(record.spec.network)
