"""One grid on one Dask worker and then on two, each with a single thread and on loopback."""

import tempfile
import time
from pathlib import Path

from distributed import LocalCluster

import netemb
from netemb.benchmark.grid import Grid, Variant
from netemb.benchmark.grid_job import GridJob
from netemb.runs.source import Source
from netemb.runs.store import Store

GRID = Grid(["cora", "citeseer"], [Variant("netvae"), Variant("ovae")], seeds=2)


def seconds(workers: int) -> float:
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(n_workers=workers, threads_per_worker=1, **loopback) as cluster,
        tempfile.TemporaryDirectory() as home,
    ):
        job = GridJob(
            GRID, lambda name: (netemb.load(name), Source.named(name)), Store(Path(home)), cluster.scheduler_address
        )
        start = time.perf_counter()
        job.work()
        assert not job.failures
        return time.perf_counter() - start


if __name__ == "__main__":
    one, two = seconds(1), seconds(2)
    print(f"One worker {one:.0f} s, two workers {two:.0f} s: {one / two:.2f} times faster")
