"""The subcommands. Each is imported only when it is asked for, so that none waits for the others' libraries."""

from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

# Each one's module and function, and its line in the help.
COMMANDS = {
    "train": ("training", "train", "Train and score one model, and store the run."),
    "apply": ("training", "apply", "Apply a run to a later version of its network."),
    "import": ("outside", "import_embedding", "Score an embedding that was made elsewhere."),
    "split": ("outside", "split", "Write a held-out split, for a model from outside."),
    "inspect": ("reading", "inspect", "Print what is kept, merged and dropped in reading a network."),
    "keep": ("reading", "keep", "Keep a network under a name."),
    "explain": ("stored", "explain", "Print who influenced a node's predicted label."),
    "review": ("stored", "review", "Print the precision to expect from reviewing the top cases."),
    "communities": ("stored", "communities", "Print a run's communities."),
    "export": ("stored", "export", "Write a run's embedding, network, predictions or a report."),
    "benchmark": ("benchmark", "benchmark", "Run networks x models x seeds."),
}
_PLAIN: dict[str, Any] = {"add_completion": False, "pretty_exceptions_enable": False, "rich_markup_mode": None}


class _OnDemand(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in COMMANDS:
            return None
        module, single = import_module(f"netemb.cli.{COMMANDS[cmd_name][0]}"), typer.Typer(**_PLAIN)
        single.command(cmd_name, **getattr(module, "SETTINGS", {}).get(cmd_name, {}))(
            getattr(module, COMMANDS[cmd_name][1])
        )
        return typer.main.get_command(single)

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (*_, summary) in COMMANDS.items()])


app = typer.Typer(cls=_OnDemand, **_PLAIN)


@app.callback(invoke_without_command=True)
def dashboard(
    context: typer.Context,
    port: Annotated[int | None, typer.Option(min=1, max=65535, help="The dashboard's port.")] = None,
) -> None:
    """Train, explore, compare and explain network embeddings. With no command, open the dashboard."""
    if context.invoked_subcommand is None:
        from netemb.ui.server import serve

        serve(port)
