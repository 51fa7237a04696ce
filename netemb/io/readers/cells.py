"""Cells as text, and the numbers and dates that people write in them."""

import re
import warnings
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

from netemb.core.errors import InputError, unknown
from netemb.io.readers.options import NO_COLUMN, Hint

MISSING = ["", "na", "n/a", "#n/a", "nan", "null", "none", "-", "?"]
_DECORATION = "[\\s\u00a0\u202f'’$€£¥%]"
_NUMBER = r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?"
_GROUPED = r"[+-]?[1-9]\d{{0,2}}({0}\d{{3}})+"


def as_text(value: Any) -> str:
    """A typed value as a cell would show it. A whole number stored as a double loses its '.0'."""
    if (
        value is None
        or value is pd.NA
        or value is pd.NaT
        or (isinstance(value, float | np.floating) and np.isnan(value))
    ):
        return ""
    if isinstance(value, float | np.floating) and float(value).is_integer() and abs(float(value)) < 1e16:
        return str(int(value))
    return str(value)


def text_column(values: Any) -> pd.Series:
    column = values if isinstance(values, pd.Series) else pd.Series(values, dtype=object)
    if isinstance(column.dtype, pd.StringDtype) or pd.api.types.is_integer_dtype(column):
        return column.astype(str).fillna("")
    return column.astype(object).map(as_text).astype(str)


def is_missing(cells: pd.Series) -> pd.Series:
    return cells.str.lower().isin(MISSING)


def looks_numeric(cells: pd.Series) -> pd.Series:
    return cells.str.replace(_DECORATION, "", regex=True).str.fullmatch(r"[+\-−]?[\d.,]*\d[.,]?([eE][+-]?\d+)?")


def numbers(cells: pd.Series, comma_is_decimal: bool | None = None) -> np.ndarray:
    """NaN where a cell is no number. One column has one decimal mark, told from all its cells.

    `comma_is_decimal` settles a column whose every comma could also mark thousands.
    """
    codes, distinct = pd.factorize(cells)
    texts = pd.Series(distinct, dtype=str)
    if not texts.str.fullmatch(_NUMBER).all():
        texts = texts.str.replace(_DECORATION, "", regex=True).str.replace("−", "-")
        commas = texts[texts.str.contains(",", regex=False) & looks_numeric(texts)]
        if len(commas):
            decimal = _comma_is_decimal(texts, commas, comma_is_decimal)
            grouping = r"\." if decimal else ","
            grouped = texts.str.fullmatch(_GROUPED.format(grouping) + r"([.,]\d+)?")
            texts = texts.mask(grouped, texts.str.replace(grouping, "", regex=True))
            texts = texts.str.replace(",", ".") if decimal else texts
        texts = texts.where(texts.str.fullmatch(_NUMBER))
    values = texts.astype("float64[pyarrow]").to_numpy(float, na_value=np.nan)
    return np.where(np.isfinite(values), values, np.nan)[codes]


def _comma_is_decimal(texts: pd.Series, commas: pd.Series, usual: bool | None) -> bool:
    if not commas.str.fullmatch(_GROUPED.format(",") + r"(\.\d+)?").all():
        return True
    if texts.str.contains(r"\.|,.*,").any():
        return False
    if usual is None:
        raise InputError(
            f"{commas.iloc[0]!r} could have a decimal comma or a thousands separator. "
            "Save the numbers with a decimal point and no thousands separator."
        )
    return usual


def dates(cells: pd.Series) -> np.ndarray | None:
    """datetime64 in UTC, NaT where blank. None unless one spelling fits them all, in one way only."""
    filled, readings = cells[~is_missing(cells)], []
    if filled.empty or not filled.head(1000).str.match(r"\d+[-/.]\w+[-/.]\d|.*[A-Za-z]{3}.* \d{4}").all():
        return None
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        iso = re.match(r"\d{4}-\d\d-\d\d", filled.iloc[0])
        guesses = {guess_datetime_format(cell, first) for cell in filled.head(20) for first in (False, True)}
        for spelling in ["ISO8601"] if iso else filter(None, guesses):
            found = pd.to_datetime(cells, format=spelling, errors="coerce", utc=True)
            if found[filled.index].notna().all() and not spelling.startswith(("%Y/%d", "%Y.%d")):
                readings.append(found.dt.tz_localize(None).to_numpy("datetime64[us]"))
    agree = readings and all(np.array_equal(readings[0], other, equal_nan=True) for other in readings)
    return readings[0] if agree else None


def word(header: str) -> str:
    """A header without its letter case, spaces or punctuation."""
    return re.sub(r"[\W_]+", "", header.casefold())


def first_named(columns: Iterable[str], words: Sequence[str]) -> str | None:
    """The column whose header comes earliest among `words`."""
    known = [column for column in columns if word(column) in words]
    return min(known, key=lambda column: words.index(word(column)), default=None)


def chosen_column(wanted: Any, columns: Sequence[str], guess: str | None) -> str | None:
    """The column that an option names, or the guess where it names none."""
    if wanted is None:
        return guess
    text = str(wanted)
    if text in columns:
        return text
    if isinstance(wanted, Hint):
        return first_named(columns, [word(text)]) or guess
    if text.casefold() in (NO_COLUMN, ""):
        return None
    if word(text) and (column := first_named(columns, [word(text)])):
        return column
    if text.isdecimal() and 1 <= int(text) <= len(columns):
        return columns[int(text) - 1]
    if not columns:
        raise InputError(f"There is no column {text!r}. If it is a node column, give the node table too.")
    raise unknown("column", text, columns)
