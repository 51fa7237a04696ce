"""netemb train and apply."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from netemb.cli.arguments import (
    DeviceOption,
    ForceFlag,
    HoldOutFlag,
    Input,
    JobsOption,
    KnownOption,
    RunArgument,
    SchedulerOption,
    takes_network,
)
from netemb.cli.destination import Destination
from netemb.cli.printing import progress_bar
from netemb.cli.settings import given_labels, model_parameters
from netemb.evaluation.splits import Split
from netemb.models import DEFAULT_MODEL, MODELS
from netemb.runs import applying
from netemb.runs.api import open_run
from netemb.runs.folder import APPLIED_FILES, TRAINED_FILES
from netemb.runs.remote import run_on_cluster
from netemb.runs.runner import run
from netemb.runs.spec import Spec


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
    scheduler: SchedulerOption = None,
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
        runner = partial(run_on_cluster, scheduler) if scheduler else run
        result = runner(spec, network, given.source, lambda step: bar.update(task, completed=step.done), jobs)
    destination.deliver(result, network)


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
