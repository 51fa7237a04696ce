"""The commands that read a stored run."""

import json
from pathlib import Path
from typing import Annotated

import typer

from netemb.cli.arguments import (
    JsonFlag,
    RunArgument,
)
from netemb.cli.printing import communities_text, trace_text
from netemb.models.parameters import Parameter
from netemb.runs.api import EXPORTS, open_run


def explain(
    run_id: RunArgument,
    node: str,
    as_json: JsonFlag = False,
    exact: Annotated[bool, typer.Option("--exact", help="Past 50,000 nodes, follow every walk. Slower.")] = False,
) -> None:
    """Print who influenced a node's predicted label."""
    found = open_run(run_id)
    trace = found.explain(node, exact)
    print(
        json.dumps(trace.to_json(), indent=2) if as_json else trace_text(trace, found.network, found.result.predictions)
    )


def review(
    run_id: RunArgument,
    cases: Annotated[int | None, typer.Option(help="How many of the likeliest nodes you would review.")] = None,
    base_rate: Annotated[float | None, typer.Option(help="The class's share of the unknown nodes, as 0.02.")] = None,
    label: Annotated[
        str | None, typer.Option("--class", help="The class to look for. Of two, by default the one that is scored.")
    ] = None,
) -> None:
    """Print the precision to expect from reviewing the top of the list."""
    print(open_run(run_id).review(cases, base_rate, label))


def communities(
    run_id: RunArgument,
    count: Annotated[
        str | None, typer.Option(help="A number, coarser or finer. By default, as many as were found.")
    ] = None,
    out: Annotated[Path | None, typer.Option(help="A CSV file for each node's community.")] = None,
) -> None:
    """Print a run's communities, with no training."""
    found = open_run(run_id)
    asked = Parameter(int, "").parsed(count.lower()) if count else None
    if out:
        found.export("communities", out, count=asked)
    print(communities_text(found.community_table(asked)))


def export(
    run_id: RunArgument,
    format: Annotated[str, typer.Option(help=f"One of: {', '.join(EXPORTS)}.")],
    out: Annotated[Path, typer.Option(help="The file to write.")],
    projection: Annotated[str, typer.Option(help="Where positions come from: PCA, UMAP or t-SNE.")] = "PCA",
    node: Annotated[str | None, typer.Option(help="Whose trace or case report to export.")] = None,
) -> None:
    """Write a run's embedding, network, projection, predictions, a trace or a case report."""
    print(f"Wrote {out}. {open_run(run_id).export(format, out, projection, node)}")
