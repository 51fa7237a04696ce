"""Which two columns of a table hold the links' ends."""

from itertools import combinations

import pandas as pd

from netemb.core.errors import AmbiguousInput, InputError
from netemb.io.readers import headers
from netemb.io.readers.cells import among, chosen_column, dates, looks_numeric, word
from netemb.io.readers.encoders import is_key
from netemb.io.readers.link_columns import SAMPLE
from netemb.io.readers.options import ReadOptions, is_given

MAX_COLUMNS = 20
Pair = tuple[str, str]


def end_columns(table: pd.DataFrame, header: list[str] | None, options: ReadOptions) -> Pair:
    columns = table.columns.tolist()
    source, target = (chosen_column(option, columns, None) for option in (options.source, options.target))
    if not (source and target):
        pairs = _likely_pairs(table, header)
        pairs = [pair for pair in pairs if source in (None, pair[0]) and target in (None, pair[1])] or pairs[:1]
        if len(pairs) > 1:
            side = int(pairs[0][0] == pairs[1][0])
            raise AmbiguousInput(
                "{!r} and {!r} share few names, while {!r} and {!r} share many.".format(*pairs[0], *pairs[1]),
                ("source", "target")[side],
                {pair[side]: f"the links run from {pair[0]!r} to {pair[1]!r}" for pair in pairs[::-1]},
            )
        first = pairs[0]
        source = source or next(column for column in first if column != target)
        target = target or next(column for column in first[::-1] if column != source)
    if source == target:
        raise InputError(f"The source and the target are both the column {source!r}. Choose two columns.")
    for role, column in (("source", source), ("target", target)):
        if word(column) in headers.NEVER_AN_END and not is_given(getattr(options, role)):
            raise InputError(
                f"It has no {role} column: a link needs two columns of names, and {column!r} is not one. "
                f"If it is, give it as the {role} option."
            )
    return source, target


def _likely_pairs(table: pd.DataFrame, header: list[str] | None) -> list[Pair]:
    """The pair that the headers name; or else the first two columns that could, and any pair that fits better."""
    columns = table.columns.tolist()
    places = headers.likely_ends(header) if header else (0, 2) if headers.are_triples(table) else (0, 1)
    usual = columns[places[0]], columns[places[1]]
    if len(columns) < 3:
        return [usual]
    some = table.iloc[:: 1 + len(table) // SAMPLE]
    skipped: Pair | tuple[()] = ()
    if header and (headers.named_ends(header) or headers.numbered_ends(header)):
        # After two other columns, 'start' and 'end' may say when the link held.
        if min(places) < 2 or not all(_are_dates_or_years(some[column]) for column in usual):
            return [usual]
        skipped = usual
    free = [
        column
        for at, column in enumerate(columns[:MAX_COLUMNS])
        if column not in skipped and (not header or headers.may_be_an_end(header[at])) and dates(some[column]) is None
    ]
    if len(free) < 2:
        return [usual]
    usual = usual if set(usual) <= set(free) else (free[0], free[1])
    if _overlap(some, usual) > 0.1 or not any(_may_be_no_names(some[column]) for column in usual):
        return [usual]
    others = list(combinations([column for column in free if not looks_numeric(some[column]).any()], 2))
    # Numbers overlap by chance, so they count only after what could be a clock, and if no row has one number twice.
    if len(free) > 2 and some[usual[0]].nunique() > 4 and (some[usual[1]] != some[free[2]]).all():
        others.append((usual[1], free[2]))
    better = next((pair for pair in others if _overlap(some, pair) > 0.4), None)
    if not better or among(some[usual[1]], table[usual[0]]).mean() > 0.5:
        return [usual]
    starts_with_an_id = better[0] == usual[1] and is_key(usual[0]) and table[usual[0]].is_unique
    return [better] if starts_with_an_id else [usual, better]


def _are_dates_or_years(cells: pd.Series) -> bool:
    return dates(cells) is not None or bool(cells.str.fullmatch(r"(1[89]|20)\d\d|").all())


def _may_be_no_names(cells: pd.Series) -> bool:
    """Such as the rows' own ids, times or counts."""
    return cells.is_unique or (bool(looks_numeric(cells).all()) and not is_key(str(cells.name)))


def _overlap(table: pd.DataFrame, pair: Pair) -> float:
    """The share of the names in either column that are in both. A handful of values shows nothing."""
    first, second = (set(table[column]) - {""} for column in pair)
    return len(first & second) / max(len(first | second), 10)
