"""The folder that `netemb train` writes. It holds all that is needed to open the run again."""

import json
from collections.abc import Sequence
from pathlib import Path

from netemb.data.archive import read_network, write_network
from netemb.errors import InputError, listed
from netemb.network import Network
from netemb.runs.result import Result
from netemb.runs.store import read_result, write_result
from netemb.runs.tables import embedding_lines
from netemb.storage import FORMAT_VERSION, atomic_file, check_output

FILES = ("network.npz", "run.npz", "embedding.csv", "run.json")


def _is_run_folder(folder: Path) -> bool:
    try:
        return {"format_version", "id", "spec"} <= json.loads((folder / "run.json").read_bytes()).keys()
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
    write_network(network, folder / "network.npz")
    write_result(result, folder / "run.npz")
    with atomic_file(folder / "embedding.csv") as file:
        file.writelines(embedding_lines(network.names, result.embedding))
    with atomic_file(folder / "run.json") as file:
        file.write(json.dumps({"format_version": FORMAT_VERSION} | result.record.to_json(), indent=2).encode())


def read_folder(folder: Path) -> tuple[Result, Network]:
    return read_result(folder / "run.npz"), read_network(folder / "network.npz")
