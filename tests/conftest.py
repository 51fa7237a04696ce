import os
import subprocess
import sys
import time
from functools import cache

import numpy as np
import psutil
import pytest
import streamlit as st
from command import free_port
from hypothesis import settings
from threadpoolctl import threadpool_limits

import netemb
from netemb.datasets.catalogue import CATALOGUE
from netemb.datasets.synthetic import planted
from netemb.maps.cache import Maps
from netemb.maps.process import MapProcess

# The tests run in a process for each core, so further threads would only spin against each other.
threadpool_limits(1)
os.environ.update(LOKY_MAX_CPU_COUNT="1", OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

settings.register_profile("seeded", derandomize=True, max_examples=25, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if {"public", "browser", "cluster"} & set(item.fixturenames):
            item.add_marker(pytest.mark.slow)
    # The browser's are the longest, so they do not come last.
    items.sort(key=lambda item: (bool(item.get_closest_marker("slow")), "browser" not in item.fixturenames))


def is_whole(config):
    return "not slow" not in config.getoption("markexpr")


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers(config):
    """A browser test waits a third of its time, which one more process than there are cores fills."""
    return psutil.cpu_count() + is_whole(config)


# These send POSIX signals, or rely on its permissions and limits.
collect_ignore = [] if os.name == "posix" else ["runs/test_faults.py", "browser/test_server_faults.py"]


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("NETEMB_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="session")
def public():
    """Loads a public network from NETEMB_DATA. Tests never download one."""

    @cache
    def load(name):
        if not os.environ.get("NETEMB_DATA") or CATALOGUE[name].bytes_to_fetch:
            pytest.skip(f"NETEMB_DATA does not hold {name}")
        return netemb.load(name)

    return load


@pytest.fixture(scope="session")
def small():
    return planted(240, n_classes=3)


@pytest.fixture(scope="session")
def karate():
    return netemb.load("karate")


@pytest.fixture
def random():
    return np.random.default_rng(0)


@pytest.fixture
def fresh_services(monkeypatch):
    """For pages that run in this process: a store in this test's home, and a UMAP that is never ready."""

    def wait(_, rows, method, dimensions, checkpoint):
        while True:
            checkpoint()
            time.sleep(0.2)

    monkeypatch.setattr(Maps, "warm_up", lambda _: None)
    monkeypatch.setattr(MapProcess, "project", wait)
    st.cache_resource.clear()


@pytest.fixture
def cluster(tmp_path):
    """A scheduler and two worker processes on loopback. The workers have no data and no store of ours."""
    from distributed import Client

    port = free_port()
    address, loopback = (
        f"tcp://127.0.0.1:{port}",
        ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"],
    )
    elsewhere = os.environ | dict.fromkeys(("NETEMB_HOME", "NETEMB_DATA"), str(tmp_path / "worker"))
    commands = [["scheduler", "--port", str(port)]] + [["worker", address, "--nthreads", "1", "--no-nanny"]] * 2
    processes = [
        subprocess.Popen(
            [sys.executable, "-m", "dask", *command, *loopback], env=elsewhere, cwd=tmp_path, stderr=subprocess.DEVNULL
        )
        for command in commands
    ]
    try:
        with Client(address, timeout=60, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=60)
        yield address, processes
    finally:
        for process in processes:
            process.kill()
            process.wait()
