"""Each model's estimate of its memory, over the measured peak of netemb train, on each synthetic shape.

python benchmarks/memory_estimates.py [NODES] [KEY ...]
"""

import sys
import tempfile
from pathlib import Path

from memory import peak_megabytes
from shapes import SHAPES

import netemb
from netemb.core.network_file import write_network

# A few steps reach the peak that many would.
SHORT = {"steps": 3, "epochs": 2, "rounds": 1, "walks": 1, "orders": 2, "window": 1, "sweeps": 1, "starts": 1}

count = next((int(word) for word in sys.argv[1:] if word.isdigit()), 100_000)
keys = [word for word in sys.argv[1:] if not word.isdigit()] or netemb.MODELS
with tempfile.TemporaryDirectory() as home:
    for shape, make in SHAPES.items():
        write_network(network := make(count), Path(home, "kept", "test.npz"))
        ratios = []
        for key in keys:
            settings = {name: value for name, value in SHORT.items() if name in netemb.MODELS[key].parameters()}
            if not (model := netemb.MODELS[key](**settings)).refusal(network):
                flags = [f"--set={name}={value}" for name, value in settings.items()]
                peak = peak_megabytes("train", "test", "--model", key, "--known", "0.1", *flags, home=home)
                ratios.append(f"{key} {model.memory(network) / 1e6 / peak:.2f} of {peak:,} MB")
        print(f"{shape}: {'; '.join(ratios)}", flush=True)
