"""Cells as text, and the numbers and dates that people write in them."""

import re
import warnings
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.tseries.api import guess_datetime_format
from pyarrow import compute

from netemb.core.attributes import MIN_VECTOR_LENGTH
from netemb.core.errors import AmbiguousInput, InputError, unknown
from netemb.io.readers.options import NO_COLUMN, Hint

TO_BIN = "netemb predicts classes, so cut the values into a few ranges first."
TO_SPLIT = (
    "A node has one class, so keep its main one, or make a yes/no column for each class and predict those in turn."
)
MISSING = ["", "na", "n/a", "#n/a", "nan", "null", "none", "-", "?"]
_CURRENCIES = "USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|SEK|NOK|DKK|PLN|BRL|(?:kr|Fr|Rs)\\.?|zł|Kč|(?:R|US|A|C|NZ|HK)\\$"
_CURRENCY = f"(?:{_CURRENCIES}|[$€£¥₹₽₩₺₪₱฿₿])"
_DECORATION = f"{_CURRENCY}|[\\s\u00a0\u202f'’%]"
_NUMBER = r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?"
# What Python, NumPy, torch and R print around a list's numbers.
_BRACKETS = r"^(\w*\()?[\[{(]*\s*|np\.\w+\(|\s*\],\s+\w+=[^\]]*$|\s*[\]})]+$|\)"
# Commas may also group as in India: 1,23,456.
_GROUPED = r"[+-]?[1-9]\d{{0,2}}((,\d\d)*{0}\d{{3}})+"
_TOTALS = "totals?( g[eé]n[eé]ral)?|sum|summe|somme|suma|gesamt(ergebnis|summe)?|totale|totaal|итого|合计|总计|合計"
# As Excel's languages, R and people say whether there is a tie.
TRUTHS = dict.fromkeys("true t yes y x wahr vrai verdadero vero waar ja oui sí si sim".split(), "1")
TRUTHS |= dict.fromkeys("false f no n falsch faux falso onwaar nein nee non não".split(), "0")


def as_text(value: Any) -> str:
    """A typed value as a cell would show it. A whole number stored as a double loses its '.0'."""
    if (
        value is None
        or value is pd.NA
        or value is pd.NaT
        or (isinstance(value, float | np.floating) and np.isnan(value))
    ):
        return ""
    if isinstance(value, list | tuple | np.ndarray):
        return _list_text(np.ravel(value).tolist() if isinstance(value, np.ndarray) else value)
    if isinstance(value, float | np.floating) and float(value).is_integer() and abs(float(value)) < 1e16:
        return str(int(value))
    return str(value)


def _list_text(items: Sequence[Any]) -> str:
    """Numbers in brackets, which `vectors` reads back; and anything else as words."""
    texts = [*map(as_text, items)]
    return f"[{', '.join(texts)}]" if all(re.fullmatch(_NUMBER, text) for text in texts) else "; ".join(texts)


def text_column(values: Any) -> pd.Series:
    column = values if isinstance(values, pd.Series) else pd.Series(values, dtype=object)
    if isinstance(column.dtype, pd.StringDtype) and column.dtype == "str" and not column.hasnans:
        return column
    if column.dtype.kind == "f":
        floats = column.to_numpy(getattr(column.dtype, "numpy_dtype", column.dtype), na_value=np.nan)
        known = floats[~np.isnan(floats)]
        are_whole = (np.abs(known) < 1e16).all() and (known % 1 == 0).all()
        array = pa.array(floats, from_pandas=True).cast(
            pa.int64() if are_whole else pa.from_numpy_dtype(floats.dtype), safe=False
        )
        return pd.Series(array.cast(pa.large_string()).fill_null(""), column.index, str, column.name)
    if (pd.api.types.is_string_dtype(column.dtype) and column.dtype != object) or column.dtype.kind in "iu":
        return column.astype(str).fillna("")
    return column.astype(object).map(as_text).astype(str)


def chunked(table: pd.DataFrame) -> pa.ChunkedArray:
    """All the cells, column after column, without a copy."""
    chunks = [chunk for _, column in table.items() for chunk in pa.chunked_array(pa.array(column.array)).chunks]
    return pa.chunked_array(chunks, pa.large_string())


def stacked(table: pd.DataFrame) -> pd.Series:
    """One operation on all the cells is far quicker than one on each column."""
    return pd.Series(chunked(table).combine_chunks(), dtype=str)


def among(cells: pd.Series | pd.Index, others: pd.Series | pd.Index) -> np.ndarray:
    """As `isin`, which goes through the others one by one in Python."""
    texts, known = (pa.array(part, pa.large_string()) for part in (cells, others))
    return np.asarray(compute.is_in(texts, known))


def is_total(cell: str) -> bool:
    return bool(re.fullmatch(rf"(grand )?({_TOTALS})\s*:?", cell.casefold()))


def is_missing(cells: pd.Series) -> pd.Series:
    return cells.str.lower().isin(MISSING)


def looks_numeric(cells: pd.Series) -> pd.Series:
    """An address such as 10.0.0.1 does not, nor a list such as 1,2,3."""
    grouped = _GROUPED.format("[.,]") + r"([.,]\d*)?"
    return _bare(cells).str.fullmatch(rf"([+-]?(\d*[.,]?\d+|\d+[.,])|{grouped})([eE][+-]?\d+)?")


def _bare(cells: pd.Series) -> pd.Series:
    """Without currency signs and spaces, and with an accountant's (5) as -5 and $- as 0."""
    texts = cells.str.replace(rf"^{_CURRENCY}\s*-$|^-\s*{_CURRENCY}$", "0", regex=True)
    texts = texts.str.replace(_DECORATION, "", regex=True).str.replace("−", "-")
    return texts.str.replace(r"^\(([\d.,]+)\)$", r"-\1", regex=True)


def is_yes_or_no(cells: pd.Series) -> bool:
    """Whether its first cells all are, or are gaps."""
    top = cells.head(2000).str.lower()
    return bool(top.isin(TRUTHS).any() and top.isin([*TRUTHS, *MISSING]).all())


def plain_numbers(cells: pd.Series) -> np.ndarray | None:
    """The quick way, for cells that a program wrote. None unless each is a finite number."""
    try:
        values = pa.array(cells).cast(pa.float64()).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid:
        return None
    return values if np.isfinite(values).all() else None


def vectors(cells: pd.Series) -> np.ndarray | None:
    """(n, d) float32 from cells such as [0.1, -0.3], NaN where blank. None if the column holds something else."""
    is_filled = ~(is_missing(cells) | (cells == "[]")).to_numpy(bool)
    top, number = cells[is_filled].head(200).str.replace(_BRACKETS, "", regex=True), f"(?:{_NUMBER}|nan)"
    are_lists = cells[is_filled].head(200).str.match(r"(\w*\()?[\[{(]").all()
    if top.empty or not top.str.fullmatch(rf"{number}(?:[\s,;|]+(?:{number}|\.\.\.))+").all():
        return None
    inner = cells[is_filled].str.replace(_BRACKETS, "", regex=True)
    has_fractions = top.str.contains(r"\.\d").any()
    parts = compute.split_pattern_regex(pa.array(inner), r"[\s,;|]+")
    lengths = compute.list_value_length(parts).to_numpy()
    # A few bare whole numbers are codes, or one number with a comma in it.
    if not (are_lists or lengths.min() >= (3 if has_fractions else MIN_VECTOR_LENGTH)) or (
        np.ptp(lengths) and not has_fractions
    ):
        return None
    if inner.str.contains("...", regex=False).any():
        raise InputError(
            f"The vectors in {cells.name!r} were shortened with '...' as they were saved. Save them whole."
        )
    if np.ptp(lengths):
        odd = inner.index[np.argmax(lengths != lengths[0])]
        raise InputError(f"The vectors in {cells.name!r} differ in length, as at {odd!r}. Give them all one length.")
    values = np.full((len(cells), lengths[0]), np.nan, np.float32)
    values[is_filled] = compute.list_flatten(parts).cast(pa.float32()).to_numpy().reshape(-1, lengths[0])
    return values


def numbers(cells: pd.Series, comma_is_decimal: bool | None = None) -> np.ndarray:
    """NaN where a cell is no number. One column has one decimal mark, told from all its cells.

    `comma_is_decimal` settles a column whose every comma could also mark thousands.
    """
    if (plain := plain_numbers(cells)) is not None:
        return plain
    codes, distinct = pd.factorize(cells)
    texts = pd.Series(distinct, dtype=str)
    if not texts.str.fullmatch(_NUMBER).all():
        # Where commas are decimal, 1.200 € is over a thousand even if no amount has cents.
        are_amounts = comma_is_decimal and texts.str.contains(_CURRENCY).any()
        texts = _bare(texts.str.normalize("NFKC"))
        commas = texts[texts.str.contains(",", regex=False) & looks_numeric(texts)]
        if len(commas) or are_amounts:
            decimal = commas.empty or _comma_is_decimal(texts, commas, comma_is_decimal)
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
        raise AmbiguousInput(
            f"{commas.iloc[0]!r} could have a decimal comma or a thousands separator.",
            "decimal_comma",
            {True: "the comma is decimal", False: "it separates thousands"},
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
    """The column that an option names, or the guess where it names none. A number counts all of `columns`, from 1."""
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
