"""Measure the peak memory of work done in a process of its own. Linux only."""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from netemb.cli.commands import app


def own_peak_megabytes() -> int:
    """From /proc, as getrusage would count the parent's peak too."""
    return int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) * 1024 // 10**6


def peak_megabytes(*arguments: str, home: str | None = None) -> int:
    """Of one netemb command. What it stores is thrown away, unless a `home` is given."""
    with tempfile.TemporaryDirectory() as scratch:
        environment = os.environ | {"NETEMB_HOME": home or scratch}
        return int(subprocess.check_output([sys.executable, __file__, *arguments], env=environment).split()[-1])


if __name__ == "__main__":
    app(standalone_mode=False)
    print(own_peak_megabytes())
