"""The folder that `netemb train` writes. It holds all that is needed to open the run again."""

import json
from collections.abc import Sequence
from pathlib import Path

from netemb.core.archive import FORMAT_VERSION
from netemb.core.errors import InputError, StorageError, listed
from netemb.core.files import atomic_file, check_output
from netemb.core.folders import atomic_folder, current
from netemb.core.network import Network
from netemb.core.network_file import read_network, write_network
from netemb.io.exports.tables import embedding_lines
from netemb.runs.result import Result
from netemb.runs.store import read_result, write_result

FILES = ("network.npz", "run.npz", "embedding.csv", "run.json")


def _is_run_folder(folder: Path) -> bool:
    try:
        return {"format_version", "id", "spec"} <= json.loads(current(folder, "run.json").read_bytes()).keys()
    except (OSError, ValueError, AttributeError):
        return False


def check_folder(folder: Path, inputs: Sequence[Path] = (), force: bool = False) -> None:
    """Refuse a folder in which a run would take the place of anything but an earlier run."""
    if any(path.is_file() for path in (folder, *folder.parents)):
        raise InputError(f"{folder} cannot be a folder, as a file is in its way.")
    for name in FILES:
        check_output(folder / name, inputs)
    if (theirs := [name for name in FILES if (folder / name).exists()]) and not (force or _is_run_folder(folder)):
        raise InputError(
            f"{folder} holds {listed(theirs)}, and is not a run's folder. "
            "Choose another folder, or give --force to overwrite."
        )


def write_folder(result: Result, network: Network, folder: Path) -> None:
    with atomic_folder(folder, FILES) as draft:
        write_network(network, draft / "network.npz")
        write_result(result, draft / "run.npz")
        with atomic_file(draft / "embedding.csv") as file:
            file.writelines(embedding_lines(network.names, result.embedding))
        with atomic_file(draft / "run.json") as file:
            file.write(json.dumps({"format_version": FORMAT_VERSION} | result.record.to_json(), indent=2).encode())


def read_folder(folder: Path) -> tuple[Result, Network]:
    result, network = read_result(current(folder, "run.npz")), read_network(current(folder, "network.npz"))
    if network.hash != result.record.spec.network:
        raise StorageError(f"The network in {folder} is not the one that its run was trained on. Train it again.")
    return result, network
