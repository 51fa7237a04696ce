"""netemb inspect and keep."""

import json
from typing import Annotated

import typer

from netemb.cli.arguments import (
    Input,
    JsonFlag,
    takes_network,
)
from netemb.datasets import kept


@takes_network
def inspect(given: Input, as_json: JsonFlag = False) -> None:
    """Print what is kept, merged and dropped in reading a network."""
    report = given.read()[1]
    print(json.dumps(report.to_json(), indent=2) if as_json else report)


@takes_network
def keep(given: Input, name: Annotated[str, typer.Option(help="What to call it.")]) -> None:
    """Keep a network under a name, for every command and picker."""
    network, report = given.read()
    kept.keep(network, name)
    print(report)
