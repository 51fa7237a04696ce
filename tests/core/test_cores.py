"""Work on several cores gives one result, and stays within them."""

import os
import subprocess
import sys
import threading
import time
from contextlib import closing

import numpy as np
import pytest
from scipy import sparse
from threadpoolctl import threadpool_info, threadpool_limits

import netemb
from netemb.core.cores import each, on_cores
from netemb.jobs.helper import Helper
from netemb.jobs.worker import Job, Worker
from netemb.runs.jobs import TrainingJob
from netemb.runs.source import Source
from netemb.runs.spec import Spec
from netemb.runs.store import Store


@pytest.mark.parametrize("n_jobs", [1, 3])
def test_nested_work_keeps_its_order_and_fills_just_the_cores_that_it_has(n_jobs, monkeypatch):
    monkeypatch.setattr("netemb.core.cores._leaders", set())
    busy, most = set(), []

    def leaf(number):
        busy.add(number)
        time.sleep(0.01)
        most.append(len(busy))
        busy.remove(number)
        return number

    with on_cores(n_jobs):
        found = each(lambda start: each(leaf, range(start, start + 12)), (0, 12))
        with pytest.raises(ZeroDivisionError):
            each(lambda number: 1 / number, range(-3, 3))
    assert (found, max(most)) == ([[*range(12)], [*range(12, 24)]], n_jobs)


def test_runs_side_by_side_divide_the_cores_and_the_last_takes_them_back(monkeypatch):
    monkeypatch.setattr("netemb.core.cores._usable", lambda: 2)
    monkeypatch.setattr("netemb.core.cores._leaders", set())
    meeting = threading.Barrier(2, timeout=30)

    def other():
        with on_cores():
            meeting.wait()
            meeting.wait()

    with on_cores(), on_cores(2):
        (thread := threading.Thread(target=other)).start()
        meeting.wait()
        assert set(each(lambda _: time.sleep(0.01) or threading.get_ident(), range(6))) == {threading.get_ident()}
        meeting.wait()
        thread.join()
        assert sorted(each(lambda _: meeting.wait(), range(2))) == [0, 1]


def test_blas_stays_at_one_thread_until_the_last_run_ends():
    def threads():
        return {library["num_threads"] for library in threadpool_info() if library["user_api"] == "blas"}

    inside, leave = threading.Event(), threading.Event()

    def other():
        with on_cores(1):
            inside.set()
            leave.wait()

    with threadpool_limits(2):
        before = threads()
        with on_cores(1):
            (thread := threading.Thread(target=other)).start()
            inside.wait()
        during = threads()
        leave.set()
        thread.join()
        assert (during, threads()) == ({1}, before)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("key", "count", "settings"),
    [
        ("netvae", 3000, {"steps": 6, "batch_size": 2100}),
        ("ovae", 3000, {"steps": 6}),
        ("influence", 5000, {}),
        ("netvae-plus", 26_000, {"steps": 6}),
    ],
)
def test_a_seed_gives_one_run_on_any_number_of_cores(key, count, settings):
    network = netemb.planted(count)
    one, three = (netemb.train(network, key, known=0.1, n_jobs=n_jobs, **settings).result for n_jobs in (1, 3))
    assert one.record.scores == three.record.scores
    for name, array in one.arrays.items():
        assert (
            not (array != three.arrays[name]).sum()
            if sparse.issparse(array)
            else np.array_equal(array, three.arrays[name])
        ), name


@pytest.mark.slow
def test_shards_and_half_precision_lose_nothing(monkeypatch):
    network = netemb.planted(3000)
    whole = netemb.train(network, "netvae-plus").scores["nmi"].value
    monkeypatch.setattr("netemb.models.netvae.training.MAX_WHOLE", 100)
    monkeypatch.setattr("netemb.features.decomposition.MAX_FITTED", 1500)
    for name in ("MAX_LEARNED", "MAX_FULL_PRECISION"):
        monkeypatch.setattr(f"netemb.models.netvae.stages.{name}", 1000)
    run = netemb.train(network, "netvae-plus")
    assert run.scores["nmi"].value > whole - 0.02
    renamed = run.apply(network.replace(display_names=[f"node {name}" for name in network.names]))
    np.testing.assert_allclose(renamed.embedding, run.embedding, atol=0.01)


def test_light_jobs_run_side_by_side_and_a_heavy_one_alone():
    meeting, running, seen = threading.Barrier(2, timeout=30), set(), {}

    class Watched(Job):
        def work(self):
            running.add(self.key)
            meeting.wait() if self.is_light else time.sleep(0.05)
            seen[self.key] = set(running)
            meeting.wait() if self.is_light else None
            running.remove(self.key)

    jobs, worker = [Watched(key, "") for key in "abCde"], Worker(lanes=2)
    for job in jobs:
        job.is_light = job.key.islower()
        worker.submit(job)
    assert all(job.finished.wait(60) for job in jobs)
    assert (seen["a"], seen["C"], seen["e"]) == ({"a", "b"}, {"C"}, {"d", "e"})
    worker.close()


def test_warming_up_gives_way_to_a_job():
    class Brief(Job):
        def work(self):
            done.append("job")

    done, begun, queued = [], threading.Event(), threading.Event()
    worker = Worker([lambda: done.append("idle"), lambda: (begun.set(), queued.wait(30)), lambda: done.append("late")])
    assert begun.wait(30)
    job = worker.submit(Brief("brief", ""))
    queued.set()
    assert job.finished.wait(30)
    assert done == ["idle", "job"]
    worker.close()


@pytest.mark.skipif(os.name != "posix", reason="Only POSIX has sessions and niceness")
def test_a_helper_gives_way_within_our_session_and_is_spared_our_ctrl_c():
    with closing(Helper(niceness=5)) as helper:
        assert helper.call(np.ones_like, lambda: None, a=np.zeros(2)).tolist() == [1, 1]
        pid = helper._process.pid
        assert (os.getsid(pid), os.getpgid(pid)) == (os.getsid(0), pid)
        assert os.getpriority(os.PRIO_PROCESS, pid) == min(os.getpriority(os.PRIO_PROCESS, 0) + 5, 19)


def test_a_job_has_its_picture_before_its_scores_and_then_each_as_it_comes(karate):
    class Watched(TrainingJob):
        def checkpoint(self):
            if self.scores is not None:
                states.append((self.preview.shape, len(self.scores)))

    states, job = [], Watched(Spec.of(karate, "svd"), karate, Source.named("karate"), Store())
    job.work()
    assert states[0] == ((34, 2), 0)
    assert len({count for _, count in states}) > 3


@pytest.mark.slow
@pytest.mark.parametrize(("command", "unused"), [("--help", "numpy"), ("inspect karate", "sklearn")])
def test_a_command_imports_no_more_than_it_needs(command, unused):
    arguments = [sys.executable, "-X", "importtime", "-m", "netemb", *command.split()]
    imports = subprocess.run(arguments, capture_output=True, text=True, check=True).stderr
    assert ("typer" in imports, unused in imports) == (True, False)


@pytest.mark.slow
def test_an_old_code_page_does_not_crash_the_output(karate):
    names = [f"节点{number}" for number in range(34)]
    run = netemb.train(karate.replace(names=names, display_names=names, classes=["甲", "乙"]), "influence", known=0.3)
    run.save()
    netemb.keep(run.network, "chinese")
    unknown, environment = names[np.argmin(run.result.predictions.seen)], os.environ | {"PYTHONIOENCODING": "cp1252"}
    for arguments, expected in ((["explain", run.id, unknown], b" -> "), (["inspect", "chinese"], b"\\u7532")):
        assert expected in subprocess.check_output([sys.executable, "-m", "netemb", *arguments], env=environment)
