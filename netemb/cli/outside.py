"""netemb import and split, for models from outside."""

from pathlib import Path
from typing import Annotated

import typer

from netemb.cli.arguments import (
    ForceFlag,
    HoldOutFlag,
    Input,
    KnownOption,
    takes_network,
)
from netemb.cli.destination import Destination
from netemb.core.errors import InputError
from netemb.core.files import atomic_file, check_output
from netemb.core.folders import atomic_folder
from netemb.evaluation.splits import Split
from netemb.io.readers.content import File
from netemb.runs.folder import TRAINED_FILES
from netemb.runs.importing import Import
from netemb.runs.split_files import SPLIT_FILES, split_files

SETTINGS = {"import": {"context_settings": {"allow_extra_args": True}}}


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
