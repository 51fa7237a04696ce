"""The headers that people usually write, and whether an edge table starts with one."""

import re
from collections.abc import Sequence

import pandas as pd

from netemb.core.errors import AmbiguousInput, InputError
from netemb.io.readers.cells import MISSING, looks_numeric, word
from netemb.io.readers.raw_table import TOP_ROWS, RawTable

# Each is matched without letter case, spaces or punctuation, and may be followed by a word such as 'id' or 'name'.
_ENDS = (
    "source target, from to, src dst, src dest, src tgt, src trg, source destination, source dest, origin destination, "
    "origin dest, sender receiver, sender recipient, caller callee, caller receiver, citing cited, follower followee, "
    "follower followed, payer payee, ego alter, parent child, head tail, subject object, start end, user friend, "
    "user item, exporter importer, row col, row column, quelle ziel, von nach, origen destino, source cible"
)
ENDS = [pair.split() for pair in _ENDS.split(", ")]
WEIGHTS = (
    "weight weights edgeweight combinedscore strength value score count frequency freq calls amount rating w n".split()
)
MAX_LINK_TYPES = 12
LINK_TYPES = "linktype edgetype relation relationship interaction layer kind type".split()
TIMES = "timestamp datetime date time createdat created unixtime ts when year".split()
NEVER_AN_END = {*WEIGHTS, *TIMES} - {"w", "n"}
_NEITHER_END = {*WEIGHTS, *LINK_TYPES, *TIMES, *"id index edgeid key unnamed0 label".split()}
_END_SUFFIX = re.compile(r"(?<=..)(node|vertex|user|account)?(id|name|address|email|ip)?$")
_NUMBERED = re.compile(r"([^\W\d]*?)([1a])(?:id|name)?\n\1([2b])(?:id|name)?")
_NODE_WORDS = set(
    "node nodeid id vertex name user userid person people friend contact member account customer supplier employee "
    "manager actor movie character author coauthor paper page link neighbor neighbour gene protein column col".split()
)


def named_ends(headers: Sequence[str]) -> tuple[int, int] | None:
    """The positions of a pair of headers such as Source and Target."""
    words = [_END_SUFFIX.sub("", word(header), count=1) for header in headers]
    for first, second in ENDS:
        if first in words and second in words:
            return words.index(first), words.index(second)
    return None


def numbered_ends(headers: Sequence[str]) -> tuple[int, int, str] | None:
    """The positions of a pair such as gene1 and gene2, and their shared stem."""
    for at in range(min(len(headers), 6) - 1):
        match = _NUMBERED.fullmatch(f"{word(headers[at])}\n{word(headers[at + 1])}")
        if match and match[1] and match[2] + match[3] in ("12", "ab"):
            return at, at + 1, match[1]
    return None


def likely_ends(headers: Sequence[str]) -> tuple[int, int]:
    if found := named_ends(headers) or numbered_ends(headers):
        return found[0], found[1]
    others = [at for at, header in enumerate(headers) if may_be_an_end(header)]
    return (others[0], others[1]) if len(others) > 1 else (0, 1)


def may_be_an_end(header: str) -> bool:
    return bool(header) and word(header) not in _NEITHER_END


def without_titles(raw: RawTable) -> RawTable:
    """From the row of usual headers on; or else from the first row that has two cells and is no comment."""
    rows = raw.cells.head(TOP_ROWS).to_numpy().tolist()
    for at, row in enumerate(rows):
        if _is_usual_header(row) and not _recurs(raw.cells, at):
            return raw.from_row(at)
    for at, row in enumerate(rows):
        if sum(map(bool, row)) >= min(2, len(row)) and not (row[0].startswith(("#", "%")) and _is_remark(raw, at)):
            return raw.from_row(at)
    return raw


def _is_usual_header(row: Sequence[str]) -> bool:
    numbered = numbered_ends(row)
    return bool(
        named_ends(row) or (numbered and numbered[2] in _NODE_WORDS and not looks_numeric(pd.Series(row)).any())
    )


def _is_remark(raw: RawTable, at: int) -> bool:
    """Whether a row that starts with # is a comment: no later name starts so, and none of its own comes again."""
    marked = raw.cells.iloc[:, :2].apply(lambda column: column.str.startswith(("#", "%")))
    leading = marked[0].cummin()
    return not (
        marked[~leading].any(axis=None) or marked.iloc[at, 1:].any() or raw.cells.shape[1] < 2 or _recurs(raw.cells, at)
    )


def _recurs(cells: pd.DataFrame, at: int) -> bool:
    """Whether either name in a row is a name in another row. Source and Target are headers even so."""
    row = cells.iloc[at].tolist()
    if len(row) < 2 or (at == 0 and named_ends(row)):
        return False
    ends = list(likely_ends(row))
    names = [row[end] for end in ends if row[end]]
    found = cells[ends[0]].isin(names) | cells[ends[1]].isin(names)
    return bool((found.sum() if not named_ends(row) else found.iloc[:at].sum() + 1) > 1)


def header_above(raw: RawTable) -> list[str] | None:
    """A header in the last line above the table: SNAP's comment, or R's, which has no cell over the row names."""
    if not raw.above:
        return None
    fields, width = [field for field in raw.above[-1][1] if field not in ("#", "%")], raw.cells.shape[1]
    is_comment = raw.above[-1][1][0].startswith(("#", "%"))
    # A comment that the table's own commas or tabs split into as many fields is no prose.
    is_split_alike = is_comment and raw.above[-1][1][0].strip("#%") and width > 1 and not raw.by_spaces
    if len(fields) == width and (named_ends(fields) or (is_split_alike and not starts_with_header(raw.cells))):
        return fields
    if len(fields) != width - 1 or is_comment or looks_numeric(pd.Series(fields)).any():
        return None
    first = raw.cells[0].head(1000)
    if named_ends(fields) and first.tolist() not in ([str(at + start) for at in range(len(first))] for start in (0, 1)):
        raise InputError(f"Line {raw.above[-1][0]}, the header, has {width - 1} fields where the rows have {width}.")
    return ["", *fields] if first.is_unique and (named_ends(fields) or numbered_ends(fields) or width > 3) else None


def starts_with_header(cells: pd.DataFrame) -> bool:
    first, rest = cells.iloc[0, :40], cells.iloc[1:2000, :40]
    row = first.tolist()
    if named_ends(row) or (not row[0] and len(row) > 2):
        return True
    if rest.empty:
        return _is_usual_header(row)
    numeric_below = rest.apply(lambda column: looks_numeric(column[column != ""]).all())
    text_over_numbers = numeric_below & ~looks_numeric(first) & (first != "") & (rest != "").any()
    recurs = _recurs(cells, 0)
    if text_over_numbers.iloc[2:].any() and (not recurs or any(word(cell) in WEIGHTS for cell in row[2:])):
        return True
    if recurs or first.iloc[:2].str.lower().isin([*MISSING[1:], "true", "false"]).any():
        return False
    if all(word(cell) in _NODE_WORDS for cell in row[:2]):
        return True
    numbered_by_pandas = row == [str(at) for at in range(len(row))] and not numeric_below.iloc[:2].any()
    numbered = numbered_ends(row)
    own_stem = numbered and not rest[numbered[0]].str.lower().str.match(rf"{numbered[2]}[\W_]*(\d|\w$)").any()
    if (
        text_over_numbers.iloc[:2].all()
        or numbered_by_pandas
        or own_stem
        or any(word(cell) in WEIGHTS[:5] for cell in row[2:])
    ):
        return True
    return not looks_numeric(first.iloc[:2]).any() and _stands_apart(cells)


def _stands_apart(cells: pd.DataFrame) -> bool:
    """Two names that never recur are a header if unlike the others, and a link if others are as lonely."""
    names = pd.concat([cells[0].iloc[1:], cells[1].iloc[1:]])
    first = cells.iloc[0, :2]
    for mark in (r"\d", "@", r"^[A-Z]"):
        if len(names) >= 6 and names.head(4000).str.contains(mark).all() and not first.str.contains(mark).any():
            return True
    lonely = ~names.duplicated(keep=False).to_numpy().reshape(2, -1).any(axis=0)
    if len(lonely) >= 5 and not lonely.any() and first.str.fullmatch(r"[^\d@]+").all():
        raise AmbiguousInput(
            f"Line {cells.index[0]} ({first[0]}, {first[1]}) could be a header or a link, as neither name comes again.",
            "header",
            {True: "it is a header", False: "it is a link"},
        )
    return False


def are_triples(table: pd.DataFrame) -> bool:
    """Whether the rows are such as 'ann knows bo'."""
    top = table.head(2000)
    if top.shape[1] != 3 or looks_numeric(top.iloc[:, 1]).any():
        return False
    first, second, third = (set(top.iloc[:, at]) for at in range(3))
    return bool(first & third and not first & second and len(second) <= MAX_LINK_TYPES)
