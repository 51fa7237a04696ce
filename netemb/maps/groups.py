"""Lassoed groups. A million nodes do not fit in a URL, so it holds a digest, and the nodes are kept beside the maps."""

import hashlib
import threading
from contextlib import suppress
from pathlib import Path

import numpy as np
from cachetools import LRUCache

from netemb.core.archive import read_archive, write_archive
from netemb.core.errors import StorageError
from netemb.core.files import changing
from netemb.core.network import Network

IN_MEMORY, ON_DISK = 200, 2_000


class Groups:
    def __init__(self, home: Path) -> None:
        self._home, self._lock = home, threading.Lock()
        self._bits: LRUCache[Path, np.ndarray] = LRUCache(IN_MEMORY)

    def _path(self, network: Network, group: str) -> Path:
        return self._home / "maps" / f"{network.hash}-group-{group}.npz"

    def keep(self, network: Network, is_member: np.ndarray) -> str:
        """The group's id. If the disk refuses, it lasts as long as the server."""
        bits = np.packbits(is_member)
        path = self._path(network, group := hashlib.sha256(bits.tobytes()).hexdigest()[:12])
        with self._lock:
            self._bits[path] = bits
        with suppress(StorageError, OSError), changing(self._home):
            write_archive(path, {"bits": bits})
            if len(kept := list(path.parent.glob("*-group-*.npz"))) > ON_DISK:
                min(kept, key=lambda old: old.stat().st_mtime_ns).unlink()
        return group

    def members(self, network: Network, group: str) -> np.ndarray | None:
        """None if it is not kept, or is another network's."""
        if not group.isalnum():
            return None
        with self._lock:
            if (path := self._path(network, group)) not in self._bits:
                try:
                    self._bits[path] = read_archive(path)["bits"]
                except StorageError:
                    return None
            return np.flatnonzero(np.unpackbits(self._bits[path]))
