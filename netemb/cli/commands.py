"""The netemb command."""

import json
import sys
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.progress import Progress

from netemb.analysis.scores import TITLES
from netemb.data.loading import load
from netemb.data.splits import Split
from netemb.errors import InputError, NetembError, StorageError, unknown
from netemb.models import MODELS, model_class
from netemb.network import Network
from netemb.runs.folder import read_folder, write_folder
from netemb.runs.predictions import explainer, trace_text
from netemb.runs.result import Result, Source
from netemb.runs.runner import run
from netemb.runs.spec import Spec
from netemb.runs.store import Store

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)

NetworkArgument = Annotated[str, typer.Argument(metavar="NETWORK", help="A catalogue name.")]
JsonFlag = Annotated[bool, typer.Option("--json", help="Print JSON.")]


@app.callback(invoke_without_command=True)
def dashboard(
    context: typer.Context,
    port: Annotated[int | None, typer.Option(min=1, max=65535, help="The dashboard's port.")] = None,
) -> None:
    """Train, explore, compare and explain network embeddings. With no command, open the dashboard."""
    if context.invoked_subcommand is None:
        from netemb.ui.server import serve

        serve(port)


def _progress() -> Progress:
    console = Console(stderr=True)
    return Progress(console=console, transient=True, disable=not console.is_terminal)


def _parameters(model: str, preset: str | None, assignments: list[str]) -> dict[str, Any]:
    kind = model_class(model)
    rules, values = kind.parameters(), (kind.preset(preset).settings() if preset else {})
    for assignment in assignments:
        name, equals, text = (part.strip() for part in assignment.partition("="))
        name = name.replace("-", "_")
        if not equals:
            raise InputError(f"--set takes name=value, such as dimension=32, not {assignment!r}.")
        if name not in rules:
            raise unknown(f"{kind.title} parameter", name, rules)
        values[name] = rules[name].checked(name, rules[name].parsed(text))
    return values


def _given_labels(assignments: list[str]) -> tuple[tuple[str, str], ...]:
    for assignment in assignments:
        if "=" not in assignment:
            raise InputError(f"--label takes NODE=CLASS, not {assignment!r}.")
    return tuple(sorted(assignment.rpartition("=")[::2] for assignment in assignments))


@app.command()
def train(
    source: NetworkArgument,
    out: Annotated[Path | None, typer.Option(help="A folder for embedding.csv and run.json.")] = None,
    model: Annotated[str, typer.Option(help=f"One of: {', '.join(MODELS)}.")] = "netvae",
    seed: int = 0,
    assignments: Annotated[list[str] | None, typer.Option("--set", help="A parameter, as name=value.")] = None,
    preset: Annotated[str | None, typer.Option(help="'paper' gives the paper's unit loss weights.")] = None,
    known: Annotated[float | None, typer.Option(help="Hide all but this share of the labels.")] = None,
    predict_column: Annotated[str | None, typer.Option(help="Take the classes from this node column.")] = None,
    label: Annotated[list[str] | None, typer.Option(help="Show the model only these labels, each NODE=CLASS.")] = None,
    hold_out_links: Annotated[bool, typer.Option("--hold-out-links", help="Hide 15% of the links.")] = False,
) -> None:
    """Train and score one model, and store the run."""
    parameters = _parameters(model, preset, assignments or [])
    split = Split(known, hold_out_links, predict_column, _given_labels(label or []))
    network = load(source)
    spec = Spec.of(network, model, parameters, split, seed)
    with _progress() as bar:
        task = bar.add_task("Training", total=1)
        result = run(spec, network, Source.named(source), lambda step: bar.update(task, completed=step.done))

    # Each copy is tried even if the other fails, so that one bad folder does not lose the run.
    try:
        Store().save(result, network)
    except StorageError as error:
        if out is None:
            raise
        print(f"The run is not in the dashboard's store. {error}", file=sys.stderr)
    if out is not None:
        write_folder(result, network, out)
    print(f"Run {spec.id}: {spec.title}, seed {seed}, trained in {result.record.seconds:.1f} s")
    for key, score in result.record.scores.items():
        print(f"  {TITLES[key]:<22}{score.value:.3f}   ({score.floor_name}: {score.floor:.3f})")


def _open_run(run_id: str) -> tuple[Result, Network]:
    if Path(run_id).is_dir():
        return read_folder(Path(run_id))
    result = Store().result(run_id)
    return result, Store().network(result.record.spec.network)


@app.command()
def explain(
    run_id: Annotated[str, typer.Argument(metavar="RUN", help="A stored run's id, or the folder that train wrote.")],
    node: str,
    as_json: JsonFlag = False,
) -> None:
    """Print who influenced a node's predicted label."""
    trace = explainer(*_open_run(run_id)).explain(node)
    print(json.dumps(trace.to_json(), indent=2) if as_json else trace_text(trace))


def main() -> None:
    try:
        app()
    except NetembError as error:
        sys.exit(f"Error: {error}")
