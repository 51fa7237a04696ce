"""Stores written by each released format version still open, whole. Never write these files again."""

from pathlib import Path

import numpy as np
import pytest

import netemb
from netemb.core.archive import FORMAT_VERSION
from netemb.runs.api import EXPORTS
from netemb.runs.store import Store


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_a_store_opens_whole(version, monkeypatch, tmp_path):
    monkeypatch.setenv("NETEMB_HOME", str(Path(__file__).parents[1] / "stored" / f"format-{version}"))
    network = netemb.load("two rings")
    assert network.summary == "12 nodes, 13 links, 3 attributes, 2 classes"
    assert (network.display_names[0], list(network.layers)) == ("Node 0", ["bridge", "ring"])
    runs = {record.spec.model: netemb.open_run(record.id) for record in Store().records(network.hash)}
    assert (sorted(runs), Store().unreadable()) == (["influence", "netvae"], [])
    assert runs["netvae"].embedding.shape == (12, 4)
    for run in runs.values():
        assert "older revision" in run.result.record.title
    assert "nmi" in runs["netvae"].scores

    influence = runs["influence"]
    node = int(np.argmin(influence.result.predictions.seen))
    np.testing.assert_allclose(
        influence.explain(network.names[node]).classes.proba, influence.result.predictions.proba[node]
    )
    for format in EXPORTS:
        influence.export(format, tmp_path / format, node=network.names[node])
        assert (tmp_path / format).stat().st_size
