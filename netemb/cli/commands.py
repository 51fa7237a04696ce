"""One function for each subcommand."""

import json
from pathlib import Path
from typing import Annotated

import typer

from netemb.cli.arguments import (
    DeviceOption,
    Input,
    JobsOption,
    given_labels,
    model_parameters,
    progress_bar,
    takes_network,
)
from netemb.cli.benchmark import ListFlags, benchmark
from netemb.cli.destination import Destination
from netemb.cli.printing import communities_text, trace_text
from netemb.core.errors import InputError
from netemb.core.files import atomic_file, check_output
from netemb.core.folders import atomic_folder
from netemb.datasets import kept
from netemb.evaluation.splits import Split
from netemb.io.readers.content import File
from netemb.models import DEFAULT_MODEL, MODELS
from netemb.models.parameters import Parameter
from netemb.runs import applying
from netemb.runs.api import EXPORTS, open_run
from netemb.runs.folder import APPLIED_FILES, TRAINED_FILES
from netemb.runs.importing import Import
from netemb.runs.runner import run
from netemb.runs.spec import Spec
from netemb.runs.split_files import SPLIT_FILES, split_files

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)

RunArgument = Annotated[str, typer.Argument(metavar="RUN", help="A stored run's id, or the folder that train wrote.")]
ForceFlag = Annotated[bool, typer.Option("--force", help="Overwrite files in --out that are not an earlier run's.")]
KnownOption = Annotated[float | None, typer.Option(help="All but this share of the labels are hidden.")]
HoldOutFlag = Annotated[bool, typer.Option("--hold-out-links", help="15% of the links are hidden.")]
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


@app.command()
@takes_network
def train(
    given: Input,
    out: Annotated[Path | None, typer.Option(help="A folder for embedding.csv and run.json.")] = None,
    model: Annotated[str, typer.Option(help=f"One of: {', '.join(MODELS)}.")] = DEFAULT_MODEL,
    seed: int = 0,
    assignments: Annotated[list[str] | None, typer.Option("--set", help="A parameter, as name=value.")] = None,
    preset: Annotated[str | None, typer.Option(help="'paper' gives the paper's unit loss weights.")] = None,
    device: DeviceOption = "cpu",
    known: KnownOption = None,
    predict_column: Annotated[str | None, typer.Option(help="Take the classes from this node column.")] = None,
    label: Annotated[list[str] | None, typer.Option(help="Show the model only these labels, each NODE=CLASS.")] = None,
    add_label: Annotated[list[str] | None, typer.Option(help="Show it this label too, as NODE=CLASS.")] = None,
    hold_out_links: HoldOutFlag = False,
    jobs: JobsOption = None,
    force: ForceFlag = False,
) -> None:
    """Train and score one model, and store the run."""
    parameters = model_parameters(model, preset, device, assignments or [])
    split = Split(known, hold_out_links, predict_column, given_labels(label or []), given_labels(add_label or []))
    destination = Destination(out, TRAINED_FILES, given.source.files, force)
    network = given.read_and_warn()
    spec = Spec.of(network, model, parameters, split, seed)
    with progress_bar() as bar:
        task = bar.add_task("Training", total=1)
        result = run(spec, network, given.source, lambda step: bar.update(task, completed=step.done), jobs)
    destination.deliver(result, network)


@app.command()
@takes_network
def apply(
    given: Input,
    run_id: RunArgument,
    out: Annotated[Path | None, typer.Option(help="A folder for embedding.csv, changes.csv and run.json.")] = None,
    force: ForceFlag = False,
) -> None:
    """Apply a run to a later version of its network, with no training, and store the outcome.

    Files are read with the options that the run's were, unless flags say otherwise.
    """
    earlier = open_run(run_id)
    reading = applying.fitted_model(earlier.result).reading
    inputs = [*given.source.files, *earlier.inputs, *earlier.result.record.source.files]
    destination = Destination(out, APPLIED_FILES, inputs, force)
    later = given.read_and_warn(reading)
    destination.deliver(*applying.apply(earlier.result, earlier.network, later, given.source))


@app.command("import", context_settings={"allow_extra_args": True})
@takes_network
def import_embedding(
    given: Input,
    context: typer.Context,
    embedding: Annotated[list[Path], typer.Option(help="A table, word2vec text, .npy or .npz. Several are seeds.")],
    name: Annotated[str | None, typer.Option(help="What to call the model. By default, the file's name.")] = None,
    seed: Annotated[int | None, typer.Option(help="The first file's seed, and that of its split.")] = None,
    known: KnownOption = None,
    hold_out_links: HoldOutFlag = False,
    order: Annotated[str | None, typer.Option(help="Of rows without names: network or sorted.")] = None,
    similarity: Annotated[str, typer.Option(help="What ranks held-out links: cosine or dot.")] = "cosine",
    out: Annotated[Path | None, typer.Option(help="A folder for the run, if there is one file.")] = None,
    force: ForceFlag = False,
) -> None:
    """Score an embedding that was made elsewhere, and store it as a run.

    If it was trained on what 'netemb split' wrote, give the same --known, --hold-out-links and --seed.
    """
    paths = [*embedding, *map(Path, context.args)]
    if out and len(paths) > 1:
        raise InputError("A folder holds one run. Leave out --out, or import one file at a time with --seed.")
    destination, files = Destination(out, TRAINED_FILES, [*given.source.files, *paths], force), [*map(File.at, paths)]
    wanted = Import(files, name, Split(known, hold_out_links), seed, order, similarity)
    network = given.read_and_warn()
    for result in wanted.runs(network, given.source):
        destination.deliver(result, network)


@app.command()
@takes_network
def split(
    given: Input,
    out: Annotated[Path, typer.Option(help="A folder for links.csv, nodes.csv and what is held out.")],
    seed: Annotated[int, typer.Option(min=0)] = 0,
    known: KnownOption = None,
    hold_out_links: HoldOutFlag = False,
    force: ForceFlag = False,
) -> None:
    """Write what a model may see, for one from outside to train on. Then import its embedding."""
    if known is None and not hold_out_links:
        raise InputError("Say what to hold out: give --hold-out-links, or --known with a share such as 0.1.")
    for name in SPLIT_FILES:
        check_output(out / name, given.source.files)
        if (out / name).exists() and not force:
            raise InputError(f"{out} holds {name} already. Choose another folder, or give --force to overwrite.")
    files = split_files(given.read_and_warn(), Split(known, hold_out_links), seed)
    with atomic_folder(out, SPLIT_FILES) as draft:
        for name, content in files.items():
            with atomic_file(draft / name) as file:
                file.write(content)
    flags = f"--seed {seed}" + f" --known {known}" * bool(known) + " --hold-out-links" * hold_out_links
    print(f"Wrote {', '.join(files)} to {out}. Keep the held-out ones from the model.\nThen import with: {flags}")


@app.command()
@takes_network
def inspect(given: Input, as_json: JsonFlag = False) -> None:
    """Print what is kept, merged and dropped in reading a network."""
    report = given.read()[1]
    print(json.dumps(report.to_json(), indent=2) if as_json else report)


@app.command()
@takes_network
def keep(given: Input, name: Annotated[str, typer.Option(help="What to call it.")]) -> None:
    """Keep a network under a name, for every command and picker."""
    network, report = given.read()
    kept.keep(network, name)
    print(report)


@app.command()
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


@app.command()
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


@app.command()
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


@app.command()
def export(
    run_id: RunArgument,
    format: Annotated[str, typer.Option(help=f"One of: {', '.join(EXPORTS)}.")],
    out: Annotated[Path, typer.Option(help="The file to write.")],
    projection: Annotated[str, typer.Option(help="Where positions come from: PCA, UMAP or t-SNE.")] = "PCA",
    node: Annotated[str | None, typer.Option(help="Whose trace or case report to export.")] = None,
) -> None:
    """Write a run's embedding, network, projection, predictions, a trace or a case report."""
    print(f"Wrote {out}. {open_run(run_id).export(format, out, projection, node)}")


app.command(cls=ListFlags)(benchmark)
