"""Loading an edge CSV against pandas reading it as text, at two sizes."""

import tempfile
import timeit
from pathlib import Path

import numpy as np
import pandas as pd

import netemb


def seconds(rows: int, folder: Path) -> float:
    path, ends = folder / "edges.csv", np.random.default_rng(0).integers(rows // 10, size=(rows, 2))
    ("user" + pd.DataFrame(ends, columns=["source", "target"]).astype(str)).to_csv(path, index=False)
    ours = min(timeit.repeat(lambda: netemb.load(path), number=1, repeat=2))
    peer = min(timeit.repeat(lambda: pd.read_csv(path, dtype=str, keep_default_na=False), number=1, repeat=2))
    print(f"{rows:,} rows: {ours:.2f} s, {ours / peer:.2f} times pandas's {peer:.2f} s")
    return ours


with tempfile.TemporaryDirectory() as name:
    small, large = (seconds(rows, Path(name)) for rows in (500_000, 5_000_000))
print(f"Ten times the rows take {large / small:.1f} times as long")
