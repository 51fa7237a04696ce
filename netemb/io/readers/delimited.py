"""Delimited text into a RawTable: the separator, comments, the lines above the table, and ragged rows."""

import csv
import io
import re
from collections import Counter
from itertools import islice

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv as arrow_csv

from netemb.core.errors import InputError
from netemb.io.readers.raw_table import RawTable

SAMPLE_LINES = 300
SAMPLE_CHARACTERS = 4_000_000
MAX_COLUMNS = 50_000
# The likelier to be a mere part of a name or number, the later.
SEPARATORS = ("\t", ";", "|", ",", " ")
# '# note' and '%%note' are comments. '#topic' may be a name.
_COMMENT = re.compile(r"\s*[#%]([\s#%]|$)")
_NETWORKX_DATA = re.compile(r" \{(?:.*'weight': (?:np\.\w+\()?([^,})]+))?.*\}$", re.MULTILINE)


def _fields(line: str, separator: str) -> list[str]:
    line = line.replace("\t", " ").strip() if separator == " " else line
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])


def _usual_width(lines: list[str], separator: str) -> tuple[int, int]:
    """The commonest number of fields above one, and how many lines have it. A tie goes to the later lines."""
    widths = Counter(len(_fields(line, separator)) for line in reversed(lines))
    return max(
        ((width, count) for width, count in widths.items() if width > 1), key=lambda item: item[1], default=(1, 0)
    )


def _separator(lines: list[str], spaces: bool) -> str:
    """The one that splits the most lines alike. Sniffers take decimal commas and 'Smith, J' for separators."""
    counts = {separator: _usual_width(lines, separator)[1] for separator in SEPARATORS}
    if _usual_width(lines, " ")[0] > 2 and not re.search(r"\D,|,\D", "\n".join(lines)):
        counts[","] = 0
    best = max(SEPARATORS[:-1], key=counts.__getitem__)
    # Titles hold spaces too, and can outnumber the rows of a short table. They are never its last line.
    fits_last = len(_fields(lines[-1], " ")) == _usual_width(lines, " ")[0]
    return " " if spaces and counts[" "] > counts[best] and (fits_last or not counts[best]) else best


def read_delimited(text: str, spaces: bool = True) -> RawTable:
    """`spaces` says whether runs of spaces may be the separator."""
    top = [line.rstrip("\n") for line in islice(io.StringIO(text[:SAMPLE_CHARACTERS]), 20 * SAMPLE_LINES)]
    sample = [line for line in top if line.strip(" \t,;") and not _COMMENT.match(line)][:SAMPLE_LINES]
    if not sample:
        raise InputError("The file has no rows, only blank lines or comments.")
    if all(_NETWORKX_DATA.search(line) for line in sample[-5:]):
        weighted = "'weight'" in text
        return read_delimited(_NETWORKX_DATA.sub(lambda data: f" {data[1] or 1}" if weighted else "", text))

    separator = _separator(sample, spaces)
    width = _usual_width(sample, separator)[0]
    if width > MAX_COLUMNS:
        raise InputError(f"The table has {width:,} columns, and the limit is {MAX_COLUMNS:,}.")
    if separator == " " and any(mark in text for mark in ("\t", "  ", " \n", "\n ")):
        text = re.sub(r"[ \t]{2,}|\t", " ", text).replace(" \n", "\n").replace("\n ", "\n")
    reader = _Reader(separator, width)
    start = next(at for at, line in enumerate(top) if reader.fits(line))
    body = text.split("\n", start)[-1]
    table = reader.read(body.strip(" ") if separator == " " else body, start)
    above = [(at + 1, _fields(line, separator)) for at, line in enumerate(top[:start]) if line.strip(" \t,;")]
    blank_rows = reader.blank_rows + start - len(above)
    decimal = {";": True, ",": False}.get(separator)
    return RawTable.of(table, above=above, blank_rows=blank_rows, comma_is_decimal=decimal)


class _Reader:
    """pyarrow does the splitting. This deals with the lines that have another number of fields."""

    def __init__(self, separator: str, width: int) -> None:
        self.separator, self.width, self.blank_rows = separator, width, 0
        self.odd_lines: list[int] = []
        self.mended: dict[int, list[str]] = {}
        self.ragged: tuple[int, int] | None = None

    def fits(self, line: str) -> bool:
        fields = _fields(line, self.separator)
        return len(fields) >= self.width and any(fields) and not any(fields[self.width :]) and not _COMMENT.match(line)

    def _odd_line(self, row: arrow_csv.InvalidRow) -> str:
        fields = _fields(row.text, self.separator)
        if not any(field.strip() for field in fields):
            self.blank_rows += 1
        elif self.fits(row.text):
            self.mended[row.number] = fields[: self.width]
        elif not row.text.lstrip().startswith(("#", "%")):
            self.ragged = (row.number, len(fields))
            return "error"
        self.odd_lines.append(row.number)
        return "skip"

    def read(self, text: str, lines_above: int) -> pd.DataFrame:
        names = [str(at) for at in range(self.width)]
        try:
            table = arrow_csv.read_csv(
                pa.BufferReader((text if text.endswith("\n") else text + "\n").encode()),
                arrow_csv.ReadOptions(column_names=names, use_threads=False, block_size=1 << 25),
                arrow_csv.ParseOptions(
                    delimiter=self.separator,
                    newlines_in_values=True,
                    ignore_empty_lines=False,
                    invalid_row_handler=self._odd_line,
                ),
                arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string()), check_utf8=False),
            ).to_pandas()
        except pa.ArrowInvalid:
            if self.ragged is None:
                raise
            line, count = self.ragged
            raise InputError(
                f"Line {line + lines_above:,} has {count} field{'s' if count != 1 else ''} where the others have "
                f"{self.width}. It may be cut off, or a name in it may need quotes."
            ) from None
        table.index = np.delete(np.arange(len(table) + len(self.odd_lines)), np.array(self.odd_lines, int) - 1) + 1
        if self.mended:
            mended = pd.DataFrame(list(self.mended.values()), list(self.mended), names, dtype=str)
            table = pd.concat([table, mended]).sort_index()
        table.index += lines_above
        if '"' in text:
            table = self._unquoted(table, text)
        return table[~table["0"].str.match(_COMMENT.pattern)] if "#" in text or "%" in text else table

    def _unquoted(self, table: pd.DataFrame, text: str) -> pd.DataFrame:
        """pyarrow accepts a quote that is never closed, and does not see one that follows a space."""
        if text.count('"') % 2 and "\n" in table.iloc[-1, -1]:
            raise InputError(f"Line {table.index[-1]:,} opens a quote that is never closed. The file may be cut off.")
        if f'{self.separator} "' not in text:
            return table
        return table.apply(lambda column: column.str.replace(r'^ +"(.*)" *$', r"\1", regex=True))
