"""The peak memory of one netemb command, in a process of its own. Linux only."""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from netemb.cli.commands import app


def own_peak_megabytes() -> int:
    """From /proc, as getrusage would count the parent's peak too."""
    return int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) // 1024


def peak_megabytes(*arguments: str) -> int:
    with tempfile.TemporaryDirectory() as home:
        output = subprocess.check_output([sys.executable, __file__, *arguments], env=os.environ | {"NETEMB_HOME": home})
    return int(output.split()[-1])


if __name__ == "__main__":
    app(standalone_mode=False)
    print(own_peak_megabytes())
