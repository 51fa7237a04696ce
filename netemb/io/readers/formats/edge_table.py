"""A RawTable with one link to a row."""

import numpy as np
import pandas as pd

from netemb.core.errors import InputError, listed
from netemb.io.readers import headers
from netemb.io.readers.cells import chosen_column, is_total, word
from netemb.io.readers.direction import stated_direction
from netemb.io.readers.draft import Draft
from netemb.io.readers.names import coded_ends
from netemb.io.readers.options import ReadOptions, is_given
from netemb.io.readers.raw_table import RawTable


def read_edge_table(raw: RawTable, options: ReadOptions) -> Draft:
    header, table = _split_header(raw, options)
    named = bool(header and any(header))
    source, target = _ends(table, header if named else None, options)
    last = table.iloc[-1]
    if (
        len(table) > 1
        and any(map(is_total, last))
        and all(is_total(name) or not name for name in last[[source, target]])
    ):
        raw.remarks.append(f"Skipped as a total: line {last.name:,}.")
        table = table.iloc[:-1]
    for end in (source, target):
        if (blank := table[end] == "").any():
            raise InputError(
                f"Line {blank.idxmax():,} has no name in {end!r}, so it is no link. Fill it in or remove it."
            )
    if not named:
        _refuse_ragged_top(raw, table[[source, target]])

    names, codes = coded_ends(table[source], table[target])
    return Draft(
        names,
        np.column_stack(codes),
        link_table=table.drop(columns=[source, target]),
        directed=stated_direction(" ".join(fields) for _, fields in raw.above),
        link_columns=table.columns.tolist(),
        end_columns={"source": source, "target": target},
        has_headers=named,
        format="edge table " + ("with a header" if named else "without a header"),
    )


def _split_header(raw: RawTable, options: ReadOptions) -> tuple[list[str] | None, pd.DataFrame]:
    header, skip = raw.headers, 0
    if header is None and options.header is not False:
        if options.header is None and not headers.named_ends(raw.row(0)) and (header := headers.header_above(raw)):
            raw.above.pop()
        elif options.header or headers.starts_with_header(raw.cells):
            header, skip = raw.row(0), 1
    table = raw.with_headers(header, skip)
    # Files joined end to end repeat their header.
    if header and skip and (again := (table.iloc[:, 0] == header[0]) & (table.iloc[:, 1] == header[1])).any():
        raw.remarks.append(f"Skipped as the header again: line {listed(table.index[again], 5)}.")
        table = table[~again]
    if table.empty:
        raise InputError("The table has a header but no links.")
    return header, table


def _ends(table: pd.DataFrame, header: list[str] | None, options: ReadOptions) -> tuple[str, str]:
    columns = table.columns.tolist()
    guesses = headers.likely_ends(header) if header else (0, 2) if headers.are_triples(table) else (0, 1)
    source, target = (chosen_column(option, columns, None) for option in (options.source, options.target))
    source = source or next(columns[at] for at in guesses if columns[at] != target)
    target = target or next(columns[at] for at in guesses[::-1] if columns[at] != source)
    if source == target:
        raise InputError(f"The source and the target are both the column {source!r}. Choose two columns.")
    for role, column in (("source", source), ("target", target)):
        if word(column) in headers.NEVER_AN_END and not is_given(getattr(options, role)):
            raise InputError(
                f"It has no {role} column: a link needs two columns of names, and {column!r} is not one. "
                f"If it is, give it as the {role} option."
            )
    return source, target


def _refuse_ragged_top(raw: RawTable, ends: pd.DataFrame) -> None:
    """A line above the table that starts with a node's name is a broken link, not a title."""
    for line, fields in raw.above:
        is_count = all(map(str.isdecimal, fields)) and (len(fields) == 1 or fields[-1:] == [str(len(ends))])
        if fields and not is_count and ends.isin(fields[:2]).any(axis=None) and len(fields) <= raw.cells.shape[1] + 1:
            raise InputError(
                f"Line {line} has {len(fields)} filled field(s) where the others have {raw.cells.shape[1]}."
            )
