"""No command writes over its input, a read-only file, or a user's file in a folder."""

import numpy as np
import pytest
from command import netemb_command

import netemb
from netemb.runs.store import Store


@pytest.fixture
def own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (folder := tmp_path / "own").mkdir()
    np.savez(folder / "network.npz", adjacency=np.eye(9, k=1))
    (folder / "embedding.csv").write_text("a year's work")
    (tmp_path / "edges.csv").write_text("a,b\nb,c\nc,d\n")
    (tmp_path / "alias.csv").symlink_to("edges.csv")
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
