"""The netemb command."""

import codecs
import io
import sys

from netemb.cli.commands import app
from netemb.core.errors import NetembError


def _spelled_out(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return error.object[error.start : error.end].replace("→", "->").encode(
        "ascii", "backslashreplace"
    ).decode(), error.end


def main() -> None:
    # Windows gives redirected output an old code page, which lacks most characters.
    codecs.register_error("netemb", _spelled_out)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="netemb")
    try:
        app()
    except NetembError as error:
        sys.exit(f"Error: {error}")
