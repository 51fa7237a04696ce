"""A RawTable with one link to a row."""

import numpy as np
import pandas as pd

from netemb.core.errors import InputError
from netemb.io.readers import headers
from netemb.io.readers.cells import chosen_column, first_named, is_missing, looks_numeric, numbers
from netemb.io.readers.draft import Draft
from netemb.io.readers.matrix_table import read_matrix_table
from netemb.io.readers.options import ReadOptions
from netemb.io.readers.raw_table import RawTable

MAX_LINK_TYPES = 12
# Seconds since 1970 have been above this since 1973.
EARLIEST_TIMESTAMP = 1e8


def read_table(raw: RawTable, options: ReadOptions) -> Draft:
    """A table of links, or a matrix."""
    if raw.headers is None:
        raw = headers.without_titles(raw)
    if raw.cells.shape[1] < 2:
        raise InputError(
            f"Line {raw.cells.index[0]} has one column, and a link needs two names, "
            "with a comma, semicolon, tab or space between them."
        )
    draft = read_matrix_table(raw, options) or _edge_table(raw, options)
    draft.blank_rows = raw.blank_rows
    draft.notes = raw.notes() + draft.notes
    return draft


def _edge_table(raw: RawTable, options: ReadOptions) -> Draft:
    header, skip = raw.headers, 0
    if header is None and options.header is not False:
        if options.header is None and not headers.named_ends(raw.row(0)) and (header := headers.header_above(raw)):
            raw.above.pop()
        elif options.header or headers.starts_with_header(raw.cells):
            header, skip = raw.row(0), 1
    table = raw.with_headers(header, skip)
    if header and skip:
        # Files joined end to end repeat their header.
        table = table[~((table.iloc[:, 0] == header[0]) & (table.iloc[:, 1] == header[1]))]
    if table.empty:
        raise InputError("The table has a header but no links.")

    columns = table.columns.tolist()
    named = bool(header and any(header))
    guesses = headers.likely_ends(header) if header and named else _unnamed_ends(table)
    source = chosen_column(options.source, columns, None)
    target = chosen_column(options.target, columns, None)
    source = source or next(columns[at] for at in guesses if columns[at] != target)
    target = target or next(columns[at] for at in guesses[::-1] if columns[at] != source)
    if source == target:
        raise InputError(f"The source and the target are both the column {source!r}. Choose two columns.")
    for end in (source, target):
        if (blank := table[end] == "").any():
            raise InputError(
                f"Line {blank.idxmax():,} has no name in {end!r}, so it is no link. Fill it in or remove it."
            )
    if not named:
        _refuse_ragged_top(raw, table[[source, target]])

    codes, names = pd.factorize(pd.concat([table[source], table[target]], ignore_index=True))
    draft = Draft(
        pd.Index(names),
        codes.reshape(2, -1).T,
        format="edge table " + ("with a header" if header else "without a header"),
    )
    draft.chosen, draft.link_columns = {"source": source, "target": target}, columns
    describe_links(draft, table.drop(columns=[source, target]), options, raw.comma_is_decimal, named)
    return draft


def _unnamed_ends(table: pd.DataFrame) -> tuple[int, int]:
    """The first two columns, unless the rows are triples such as 'ann knows bo'."""
    top = table.head(2000)
    if top.shape[1] == 3 and not looks_numeric(top.iloc[:, 1]).any():
        first, second, third = (set(top.iloc[:, at]) for at in range(3))
        if first & third and not first & second and len(second) <= MAX_LINK_TYPES:
            return 0, 2
    return 0, 1


def _refuse_ragged_top(raw: RawTable, ends: pd.DataFrame) -> None:
    """A line above the table that starts with a node's name is a broken link, not a title."""
    for line, fields in raw.above:
        is_count = all(map(str.isdecimal, fields)) and (len(fields) == 1 or fields[-1:] == [str(len(ends))])
        if fields and not is_count and ends.isin(fields[:2]).any(axis=None) and len(fields) <= raw.cells.shape[1] + 1:
            raise InputError(
                f"Line {line} has {len(fields)} filled field(s) where the others have {raw.cells.shape[1]}."
            )


def describe_links(
    draft: Draft, table: pd.DataFrame, options: ReadOptions, comma_is_decimal: bool | None = False, named: bool = True
) -> None:
    """Take weights and types from the other columns of the links."""
    columns = draft.link_columns = draft.link_columns or table.columns.tolist()
    guess = _weight_column(table, named)
    weight = chosen_column(options.weight, columns, guess)
    kind = chosen_column(options.link_type, columns, _type_column(table, named))
    if ends := {weight, kind} - {None, *table.columns}:
        raise InputError(f"The column {ends.pop()!r} holds the links' ends. Choose another.")
    draft.chosen |= {"weight": weight, "link_type": kind}
    if weight:
        draft.weights = _weights(table[weight], comma_is_decimal, draft.notes)
    if kind:
        if (count := table[kind].str.casefold().nunique()) > MAX_LINK_TYPES:
            raise InputError(f"The column {kind!r} has {count:,} link types, and the limit is {MAX_LINK_TYPES}.")
        draft.kinds = table[kind]


def _weight_column(table: pd.DataFrame, named: bool) -> str | None:
    def mostly_numbers(column: str) -> bool:
        top = table[column].head(2000)
        return bool(looks_numeric(top[~is_missing(top)]).mean() > 0.5)

    if named:
        return first_named(filter(mostly_numbers, table.columns), headers.WEIGHTS)
    if table.shape[1] and mostly_numbers(table.columns[0]):
        is_time = np.nanmin(numbers(table.iloc[:2000, 0], True)) > EARLIEST_TIMESTAMP
        return None if is_time else table.columns[0]
    return None


def _type_column(table: pd.DataFrame, named: bool) -> str | None:
    def has_types(column: str) -> bool:
        # Gephi's Type column says only whether a link is directed.
        kinds = {kind.casefold() for kind in table[column].unique()} - {"", "directed", "undirected", "mixed"}
        return 1 < len(kinds) <= MAX_LINK_TYPES

    usual = [column for column in table.columns if named and first_named([column], headers.LINK_TYPES)]
    return first_named(filter(has_types, usual), headers.LINK_TYPES)


def _weights(cells: pd.Series, comma_is_decimal: bool | None, notes: list[str]) -> np.ndarray:
    weights = numbers(cells, comma_is_decimal)
    gaps = cells[np.isnan(weights)]
    if len(wrong := gaps[~is_missing(gaps)]):
        raise InputError(
            f"Line {wrong.index[0]:,} has the weight {wrong.iloc[0]!r}, which is not a number. "
            "Correct it, or set the weight column to 'none'."
        )
    if len(gaps):
        notes.append(f"{len(gaps):,} links have no weight, and were given 1.")
    return np.nan_to_num(weights, nan=1.0)
