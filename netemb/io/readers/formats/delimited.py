"""Delimited text into a RawTable: the separator, comments, the lines above the table, and ragged rows."""

import csv
import re
from collections import Counter

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv as arrow_csv

from netemb.core.errors import InputError, listed
from netemb.io.readers import limits
from netemb.io.readers.cells import TO_SPLIT, is_total, word
from netemb.io.readers.raw_table import RawTable

SAMPLE_LINES = 300
SAMPLE_CHARACTERS = 2_000_000
# The likelier to be a mere part of a name or number, the later.
SEPARATORS = ("\t", ";", "|", ",", " ")
# '# note' and '%%note' are comments. '#topic' may be a name.
_COMMENT = re.compile(r"\s*[#%]([\s#%]|$)")
_QUOTED = re.compile(r'(?<![^,;\t\n])"(?:[^"]|"")*+"(?![^,;\t\n])')
_RAGGED_LINKS = "A name may need quotes. If each line is a node and its neighbours, set the layout to adjacency-list."
_RAGGED_NODES = f"A value may need quotes, or the line may list several classes. {TO_SPLIT}"
# Python's own limit is 131,072 characters, which a document in a cell can pass.
csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_BYTES))


def fields_of(line: str, separator: str) -> list[str]:
    line = line.replace("\t", " ").strip() if separator == " " else line
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])


def _usual_width(lines: list[str], separator: str) -> tuple[int, int]:
    """The commonest number of fields above one, and how many lines have it. A tie goes to the later lines."""
    widths = Counter(len(fields_of(line, separator)) for line in reversed(lines))
    return max(
        ((width, count) for width, count in widths.items() if width > 1), key=lambda item: item[1], default=(1, 0)
    )


def _top_lines(text: str) -> list[str]:
    lines = text[:SAMPLE_CHARACTERS].split("\n", 20 * SAMPLE_LINES)
    if len(lines) == 1 and len(text) > SAMPLE_CHARACTERS:
        raise InputError(
            f"Its first line is longer than the limit of {SAMPLE_CHARACTERS:,} characters. It is too large."
        )
    # The last one is the rest of the text, or a part of a line.
    return lines if len(lines) == 1 or (len(text) <= SAMPLE_CHARACTERS and "\n" not in lines[-1]) else lines[:-1]


def sample_lines(text: str) -> list[str]:
    """The first few that are neither blank nor comments. A quoted cell's line breaks end no line."""
    lines = _QUOTED.sub(lambda cell: cell[0].replace("\n", " "), "\n".join(_top_lines(text))).split("\n")
    return [line for line in lines if line.strip(" \t,;") and not _COMMENT.match(line)][:SAMPLE_LINES]


def _is_one_column(lines: list[str], separator: str) -> bool:
    """A list of names, some of which hold the separator."""
    is_split = [len(fields_of(line, separator)) > 1 for line in lines]
    under_titles = is_split[is_split.index(True) :] if any(is_split) else []
    return not is_split[0] and (
        word(lines[0]) in ("id", "name", "node") or 2 * sum(under_titles) < len(under_titles) + 1
    )


def _separator(lines: list[str], spaces: bool) -> str:
    """The one that splits the most lines alike. Sniffers take decimal commas and 'Smith, J' for separators."""
    counts = {separator: _usual_width(lines, separator)[1] for separator in SEPARATORS}
    if _usual_width(lines, " ")[0] > 2 and not re.search(r"\D,|,\D", "\n".join(lines)):
        counts[","] = 0
    best = max(SEPARATORS[:-1], key=counts.__getitem__)
    # Titles hold spaces too, and can outnumber the rows of a short table. They are never its last line.
    fits_last = len(fields_of(lines[-1], " ")) == _usual_width(lines, " ")[0]
    return " " if spaces and counts[" "] > counts[best] and (fits_last or not counts[best]) else best


def read_delimited(text: str, spaces: bool = True, of_nodes: bool = False) -> RawTable:
    """`spaces` says whether runs of spaces may be the separator. A table `of_nodes` may have only one column."""
    # MovieLens separates by two colons.
    text = text.replace("::", "\t") if re.match(r"\d+::[^:,\t\n]+::", text) else text
    top, sample = _top_lines(text), sample_lines(text)
    if not sample:
        raise InputError(
            f"The file has no rows, only blank lines or comments{' at its top' * (len(top) > SAMPLE_LINES)}."
        )
    separator = _separator(sample, spaces)
    if of_nodes and _is_one_column(sample, separator):
        separator = "\x1f"
    width = _usual_width(sample, separator)[0]
    limits.refuse_past(width, limits.MAX_COLUMNS, f"The table has {width:,} columns")
    limits.check_table(text.count("\n") + 1, width, len(text))
    if separator == " " and any(mark in text for mark in ("\t", "  ", " \n", "\n ")):
        text = re.sub(r"[ \t]{2,}|\t", " ", text).replace(" \n", "\n").replace("\n ", "\n")
    reader = _Reader(separator, width, _RAGGED_NODES if of_nodes else _RAGGED_LINKS)
    text = reader.without_footer(text)
    start = next((at for at, line in enumerate(top) if reader.fits(line)), 0)
    body = text.split("\n", start)[-1]
    table = reader.read(body.strip(" ") if separator == " " else body, start)
    del body
    above = [(at + 1, fields_of(line, separator)) for at, line in enumerate(top[:start]) if line.strip(" \t,;")]
    blank_rows = reader.blank_rows + start - len(above)
    decimal = {";": True, ",": False}.get(separator)
    return RawTable.of(
        table,
        above=above,
        blank_rows=blank_rows,
        comma_is_decimal=decimal,
        remarks=reader.remarks,
        by_spaces=separator == " ",
    )


class _Reader:
    """pyarrow does the splitting. This deals with the lines that have another number of fields."""

    def __init__(self, separator: str, width: int, advice: str) -> None:
        self.separator, self.width, self.advice, self.blank_rows = separator, width, advice, 0
        self.odd_lines: list[int] = []
        self.mended: dict[int, list[str]] = {}
        self.ragged: tuple[int, int] | None = None
        self.remarks: list[str] = []

    def fits(self, line: str) -> bool:
        fields = fields_of(line, self.separator)
        return len(fields) >= self.width and any(fields) and not any(fields[self.width :]) and not _COMMENT.match(line)

    def without_footer(self, text: str) -> str:
        """Less the notes under a closing blank line, or a database's count of its rows."""
        note = rf'[^\n"{re.escape(self.separator)}]+' if self.width > 1 and self.separator != " " else "(?!)"
        footer = re.compile(rf"\n(?:(?:\n{note})++|\n?\(\d+ rows?[ \w]*\))\n*\Z").search(text, max(0, len(text) - 2000))
        if not footer:
            return text
        line = text.count("\n", 0, footer.end() - len(footer[0].lstrip("\n"))) + 1
        self.remarks.append(f"Skipped as a closing note: from line {line:,} on.")
        return text[: footer.start()]

    def _odd_line(self, row: arrow_csv.InvalidRow) -> str:
        fields = fields_of(row.text, self.separator)
        if not any(field.strip() for field in fields):
            self.blank_rows += 1
        elif self.fits(row.text):
            self.mended[row.number] = fields[: self.width]
        elif is_total(fields[0].strip()) and len(fields) < self.width:
            self.mended[row.number] = [fields[0], *[""] * (self.width - 1)]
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
            is_last = count < self.width and line > text.rstrip().count("\n")
            raise InputError(
                f"Line {line + lines_above:,} has {count} field{'s' if count != 1 else ''} where the others have "
                f"{self.width}. {'The file may be cut off.' if is_last else self.advice}"
            ) from None
        lines = pd.RangeIndex(1, 1 + len(table) + len(self.odd_lines))
        table.index = lines.delete(np.array(self.odd_lines) - 1) if self.odd_lines else lines
        if self.mended:
            mended = pd.DataFrame(list(self.mended.values()), list(self.mended), names, dtype=str)
            table = pd.concat([table, mended]).sort_index()
        table.index += lines_above
        if '"' in text:
            table = self._unquoted(table, text)
        if "#" in text or "%" in text:
            is_comment = table["0"].str.match(_COMMENT.pattern)
            if is_comment.any():
                self.remarks.append(f"Skipped as a comment: line {listed(table.index[is_comment], 9)}.")
                return table[~is_comment]
        return table

    def _unquoted(self, table: pd.DataFrame, text: str) -> pd.DataFrame:
        """pyarrow accepts a quote that is never closed, and does not see one that follows a space."""
        if text.count('"') % 2 and "\n" in table.iloc[-1, -1]:
            raise InputError(f"Line {table.index[-1]:,} opens a quote that is never closed. The file may be cut off.")
        if f'{self.separator} "' not in text:
            return table
        return table.apply(lambda column: column.str.replace(r'^ +"(.*)" *$', r"\1", regex=True))
