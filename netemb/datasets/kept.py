"""Imported networks that a user keeps under a name."""

import re
from functools import lru_cache
from pathlib import Path

from netemb.core.archive import check_archive
from netemb.core.errors import InputError, StorageError
from netemb.core.files import changing, home_folder
from netemb.core.network import Network
from netemb.core.network_file import read_network, write_network
from netemb.datasets.catalogue import CATALOGUE

_NAME = re.compile(r"\w([\w .-]{0,58}\w)?")


def kept_path(name: str) -> Path:
    return home_folder() / "kept" / f"{name}.npz"


def kept_names() -> list[str]:
    return sorted((path.stem for path in home_folder().glob("kept/*.npz")), key=str.casefold)


def network_names() -> list[str]:
    return [*CATALOGUE, *kept_names()]


def keep(network: Network, name: str) -> None:
    """Keep the network under a name that `load`, the command and every picker then take. Nothing is overwritten."""
    if not _NAME.fullmatch(name):
        raise InputError(
            "A network's name takes up to 60 letters and digits, with spaces, dots or dashes between them."
        )
    with changing(home_folder()):
        if name.casefold() in (taken.casefold() for taken in network_names()):
            raise InputError(f"There is a network named {name!r} already. Choose another name, or delete that one.")
        write_network(network, kept_path(name))


def read_kept(name: str) -> Network:
    return read_network(kept_path(name))


def forget(name: str) -> None:
    """Its runs stay, as they have their own copy."""
    try:
        kept_path(name).unlink(missing_ok=True)
    except OSError as error:
        raise StorageError(f"Could not delete the network {name!r}: {error.strerror}.") from error


def kept_hash(name: str) -> str | None:
    """From the file's header. None if it cannot be read."""
    return _hash(kept_path(name), kept_path(name).stat().st_mtime_ns)


@lru_cache(maxsize=1000)
def _hash(path: Path, _modified: int) -> str | None:
    try:
        return check_archive(path).get("hash") or read_network(path).hash
    except StorageError:
        return None


def summary(name: str) -> str:
    return _summary(kept_path(name), kept_path(name).stat().st_mtime_ns)


@lru_cache(maxsize=1000)
def _summary(path: Path, _modified: int) -> str:
    return read_network(path).summary
