"""The first step: which format a file is in. Its content decides, as extensions are often wrong."""

import csv
import pickletools
import re
import zipfile
import zlib
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import PurePath

import pyarrow as pa

from netemb.core.errors import AmbiguousInput, InputError, listed
from netemb.io.readers.cells import word
from netemb.io.readers.content import File
from netemb.io.readers.draft import Draft
from netemb.io.readers.formats import arrays, dot, gdf, gml, node_link, pajek, sif, tables, ucinet, workbook, xml_graphs
from netemb.io.readers.formats.delimited import read_delimited
from netemb.io.readers.formats.matrix_market import read_matrix_market
from netemb.io.readers.options import ReadOptions
from netemb.io.readers.raw_table import RawTable

_PROLOGUE = r"(?:<\?[^>]*>|<!--.*?-->|<!DOCTYPE[^\[>]*(?:\[.*?\])?\s*>|\s)*+"
_DOT_COMMENTS = r"(?:\s|(?://|#)[^\n]*|/\*.*?\*/)*+"
# What parsers raise on a file that they cannot make sense of. Only the first kind means that it is broken.
_DAMAGE = (EOFError, zipfile.BadZipFile, zlib.error)
_MALFORMED = (ValueError, TypeError, LookupError, AttributeError, OSError, ArithmeticError, RuntimeError)


@dataclass(frozen=True)
class Format:
    """suffixes: those that promise it. A text format is known by how it `starts`, and any other by a test."""

    read: Callable[[File, ReadOptions], Draft]
    suffixes: tuple[str, ...]
    starts: str | Callable[[File], bool]

    def fits(self, file: File) -> bool:
        if isinstance(self.starts, str):
            return bool(re.match(self.starts, file.text[:100_000], re.IGNORECASE | re.DOTALL))
        return self.starts(file)


def _read_zip(file: File, options: ReadOptions) -> Draft:
    """Its file of links, and its node table."""
    names = [name for name in file.zip_sizes if not re.search(r"(^|/)(\.|__MACOSX)", name)]
    data = [name for name in names if not re.match(r"readme|licen[cs]e|gprops|meta", word(PurePath(name).name))]
    graphs = [name for name in data if any(File(name, b"").suffix in format.suffixes for format in FORMATS)]
    links, nodes = tables.choose_parts({name: File(name, b"").stem for name in data}, options.sheet, "file", graphs)
    with naming(links):
        if format_of(part := file.entry(links)).read is _read_zip:
            raise InputError("This is a zip inside a zip. Unpack the outer one.")
        draft = read_links(part, options.without("sheet"))
    if nodes:
        with naming(nodes):
            draft.node_table = read_node_sheet(file.entry(nodes))
    if unread := [name for name in names if name not in (links, nodes)]:
        draft.notes.append(f"The links are from {links}. Not read: {listed(unread, 8)}.")
    draft.format = f"zip of {draft.format}"
    return draft


FORMATS = [
    Format(tables.read_workbook, (".xlsx", ".xlsm", ".xls", ".xlsb", ".ods"), workbook.is_workbook),
    Format(tables.read_parquet, (".parquet",), workbook.is_parquet),
    Format(arrays.read_npz, (".npz",), arrays.is_npz),
    Format(arrays.read_npy, (".npy",), lambda file: file.content.startswith(b"\x93NUMPY")),
    Format(_read_zip, (".zip",), lambda file: bool(file.zip_sizes)),
    Format(arrays.read_mat, (".mat",), lambda file: bool(re.match(rb"MATLAB .{,16}MAT-file", file.content[:40]))),
    Format(xml_graphs.read_graphml, (".graphml",), _PROLOGUE + r"<(\w+:)?graphml\b"),
    Format(xml_graphs.read_gexf, (".gexf",), _PROLOGUE + r"<(\w+:)?gexf\b"),
    Format(read_matrix_market, (".mtx",), r"\s*%%?\s?MatrixMarket"),
    Format(pajek.read_pajek, (".paj",), r"(?:\s|(?:%|/\*)[^\n]*)*+\*(network|vertices)\b"),
    Format(gml.read_gml, (".gml",), r"(?:\s|#[^\n]*|(?:Creator|Version)\b[^\n]*)*+graph\s*\["),
    Format(dot.read_dot, (".dot", ".gv"), _DOT_COMMENTS + r"""(strict\s+)?(di)?graph\b\s*("[^"]*"|[\w.]*)\s*\{"""),
    Format(gdf.read_gdf, (".gdf",), r"\s*(node|edge)def\s*>"),
    Format(ucinet.read_dl, (".dl",), r"\s*dl[\s,]+(n|nr|nc|nm|format)\b"),
    Format(node_link.read_node_link, (".json", ".cyjs"), r'\s*(\{\s*"[^"]*"\s*:|\[\s*(\{\s*"|\[))'),
    Format(sif.read_sif, (), lambda file: file.suffix == ".sif"),
]
_TEXT_TABLE = Format(tables.read_text, (), "")
# Formats that would pass for tables, and give a wrong network.
_UNREAD = {
    "a DIMACS file": r"(?:c\b.*\n|\n)*+p (edge|col|sp|max|min) \d+ \d+\s",
    "a LEDA file": r"(?:#.*\n|\n)*+LEDA\.GRAPH",
    "an LGL file": r"(?:# \S+\n(?:[^#\s,;|]+\n|[^#\s\d]\S* [\d.e+-]+\n)++){3}",
    "the Trivial Graph Format": r"1\b.*\n2\b.*\n(?:\d.*\n)*+#\n\d",
    "a multiline adjacency list": r"(?:#.*\n)*+(?:\S+ 0\n)*+\S+ \d+\n\S+ \{",
}


def format_of(file: File) -> Format:
    _refuse_pickle(file.content)
    if found := next((format for format in FORMATS if format.fits(file)), None):
        return found
    # Text saved under an old Excel name is common, and harmless.
    if any(file.suffix in format.suffixes for format in FORMATS) and file.suffix != ".xls":
        raise InputError(f"It does not start as a {file.suffix} file does. If it is a table of links, name it .csv.")
    if re.match(r"\s*<(\?xml|!DOCTYPE|html)", file.text[:1000], re.IGNORECASE):
        raise InputError("This is a web page, or XML that is neither GraphML nor GEXF. Was the download complete?")
    return _TEXT_TABLE


def read_links(file: File, options: ReadOptions) -> Draft:
    format = format_of(file)
    if options.sheet is not None and format.read not in (tables.read_workbook, _read_zip):
        raise InputError("It is no workbook or zip, so it has no sheets. Leave out the sheet option.")
    for name, start in _UNREAD.items() if format is _TEXT_TABLE and not options.layout else ():
        if re.match(start, file.text[:100_000]):
            raise InputError(
                f"This looks like {name}, which netemb does not read. Export it as GraphML; or if it is a table, "
                "set its layout."
            )
    draft = format.read(file, options)
    if isinstance(format.starts, str) or format.read is sif.read_sif:
        draft.encoding = file.text_encoding
    return draft


def read_node_sheet(file: File) -> RawTable:
    _refuse_pickle(file.content)
    if workbook.is_workbook(file):
        return tables.node_sheet(workbook.read_sheets(file))
    if workbook.is_parquet(file):
        return workbook.read_parquet_table(file)
    if format_of(file) is not _TEXT_TABLE:
        raise InputError("A node table is a text table, a workbook or a Parquet file, and this is another format.")
    raw = read_delimited(file.text, spaces=file.suffix not in (".csv", ".tsv"), of_nodes=True)
    raw.encoding = file.text_encoding
    return raw


def _refuse_pickle(content: bytes) -> None:
    """The oldest pickles are plain text. This only lists their instructions, and runs none."""
    is_pickle = bool(re.match(rb"\x80[\x02-\x05]", content))
    with suppress(ValueError):
        is_pickle |= content.endswith(b".") and deque(pickletools.genops(content), 1)[0][2] == len(content) - 1
    if is_pickle:
        raise InputError("This is a pickle, which can run code, so it is never opened. Save it as CSV or GraphML.")


@contextmanager
def naming(name: str) -> Iterator[None]:
    """Whatever goes wrong inside becomes an InputError that names the file."""
    try:
        yield
    except AmbiguousInput as error:
        raise AmbiguousInput(f"{name}: {error.doubt}", error.option, error.choices) from error
    except InputError as error:
        raise InputError(f"{name}: {error}") from error
    except MemoryError as error:
        raise InputError(f"{name} is too large for the memory that is free. Import a part of it.") from error
    except _DAMAGE as error:
        raise InputError(f"{name} is cut off or damaged: {str(error)[:200]}") from error
    except (*_MALFORMED, csv.Error, pa.ArrowException) as error:
        raise InputError(f"{name} could not be read: {str(error)[:200]}") from error
