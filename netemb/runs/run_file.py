"""A Result to and from one file."""

from pathlib import Path
from typing import Any

from netemb.core.archive import check_archive, read_archive, reading, restored, write_archive
from netemb.core.errors import StorageError
from netemb.models import MODELS
from netemb.runs.result import Record, Result
from netemb.runs.version_1 import migrated_record, migrated_run


def write_result(result: Result, path: Path) -> None:
    write_archive(path, vars(result) | {"record": result.record.to_json()})


def read_result(path: Path, with_weights: bool = True) -> Result:
    """Without its weights, which can be most of the file, a run is only for looking at."""
    content = read_archive(path, without=() if with_weights else ["fitted"])
    with reading(path):
        content = migrated_run(content) if content["format_version"] == 1 else content
        return restored(Result, content | {"record": _record(content["record"], path)})


def read_record(path: Path) -> Record:
    """It checks the whole file."""
    header = check_archive(path)
    with reading(path):
        is_first = header["format_version"] == 1
        return _record(migrated_record(header, header["arrays"]) if is_first else header["record"], path)


def _record(data: dict[str, Any], path: Path) -> Record:
    record = Record.from_json(data)
    if record.spec.model not in MODELS and not record.spec.origin:
        raise StorageError(f"{path.name} is a run of {record.spec.model!r}. Upgrade netemb to open it.")
    return record
