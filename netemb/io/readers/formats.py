"""Which format a file is in. Its content decides, as extensions are often wrong."""

import csv
import pickletools
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from xml.etree.ElementTree import ParseError

import networkx as nx
import pandas as pd
import pyarrow as pa
from pyarrow import parquet
from scipy.io.matlab import MatReadError

from netemb.core.errors import InputError, listed, unknown
from netemb.io.readers import array_formats, graph_formats, line_formats
from netemb.io.readers.cells import first_named
from netemb.io.readers.content import MAX_CELLS, MAX_UNPACKED, File, refuse_past
from netemb.io.readers.delimited import read_delimited
from netemb.io.readers.draft import Draft
from netemb.io.readers.edge_table import read_table
from netemb.io.readers.headers import named_ends
from netemb.io.readers.options import ReadOptions
from netemb.io.readers.raw_table import RawTable

Reader = Callable[[File, ReadOptions], Draft]
_PROLOGUE = r"(?:<\?xml[^>]*>|<!--.*?-->|<!DOCTYPE[^\[>]*(?:\[.*?\])?\s*>|\s)*+"
# By how the text starts, then the extensions that promise that format.
_TEXT_FORMATS: list[tuple[str, Reader, tuple[str, ...]]] = [
    (_PROLOGUE + r"<(\w+:)?graphml\b", graph_formats.read_graphml, (".graphml",)),
    (_PROLOGUE + r"<gexf\b", graph_formats.read_gexf, (".gexf",)),
    (r"\s*%%?MatrixMarket", array_formats.read_matrix_market, (".mtx",)),
    (r"(?:\s|%[^\n]*)*+\*(network|vertices)\b", line_formats.read_pajek, (".paj",)),
    (r"(?:\s|#[^\n]*|(?:Creator|Version)\b[^\n]*)*+graph\s*\[", graph_formats.read_gml, (".gml",)),
    (r'\s*(\{\s*"[^"]*"\s*:|\[\s*\{\s*")', graph_formats.read_node_link, (".json", ".cyjs")),
]
_LINK_SHEETS = ["edges", "links", "edgelist", "edge", "ties", "connections", "network"]
_NODE_SHEETS = ["nodes", "vertices", "nodelist", "node", "elements"]
# What the libraries raise on a file that is cut off or malformed.
_DAMAGE = (
    ValueError, TypeError, LookupError, AttributeError, OSError, EOFError, OverflowError, MemoryError, RuntimeError,
    ParseError, MatReadError, nx.NetworkXException, pa.ArrowException, zipfile.BadZipFile, zlib.error, csv.Error,
)  # fmt: skip


@contextmanager
def naming(name: str) -> Iterator[None]:
    """Whatever goes wrong inside becomes an InputError that names the file."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{name}: {error}") from error
    except _DAMAGE as error:
        raise InputError(f"{name} could not be read, and may be cut off or damaged: {str(error)[:200]}") from error


def read_links(file: File, options: ReadOptions) -> tuple[Draft, RawTable | None]:
    """The file's links, and its node table if it is a workbook that has one."""
    if sheets := _binary_tables(file):
        sheet = _sheet(sheets, options.sheet, _LINK_SHEETS)
        node_sheet = first_named(set(sheets) - {sheet}, _NODE_SHEETS)
        draft = read_table(sheets[sheet], options)
        if unread := [name for name in sheets if name not in (sheet, node_sheet)]:
            draft.notes.append(f"The links are from the sheet {sheet!r}. Not read: {listed(unread)}.")
        return draft, sheets.get(node_sheet or "")
    return _reader(file)(file, options), None


def read_node_sheet(file: File) -> RawTable:
    if sheets := _binary_tables(file):
        return sheets[first_named(sheets, _NODE_SHEETS) or next(iter(sheets))]
    return read_delimited(file.text, spaces=file.suffix not in (".csv", ".tsv"))


def _reader(file: File) -> Reader:
    if file.content.startswith(b"PK\x03\x04"):
        return array_formats.read_npz
    if file.content.startswith(b"MATLAB ") and b"MAT-file" in file.content[:30]:
        return array_formats.read_mat
    for start, reader, _ in _TEXT_FORMATS:
        if re.match(start, file.text[:100_000], re.IGNORECASE | re.DOTALL):
            return reader
    if file.suffix == ".sif":
        return line_formats.read_sif
    promised = [suffix for *_, suffixes in _TEXT_FORMATS for suffix in suffixes] + [".xlsx", ".parquet", ".npz", ".mat"]
    if file.suffix in promised:
        raise InputError(f"It does not start as a {file.suffix} file does. If it is a table of links, name it .csv.")
    if re.match(r"\s*<(\?xml|!DOCTYPE|html)", file.text[:1000], re.IGNORECASE):
        raise InputError("This is a web page, or XML that is neither GraphML nor GEXF. Was the download complete?")
    return lambda file, options: read_table(read_delimited(file.text), options)


def _is_pickle(content: bytes) -> bool:
    """The oldest pickles are plain text. This only lists their instructions, and runs none."""
    if re.match(rb"\x80[\x02-\x05]", content):
        return True
    try:
        return content.endswith(b".") and [*pickletools.genops(content)][-1][2] == len(content) - 1
    except ValueError:
        return False


def _binary_tables(file: File) -> dict[str, RawTable]:
    """A workbook's sheets or a Parquet table; nothing for the other formats."""
    content = file.content
    if _is_pickle(content):
        raise InputError("This is a pickle, which can run code, so it is never opened. Save it as CSV or GraphML.")
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("This is an old or password-protected Excel file. Save it as .xlsx or CSV.")
    if content.startswith(b"PAR1") and (content.endswith(b"PAR1") or file.suffix == ".parquet"):
        return {"table": _parquet(file)}
    if not content.startswith(b"PK\x03\x04"):
        return {}
    entries = file.zip_entries()
    if "xl/workbook.xml" in entries:
        frames = pd.read_excel(file.stream(), None, header=None, dtype=object, keep_default_na=False, engine="openpyxl")
        sheets = {name: RawTable.of(sheet.set_axis(sheet.index + 1)) for name, sheet in frames.items() if sheet.size}
        if not sheets:
            raise InputError("The workbook is empty.")
        return sheets
    if not all(entry.endswith(".npy") for entry in entries):
        raise InputError("This is a zip archive. Unpack it, and give the file of links that it holds.")
    return {}


def _parquet(file: File) -> RawTable:
    source = parquet.ParquetFile(file.stream())
    about = source.metadata
    size = sum(about.row_group(at).total_byte_size for at in range(about.num_row_groups))
    refuse_past(size, MAX_UNPACKED, f"It unpacks to {size:,} bytes")
    refuse_past(about.num_rows * about.num_columns, MAX_CELLS, f"It has {about.num_rows * about.num_columns:,} cells")
    # Arrow's types keep a 19-digit name whole in a column that has blanks.
    return RawTable.of_frame(source.read().to_pandas(types_mapper=pd.ArrowDtype))


def _sheet(sheets: dict[str, RawTable], wanted: str | None, usual: list[str]) -> str:
    if wanted is not None:
        if (name := wanted if wanted in sheets else first_named(sheets, [wanted.casefold()])) is None:
            raise unknown("sheet", wanted, sheets)
        return name

    def has_link_headers(raw: RawTable) -> bool:
        return any(named_ends(raw.row(at)) for at in range(min(10, len(raw.cells))))

    others = [name for name in sheets if not first_named([name], _NODE_SHEETS)] or list(sheets)
    return first_named(sheets, usual) or max(
        others, key=lambda name: (has_link_headers(sheets[name]), sheets[name].cells.size)
    )
