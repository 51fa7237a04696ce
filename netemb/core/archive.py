"""The one file format: a JSON header and arrays, in an .npz without pickles."""

import json
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from netemb.core.errors import NewerFormatError, StorageError
from netemb.core.files import atomic_file

FORMAT_VERSION = 1
_CSR_PARTS = ("data", "indices", "indptr")


def write_archive(path: Path, header: Mapping[str, Any], arrays: Mapping[str, Any]) -> None:
    """Store a JSON header beside dense and CSR arrays."""
    entries: dict[str, Any] = {}
    shapes = {}
    for name, array in arrays.items():
        if sparse.issparse(array):
            shapes[name] = [int(size) for size in array.shape]
            entries |= {f"{name}.{part}": getattr(array, part) for part in _CSR_PARTS}
        else:
            entries[name] = array
    text = json.dumps({**header, "format_version": FORMAT_VERSION, "sparse": shapes})
    with atomic_file(path) as file:
        np.savez(file, allow_pickle=False, header=np.frombuffer(text.encode(), np.uint8), **entries)


@contextmanager
def _opened(path: Path) -> Iterator[tuple[dict[str, Any], Any]]:
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as archive:
            header = json.loads(archive["header"].tobytes())
            version = header.pop("format_version")
            if version > FORMAT_VERSION:
                raise NewerFormatError(
                    f"{path.name} has format version {version}, and this netemb reads up to version "
                    f"{FORMAT_VERSION}. Upgrade netemb to open it."
                )
            yield header, archive
    except FileNotFoundError as error:
        raise StorageError(f"{path} is not there. It may have been deleted.") from error
    except (OSError, EOFError, KeyError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
        raise StorageError(f"{path.name} is damaged ({error}). Delete it and make it again.") from error


def check_archive(path: Path) -> dict[str, Any]:
    """The header, once the checksums show that the whole file is sound."""
    with _opened(path) as (header, archive):
        if entry := archive.zip.testzip():
            raise ValueError(f"{entry} fails its checksum")
        del header["sparse"]
        return header


def sound_header(path: Path) -> dict[str, Any] | None:
    """None unless a whole archive is there. One from a later release raises, so that it is never written over."""
    try:
        return check_archive(path)
    except NewerFormatError:
        raise
    except StorageError:
        return None


def read_archive(path: Path) -> tuple[dict[str, Any], dict[str, Any]]:
    with _opened(path) as (header, archive):
        arrays = {name: archive[name] for name in archive.files if name != "header"}
        for name, shape in header.pop("sparse").items():
            parts = tuple(arrays.pop(f"{name}.{part}") for part in _CSR_PARTS)
            arrays[name] = sparse.csr_array(parts, shape=tuple(shape))
        return header, arrays
