"""Where a command's run goes: to the store, to a folder if one was asked for, and in short to the terminal."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from netemb.cli.printing import scores_text
from netemb.core.errors import StorageError
from netemb.core.network import Network
from netemb.runs.communities import decisions
from netemb.runs.folder import check_folder, write_folder
from netemb.runs.result import Result
from netemb.runs.store import Store


@dataclass(frozen=True)
class Destination:
    """Making one checks the folder, so that a refusal comes before the work."""

    folder: Path | None
    files: Sequence[str]
    inputs: Sequence[Path]
    force: bool

    def __post_init__(self) -> None:
        if self.folder is not None:
            check_folder(self.folder, self.files, self.inputs, self.force)

    def deliver(self, result: Result, network: Network) -> None:
        folder, record = self.folder, result.record
        try:
            Store().save(result, network)
        except StorageError as error:
            folder = folder or Path(f"run-{record.id}")
            print(f"The run is not in the dashboard's store, so it goes to {folder} alone. {error}", file=sys.stderr)
        try:
            if folder is not None:
                check_folder(folder, self.files, self.inputs, self.force)
                write_folder(result, network, folder)
        finally:
            print(f"Run {record.id}: {record.title}" + f", {record.timing}" * bool(record.timing))
            print(scores_text(record.scores, result.outputs.predictions))
            for line in decisions(result):
                print(line)
            if result.changes:
                print(result.changes)
