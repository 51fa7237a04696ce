"""A RawTable with one link to a row."""

import pandas as pd

from netemb.core.errors import InputError
from netemb.io.readers import headers
from netemb.io.readers.cells import chosen_column, looks_numeric
from netemb.io.readers.direction import stated_direction
from netemb.io.readers.draft import Draft
from netemb.io.readers.link_columns import MAX_LINK_TYPES, describe_links
from netemb.io.readers.matrix_table import read_matrix_table
from netemb.io.readers.options import ReadOptions
from netemb.io.readers.raw_table import RawTable
from netemb.io.readers.two_kinds import SIDES, are_two_kinds, side_names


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
    if draft.directed is None:
        draft.directed = stated_direction(" ".join(fields) for _, fields in raw.above)
    if options.two_kinds or (options.two_kinds is None and named and are_two_kinds(source, target)):
        draft.sides = side_names(source, target) if named else SIDES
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
