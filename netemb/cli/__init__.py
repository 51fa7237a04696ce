"""The netemb command."""

import sys

from netemb.cli.commands import app
from netemb.core.errors import NetembError


def main() -> None:
    try:
        app()
    except NetembError as error:
        sys.exit(f"Error: {error}")
