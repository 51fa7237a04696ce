"""Each model's seed-0 result. A change that moves one must raise that model's revision, and then pin it again:

PYTHONPATH=tests python tests/models/test_pins.py
"""

import json
from pathlib import Path

import numpy as np
import pytest
from odd import learned
from sklearn.preprocessing import normalize

import netemb

PINS = Path(__file__).with_name("pins.json")
SHORT = {"steps": 10, "epochs": 5, "walks": 1}


def fingerprint(key):
    """Cosines among a few nodes, which a turn of the axes on another processor leaves alone."""
    planted, kind = netemb.planted(200, 3), netemb.MODELS[key]
    columns = np.hstack([planted.attributes.toarray(), np.random.default_rng(0).normal(size=(200, 2))])
    network = netemb.Network(planted.adjacency, columns, np.where(np.arange(200) % 4 == 3, planted.labels, -1))
    model = kind(**{name: value for name, value in SHORT.items() if name in kind.parameters()}).fit(network)
    rows = normalize(learned(model) - learned(model).mean(axis=0))[:6].astype(float)
    return (rows @ rows.T)[np.triu_indices(6, 1)].round(4).tolist()


@pytest.mark.parametrize("key", netemb.MODELS)
def test_a_model_gives_its_pinned_result(key):
    assert fingerprint(key) == pytest.approx(json.loads(PINS.read_text())[key], abs=0.005)


if __name__ == "__main__":
    lines = (f'  "{key}": {fingerprint(key)}' for key in netemb.MODELS)
    PINS.write_text("{\n" + ",\n".join(lines) + "\n}\n")
