"""A large fit, and a local grid, on one core and on two."""

import os
import subprocess
import sys
import tempfile
import time

import netemb
from netemb.evaluation.splits import Split

GRID = "benchmark --networks cora citeseer --models netvae ovae deepwalk --seeds 3"


def fit_seconds(key: str, network: netemb.Network, n_jobs: int) -> float:
    start = time.perf_counter()
    netemb.MODELS[key]().fit(network, n_jobs=n_jobs)
    return time.perf_counter() - start


def grid_seconds(n_jobs: int) -> float:
    with tempfile.TemporaryDirectory() as home:
        start, command = time.perf_counter(), [sys.executable, "-m", "netemb", *GRID.split(), f"--jobs={n_jobs}"]
        subprocess.run(command, env=os.environ | {"NETEMB_HOME": home}, check=True, capture_output=True)
        return time.perf_counter() - start


def report(name: str, one: float, two: float) -> None:
    print(f"{name}: one core {one:.1f} s, two {two:.1f} s, {one / two:.2f} times quicker", flush=True)


large = Split(known=0.1).apply(netemb.load("planted:100k"), 0).visible
for key in ("netvae", "netvae-plus", "influence"):
    # Compiling and importing are paid once.
    netemb.train(netemb.planted(6_000), key, known=0.1)
    report(f"{key} on planted:100k", fit_seconds(key, large, 1), fit_seconds(key, large, 2))
report(GRID, grid_seconds(1), grid_seconds(2))
