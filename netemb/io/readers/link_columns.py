"""The second step, for links: which of their other columns is the weight, the time and the type."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from netemb.core.errors import AmbiguousInput, InputError, listed
from netemb.io.readers import headers
from netemb.io.readers.cells import (
    TRUTHS,
    chosen_column,
    dates,
    first_named,
    is_missing,
    is_yes_or_no,
    looks_numeric,
    numbers,
    word,
)
from netemb.io.readers.draft import Draft
from netemb.io.readers.headers import MAX_LINK_TYPES
from netemb.io.readers.options import NO_COLUMN, Hint, ReadOptions, is_given

# Seconds since 1970 have been above this since 1973.
EARLIEST_TIMESTAMP = 1e8
SAMPLE = 2_000
_ROLES = {"weight": "weight", "time": "time", "link_type": "link type"}
_TIME_WORDS = set("time timestamp date datetime year month week day hour period wave step created at ts epoch".split())
_ID_WORDS = set("id uid suid index idx key unnamed row".split())
_FLAG_WORDS = set("is has flag label fraud class selected".split())
_NO_TIE = ["0", "0.0", *(text for text, value in TRUTHS.items() if value == "0")]


@dataclass
class LinkRoles:
    """Each array has a row for each record. uses: what became of each column, in words."""

    weights: np.ndarray | None = None
    times: np.ndarray | None = None
    types: pd.Series | None = None
    chosen: dict[str, str | None] = field(default_factory=dict)
    uses: dict[str, str] = field(default_factory=dict)
    ignored: list[str] = field(default_factory=list)


def link_roles(draft: Draft, options: ReadOptions) -> LinkRoles:
    """It also settles the draft's direction, where a column says it."""
    table = pd.DataFrame() if draft.link_table is None else draft.link_table
    if not draft.end_columns and any(map(is_given, (options.source, options.target))):
        raise InputError(f"It was read as: {draft.format}. That has no source or target column to choose.")
    own_weights = ["weight"] * (draft.weights is not None and "weight" not in table)
    columns = draft.link_columns = draft.link_columns or [*table.columns, *own_weights]
    roles = LinkRoles(ignored=[name for name in table if word(name) in {word(str(name)) for name in options.ignore}])
    roles.uses = {name: role for role, name in draft.end_columns.items()} | dict.fromkeys(roles.ignored, "ignored")
    if said := next((name for name in table if _says_direction(table[name])), None):
        draft.two_way = table[said].str.casefold().isin(["undirected", "mixed"]).to_numpy(bool)
        draft.directed, roles.uses[said] = not draft.two_way.all(), "direction"

    # Columns that were asked for are set aside first, so that none of them is guessed for another role.
    asked = {role: chosen_column(getattr(options, role), columns, None) for role in _ROLES}
    guesses: dict[str, Callable[[pd.DataFrame], str | None]] = {
        "time": lambda free: _time_column(free, draft.has_headers),
        "link_type": lambda free: _type_column(free, draft.has_headers),
        "weight": lambda free: next(iter(own_weights), None) or _weight_column(free, draft),
    }
    for role, guess in guesses.items():
        free = [name for name in table if name not in (*roles.uses, *asked.values())]
        is_open = not asked[role] and not is_given(getattr(options, role))
        if column := guess(table[free]) if is_open else asked[role]:
            if column in draft.end_columns.values():
                raise InputError(f"The column {column!r} holds the links' ends. Choose another.")
            roles.uses[column] = _ROLES[role]
        roles.chosen[role] = column
    _read_roles(roles, table, draft, options)
    roles.uses = {
        name: roles.uses.get(name) or f"not used, as {_why_not(table.get(name), options)}" for name in columns
    }
    roles.chosen = draft.end_columns | {role: roles.chosen[role] for role in _ROLES}
    return roles


def _read_roles(roles: LinkRoles, table: pd.DataFrame, draft: Draft, options: ReadOptions) -> None:
    if weight := roles.chosen["weight"]:
        roles.weights = _weights(table[weight], draft) if weight in table else draft.weights
    elif isinstance(options.weight, Hint):
        raise InputError(
            f"The earlier links had weights in {options.weight!r}, and these have none. Set the weight column."
        )
    if time := roles.chosen["time"]:
        roles.times = _times(table[time]) if time in table else None
        if roles.times is None:
            doubt = "holds neither numbers nor dates in one clear spelling, such as 2024-03-01"
            if is_given(options.time):
                raise InputError(f"The column {time!r} {doubt}.")
            roles.chosen["time"], roles.uses[time] = None, f"not used, as it {doubt}"
    if kind := roles.chosen["link_type"]:
        roles.types = table[kind]
        if is_given(options.link_type) and (count := table[kind].str.casefold().nunique()) > MAX_LINK_TYPES:
            raise InputError(f"The column {kind!r} has {count:,} link types, and the limit is {MAX_LINK_TYPES}.")


def _why_not(cells: pd.Series | None, options: ReadOptions) -> str:
    if cells is not None and _is_identifier(cells):
        return "it only numbers or names the links"
    if cells is None or _is_numeric(cells):
        return (
            "the weight option says so"
            if is_given(options.weight)
            else "it is not the weight; the weight option can choose it"
        )
    return "it is neither a weight, a time nor a type; the link_type option can choose it"


def _words(cells: pd.Series) -> list[str]:
    return re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(cells.name)).lower())


def _is_numeric(cells: pd.Series) -> bool:
    top = cells.head(SAMPLE)
    return bool(looks_numeric(top[~is_missing(top)]).mean() > 0.5)


def _has_time_header(cells: pd.Series) -> bool:
    """calls_per_day is a rate."""
    words = _words(cells)
    return bool(_TIME_WORDS.intersection(words[-1:])) and "per" not in words


def _lists_all_pairs(draft: Draft) -> bool:
    """Where most pairs are listed, some column must say which of them are links."""
    return len(draft.ends) >= 0.4 * len(draft.names) * (len(draft.names) - 1)


def _is_identifier(cells: pd.Series) -> bool:
    words, top = _words(cells), cells.head(SAMPLE).tolist()
    counts_up = top in ([str(at + first) for at in range(len(top))] for first in (0, 1))
    # R and pandas write no header over their row numbers, which have gaps once rows were filtered out.
    return bool(_ID_WORDS.intersection(words[-1:])) or cells.name == "column 1" or (counts_up and len(top) > 9)


def _are_times(cells: pd.Series, may_be_years: bool) -> bool:
    top = cells.head(SAMPLE)
    if dates(top) is not None:
        return True
    values = numbers(top, True)
    if np.isnan(values).all() or top.str.contains(r"[^\d.e+]").any():
        return False
    are_years = may_be_years and np.nanmin(values) >= 1800 and np.nanmax(values) <= 2100 and not np.nansum(values % 1)
    # Large amounts differ by orders of magnitude, and timestamps do not.
    return bool(np.nanmin(values) > max(EARLIEST_TIMESTAMP, np.nanmax(values) / 10) or are_years)


def _time_column(table: pd.DataFrame, named: bool) -> str | None:
    def is_time(cells: pd.Series) -> bool:
        words = _words(cells)
        # Logs of contacts start with a clock.
        if words == ["t"] or (cells.name == "column 1" and not named):
            return _are_times(cells, False) or bool((np.diff(numbers(cells.head(SAMPLE), True)) >= 0).all())
        if _is_identifier(cells) or set(words) & set(headers.WEIGHTS):
            return False
        return _has_time_header(cells) or _are_times(cells, named)

    return first_named(table.columns, headers.TIMES) or next((name for name in table if is_time(table[name])), None)


def _times(cells: pd.Series) -> np.ndarray | None:
    """Numbers stay as they are, as only the user knows their unit."""
    if (found := dates(cells)) is not None:
        return found
    values = numbers(cells, False)
    return values if is_missing(cells[np.isnan(values)]).all() else None


def _says_direction(cells: pd.Series) -> bool:
    """Gephi's Type column says only whether a link is directed."""
    values = {value.casefold() for value in cells.unique()} - {""} if word(str(cells.name)) == "type" else set()
    return bool(values) and values <= {"directed", "undirected", "mixed"}


def _type_column(table: pd.DataFrame, named: bool) -> str | None:
    """One whose values can be views goes before one with a single value, or too many."""
    usual = [name for name in table if word(name) in headers.LINK_TYPES] if named else []
    if not named:
        usual = [name for name in table if not _is_numeric(table[name]) and not is_yes_or_no(table[name])]
    counts = {name: len({value.casefold() for value in table[name].unique()} - {""}) for name in usual}
    as_views = [name for name in usual if 1 < counts[name] <= MAX_LINK_TYPES]
    if not named:
        return next(iter(as_views), None)
    return first_named(as_views or [name for name in usual if counts[name]], headers.LINK_TYPES)


def _weight_column(table: pd.DataFrame, draft: Draft) -> str | None:
    numeric = [name for name in table if _is_numeric(table[name])]
    if usual := first_named(numeric, headers.WEIGHTS):
        return usual
    if not draft.has_headers:
        return next(iter(numeric), None)
    lists_all_pairs = _lists_all_pairs(draft)
    likely = [
        name
        for name, cells in table.items()
        if (name in numeric or (lists_all_pairs and is_yes_or_no(cells)))
        and not (
            _is_identifier(cells) or _are_times(cells, True) or _has_time_header(cells) or word(str(name)) == "color"
        )
        and not (_FLAG_WORDS.intersection(_words(cells)) and not lists_all_pairs)
    ]
    by_word = [name for name in likely if set(_words(table[name])) & set(headers.WEIGHTS)]
    if len(candidates := by_word if len(by_word) == 1 else likely) < 2:
        return next(iter(candidates), None)
    ties = [name for name in likely if table[name].head(SAMPLE).str.lower().isin(_NO_TIE).mean() > 0.3]
    if ties and lists_all_pairs:
        choices = {name: f"a pair is linked where {name!r} is not 0" for name in ties[:8]}
        doubt = f"It lists most pairs of nodes, and any of {listed(map(repr, ties), 8)} could say which are linked."
        raise AmbiguousInput(doubt, "weight", choices | {NO_COLUMN: "every row is a link"})
    return None


def _weights(cells: pd.Series, draft: Draft) -> np.ndarray:
    if says_yes_or_no := is_yes_or_no(cells):
        cells = cells.str.lower().replace(TRUTHS)
    weights = numbers(cells, draft.comma_is_decimal)
    gaps = cells[np.isnan(weights)]
    if len(wrong := gaps[~is_missing(gaps)]):
        raise InputError(
            f"{'Line' if draft.end_columns else 'Link'} {wrong.index[0]:,} has the weight {wrong.iloc[0]!r}, "
            "which is not a number. Correct it, or set the weight column to 'none'."
        )
    if not len(gaps):
        return weights
    # In a column that only says whether there is a tie, a blank is no answer.
    is_tie = says_yes_or_no or set(np.unique(weights[~np.isnan(weights)])) == {0, 1}
    is_tie |= _lists_all_pairs(draft) and len(draft.names) > 4
    draft.notes.append(f"{len(gaps):,} links have no weight, and were {'dropped' if is_tie else 'given 1'}.")
    return np.nan_to_num(weights, nan=0.0 if is_tie else 1.0)
