"""Reading's peak memory against a file's unpacked size, for large synthetic files and for small ones that swell.

Each is read in a process of its own, with at most 4 GB more address space than it starts with. Linux only.
Name files to do only some.
"""

import gzip
import io
import json
import resource
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import psutil
from memory import own_peak_megabytes

import netemb

CAP = 4_000_000_000
GRAPHML = "<graphml><graph>", "</graph></graphml>"


def pairs(count: int, nodes: int | None = None) -> list[list[int]]:
    return np.random.default_rng(0).integers(1, 1 + (nodes or count // 10), size=(count, 2)).tolist()


def lines(form: str, count: int, top: str = "", end: str = "", nodes: int | None = None) -> bytes:
    return (top + "".join(form.format(a, b, a % 97 / 8 + 1) for a, b in pairs(count, nodes)) + end).encode()


def workbook(rows: Iterable[list[int]], stray: str | None = None) -> bytes:
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    if stray:
        book.active[stray] = " "
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def matrix(size: int) -> bytes:
    return pd.DataFrame(np.random.default_rng(0).random((size, size)) < 0.02).astype(int).to_csv().encode()


def node_table(rows: int, columns: int) -> bytes:
    values = np.random.default_rng(0).normal(size=(rows, columns)).round(4)
    return pd.DataFrame(values, pd.RangeIndex(1, rows + 1, name="id")).add_prefix("gene_").to_csv().encode()


FILES: dict[str, Callable[[], bytes]] = {
    "numbers.txt": lambda: lines("{} {}\n", 10_000_000),
    "short-numbers.txt": lambda: lines("{} {}\n", 10_000_000, nodes=9_999),
    "names.csv": lambda: lines("user{},user{},{},2024-03-01\n", 5_000_000, "source,target,weight,date\n"),
    "lonely-names.csv": lambda: lines("{},{}\n", 3_000_000, nodes=10**9),
    "matrix.csv": lambda: matrix(4_000),
    "lists.adjlist": lambda: lines("{0} {1} {1}1 {1}2 {1}3\n", 1_000_000),
    "links.mtx": lambda: lines("{} {}\n", 5_000_000, "%%MatrixMarket matrix coordinate pattern general\n"),
    "links.net": lambda: lines("{} {} {}\n", 2_000_000, "*Vertices 200000\n*Arcs\n"),
    "links.dot": lambda: lines("{} -> {} [weight={}];\n", 1_000_000, "digraph {\n", "}"),
    "links.gml": lambda: lines("edge [ source {} target {} weight {} ]\n", 1_000_000, "graph [\n", "]"),
    "links.graphml": lambda: lines('<edge source="{}" target="{}"/>\n', 1_000_000, *GRAPHML),
    "links.json": lambda: json.dumps({"links": [{"source": a, "target": b} for a, b in pairs(1_000_000)]}).encode(),
    "links.xlsx": lambda: workbook(pairs(300_000)),
    "vectors.nodes.csv": lambda: node_table(20_000, 768),
    "wide.nodes.csv": lambda: node_table(30, 7_000),
    "stray-cell.xlsx": lambda: workbook([[1, 2], [2, 3]], "XFD1048576"),
    "one-link.csv.gz": lambda: gzip.compress(b"a,b\n" * (1 << 26), 1),
    "both-ways.csv.gz": lambda: gzip.compress(b"alice,bobby,2\nbobby,alice,2\n" * ((1 << 28) // 28), 1),
    "one-line.csv.gz": lambda: gzip.compress(b"a," * (1 << 27), 1),
    "one-name.csv.gz": lambda: gzip.compress(b"a" * (1 << 28), 1),
    "blank-lines.csv.gz": lambda: gzip.compress(b"a,b\n" + b"\n" * (1 << 28), 1),
}  # fmt: skip


def unpacked_size(path: Path) -> int:
    if path.suffix == ".xlsx":
        return sum(entry.file_size for entry in zipfile.ZipFile(path).infolist())
    return len(gzip.decompress(path.read_bytes())) if path.suffix == ".gz" else path.stat().st_size


def measure(path: Path, size: int) -> None:
    netemb.load([(1, 2), (2, 3)])
    resource.setrlimit(resource.RLIMIT_AS, (psutil.Process().memory_info().vms + CAP,) * 2)
    before, start = own_peak_megabytes(), time.perf_counter()
    try:
        report = netemb.inspect([(1, 2), (2, 3)], path) if ".nodes." in path.name else netemb.inspect(path)
        outcome = f"{report.edges:,} links, {report.attributes:,} attributes"
    except netemb.InputError as error:
        outcome = str(error)[:150]
    seconds, peak = time.perf_counter() - start, own_peak_megabytes() - before
    print(f"{path.name}: {size / 1e6:,.1f} MB, peak {peak:,} MB ({peak * 1e6 / size:,.1f} times), {seconds:.1f} s")
    print(f"    {outcome}")


if sys.argv[1:2] == ["--measure"]:
    measure(Path(sys.argv[2]), int(sys.argv[3]))
else:
    for name in sys.argv[1:] or FILES:
        with tempfile.TemporaryDirectory() as folder:
            (file := Path(folder, name)).write_bytes(FILES[name]())
            subprocess.run([sys.executable, __file__, "--measure", file, str(unpacked_size(file))], check=True)
