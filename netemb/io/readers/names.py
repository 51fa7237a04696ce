"""One node's spellings are joined, and different nodes that look alike are reported."""

from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from itertools import islice

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import compute

from netemb.core.errors import listed
from netemb.io.readers.cells import among
from netemb.io.readers.limits import check_nodes

_GAPS = ["NA", "N/A", "n/a", "#N/A", "#REF!", "NaN", "nan", "NULL", "null", "None", "<NA>"]
_ODD_SPACES, _INVISIBLE = "[\u00a0\u2007\u202f]", "[\u200b\ufeff]"
# As pandas writes a whole number in a column with gaps, and as R writes a round one or NumPy any.
_AS_FLOAT, _AS_POWER = r"-?(0|[1-9]\d*)[.,]0+", r"-?([1-9](\.\d{1,3})?|\d\.\d{18})e\+\d\d"


def respelled(names: pd.Series, others: pd.Series | None = None) -> pd.Series:
    """One column's distinct names, with plain spaces and with whole numbers as such.

    A lone 1.0 may be a name, so it changes only beside other such numbers, or if 1 is among the `others`.
    """
    if names.str.contains(f"{_ODD_SPACES}|{_INVISIBLE}").any():
        names = names.str.replace(_ODD_SPACES, " ", regex=True).str.replace(_INVISIBLE, "", regex=True).str.strip()
    odd = names.str.fullmatch(f"{_AS_FLOAT}|{_AS_POWER}")
    if not odd.any() or not (odd | names.str.fullmatch(r"-?\d+|NA|")).all():
        return names
    values = [Decimal(name.replace(",", ".")) for name in names[odd]]
    if any(value != value.to_integral_value() for value in values):
        return names
    whole = pd.Series([f"{value:.0f}" for value in values], names.index[odd], dtype=str)
    has_twin = among(whole, names).any() or (others is not None and among(whole, others).any())
    return names.mask(odd, whole) if len(whole) > 1 or has_twin or "e" in names[odd].iloc[0] else names


def _encoded(cells: pd.Series) -> pa.DictionaryArray:
    return compute.dictionary_encode(pa.chunked_array(pa.array(cells))).combine_chunks()


def coded_ends(first: pd.Series, second: pd.Series) -> tuple[pd.Index, list[np.ndarray]]:
    """The names in two columns, in the order that they come, and each cell's place among them."""
    # A table of many names does not fit the cache, so this waits for memory, and two cores can wait at once.
    with ThreadPoolExecutor(2) as threads:
        encoded = list(threads.map(_encoded, (first, second)))
    distinct = [pd.Series(column.dictionary, dtype=str) for column in encoded]
    check_nodes(max(map(len, distinct)))
    spelled = [respelled(distinct[0], distinct[1]), respelled(distinct[1], distinct[0])]
    codes, names = pd.factorize(pd.concat(spelled, ignore_index=True))
    places = np.split(codes.astype(np.int32), [len(spelled[0])])
    return pd.Index(names), [part[column.indices.to_numpy()] for part, column in zip(places, encoded, strict=True)]


def _loose(names: pd.Series) -> pd.Series:
    keys = pd.Series(compute.utf8_normalize(compute.utf8_lower(pa.array(names)), "NFKD"), names.index, dtype=str)
    # Marks beside digits tell numbers apart.
    keys = keys.str.replace("[\u0300-\u036f]|^0+\\B", "", regex=True)
    keys = keys.str.replace(r"([a-z])[\s._'’,-]+([a-z]|$)", r"\1\2", regex=True).str.replace(r"\s+", " ", regex=True)
    keys = keys.mask(keys.str.fullmatch(r"\d{1,3}([, ]\d{3})+"), keys.str.replace("[, ]", "", regex=True))
    numeric = keys.str.fullmatch(r"\+\d+|-?\d+\.\d*0|-?\d+(\.\d+)?e[+-]?\d\d?")
    return keys.mask(numeric, keys[numeric].map(lambda number: f"{Decimal(number).normalize():f}").astype(str))


def look_alikes(names: pd.Index, noun: str) -> list[str]:
    """A note on those that differ only in case, accents, spaces, punctuation or how a number is written."""
    texts = pd.Series(names, dtype=str)
    # Most names are as plain as can be, and matter only if another looks like them.
    is_plain = texts.str.fullmatch(r"[1-9]\d*|[a-z][a-z0-9]*")
    keys = _loose(texts[~is_plain])
    keys = pd.concat([keys, texts[is_plain & among(texts, keys)]]).sort_index()
    notes = []
    if len(gaps := texts[texts.isin(_GAPS)]):
        notes.append(f"Kept among the {noun}, though it may stand for a gap: {listed(map(repr, gaps))}.")
    texts = texts[keys.index]
    if not keys.is_unique:
        alike = keys.duplicated(keep=False)
        groups = texts[alike].groupby(keys[alike], sort=False)
        shown = "; ".join(listed(map(repr, group), 3) for _, group in islice(groups, 5))
        more = "; and more" * (groups.ngroups > 5)
        notes.append(f"{alike.sum():,} {noun} look like others, and were kept apart: {shown}{more}.")
    if (rounded := texts.str.fullmatch(r"\d[.,]\d{4,}E\+\d\d")).any():
        notes.append(f"A spreadsheet may have rounded these {noun}, and so merged some: {listed(texts[rounded], 5)}.")
    return notes
