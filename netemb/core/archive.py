"""The one file format: an .npz without pickles, whose JSON header refers to its arrays by name."""

import json
import zipfile
import zlib
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import fields, is_dataclass
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from pydantic import ConfigDict, TypeAdapter
from scipy import sparse

from netemb.core.errors import NewerFormatError, StorageError
from netemb.core.files import atomic_file

FORMAT_VERSION = 2
_CSR_PARTS = ("data", "indices", "indptr")
_DAMAGE = (
    OSError, EOFError, LookupError, TypeError, AttributeError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error,
)  # fmt: skip
Stored = TypeVar("Stored")


def flattened(value: Any, arrays: dict[str, Any], name: str = "") -> Any:
    """Dataclasses, dicts and lists as JSON data. Each array moves into `arrays`, and leaves its name behind."""
    if isinstance(value, np.ndarray) or sparse.issparse(value):
        arrays[name] = value
        return {"$array": name}
    if is_dataclass(value):
        value = {item.name: getattr(value, item.name) for item in fields(value)}
    if isinstance(value, Mapping):
        return {key: flattened(item, arrays, f"{name}.{key}".lstrip(".")) for key, item in value.items()}
    # A list of names can be millions long, and holds nothing to move.
    if (
        isinstance(value, list | tuple)
        and value
        and (is_dataclass(value[0]) or isinstance(value[0], Mapping | np.ndarray))
    ):
        return [flattened(item, arrays, f"{name}.{at}") for at, item in enumerate(value)]
    return value


def restored(kind: type[Stored], data: Any) -> Stored:
    """The dataclass that this data was flattened from, checked against its annotations."""
    return _adapter(kind).validate_python([data])[0]  # type: ignore[arg-type]


@cache
def _adapter(kind: Any) -> TypeAdapter:
    # pydantic takes a configuration only for what is no dataclass itself.
    return TypeAdapter(list[kind], config=ConfigDict(arbitrary_types_allowed=True))


def write_archive(path: Path, content: Mapping[str, Any]) -> None:
    arrays: dict[str, Any] = {}
    header, shapes = flattened(content, arrays), {}
    for name in [name for name, array in arrays.items() if sparse.issparse(array)]:
        matrix = arrays.pop(name)
        shapes[name] = [int(size) for size in matrix.shape]
        arrays |= {f"{name}.{part}": getattr(matrix, part) for part in _CSR_PARTS}
    text = json.dumps({**header, "format_version": FORMAT_VERSION, "sparse": shapes})
    with atomic_file(path) as file:
        np.savez(file, allow_pickle=False, header=np.frombuffer(text.encode(), np.uint8), **arrays)


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Whatever goes wrong inside becomes a StorageError that names the file."""
    try:
        yield
    except FileNotFoundError as error:
        raise StorageError(f"{path} is not there. It may have been deleted.") from error
    except _DAMAGE as error:
        cause = str(error).partition("\n")[0]
        raise StorageError(f"{path.name} is damaged ({cause}). Delete it and make it again.") from error


@contextmanager
def _opened(path: Path) -> Iterator[tuple[dict[str, Any], Any]]:
    with reading(path), path.open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as archive:
        header = json.loads(archive["header"].tobytes())
        if (version := header["format_version"]) > FORMAT_VERSION:
            raise NewerFormatError(
                f"{path.name} has format version {version}, and this netemb reads up to version "
                f"{FORMAT_VERSION}. Upgrade netemb to open it."
            )
        yield header, archive


def check_archive(path: Path) -> dict[str, Any]:
    """The header, with the arrays' names under "arrays", once the checksums show that the whole file is sound."""
    with _opened(path) as (header, archive):
        if entry := archive.zip.testzip():
            raise ValueError(f"{entry} fails its checksum")
        return header | {"arrays": archive.files}


def sound_header(path: Path) -> dict[str, Any] | None:
    """None unless a whole archive is there. One from a later release raises, so that it is never written over."""
    try:
        return check_archive(path)
    except NewerFormatError:
        raise
    except StorageError:
        return None


def read_archive(path: Path, without: Collection[str] = ()) -> dict[str, Any]:
    """The content, less the keys in `without`. Version 1 had no references: its arrays come under "arrays"."""
    with _opened(path) as (header, archive):
        shapes = header.pop("sparse")

        def array(name: str) -> Any:
            if name not in shapes:
                return archive[name]
            return sparse.csr_array(tuple(archive[f"{name}.{part}"] for part in _CSR_PARTS), shape=tuple(shapes[name]))

        def filled(value: Any) -> Any:
            if isinstance(value, dict):
                is_reference = isinstance(value.get("$array"), str)
                return array(value["$array"]) if is_reference else {key: filled(item) for key, item in value.items()}
            return [*map(filled, value)] if value and isinstance(value, list) and isinstance(value[0], dict) else value

        if header["format_version"] == 1:
            names = dict.fromkeys(name.partition(".")[0] for name in archive.files if name != "header")
            return header | {"arrays": {name: array(name) for name in names}}
        return filled({key: value for key, value in header.items() if key not in without})
