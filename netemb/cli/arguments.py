"""From flags to what the library takes."""

import inspect
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer

from netemb.core.network import Network
from netemb.datasets.loading import is_name, read
from netemb.io.readers.options import ReadOptions
from netemb.io.readers.report import Report
from netemb.runs.source import Source

DeviceOption = Annotated[
    str, typer.Option(help="Where the torch models train: cpu or cuda.", parser=str.lower, metavar="TEXT")
]
RunArgument = Annotated[str, typer.Argument(metavar="RUN", help="A stored run's id, or the folder that train wrote.")]
ForceFlag = Annotated[bool, typer.Option("--force", help="Overwrite files in --out that are not an earlier run's.")]
KnownOption = Annotated[float | None, typer.Option(help="All but this share of the labels are hidden.")]
HoldOutFlag = Annotated[bool, typer.Option("--hold-out-links", help="15% of the links are hidden.")]
JsonFlag = Annotated[bool, typer.Option("--json", help="Print JSON.")]
SchedulerOption = Annotated[str | None, typer.Option(help="The address of a Dask scheduler to do the work.")]
JobsOption = Annotated[int | None, typer.Option(min=1, help="The cores to use, by default all. It changes no result.")]


@dataclass(frozen=True)
class Input:
    """A network as the command line gives it."""

    network: str
    nodes: Path | None = None
    edges: tuple[Path, ...] = ()
    options: ReadOptions = ReadOptions()  # noqa: RUF009

    def read(self, reading: Mapping[str, Any] | None = None) -> tuple[Network, Report]:
        return read([self.network, *self.edges] if self.edges else self.network, self.nodes, self.options, reading)

    def read_and_warn(self, reading: Mapping[str, Any] | None = None) -> Network:
        network, report = self.read(reading)
        for line in report.warnings():
            print(f"Warning, in {self.source.name}: {line}", file=sys.stderr)
        return network

    @property
    def source(self) -> Source:
        if is_name(self.network):
            return Source.named(self.network)
        path = Path(self.network).expanduser().absolute()
        files = [f"--edges={edges.expanduser().absolute()}" for edges in self.edges]
        files += [f"--nodes={self.nodes.expanduser().absolute()}"] if self.nodes else []
        return Source(path.name, (str(path), *files, *self.options.flags()))


def _parameter(name: str, kind: Any, about: Any, default: Any = None) -> inspect.Parameter:
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=Annotated[kind, about])


def takes_network(command: Callable[..., None]) -> Callable[..., None]:
    """Replace a command's first parameter, an Input, by NETWORK and the flags for reading files."""
    network = typer.Argument(metavar="NETWORK", help="A catalogue name, a kept network or a file.")
    flags = [
        _parameter("nodes", Path | None, typer.Option(help="A node table.")),
        _parameter("edges", list[Path] | None, typer.Option(help="A further file of links, as a view of its own.")),
    ]
    for option in fields(ReadOptions):
        choices = f" One of: {', '.join(option.metadata['choices'])}." if option.metadata["choices"] else ""
        kind = list[str] | None if option.default == () else option.type
        flags.append(
            _parameter(option.name, kind, typer.Option(help=option.metadata["help"] + choices), option.default or None)
        )
    own = [item.replace(kind=item.KEYWORD_ONLY) for item in list(inspect.signature(command).parameters.values())[1:]]

    @wraps(command)
    def with_input(network: str, nodes: Path | None, edges: list[Path] | None, **values: Any) -> None:
        options = ReadOptions(**{option.name: values.pop(option.name) for option in fields(ReadOptions)})
        command(Input(network, nodes, tuple(edges or ()), options), **values)

    # NETWORK comes after the command's own arguments.
    parameters = [*own, _parameter("network", str, network, inspect.Parameter.empty), *flags]
    with_input.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    with_input.__annotations__ = {item.name: item.annotation for item in parameters}
    return with_input
