"""The folder that `train` and `apply` write. It holds all that is needed to open the run again."""

import json
from collections.abc import Sequence
from pathlib import Path

from netemb.core.archive import FORMAT_VERSION
from netemb.core.errors import InputError, listed
from netemb.core.files import atomic_file, check_output
from netemb.core.folders import atomic_folder, current
from netemb.core.network import Network
from netemb.core.network_file import read_network, write_network
from netemb.io.exports.tables import embedding_lines, spreadsheet_csv
from netemb.runs.predictions import changes_table
from netemb.runs.result import Result
from netemb.runs.run_file import read_result, write_result

RUN_FILES = ("network.npz", "run.npz", "run.json")
TRAINED_FILES = (*RUN_FILES, "embedding.csv")
APPLIED_FILES = (*TRAINED_FILES, "changes.csv")


def _own_files(folder: Path) -> tuple[str, ...]:
    """Those of the run that is there, if one is."""
    try:
        record = json.loads(current(folder, "run.json").read_bytes())
        is_run = {"format_version", "id", "spec"} <= record.keys()
    except (OSError, ValueError, AttributeError):
        return ()
    return tuple(name for name in APPLIED_FILES if is_run and name in record.get("files", TRAINED_FILES))


def check_folder(folder: Path, names: Sequence[str], inputs: Sequence[Path] = (), force: bool = False) -> None:
    """Refuse a folder in which these files would take the place of anything but an earlier run."""
    if any(path.is_file() for path in (folder, *folder.parents)):
        raise InputError(f"{folder} cannot be a folder, as a file is in its way.")
    own = _own_files(folder)
    for name in (*names, *own):
        check_output(folder / name, inputs)
    if not force and (theirs := [name for name in names if name not in own and (folder / name).exists()]):
        raise InputError(
            f"{folder} holds {listed(theirs)}, which no run wrote. Choose another folder, or give --force to overwrite."
        )


def write_folder(result: Result, network: Network, folder: Path) -> None:
    with atomic_folder(folder, _own_files(folder)) as draft:
        write_network(network, draft / "network.npz")
        write_result(result, draft / "run.npz")
        if result.outputs.embedding:
            with atomic_file(draft / "embedding.csv") as file:
                file.writelines(embedding_lines(network.names, result.embedding))
        if result.changes:
            with atomic_file(draft / "changes.csv") as file:
                file.write(spreadsheet_csv(changes_table(result, network)))
        files = sorted(["run.json", *(path.name for path in draft.iterdir())])
        summary = {"format_version": FORMAT_VERSION} | result.record.to_json() | {"files": files}
        with atomic_file(draft / "run.json") as file:
            file.write(json.dumps(summary, indent=2).encode())


def read_folder(folder: Path) -> tuple[Result, Network]:
    result = read_result(current(folder, "run.npz"))
    return result, read_network(current(folder, "network.npz"), result.record.spec.network)
