import sys

import pytest

from netemb.cli import main


def netemb_command(*arguments):
    """Run the command in this process, and return its error message, or 0."""
    with pytest.MonkeyPatch.context() as patch, pytest.raises(SystemExit) as ending:
        patch.setattr(sys, "argv", ["netemb", *map(str, arguments)])
        main()
    return ending.value.code
