import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from command import netemb_command

from netemb import NetVAE
from netemb.runs.store import Store


def test_train_writes_the_librarys_embedding_and_stores_the_run(tmp_path, karate):
    out = tmp_path / "out"
    assert netemb_command("train", "karate", "--seed", 2, "--set", "dimension=8", "--set", "steps=9", "--out", out) == 0
    table = pd.read_csv(out / "embedding.csv", dtype={"node": str}, index_col="node")
    assert table.index.tolist() == karate.names
    assert np.array_equal(
        table.to_numpy(np.float32), NetVAE(dimension=8, steps=9, random_state=2).fit(karate).embedding_
    )
    record = json.loads((out / "run.json").read_text())
    assert (record["format_version"], record["spec"]["parameters"]["dimension"]) == (2, 8)
    assert [stored.id for stored in Store().records()] == [record["id"]]


def test_train_keeps_its_output_when_the_store_cannot_be_written(tmp_path, home, capsys):
    home.write_text("a file where the folder should be")
    assert netemb_command("train", "karate", "--set", "steps=2", "--out", tmp_path / "out") == 0
    assert (tmp_path / "out" / "embedding.csv").exists()
    assert "not in the dashboard's store" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nowhere"], "karate"),
        (["karate", "--model", "vae"], "netvae, "),
        (["karate", "--set", "size=3"], "dimension"),
        (["karate", "--set", "dimension"], "name=value"),
        (["karate", "--set", "dimension=many"], "from 2 to 512"),
        (["karate", "--known", "10"], "at most 1"),
    ],
)
def test_bad_input_ends_with_a_message_and_writes_nothing(arguments, message, tmp_path):
    assert message in netemb_command("train", *arguments, "--out", tmp_path / "out")
    assert not list(tmp_path.iterdir())


def test_the_python_example_in_the_docs_runs(tmp_path, monkeypatch, capsys):
    page = (Path(__file__).parents[2] / "docs" / "reference.md").read_text("utf-8")
    monkeypatch.chdir(tmp_path)
    exec(page.split("```python")[1].split("```")[0], {})
    assert "of the evidence comes from" in capsys.readouterr().out
    assert len(Store().records()) == 1
