"""What each node column is for: the class, a display name, or attributes of one kind."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer

from netemb.core.attributes import MIN_VECTOR_LENGTH, Block, are_vectors
from netemb.core.labels import classes_of
from netemb.core.matrices import finite_csr
from netemb.io.readers.cells import chosen_column, dates, first_named, is_missing, looks_numeric, numbers, word
from netemb.io.readers.options import ReadOptions

CLASSES = (
    "class classes classlabel classname classid groundtruth gt label labels target category group community cluster "
    "fraud isfraud club faction party department type nodetype pagetype value"
).split()
DISPLAY_NAMES = "displayname label name title fullname pagename".split()
MAX_CLASSES = 100
MAX_CATEGORIES = 1_000
MAX_WORDS = 5_000


@dataclass
class NodeData:
    """The Network's arguments that come from node columns, and a word on each column's use."""

    arguments: dict = field(default_factory=dict)
    uses: dict[str, str] = field(default_factory=dict)
    chosen: dict[str, str | None] = field(default_factory=dict)
    ignored: list[str] = field(default_factory=list)
    # Of two kinds of node, the one that the table is about.
    kind: str | None = None


def interpret(table: pd.DataFrame, named: bool, options: ReadOptions, comma_is_decimal: bool | None) -> NodeData:
    """`table` holds text, and is indexed by name in the network's order."""
    columns = table.columns.tolist()
    label = chosen_column(options.class_column, columns, _class_column(table, named, options))
    ignored = {chosen_column(column, columns, None) for column in options.ignore}
    rest = [column for column in columns if column != label and column not in ignored]
    display = chosen_column(options.display_column, columns, _display_column(table[rest]))
    data = NodeData(chosen={"class_column": label, "display_column": display})
    if label:
        cells = table[label]
        if looks_numeric(cells[~is_missing(cells)]).all():
            # Among numbers NA is a gap. Among words it may be North America.
            cells = cells.mask(is_missing(cells), "").str.replace(r"[.,]0+$", "", regex=True)
        data.arguments["labels"], data.arguments["classes"] = classes_of(cells)
    if display:
        data.arguments["display_names"] = table[display].where(table[display] != "", table.index)

    data.ignored = [column for column in columns if column in ignored - {label, display}]
    blocks, kept = _vector_blocks(table[[column for column in rest if column != display]], comma_is_decimal), {}
    data.uses = {name: "part of a vector" for block in blocks for name in block.names or ()}
    for column in [column for column in columns if column not in data.uses]:
        if column in (label, display):
            data.uses[column] = "class" if column == label else "display name"
            continue
        if column in ignored:
            data.uses[column] = "ignored, and not stored"
            continue
        values, block, data.uses[column] = _attributes(table[column], comma_is_decimal)
        kept[column] = values
        if label and _restates(table[column], table[label]):
            data.uses[column] = "not used, as it restates the class"
        elif block is not None:
            blocks.append(block)
    data.arguments |= {"attributes": blocks, "columns": pd.DataFrame(kept, index=table.index)}
    return data


def _vector_blocks(table: pd.DataFrame, comma_is_decimal: bool | None) -> list[Block]:
    """Columns such as emb_0 to emb_767 are one vector. A node that has none gets the medians."""
    blocks, families = [], defaultdict(list)
    for column in table.columns:
        if numbered := re.fullmatch(r"(\D*)\d+", column):
            families[numbered[1]].append(column)
    for names in families.values():
        if len(names) >= MIN_VECTOR_LENGTH and looks_numeric(table[names[0]].head(1000)).any():
            values = np.column_stack([numbers(table[name], comma_is_decimal) for name in names])
            gaps = np.isnan(values)
            if not gaps.all(axis=0).any() and are_vectors(
                values := np.where(gaps, np.nanmedian(values, axis=0), values)
            ):
                blocks.append(Block("vectors", values.astype(np.float32), names, names))
    return blocks


def _could_be_classes(cells: pd.Series) -> bool:
    filled = cells[cells != ""]
    count = filled.str.casefold().nunique()
    fractional = filled.head(2000).str.fullmatch(r"[+-]?\d*[.,]\d*[1-9]\d*").any()
    # Under these headers, and under none, values that seldom repeat are names or measurements.
    vague = word(str(cells.name)).startswith(("label", "value", "column"))
    return 0 < count <= MAX_CLASSES and not fractional and (not vague or count <= max(2, 0.7 * len(filled)))


def _class_column(table: pd.DataFrame, named: bool, options: ReadOptions) -> str | None:
    taken = [
        chosen_column(column, table.columns.tolist(), None) for column in (*options.ignore, options.display_column)
    ]
    free = [column for column in table.columns if column not in taken]
    if named:
        usual = [column for column in free if word(column) in CLASSES and (table[column] != "").any()]
        certain = first_named(usual, CLASSES[:7])
        return certain or first_named([column for column in usual if _could_be_classes(table[column])], CLASSES)
    # Without headers: the only column, or text after a row of numbers.
    alone = len(free) == 1 or (free and not looks_numeric(table[free[-1]].head(2000)).any())
    return free[-1] if alone and _could_be_classes(table[free[-1]]) else None


def _display_column(table: pd.DataFrame) -> str | None:
    return first_named(table.columns, DISPLAY_NAMES)


def _restates(cells: pd.Series, classes: pd.Series) -> bool:
    """Whether a column named like a class is the class again, such as class_id beside class."""
    if not any(stem in word(str(cells.name)) for stem in ("class", "label", "target", word(str(classes.name)))):
        return False
    pairs = pd.DataFrame({"cell": cells.str.casefold(), "class": classes.str.casefold()})[
        classes != ""
    ].drop_duplicates()
    return bool(pairs["cell"].is_unique and pairs["class"].is_unique)


def _attributes(cells: pd.Series, comma_is_decimal: bool | None) -> tuple[pd.Series, Block | None, str]:
    """The column's typed values, its attributes, and its use in words."""
    name, filled = str(cells.name), cells[~is_missing(cells)]
    texts = cells.replace("", None)
    if filled.empty:
        return texts, None, "not used, as it is blank"
    is_key = name.casefold().replace("_", " ").split()[-1] in ("id", "index", "key") or name.endswith(("Id", "ID"))
    if is_key and filled.nunique() > 0.9 * len(filled):
        return texts, None, "not used, as it is an identifier"

    values, use = None, "number"
    if (moments := dates(cells)) is not None:
        values, use = (moments - np.datetime64(0, "D")) / np.timedelta64(1, "D"), "date"
    elif looks_numeric(filled).mean() > 0.8:
        values = numbers(cells, comma_is_decimal)
    if values is not None and not np.isnan(values).all():
        gaps = int(np.isnan(values).sum())
        column = sparse.csr_array(np.nan_to_num(values, nan=np.nanmedian(values))[:, None])
        typed = texts if use == "date" else pd.Series(values, cells.index)
        use += f", with the median for {gaps:,} cells that hold none" if gaps else ""
        return typed, Block("numbers", column, [name], [name]), use

    wordy, distinct = filled.str.count(r"[\s,;|]+").mean() >= 1, filled.nunique()
    if (
        distinct <= MAX_CATEGORIES
        and distinct <= max(len(filled) / 2, 0 if wordy else min(5, len(filled)))
        and filled.str.count(r"\s+").mean() < 4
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
    counter = CountVectorizer(max_features=MAX_WORDS, stop_words="english", binary=True, vocabulary=vocabulary)
    values, words = counter.fit_transform(cells), counter.get_feature_names_out().tolist()
    return Block("words", finite_csr(values, "The words"), words, [str(cells.name)] * len(words))
