"""netemb train on planted networks of 100,000 and a million nodes. Name model keys to do only some.

Give --home FOLDER first to keep the runs, for benchmarks/large_pages.py.
"""

import sys
import tempfile
import time
from pathlib import Path

from memory import peak_megabytes

import netemb
from netemb.runs.store import Store

SIZES = ("planted:100k", "planted:1m")


def measure(key: str, name: str, home: str) -> float:
    kind, start = netemb.MODELS[key], time.perf_counter()
    peak = peak_megabytes("train", name, "--model", key, *(["--known", "0.1"] if kind.uses_labels else []), home=home)
    whole, record = time.perf_counter() - start, Store(Path(home)).records()[0]
    scores = {
        metric: round(100 * record.scores[metric].value, 1) for metric in ("nmi", "micro_f1") if metric in record.scores
    }
    estimate = kind().memory(netemb.load(name)) // 10**6
    print(
        f"{key} on {name}: fit {record.seconds:.0f} s, the whole command {whole:.0f} s, "
        f"peak {peak:,} MB (estimated {estimate:,}), {scores}",
        flush=True,
    )
    return record.seconds


with tempfile.TemporaryDirectory() as scratch:
    home, keys = (sys.argv[2], sys.argv[3:]) if sys.argv[1:2] == ["--home"] else (scratch, sys.argv[1:])
    for key in keys or ("netvae", "influence", "netvae-plus"):
        # Compiling is paid once, and would flatter the ratio.
        netemb.train(netemb.planted(12_000), key, known=0.1)
        smaller, larger = (measure(key, name, home) for name in SIZES)
        print(f"{key}: ten times the nodes take {larger / smaller:.1f} times as long", flush=True)
