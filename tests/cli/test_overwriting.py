"""No command writes over its input, a read-only file, or a user's file in a folder."""

import itertools
import json
import os
import sys

import numpy as np
import pandas as pd
import pytest
from command import netemb_command

import netemb
from netemb.runs.folder import TRAINED_FILES, check_folder, write_folder
from netemb.runs.store import Store


@pytest.fixture
def own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (folder := tmp_path / "own").mkdir()
    np.savez(folder / "network.npz", adjacency=np.eye(9, k=1))
    (folder / "embedding.csv").write_text("a year's work")
    (tmp_path / "edges.csv").write_text("a,b\nb,c\nc,d\n")
    # Windows lets few users make a symbolic link.
    (os.symlink if os.name == "posix" else os.link)("edges.csv", "alias.csv")
    (tmp_path / "locked.csv").write_text("final")
    (tmp_path / "locked.csv").chmod(0o444)
    assert netemb_command("train", "edges.csv", "--model", "svd", "--out", "run") == 0
    return folder


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("train own/network.npz --model svd --out own", "is an input"),
        ("train own/network.npz --model svd --out own --force", "is an input"),
        ("train karate --model svd --out own", "--force"),
        ("train karate --model svd --out edges.csv", "a file is in its way"),
        ("export run --format csv --out run/network.npz", "is an input"),
        ("export run --format csv --out edges.csv", "is an input"),
        ("export run --format csv --out locked.csv", "read-only"),
        ("export run --format csv --out home/kept/mine.npz", "inside netemb's store"),
        ("benchmark --networks alias.csv --models svd --task links --out edges.csv", "is an input"),
        ("benchmark --networks karate --models svd --latex locked.csv", "read-only"),
        ("benchmark --networks karate --models svd --out t --latex t", "the same file"),
    ],
)
def test_it_is_refused_before_any_work(command, cause, own, tmp_path):
    before = contents(tmp_path)
    assert cause in netemb_command(*command.split())
    assert contents(tmp_path) == before


def test_a_read_only_file_in_a_runs_folder_stays_even_with_force(own, tmp_path):
    (tmp_path / "run/embedding.csv").chmod(0o444)
    assert "read-only" in netemb_command("train", "karate", "--model", "svd", "--out", "run", "--force")
    assert len(Store().records()) == 1


@pytest.mark.parametrize("flags", ["--out run", "--out own --force", "--out ."])
def test_a_run_replaces_an_earlier_one_and_leaves_other_files(flags, own, tmp_path):
    (notes := tmp_path / flags.split()[1] / "notes.txt").write_text("mine")
    assert netemb_command("train", "karate", "--model", "svd", *flags.split()) == 0
    assert (netemb.open_run(notes.parent).network.n_nodes, notes.read_text()) == (34, "mine")


def train_until_rename(count, *arguments):
    """Whether the command was killed, as it is just before that many renames and deletions."""
    if child := os.fork():
        return os.waitpid(child, 0)[1] != 0
    steps = itertools.count(1)
    sys.addaudithook(lambda event, _: event in ("os.rename", "os.remove") and next(steps) == count and os._exit(9))
    try:
        write_folder(*arguments)
    finally:
        os._exit(0)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="The kill is made in a fork")
@pytest.mark.parametrize("is_shared", [False, True])
def test_a_kill_at_any_step_leaves_the_old_run_or_the_new(is_shared, tmp_path, small):
    old, new = netemb.train("karate", "svd"), netemb.train(small, "svd")
    folder, found = tmp_path / "run", []
    folder.mkdir(0o700)
    if is_shared:
        (folder / "notes.txt").write_text("mine")
    for count in itertools.count(1):
        check_folder(folder, TRAINED_FILES)
        write_folder(old.result, old.network, folder)
        killed = train_until_rename(count, new.result, new.network, folder)
        found.append(run := netemb.open_run(folder))
        if (folder / "embedding.csv").exists() and (folder / "run.json").exists():
            named = {old.id: 34, new.id: 240}[json.loads((folder / "run.json").read_text())["id"]]
            assert len(pd.read_csv(folder / "embedding.csv")) == named
        assert len(run.embedding) == run.network.n_nodes
        if not killed:
            break
    assert (found[0].id, found[-1].id, len(found) > 4) == (old.id, new.id, True)
    assert (len(list(folder.iterdir())), folder.stat().st_mode & 0o777) == (4 + is_shared, 0o700)


def test_a_run_beside_another_network_is_refused(own, tmp_path):
    assert netemb_command("train", "karate", "--model", "svd", "--out", "other") == 0
    (tmp_path / "other/network.npz").replace(tmp_path / "run/network.npz")
    with pytest.raises(netemb.StorageError, match="not the one"):
        netemb.open_run("run")
