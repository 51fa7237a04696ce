"""Embeddings from elsewhere, the splits to make them on, and a user's own class."""

import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from command import netemb_command

import netemb
from netemb import InputError, InputWarning
from netemb.runs.store import Store

NAMES = ["Ann Lee", "=1+1", "007", "7", "50%20", "#tag", "é,x", *(f"n{at}" for at in range(27))]


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def run(karate):
    return netemb.train(karate.replace(names=NAMES, display_names=NAMES), "svd", dimension=6)


@pytest.fixture
def frame(run):
    return pd.DataFrame(run.embedding, NAMES).sample(frac=1, random_state=0)


@pytest.mark.parametrize("format", ["csv", "npz", "word2vec"])
def test_an_export_comes_back_as_the_same_vectors_and_scores(format, run):
    run.export(format, "vectors")
    again = netemb.import_run(run.network, "vectors", name="mine")
    assert np.array_equal(again.embedding, run.embedding)
    assert (again.scores, again.notes[:-1]) == (run.scores, [])


@pytest.mark.parametrize(
    "save",
    [
        lambda frame: frame,
        lambda frame: frame.reset_index(names="account"),
        lambda frame: {name: row.to_numpy() for name, row in frame.iterrows()},
        lambda frame: frame.loc[NAMES].to_numpy(),
        lambda frame: pd.DataFrame({"id": frame.index, "embedding": list(frame.to_numpy())}),
        lambda frame: frame.to_csv("v"),
        lambda frame: frame.to_csv("v", header=False),
        lambda frame: frame.to_csv("v", sep=";", decimal=",", encoding="cp1252"),
        lambda frame: frame.to_csv("v", sep="\t", index_label=False),
        lambda frame: frame.reset_index(names="Node").to_csv("v"),
        lambda frame: frame.add_prefix("d").assign(label=np.arange(34) % 2, id=frame.index).to_csv("v", index=False),
        lambda frame: frame.loc[NAMES].to_csv("v", index=False),
        lambda frame: frame.loc[NAMES].reset_index(drop=True).to_csv("v"),
        lambda frame: np.savetxt("v", frame.loc[NAMES]),
        lambda frame: frame.rename(columns=str).to_parquet("v"),
        lambda frame: pd.Series(frame.to_numpy().tolist(), frame.index, name="vector").to_csv("v"),
        lambda frame: Path("v").write_text("My vectors,,,,,,\n,,,,,,\n" + frame.to_csv() + ",,,,,,\n") and None,
        lambda frame: np.save(Path("v").open("wb"), frame.loc[NAMES]),  # noqa: SIM115
        lambda frame: np.savez(Path("v").open("wb"), ids=frame.index.to_numpy(str), z=frame),  # noqa: SIM115
    ],
)
def test_vectors_as_people_save_them_are_joined_by_name(save, frame, run):
    given = save(frame)
    found = netemb.import_run(run.network, "v" if given is None else given, name="mine")
    np.testing.assert_allclose(found.embedding, run.embedding, atol=1e-6)


def test_missing_and_extra_names_are_reported(frame, run):
    with pytest.warns(InputWarning, match=r"1 of the 34 nodes are missing.*: n3\.\n1 extra names.*: ghost"):
        found = netemb.import_run(run.network, frame.rename(index={"n3": "ghost"}))
    assert (found.embedding[NAMES.index("n3")].any(), "missing" in found.notes[0]) == (False, True)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda frame: frame.rename(index=lambda name: name + "?"), "None of its names"),
        (lambda frame: frame.to_numpy()[1:], "33 rows and no names"),
        (lambda frame: frame.rename(index={"n3": "n4"}), "more than one vector for 'n4'"),
        (lambda frame: frame.mask(frame == frame.loc["n5", 2]), "'n5' has a value that is missing"),
        (lambda frame: np.ones(34), "matrix of numbers"),
        (lambda frame: [frame, frame], "same vectors"),
        (lambda frame: np.savez("v", names=frame.index.to_numpy(object), z=frame) or "v.npz", "Python objects"),
        (lambda frame: Path("v").write_text("34 2\na 0.1 0.2\n") and "v", "promises 34 vectors"),
    ],
)
def test_bad_vectors_are_refused_by_cause(spoil, cause, frame, run):
    with pytest.raises(InputError, match=cause):
        netemb.import_run(run.network, spoil(frame))


def test_rows_that_go_by_number_are_never_taken_for_other_nodes(small, random):
    ids, vectors = random.permutation(240), netemb.MODELS["svd"](smoothing=0.8).fit(small).embedding_
    network, by_id = small.replace(names=ids, display_names=ids), vectors[np.argsort(ids)]
    for given, order in ((by_id, "sorted"), (pd.DataFrame(vectors), "network")):
        with pytest.raises(InputError, match="fit the links better"):
            netemb.import_run(network, given)
        assert np.array_equal(netemb.import_run(network, given, order=order).embedding, vectors)
    with pytest.raises(InputError, match="count from 0"):
        netemb.import_run(
            small.replace(names=range(1, 241), display_names=None), pd.DataFrame(vectors).rename_axis("node")
        )


@pytest.mark.parametrize(("flags", "key"), [(["--hold-out-links"], "auc"), (["--known", 0.3], "micro_f1")])
def test_a_model_trained_on_an_exported_split_is_scored_on_what_it_did_not_see(flags, key):
    assert netemb_command("split", "karate", *flags, "--seed", 4, "--out", "split") == 0
    assert "--force" in netemb_command("split", "karate", *flags, "--out", "split")
    own = netemb.train("karate", "svd", 4, *(None, True) if key == "auc" else (0.3, False))
    links, nodes = (pd.read_csv(f"split/{name}.csv", dtype=str) for name in ("links", "nodes"))
    if key == "auc":
        assert (len(links), len(links.merge(pd.read_csv("split/held-out-links.csv", dtype=str)))) == (66, 0)
    else:
        assert (
            nodes["class"].count(),
            len(nodes.dropna().merge(pd.read_csv("split/held-out-labels.csv", dtype=str))),
        ) == (10, 0)
    own.export("csv", "seed-4.csv")
    assert netemb_command("import", "karate", "--embedding", "seed-4.csv", "--name", "mine", *flags) == 0
    [record] = Store().records()
    assert (record.spec.seed, record.scores[key]) == (4, own.scores[key])
    assert key == "auc" or "all 24 labelled nodes" in record.scores["linear_accuracy"].method
    assert "[4]" in netemb_command("import", "karate", "--embedding", "seed-4.csv", "--seed", 0, *flags)


def test_files_given_together_are_seeds_and_two_imports_are_never_mixed(random):
    for name in "abc":
        np.save(name, random.normal(size=(34, 4)))
    assert netemb_command("import", "karate", "--embedding", "a.npy", "b.npy", "--name", "mine") == 0
    later, (second, first) = netemb.import_run("karate", "c.npy", name="mine"), Store().records()
    assert (first.spec.recipe, first.spec.seed, second.spec.seed) == (second.spec.recipe, 0, 1)
    assert later.result.record.spec.recipe != first.spec.recipe
    one, other = (netemb.import_run("karate", f"{name}.npy", name="mine", seed=0) for name in "ab")
    assert one.id != other.id
    with pytest.raises(InputError, match="cannot be applied"):
        one.apply("karate")


def test_a_class_of_ones_own_is_trained_and_its_run_opens_without_it():
    @dataclass(eq=False, repr=False, kw_only=True)
    class Noise(netemb.Model):
        width: int = netemb.parameter(4, "Length of each vector.", 1, 9)
        scale: float = 1.0

        def _fit(self, network, random, listener):
            return network.links @ random.normal(size=(network.n_nodes, self.width)) * self.scale

    run = netemb.train("karate", Noise, seed=2, width=3, scale=2.0)
    assert run.id == netemb.train("karate", Noise(width=3, scale=2.0, random_state=2)).id
    assert run.id != netemb.train("karate", Noise, seed=2, width=3).id
    Noise._fit = lambda self, network, random, listener: random.normal(size=(34, self.width))
    assert run.id != netemb.train("karate", Noise, seed=2, width=3, scale=2.0).id
    run.save()
    code = f"import netemb; run = netemb.open_run({run.id!r}); print(run, run.embedding.shape)"
    printed = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert "Noise (own class, scale=2.0, width=3), seed 2" in printed and "(34, 3)" in printed
    Noise._fit = lambda *_: np.ones((3, 3))
    with pytest.raises(netemb.TrainingError, match="each of the 34 nodes"):
        netemb.train("karate", Noise)
    assert netemb.train("karate", netemb.NetVAE(steps=2)).id == netemb.train("karate", "netvae", steps=2).id
