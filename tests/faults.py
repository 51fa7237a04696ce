"""The netemb command in a process of its own, under a fault. It prints "ready" when it reaches the moment to strike."""

import ctypes
import os
import signal
import subprocess
import sys
import time

from netemb.cli import main

PR_CAPBSET_DROP, CAP_DAC_OVERRIDE = 24, 1


def heed_permissions():
    """Before exec: even root then finds a read-only folder read-only, and Ctrl-C counts under a background shell."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if os.geteuid() == 0:
        ctypes.CDLL(None).prctl(PR_CAPBSET_DROP, CAP_DAC_OVERRIDE, 0, 0, 0)


def start(fault, *arguments, folder):
    command = [sys.executable, __file__, fault, *map(str, arguments)]
    pipe = subprocess.PIPE
    return subprocess.Popen(command, cwd=folder, stdout=pipe, stderr=pipe, text=True, preexec_fn=heed_permissions)


def while_training():
    from netemb.models.netvae.optimiser import RowWiseAdam

    step = RowWiseAdam.step

    def first_step(*arguments):
        RowWiseAdam.step = step
        print("ready", flush=True)
        step(*arguments)

    RowWiseAdam.step = first_step


def while_saving():
    def stall_halfway(descriptor):
        os.ftruncate(descriptor, os.fstat(descriptor).st_size // 2)
        print("ready", flush=True)
        time.sleep(600)

    os.fsync = stall_halfway


def full_disk():
    import resource

    resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))


if __name__ == "__main__":
    sys.dont_write_bytecode = True
    {"training": while_training, "saving": while_saving, "full": full_disk, "none": lambda: None}[sys.argv.pop(1)]()
    main()
