"""Each model's estimate of its memory, against the measured peak of netemb train. Name keys to do only some."""

import sys
import tempfile
from pathlib import Path

from memory import peak_megabytes

import netemb
from netemb.core.network_file import write_network

# A few steps reach the peak that many would.
SHORT = {"steps": 3, "epochs": 2, "rounds": 1, "walks": 1, "orders": 2, "window": 1}
CASES = {"usual": (10, 1), "four times the links": (40, 1), "four times as wide": (10, 4)}

for key in sys.argv[1:] or netemb.MODELS:
    kind, ratios = netemb.MODELS[key], []
    for case, (degree, widening) in CASES.items():
        network = netemb.planted(15_000 if kind.node_limit else 150_000, mean_degree=degree)
        defaults = kind().settings()
        settings = {name: value for name, value in SHORT.items() if name in defaults}
        for name in defaults.keys() & {"dimension", "hidden", "batch_size"}:
            settings[name] = min(defaults[name] * widening, int(kind.parameters()[name].high))
        with tempfile.TemporaryDirectory() as home:
            write_network(network, Path(home, "kept", "test.npz"))
            flags = [f"--set={name}={value}" for name, value in settings.items()]
            peak = peak_megabytes("train", "test", "--model", key, "--known", "0.1", *flags, home=home)
        ratios.append(f"{case}: {kind(**settings).memory(network) / 1e6 / peak:.2f} of {peak:,} MB")
    print(f"{key}: {'; '.join(ratios)}", flush=True)
