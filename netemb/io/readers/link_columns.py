"""What a link's other columns are for: its weight, time and type."""

import numpy as np
import pandas as pd

from netemb.core.errors import InputError
from netemb.io.readers import headers
from netemb.io.readers.cells import chosen_column, dates, first_named, is_missing, looks_numeric, numbers, word
from netemb.io.readers.draft import Draft
from netemb.io.readers.options import Hint, ReadOptions, is_given

MAX_LINK_TYPES = 12
# Seconds since 1970 have been above this since 1973.
EARLIEST_TIMESTAMP = 1e8


def describe_links(
    draft: Draft, table: pd.DataFrame, options: ReadOptions, comma_is_decimal: bool | None = False, named: bool = True
) -> None:
    """Take weights, times and types from the other columns of the links."""
    columns = draft.link_columns = draft.link_columns or table.columns.tolist()
    draft.ignored = [column for column in table.columns if word(column) in {word(str(name)) for name in options.ignore}]
    free = table.drop(columns=draft.ignored)
    weight = chosen_column(options.weight, columns, _weight_column(free, named))
    if isinstance(options.weight, Hint) and not weight:
        raise InputError(
            f"The earlier links had weights in {options.weight!r}, and these have none. Set the weight column."
        )
    free = free.drop(columns=[weight], errors="ignore")
    time = chosen_column(options.time, columns, _time_column(free, named))
    kind = chosen_column(options.link_type, columns, _type_column(free, named))
    if ends := {weight, time, kind} - {None, *table.columns}:
        raise InputError(f"The column {ends.pop()!r} holds the links' ends. Choose another.")
    if weight:
        draft.weights = _weights(table[weight], comma_is_decimal, draft.notes)
    if time and (times := _times(table[time])) is not None:
        draft.times = times
    elif time:
        doubt = f"The column {time!r} holds neither numbers nor dates in one clear spelling, such as 2024-03-01"
        if is_given(options.time):
            raise InputError(f"{doubt}.")
        draft.notes.append(f"{doubt}, so the links have no time.")
        time = None
    if kind:
        if is_given(options.link_type) and (count := table[kind].str.casefold().nunique()) > MAX_LINK_TYPES:
            raise InputError(f"The column {kind!r} has {count:,} link types, and the limit is {MAX_LINK_TYPES}.")
        draft.types = table[kind]
    if said := next(filter(lambda column: _says_direction(table[column]), _usual_types(free, named)), None):
        draft.two_way = (table[said].str.casefold() != "directed").to_numpy(bool) & (table[said] != "").to_numpy(bool)
        draft.directed = not draft.two_way.all()
    draft.chosen |= {"weight": weight, "time": time, "link_type": kind}


def _are_timestamps(cells: pd.Series) -> bool:
    top = cells.head(2000)
    return bool(looks_numeric(top).any() and np.nanmin(np.append(numbers(top, True), np.inf)) > EARLIEST_TIMESTAMP)


def _time_column(table: pd.DataFrame, named: bool) -> str | None:
    if named:
        return first_named(table.columns, headers.TIMES)
    tops = table.head(2000).items()
    return next((str(name) for name, cells in tops if _are_timestamps(cells) or dates(cells) is not None), None)


def _times(cells: pd.Series) -> np.ndarray | None:
    """Numbers stay as they are, as only the user knows their unit."""
    if (found := dates(cells)) is not None:
        return found
    values = numbers(cells, False)
    return values if is_missing(cells[np.isnan(values)]).all() else None


def _weight_column(table: pd.DataFrame, named: bool) -> str | None:
    def mostly_numbers(column: str) -> bool:
        top = table[column].head(2000)
        return bool(looks_numeric(top[~is_missing(top)]).mean() > 0.5)

    if named:
        return first_named(filter(mostly_numbers, table.columns), headers.WEIGHTS)
    if table.shape[1] and mostly_numbers(table.columns[0]):
        first = table.iloc[:2000, 0]
        return None if _are_timestamps(first) or dates(first) is not None else table.columns[0]
    return None


def _usual_types(table: pd.DataFrame, named: bool) -> list[str]:
    return [column for column in table.columns if named and word(column) in headers.LINK_TYPES]


def _says_direction(cells: pd.Series) -> bool:
    """Gephi's Type column says only whether a link is directed."""
    values = {value.casefold() for value in cells.unique()} - {""}
    return bool(values) and values <= {"directed", "undirected", "mixed"}


def _type_column(table: pd.DataFrame, named: bool) -> str | None:
    """One whose values can be views goes before one with a single value, or too many."""
    usual = [column for column in _usual_types(table, named) if not _says_direction(table[column])]
    counts = {column: len({value.casefold() for value in table[column].unique()} - {""}) for column in usual}
    as_views = [column for column in usual if 1 < counts[column] <= MAX_LINK_TYPES]
    return first_named(as_views or [column for column in usual if counts[column]], headers.LINK_TYPES)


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
