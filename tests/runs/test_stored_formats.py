"""What each released format version wrote still opens, whole. Never write these files again.

Beside each store are a run's folder, and the exports that the release which wrote the store made of its runs.
"""

import io
import shlex
import shutil
import zipfile
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from app_runner import opened
from command import netemb_command

import netemb
from netemb.core.archive import FORMAT_VERSION
from netemb.runs.api import EXPORTS
from netemb.runs.store import Store

STORED = Path(__file__).parents[1] / "stored"
every_version = pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))


@pytest.fixture
def runs(version, home, tmp_path, monkeypatch):
    shutil.copytree(STORED / f"format-{version}", home)
    monkeypatch.chdir(tmp_path)
    assert Store().unreadable() == []
    return {path.stem: netemb.open_run(path.stem) for path in sorted(home.glob("runs/*.npz"))}


def as_table(content, format):
    if format != "graphml":
        return pd.read_csv(io.BytesIO(content))
    graph = nx.parse_graphml(content.decode())
    return pd.concat(
        [pd.DataFrame.from_dict(dict(graph.nodes), "index"), nx.to_pandas_edgelist(graph).sort_index(axis=1)]
    )


@every_version
def test_a_kept_network_opens_with_its_runs(runs):
    network = netemb.load("two rings")
    assert network.summary == "12 nodes, 13 links, 3 attributes, 2 classes"
    assert (network.display_names[0], list(network.layers)) == ("Node 0", ["bridge", "ring"])
    own = {record.spec.model: runs[record.id] for record in Store().records(network.hash)}
    assert (sorted(own), own["netvae"].embedding.shape) == (["influence", "netvae"], (12, 4))
    assert "nmi" in own["netvae"].scores
    assert own["netvae"].network.replace(layers=network.layers).hash == network.hash


@every_version
def test_exports_are_those_that_the_release_made(runs, home):
    with zipfile.ZipFile(home / "exports.zip") as archive:
        expected = {tuple(name.split(".")): archive.read(name) for name in archive.namelist()}
    assert {run_id for run_id, _ in expected} == {run.id for run in runs.values()} == set(runs)
    for (run_id, format), content in expected.items():
        run = runs[run_id]
        node = run.network.names[run.result.predictions.seen.argmin()] if format == "trace" else None
        run.export(format, "export", node=node)
        tables = [as_table(made, format) for made in (Path("export").read_bytes(), content)]
        # PCA's axes may point either way.
        tables = [table.assign(**{axis: table[axis].abs() for axis in "xy" if axis in table}) for table in tables]
        # An export may have gained columns, and must have lost none.
        pd.testing.assert_frame_equal(tables[0][tables[1].columns], tables[1], atol=1e-4)


@every_version
def test_traces_give_back_the_predictions_and_every_format_is_written(runs, home):
    for run in [run for run in runs.values() if run.result.outputs.evidence] + [netemb.open_run(home / "folder")]:
        for name, proba in zip(run.network.names, run.result.predictions.proba, strict=True):
            np.testing.assert_allclose(run.explain(name).classes.proba, proba, atol=1e-9)
        for format in EXPORTS:
            run.export(format, format, node=run.network.names[0])
            assert Path(format).stat().st_size
    assert run.id in runs


@every_version
def test_no_stored_array_is_lost_and_a_run_survives_being_saved_again(runs, home, tmp_path):
    for run in runs.values():
        kept = []
        for array in run.result.arrays.values():
            kept += [array] if isinstance(array, np.ndarray) else [array.data, array.indices, array.indptr]
        with np.load(home / "runs" / f"{run.id}.npz") as file:
            lost = {name for name in file if not any(np.array_equal(file[name], array) for array in kept)}
            # These became JSON, or restate the network's labels.
            assert {name for name in lost if file[name].ndim and file[name].dtype.kind != "U"} <= {
                "header", "view_weights", "seen_labels",
            }  # fmt: skip
        Store(tmp_path / "again").save(run.result, run.network)
        again = Store(tmp_path / "again").result(run.id)
        assert (again.record, again.arrays.keys()) == (run.result.record, run.result.arrays.keys())


@pytest.mark.slow
@pytest.mark.usefixtures("fresh_services")
@every_version
def test_the_pages_show_every_run(runs):
    for run in runs.values():
        place = {"network": run.network.hash, "run": run.id, "projection": "PCA"}
        for page in ["Runs", "Explore", *["Influence"] * ("predictions" in run.result.record.outputs)]:
            app = opened(page, **place)
            assert (len(app.exception), len(app.error), app.query_params["run"]) == (0, 0, run.id)
            assert app.dataframe if page == "Runs" else app.get("bidi_component") or app.dataframe


@pytest.mark.parametrize("version", [1])
def test_applying_a_run_without_weights_gives_the_command_that_retrains_it(runs):
    assert all("older revision" in run.result.record.title for run in runs.values())
    command = netemb_command("apply", "944872cf848f", "two rings").partition("Train it again with: ")[2]
    assert netemb_command(*shlex.split(command)[1:]) == 0
    again = netemb.open_run("run-944872cf848f").apply("two rings").result.record.spec
    assert (again.changes, again.split) == ({"dimension": 2}, runs["944872cf848f"].result.record.spec.split)

    with pytest.raises(netemb.InputError, match="without its weights") as refusal:
        runs["888d1809d557"].apply("karate")
    again = eval(str(refusal.value).partition("Train it again with: ")[2])
    assert again.result.record.title == "SVD (dimension=3), seed 0"


@pytest.mark.parametrize("version", [2])
def test_stored_weights_still_give_their_runs(runs, monkeypatch):
    # Later revisions changed how these two learn, and not what their weights mean.
    same_weights = {("netvae", 1), ("influence", 2)}
    specs = [(run, run.result.record.spec) for run in runs.values()]
    applicable = [(run, spec) for run, spec in specs if spec.is_current or (spec.model, spec.revision) in same_weights]
    assert len(applicable) == 4
    for run, spec in applicable:
        monkeypatch.setattr(netemb.MODELS[spec.model], "revision", spec.revision)
        later = run.apply(run.network.replace(display_names=range(run.network.n_nodes)))
        assert later.id != run.id
        np.testing.assert_allclose(later.embedding, run.embedding, atol=1e-3)
    signed = netemb.load("ratings")
    assert (signed.directed, signed.n_negative, signed.edges.time.dt.year[0]) == (True, 4, 2024)
    assert [block.kind for block in signed.blocks] == ["vectors", "numbers"]
    assert set(signed.kinds) == {"user", "item"}
