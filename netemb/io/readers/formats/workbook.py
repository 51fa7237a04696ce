"""Workbooks and Parquet files into RawTables."""

import re

import pandas as pd
from pyarrow import parquet
from python_calamine import CalamineError, CalamineWorkbook, PasswordError

from netemb.core.errors import InputError
from netemb.io.readers import limits
from netemb.io.readers.content import File
from netemb.io.readers.raw_table import RawTable

_OLE = b"\xd0\xcf\x11\xe0"
# An .xlsx cell that has content; an .ods row or cell.
_XLSX_CELL = re.compile(rb"""<(?:\w+:)?c\s[^<>]*?\br=["']([A-Z]+)(\d+)["'][^<>]*(?<!/)>(?!\s*</)""")
_ODS_PART = re.compile(rb"<table:(table|table-row|(?:covered-)?table-cell)(\s[^<>]*)?>")


def is_workbook(file: File) -> bool:
    return file.content.startswith(_OLE) or bool(
        {"xl/workbook.xml", "xl/workbook.bin", "content.xml"} & file.zip_sizes.keys()
    )


def is_parquet(file: File) -> bool:
    return file.content.startswith(b"PAR1") and (file.content.endswith(b"PAR1") or file.suffix == ".parquet")


def _xlsx_extent(sheet: bytes) -> tuple[int, int]:
    rows, letters = 0, set()
    for cell in _XLSX_CELL.finditer(sheet):
        rows = max(rows, int(cell[2]))
        letters.add(cell[1])
    return rows, max((sum((code - 64) * 26**at for at, code in enumerate(name[::-1])) for name in letters), default=0)


def _ods_extent(content: bytes) -> tuple[int, int]:
    """Rows and cells say how often they repeat, and only those with a value count."""
    rows = columns = row = column = 0
    for part in _ODS_PART.finditer(content):
        repeats = int(found[1]) if (found := re.search(rb"""-repeated=["'](\d+)""", part[2] or b"")) else 1
        if part[1] == b"table":
            row = 0
        elif part[1] == b"table-row":
            row, column = row + repeats, 0
        else:
            column += repeats
            if b"value-type" in (part[2] or b""):
                rows, columns = max(rows, row), max(columns, column)
    return rows, columns


def _check_extent(file: File) -> None:
    """A sheet is read as a whole rectangle, however empty, and one stray cell can make that billions of cells."""
    for name in file.zip_sizes:
        if name == "content.xml" or re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
            rows, columns = (_ods_extent if name == "content.xml" else _xlsx_extent)(file.entry(name).stored)
            what = (
                f"a sheet has a cell as far out as row {rows:,} and column {columns:,} (if that is a stray, delete it)"
            )
            limits.check_memory(rows * columns * limits.OBJECT_BYTES, sum(file.zip_sizes.values()), what)


def read_sheets(file: File) -> dict[str, RawTable]:
    """Those that hold anything."""
    _check_extent(file)
    sheets = {}
    try:
        with CalamineWorkbook.from_filelike(file.stream()) as book:
            for name in book.sheet_names:
                sheet = book.get_sheet_by_name(name, load_merged_cells=False)
                rows = sheet.to_python()
                if sheet.start and any(str(cell).strip() for row in rows for cell in row):
                    lines = range(sheet.start[0] + 1, sheet.start[0] + 1 + len(rows))
                    sheets[name] = RawTable.of(pd.DataFrame(rows, lines, dtype=object))
    except PasswordError:
        raise InputError("This workbook has a password. Save it without one.") from None
    except BaseException as error:
        # A panic in the library's Rust is no Exception.
        if isinstance(error, CalamineError) or type(error).__name__ == "PanicException":
            raise InputError(f"It could not be read as a workbook: {str(error)[:200]}") from None
        raise
    if not sheets:
        raise InputError("The workbook is empty.")
    return sheets


def read_parquet_table(file: File) -> RawTable:
    if not file.content.endswith(b"PAR1"):
        raise InputError("It lacks the end that a Parquet file has, so it is cut off.")
    source = parquet.ParquetFile(file.stream())
    groups = [source.metadata.row_group(at) for at in range(source.num_row_groups)]
    size = sum(group.total_byte_size for group in groups)
    limits.refuse_past(size, limits.MAX_UNPACKED, f"It unpacks to {size:,} bytes")
    values = sum(group.column(at).num_values for group in groups for at in range(group.num_columns))
    # Repeated values take no room in the file, so its unpacked size is taken to be 8 bytes for each.
    limits.refuse_past(8 * values, 4 * limits.MAX_UNPACKED, f"It unpacks to {8 * values:,} bytes")
    limits.check_memory(size + 2 * limits.CELL_BYTES * values, 8 * values, f"it has {values:,} values")
    # Arrow's types keep a 19-digit name whole in a column that has blanks.
    return RawTable.of_frame(source.read().to_pandas(types_mapper=pd.ArrowDtype))
