"""A RawTable with one link to a row."""

import re

import numpy as np
import pandas as pd

from netemb.core.errors import InputError, listed
from netemb.io.readers import headers
from netemb.io.readers.cells import is_total, stacked
from netemb.io.readers.direction import stated_direction
from netemb.io.readers.draft import Draft
from netemb.io.readers.ends import end_columns
from netemb.io.readers.names import coded_ends
from netemb.io.readers.options import ReadOptions
from netemb.io.readers.raw_table import RawTable
from netemb.io.readers.two_kinds import SIDES


def read_edge_table(raw: RawTable, options: ReadOptions) -> Draft:
    header, table = _split_header(raw, options)
    named = bool(header and any(header))
    source, target = end_columns(table, header if named else None, options)
    last = table.iloc[-1]
    if len(table) > 1 and all(is_total(name) or not name for name in last[[source, target]]):
        raw.remarks.append(f"Skipped as a total: line {last.name:,}.")
        table = table.iloc[:-1]
    for end in (source, target):
        if (blank := table[end] == "").any():
            raise InputError(
                f"Line {blank.idxmax():,} has no name in {end!r}, so it is no link. Fill it in or remove it."
            )
    if not named and _counts_the_rest(table[[source, target]]):
        raw.remarks.append(f"Skipped as the numbers of nodes and links: line {table.index[0]:,}.")
        table = table.iloc[1:]
    if not named:
        _refuse_ragged_top(raw, table[[source, target]])

    names, codes = coded_ends(table[source], table[target])
    comments = [" ".join(fields) for _, fields in raw.above]
    return Draft(
        names,
        np.column_stack(codes),
        link_table=table.drop(columns=[source, target]),
        directed=stated_direction(comments),
        sides=SIDES if any(re.match(r"%\s*bip\b", comment) for comment in comments) else None,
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


def _counts_the_rest(ends: pd.DataFrame) -> bool:
    """Whether the first row gives the numbers of nodes and links."""
    nodes, links = ends.iloc[0]
    return len(ends) > 9 and links == str(len(ends) - 1) and nodes == str(stacked(ends.iloc[1:]).nunique())


def _refuse_ragged_top(raw: RawTable, ends: pd.DataFrame) -> None:
    """A line above the table that starts with a node's name is a broken link, not a title."""
    for line, fields in raw.above:
        is_count = all(map(str.isdecimal, fields)) and (len(fields) == 1 or fields[-1:] == [str(len(ends))])
        if fields and not is_count and ends.isin(fields[:2]).any(axis=None) and len(fields) <= raw.cells.shape[1] + 1:
            raise InputError(
                f"Line {line} has {len(fields)} filled field(s) where the others have {raw.cells.shape[1]}."
            )
