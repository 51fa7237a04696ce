import socket
import sys

import pytest

from netemb.cli import main


def netemb_command(*arguments):
    """Run the command in this process, and return its error message, or 0."""
    with pytest.MonkeyPatch.context() as patch, pytest.raises(SystemExit) as ending:
        patch.setattr(sys, "argv", ["netemb", *map(str, arguments)])
        main()
    return ending.value.code


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]
