"""One node column as attributes: numbers, dates, categories, words or a vector."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse

from netemb.core.attributes import MIN_VECTOR_LENGTH, Block, are_vectors
from netemb.core.labels import classes_of
from netemb.core.matrices import finite_csr
from netemb.io.readers.cells import dates, is_missing, looks_numeric, numbers

MAX_CATEGORIES = 1_000
MAX_WORDS = 5_000
# So many of a column's cells show what kind it is.
SAMPLE = 20_000


def is_key(header: str) -> bool:
    return bool(re.search(r"(?i:(^|[\W_])(id|index|key))$|I[dD]$", header))


def encode(cells: pd.Series, comma_is_decimal: bool | None) -> tuple[pd.Series, Block | None, str]:
    """The column's typed values, its attributes, and its use in words."""
    name, filled = str(cells.name), cells[~is_missing(cells)]
    texts = cells.replace("", None)
    if filled.empty:
        return texts, None, "not used, as it is blank"
    if is_key(name) and filled.nunique() > 0.9 * len(filled):
        return texts, None, "not used, as it is an identifier"

    values, use, some = None, "number", filled.iloc[:: 1 + len(filled) // SAMPLE]
    if (moments := dates(cells)) is not None:
        values, use = (moments - np.datetime64(0, "D")) / np.timedelta64(1, "D"), "date"
    elif looks_numeric(some).mean() > 0.8:
        values = numbers(cells, comma_is_decimal)
    if values is not None and not np.isnan(values).all():
        gaps = int(np.isnan(values).sum())
        column = sparse.csr_array(np.nan_to_num(values, nan=np.nanmedian(values))[:, None])
        typed = texts if use == "date" else pd.Series(values, cells.index)
        use += f", with the median for {gaps:,} cells that hold none" if gaps else ""
        return typed, Block("numbers", column, [name], [name]), use

    wordy, distinct = some.str.count(r"[\s,;|]+").mean() >= 1, filled.nunique()
    if (
        distinct <= MAX_CATEGORIES
        and distinct <= max(len(filled) / 2, 0 if wordy else min(5, len(filled)))
        and some.str.count(r"\s+").mean() < 4
    ):
        return texts, category_block(cells), "categories"
    if not wordy and distinct > 0.9 * len(filled):
        return texts, None, "not used, as nearly every node has its own value"
    try:
        return texts, word_block(cells), "words"
    except ValueError:
        return texts, None, "not used, as it has no words"


def category_block(cells: pd.Series) -> Block:
    codes, categories = classes_of(cells)
    rows = np.flatnonzero(codes >= 0)
    values = sparse.csr_array((np.ones(len(rows)), (rows, codes[rows])), shape=(len(cells), len(categories)))
    names = [f"{cells.name} = {category}" for category in categories]
    return Block("categories", finite_csr(values, "The categories"), names, [str(cells.name)] * len(names))


def word_block(cells: pd.Series, vocabulary: list[str] | None = None) -> Block:
    # Importing scikit-learn takes longer than reading most networks.
    from sklearn.feature_extraction.text import CountVectorizer

    counter = CountVectorizer(max_features=MAX_WORDS, stop_words="english", binary=True, vocabulary=vocabulary)
    values, words = counter.fit_transform(cells), counter.get_feature_names_out().tolist()
    return Block("words", finite_csr(values, "The words"), words, [str(cells.name)] * len(words))


def number_blocks(names: Sequence[str], values: np.ndarray) -> list[Block]:
    """For (n, c) numbers without gaps. Columns such as emb_0 to emb_767 are one vector."""
    families = defaultdict(list)
    for at, name in enumerate(names):
        families[found[1] if (found := re.fullmatch(r"(\D*)\d+", name)) else None].append(at)
    families.pop(None, None)
    groups = [group for group in families.values() if len(group) >= MIN_VECTOR_LENGTH and are_vectors(values[:, group])]
    rest = np.setdiff1d(np.arange(len(names)), [at for group in groups for at in group])
    whole = Block("vectors", values, list(names), list(names))
    blocks = [
        replace(part := whole.columns(np.array(group)), values=np.ascontiguousarray(part.values, np.float32))
        for group in groups
    ]
    return [
        *blocks,
        replace(part := whole.columns(rest), kind="numbers", values=finite_csr(part.values, "The numbers")),
    ]


def vector_block(name: str, values: np.ndarray) -> tuple[Block, str]:
    values, gaps = filled_in(values)
    names = [f"{name} {at}" for at in range(values.shape[1])]
    use = f"a vector of {len(names):,}" + f", with the medians for {gaps:,} nodes that lack some" * (gaps > 0)
    return Block("vectors", values, names, [name] * len(names)), use


def filled_in(values: np.ndarray) -> tuple[np.ndarray, int]:
    """(n, c) with each column's median for its gaps; and how many rows had any."""
    gaps = ~np.isfinite(values)
    for at in np.flatnonzero(gaps.any(axis=0)):
        values[gaps[:, at], at] = 0 if gaps[:, at].all() else np.median(values[~gaps[:, at], at])
    return values, int(gaps.any(axis=1).sum())
