"""The folder that `netemb train` writes. It holds all that is needed to open the run again."""

import json
from pathlib import Path

from netemb.data.archive import read_network, write_network
from netemb.network import Network
from netemb.runs.result import Result
from netemb.runs.store import read_result, write_result
from netemb.runs.tables import embedding_lines
from netemb.storage import FORMAT_VERSION, atomic_file


def write_folder(result: Result, network: Network, folder: Path) -> None:
    write_network(network, folder / "network.npz")
    write_result(result, folder / "run.npz")
    with atomic_file(folder / "embedding.csv") as file:
        file.writelines(embedding_lines(network.names, result.embedding))
    with atomic_file(folder / "run.json") as file:
        file.write(json.dumps({"format_version": FORMAT_VERSION} | result.record.to_json(), indent=2).encode())


def read_folder(folder: Path) -> tuple[Result, Network]:
    return read_result(folder / "run.npz"), read_network(folder / "network.npz")
