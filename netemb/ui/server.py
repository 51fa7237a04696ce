"""Start the dashboard from any folder."""

from pathlib import Path

from streamlit.web import cli


def serve(port: int | None) -> None:
    package = Path(__file__).parents[1]
    # A wheel carries the script inside the package; a checkout has it at the top.
    folder = package / "_app" if (package / "_app").is_dir() else package.parent
    options = [] if port is None else ["--server.port", str(port)]
    cli.main(["run", str(folder / "app.py"), *options], prog_name="streamlit")
