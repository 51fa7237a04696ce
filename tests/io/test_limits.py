"""Small files that would swell are refused before the memory is taken, and large honest ones are read."""

import gzip
import io
import tracemalloc

import numpy as np
import openpyxl
import pandas as pd
import pytest
from reading import read, written

import netemb
from netemb.io.readers import limits


def stray_cell():
    book = openpyxl.Workbook()
    book.active.append(["a", "b"])
    book.active["XFD1048576"] = " "
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


SWELLING = {
    "stray.xlsx": stray_cell,
    "rows.csv.gz": lambda: gzip.compress(b"a,b\n" * 16_000_000, 1),
    "declared.net": lambda: "*Vertices 9000000\n*Edges\n1 2\n",
    "product.dot": lambda: "graph {{ {{ {0} }} -- {{ {0} }} }}".format(" ".join(map(str, range(5000)))),
}


@pytest.mark.parametrize("name", SWELLING)
def test_a_file_that_would_swell_is_refused_as_too_large(tmp_path, name):
    path = written(tmp_path, name, SWELLING[name]())
    tracemalloc.start()
    try:
        with pytest.raises(netemb.InputError, match="too large"):
            netemb.load(path)
        assert tracemalloc.get_traced_memory()[1] < 200_000_000
    finally:
        tracemalloc.stop()


def test_an_edge_list_of_short_numbers_is_within_the_limit_at_any_length(monkeypatch):
    monkeypatch.setattr(limits, "unused_memory", lambda: 10**12)
    limits.check_table(100_000_000, 2, 100_000_000 * len("1234 5678\n"))
    with pytest.raises(netemb.InputError, match="NETEMB_MEMORY_GB"):
        limits.check_table(100_000_000, 2, 100_000_000 * len("a,b\n"))


@pytest.mark.slow
def test_a_node_table_of_7000_columns(tmp_path, random):
    table = pd.DataFrame(random.normal(size=(30, 7000)), pd.RangeIndex(30, name="id")).add_prefix("gene_")
    table.to_csv(tmp_path / "genes.csv")
    network = netemb.load([(at, (at + 1) % 30) for at in range(30)], tmp_path / "genes.csv")
    np.testing.assert_allclose(network.attributes, table, atol=1e-6)


def test_a_long_document_in_a_cell(tmp_path):
    network, _ = read(tmp_path, "a.csv", "a,b\nb,c\n", f"id,text\na,{'whale ship ' * 20_000}\nb,ship sail\n")
    assert network.vocabulary == ["sail", "ship", "whale"]
