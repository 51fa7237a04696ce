"""A RawTable with one node to a row, keyed by name."""

import pandas as pd

from netemb.core.errors import InputError
from netemb.io.readers.cells import chosen_column, first_named, looks_numeric, word
from netemb.io.readers.node_columns import CLASSES, DISPLAY_NAMES
from netemb.io.readers.options import ReadOptions
from netemb.io.readers.raw_table import TOP_ROWS, RawTable

KEYS = "id node nodeid name nodename key vertex account accountid user userid".split()
_USUAL = {*KEYS, *CLASSES, *DISPLAY_NAMES}
CANDIDATE_COLUMNS = 30


def read_node_table(raw: RawTable, linked: pd.Index, options: ReadOptions) -> tuple[pd.DataFrame, bool, int]:
    """The other columns, indexed by name; whether they have headers; and how many rows were repeats."""
    # The column of names is the one that holds the most of the links' names.
    matches = [int(linked.isin(column.unique()).sum()) for _, column in raw.cells.iloc[:, :CANDIDATE_COLUMNS].items()]
    if not max(matches):
        raise InputError(
            f"No name in this table is in the links, whose names look like {linked[0]!r}. "
            "Names must be written the same way in both files."
        )
    header, skip = raw.headers, 0
    if header is None and options.node_header is not False:
        header, skip = _header(raw, matches.index(max(matches)), linked, bool(options.node_header))
    table = raw.with_headers(header, skip)
    columns = table.columns.tolist()
    best = [column for column, count in zip(columns, matches, strict=False) if count == max(matches)]
    usual = first_named(
        [column for column, count in zip(columns, matches, strict=False) if 2 * count >= max(matches)], KEYS
    )
    key = chosen_column(options.node_id, columns, None) or usual or best[0]

    table = table[(table[key] != "") | (table != "").any(axis=1)]
    if (blank := table[key] == "").any():
        raise InputError(f"Line {blank.idxmax():,} has no name in {key!r}. Fill it in or remove the row.")
    distinct = table if table[key].is_unique else table.drop_duplicates()
    if (again := distinct[key].duplicated()).any():
        line = again.idxmax()
        raise InputError(
            f"Line {line:,} describes {distinct[key][line]!r} again, differently. Keep one row for each node."
        )
    if header and not header[0] and key != columns[0]:
        distinct = distinct.drop(columns=columns[0])
    return distinct.set_index(key), bool(header and any(header)), len(table) - len(distinct)


def _header(raw: RawTable, key: int, linked: pd.Index, certain: bool) -> tuple[list[str] | None, int]:
    """The header, and the number of rows up to the first node."""
    cells = raw.cells
    rows = [raw.row(at) for at in range(min(TOP_ROWS, len(cells)))]
    first_node = next((at for at, row in enumerate(rows) if row[key] in linked), len(rows))
    width = cells.shape[1]
    full = [
        at
        for at, row in enumerate(rows[: first_node + 1])
        if sum(map(bool, row)) >= max(min(2, width), width / 2) - (not row[0])
    ]
    for at in full:
        usual = sum(word(cell) in _USUAL for cell in rows[at])
        if usual > (at == first_node) and (word(rows[at][key]) in _USUAL or not _like_the_rest(cells, at, key)):
            return rows[at], at + 1
    start = full[0] if full else first_node
    if certain or (start < first_node and (not rows[start][key] or not _like_the_rest(cells, start, key))):
        return rows[start], start + 1
    if raw.above:
        fields = [field for field in raw.above[-1][1] if field not in ("#", "%")]
        if len(fields) == width - 1 and key == 0 and any(word(field) in _USUAL for field in fields):
            return ["", *fields], start
        if len(fields) == width and word(fields[key]) in KEYS:
            return fields, start
    return None, start


def _like_the_rest(cells: pd.DataFrame, at: int, key: int) -> bool:
    """Whether a row could be an unlinked node's: it has numbers where the rest do, or one of their categories."""
    row, rest = cells.iloc[at], cells.iloc[at + 1 : at + 2000]
    others = [column for column in cells.columns[:CANDIDATE_COLUMNS] if column != key]
    numeric = [column for column in [key, *others] if looks_numeric(rest[column][rest[column] != ""]).all()]
    if numeric:
        return bool(looks_numeric(row[numeric][row[numeric] != ""]).all())
    return not others or any(row[column] in set(rest[column]) for column in others)
