"""A RawTable with one node to a row, keyed by name."""

import numpy as np
import pandas as pd

from netemb.core.errors import AmbiguousInput, InputError, listed
from netemb.io.readers.cells import (
    TO_SPLIT,
    among,
    chosen_column,
    first_named,
    is_missing,
    is_total,
    looks_numeric,
    word,
)
from netemb.io.readers.class_column import CLASSES
from netemb.io.readers.draft import NodeTable
from netemb.io.readers.names import respelled
from netemb.io.readers.node_columns import DISPLAY_NAMES
from netemb.io.readers.options import ReadOptions
from netemb.io.readers.raw_table import TOP_ROWS, RawTable

KEYS = "id node nodeid name nodename key vertex account accountid user userid index".split()
ROW_NUMBERS = {"row-from-0": 0, "row-from-1": 1}
_USUAL = {*KEYS, *CLASSES, *DISPLAY_NAMES}
CANDIDATE_COLUMNS = 30


def read_node_table(raw: RawTable, linked: pd.Index, options: ReadOptions) -> NodeTable:
    matches = _matches(raw, linked)
    likeliest = max(matches, key=matches.__getitem__)
    header, skip = raw.headers, 0
    if header is None and options.node_header is not False:
        header, skip = _header(raw, likeliest, linked, bool(options.node_header))
    table, notes = raw.with_headers(header, skip), raw.notes()
    if titles := raw.cells.index[: skip - (skip > 0 and header == raw.row(skip - 1))].tolist():
        notes.append(f"Skipped as a title or note: line {listed(titles, 9)}.")
    if table.empty:
        raise InputError("The table has a header but no nodes.")
    columns = table.columns.tolist()

    if len(table) > 1 and (total := next(filter(is_total, table.iloc[-1, :3]), None)) and total not in linked:
        notes.append(f"Skipped as a total: line {table.index[-1]:,}.")
        table = table.iloc[:-1]
    if options.node_id in ROW_NUMBERS:
        key = options.node_id
        names = pd.Series(np.arange(len(table)) + ROW_NUMBERS[key], table.index).astype(str)
    else:
        key = chosen_column(options.node_id, columns, None) or _key(table, matches, linked)
        codes, distinct = pd.factorize(table[key])
        names = respelled(pd.Series(distinct), linked.to_series()).take(codes).set_axis(table.index)
        if not among(names, linked).any():
            raise _no_match(linked)
    # A first column without a header only numbers the rows.
    cells = table.drop(columns=[key, *columns[: bool(header and any(header) and not header[0])]], errors="ignore")
    if (keyless := is_missing(names) & ~among(names, linked)).any():
        notes.append(f"Skipped, as they name no node: line {listed(names.index[keyless], 9)}.")
        cells, names = cells[~keyless], names[~keyless]
    cells = _one_row_each(cells, names, options, notes)
    notes = [f"In the node table: {note[0].lower()}{note[1:]}" for note in notes]
    decimal = raw.comma_is_decimal if options.decimal_comma is None else options.decimal_comma
    return NodeTable(cells, columns, key, bool(header and any(header)), decimal, raw.vectors, notes)


def _matches(raw: RawTable, linked: pd.Index) -> dict[int, int]:
    """How many of the links' names each likely column holds."""
    top, width = raw.headers or raw.row(0), raw.cells.shape[1]
    places = [at for at in range(width) if not CANDIDATE_COLUMNS <= at < width - 5 or word(top[at]) in KEYS]
    names = linked.to_series()
    return {
        at: 0
        if top[at] in raw.vectors
        else int(among(names, respelled(pd.Series(raw.cells[at].unique()), names)).sum())
        for at in places
    }


def _key(table: pd.DataFrame, matches: dict[int, int], linked: pd.Index) -> str:
    """The column that holds most of the links' names, unless its rows' numbers fit them better."""
    counts = {table.columns[at]: count for at, count in matches.items()}
    most = max(counts.values())
    keys = {column: count for column, count in counts.items() if word(column) in KEYS and count and 2 * count >= most}
    usual = first_named([column for column, count in keys.items() if count == max(keys.values())], KEYS)
    # A count or a class can hold small numbers too, but it repeats them.
    key = usual or max(counts, key=lambda column: (counts[column], table[column].is_unique))
    holds_names = counts[key] > 0 and (usual or counts[key] >= 0.5 * min(len(table), len(linked)))
    if (not holds_names or table[key].nunique() < 0.6 * len(table)) and linked.str.fullmatch(r"\d{1,9}").all():
        numbers = linked.astype(int)
        fitting = {
            name: f"the links count its rows from {first}"
            for name, first in ROW_NUMBERS.items()
            if first <= numbers.min() and numbers.max() < len(table) + first
        }
        if fitting and not usual:
            choices = fitting | ({key: f"they are in {key!r}"} if counts[key] else {})
            raise AmbiguousInput(
                "No column plainly holds the links' names, which may be row numbers.", "node_id", choices
            )
    return key


def _no_match(linked: pd.Index) -> InputError:
    return InputError(
        f"No name in this table is in the links, whose names look like {linked[0]!r}. "
        "Names must be written the same way in both files."
    )


def _one_row_each(cells: pd.DataFrame, names: pd.Series, options: ReadOptions, notes: list[str]) -> pd.DataFrame:
    if names.is_unique:
        return cells.set_axis(pd.Index(names).rename(None))
    repeated = names.duplicated(keep=False)
    rows = pd.DataFrame({"name": names[repeated], "cells": [tuple(row) for row in cells[repeated].to_numpy()]})
    torn = rows.drop_duplicates().name.pipe(lambda kept: kept[kept.duplicated()])
    if len(torn) and not options.repeated_nodes:
        doubt = f"Line {torn.index[0]:,} describes {torn.iloc[0]!r} again, differently."
        if first_named(
            [name for name in cells if word(name) in CLASSES and cells[name][names == torn.iloc[0]].nunique() > 1],
            CLASSES,
        ):
            doubt += f" {TO_SPLIT}"
        choices = {end: f"a node's {end} row counts" for end in ("first", "last")}
        raise AmbiguousInput(doubt, "repeated_nodes", choices)
    dropped = names.duplicated(options.repeated_nodes or "first")
    outcome = f"the {options.repeated_nodes} of each was kept" if len(torn) else "they were merged"
    notes.append(f"{dropped.sum():,} rows repeat a node, and {outcome}.")
    return cells[~dropped].set_axis(pd.Index(names[~dropped]).rename(None))


def _header(raw: RawTable, key: int, linked: pd.Index, certain: bool) -> tuple[list[str] | None, int]:
    """The header, and the number of rows up to the first node."""
    cells = raw.cells
    rows = cells.head(TOP_ROWS).to_numpy().tolist()
    first_node = next((at for at, row in enumerate(rows) if row[key] in linked), len(rows))
    width = cells.shape[1]
    # A header may be written as a comment, and need not be the last one.
    lines = [[field.strip() for field in fields if field not in ("#", "%")] for _, fields in raw.above]
    fitting = [at for at, line in enumerate(lines) if len(line) == width and _USUAL.intersection(map(word, line))]
    place = fitting[-1] if fitting else -1
    above = lines[place] if lines else []
    is_header = any(word(field) in _USUAL for field in above) or (width > 1 and not raw.by_spaces)
    if len(above) == width and is_header and (first_node == 0 or _like_the_rest(cells, 0, key)):
        raw.above.pop(place)
        return above, 0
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
    if len(above) == width - 1 and key == 0 and any(word(field) in _USUAL for field in above):
        raw.above.pop()
        return ["", *above], start
    return None, start


def _like_the_rest(cells: pd.DataFrame, at: int, key: int) -> bool:
    """Whether a row could be an unlinked node's: it has numbers where the rest do, or one of their categories."""
    row, rest = cells.iloc[at], cells.iloc[at + 1 : at + 2000]
    others = [column for column in cells.columns[:CANDIDATE_COLUMNS] if column != key]
    numeric = [column for column in [key, *others] if looks_numeric(rest[column][rest[column] != ""]).all()]
    if numeric:
        return bool(looks_numeric(row[numeric][row[numeric] != ""]).all())
    return not others or any(row[column] in set(rest[column]) for column in others)
