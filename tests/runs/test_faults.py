"""No fault loses a finished run or a kept network, or shows a traceback."""

import errno
import os
import signal
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor

import faults
import numpy as np
import pandas as pd
import pytest
from command import netemb_command

import netemb
from netemb import InputError, StorageError
from netemb.core import files as storage
from netemb.datasets import kept
from netemb.runs import store as store_module
from netemb.runs.store import Store

pytestmark = pytest.mark.skipif(os.name != "posix", reason="The faults are made with signals and limits")


def quick_run(seed=0):
    return netemb.train("karate", "svd", seed)


@pytest.fixture(autouse=True)
def earlier(home, small):
    """A run and a kept network from before the fault, which must open whole after it."""
    run = quick_run()
    run.save()
    netemb.keep(small, "mine")
    yield run
    again = netemb.open_run(run.id)
    assert np.array_equal(again.embedding, run.embedding)
    assert (again.network.hash, netemb.load("mine").hash, Store().unreadable()) == (run.network.hash, small.hash, [])


def ended(process):
    _, errors = process.communicate(timeout=240)
    assert "Traceback" not in errors
    return process.returncode, errors


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
@pytest.mark.slow
def test_a_command_stopped_while_training_stores_nothing(stop, tmp_path, earlier):
    process = faults.start("training", "train", "mine", "--set", "steps=1000000", folder=tmp_path)
    assert process.stdout.readline() == "ready\n"
    process.send_signal(stop)
    assert ended(process)[0] != 0
    assert [record.id for record in Store().records()] == [earlier.id]


@pytest.mark.parametrize(
    "command", ["train karate --model svd --seed 1", "train mine --model svd", "keep karate --name club"]
)
@pytest.mark.slow
def test_a_command_killed_while_saving_leaves_nothing_and_can_be_repeated(command, tmp_path, home):
    process = faults.start("saving", *command.split(), folder=tmp_path)
    assert "ready\n" in iter(process.stdout.readline, "")
    process.kill()
    ended(process)
    assert len(list(home.rglob("*.draft"))) == 1
    assert (len(Store().records()), kept.kept_names()) == (1, ["mine"])
    assert netemb_command(*command.split()) == 0
    assert (len(Store().records()) + len(kept.kept_names()), list(home.rglob("*.draft"))) == (3, [])


@pytest.mark.parametrize("command", ["train mine --model svd --out out", "keep planted --name more"])
@pytest.mark.slow
def test_a_full_disk_is_named_and_leaves_no_part_of_a_file(command, tmp_path):
    before = {path for path in tmp_path.rglob("*") if path.is_file()}
    code, errors = ended(faults.start("full", *command.split(), folder=tmp_path))
    assert (code, "Free some space" in errors) == (1, True)
    assert {path for path in tmp_path.rglob("*") if path.is_file()} == before


def test_a_run_that_the_disk_refused_stays_open_and_is_saved_once_there_is_room(monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    store, run = Store(), quick_run(1)
    with monkeypatch.context() as patch:
        patch.setattr("os.fsync", full)
        with pytest.raises(StorageError, match="No space left"):
            store.save(run.result, run.network)
        store.save_again()
    assert (store.result(run.id), Store().record(run.id)) == (run.result, None)
    assert len(store.records()) == 2
    store.save_again()
    assert (store.unsaved, Store().record(run.id)) == ({}, run.result.record)


@pytest.fixture
def read_only(home):
    subprocess.run(["chmod", "-R", "a-w", home], check=True)
    yield
    subprocess.run(["chmod", "-R", "u+w", home], check=True)


@pytest.mark.slow
def test_with_a_read_only_home_train_writes_a_folder_instead(read_only, tmp_path):
    code, errors = ended(faults.start("none", "train", "mine", "--model", "svd", folder=tmp_path))
    [folder] = tmp_path.glob("run-*")
    assert (code, folder.name in errors, "Permission denied" in errors) == (0, True, True)
    assert len(netemb.open_run(folder).embedding) == 240


@pytest.mark.slow
def test_with_a_read_only_home_a_benchmark_still_gives_its_table(read_only, tmp_path):
    command = "benchmark --networks mine --models svd --seeds 2 --out grid.csv"
    code, errors = ended(faults.start("none", *command.split(), folder=tmp_path))
    assert (code, "2 cells are not in the store" in errors) == (0, True)
    assert set(pd.read_csv(tmp_path / "grid.csv").seed) == {0, 1}


@pytest.mark.parametrize("damage", ["cut short", "flipped byte", "empty"])
def test_a_damaged_run_is_listed_as_such_and_the_others_open(damage, earlier):
    store, broken = Store(), quick_run(1)
    broken.save()
    path = store.path("runs", broken.id)
    content = bytearray(path.read_bytes())
    content[content.index(broken.embedding.tobytes()[:16])] ^= 0xFF
    path.write_bytes({"cut short": content[:2000], "flipped byte": content, "empty": b""}[damage])
    assert [(entry.id, "damaged" in entry.reason) for entry in store.unreadable()] == [(broken.id, True)]
    assert store.records() == [earlier.result.record]
    with pytest.raises(StorageError, match="damaged"):
        store.result(broken.id)
    broken.save()


def test_a_run_from_a_newer_format_is_refused_by_name_and_left_untouched(monkeypatch):
    run = quick_run(1)
    path = Store().path("runs", run.id)
    with monkeypatch.context() as patch:
        patch.setattr("netemb.core.archive.FORMAT_VERSION", 99)
        store_module.write_result(run.result, path)
    before = path.read_bytes()
    for attempt in (lambda: netemb.open_run(run.id), run.save):
        with pytest.raises(StorageError, match=f"{run.id}.*version 99"):
            attempt()
    assert path.read_bytes() == before
    path.unlink()


def test_deleting_a_networks_last_run_cannot_strand_one_that_is_being_saved(small, monkeypatch):
    old, new = (netemb.train(small, "svd", seed) for seed in (0, 1))
    old.save()
    deleter, write = threading.Thread(target=Store().delete, args=[old.id]), store_module.write_result

    def write_late(*arguments):
        deleter.start()
        deleter.join(1)
        write(*arguments)

    monkeypatch.setattr(store_module, "write_result", write_late)
    new.save()
    deleter.join()
    assert (netemb.open_run(new.id).network.hash, Store().record(old.id)) == (small.hash, None)


def test_of_several_networks_kept_under_one_name_at_once_none_is_overwritten():
    networks = [netemb.planted(500, seed=seed) for seed in range(4)]
    with ThreadPoolExecutor(4) as pool:
        errors = [job.exception() for job in [pool.submit(netemb.keep, network, "same") for network in networks]]
    assert sum(isinstance(error, InputError) for error in errors) == 3
    assert netemb.load("same").hash == networks[errors.index(None)].hash


@pytest.mark.slow
def test_a_closed_output_loses_no_run(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONUNBUFFERED", "1")
    process = faults.start("none", "train", "mine", "--model", "svd", folder=tmp_path)
    process.stdout.close()
    assert "Traceback" not in process.stderr.read()
    process.wait()
    assert len(Store().records()) == 2


def test_a_writer_that_never_lets_go_is_named(home, monkeypatch):
    monkeypatch.setattr(storage, "LOCK_PATIENCE_SECONDS", 0.1)
    with storage.changing(home), ThreadPoolExecutor() as pool:
        assert "still writing" in str(pool.submit(quick_run(1).save).exception())


def test_a_drive_without_locks_still_takes_runs(monkeypatch):
    def no_locks(*_):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr("fcntl.flock", no_locks)
    quick_run(1).save()
    assert len(Store().records()) == 2


def test_a_save_that_fails_halfway_leaves_no_copy_of_the_network(home, small, monkeypatch):
    def refuse(*_):
        raise StorageError("full")

    monkeypatch.setattr(store_module, "write_result", refuse)
    with pytest.raises(StorageError):
        netemb.train(small, "svd").save()
    assert len(list(home.glob("networks/*"))) == 1


def test_a_run_that_comes_out_differently_replaces_its_namesake(small, monkeypatch):
    old = netemb.train(small, steps=3)
    old.save()
    monkeypatch.setattr("netemb.models.netvae.blocks.FIRST_AFFINITY", 0.1)
    new = netemb.train(small, steps=3)
    new.save()
    assert (new.id == old.id, new.scores == old.scores) == (True, False)
    assert np.array_equal(netemb.open_run(new.id).embedding, new.embedding)
