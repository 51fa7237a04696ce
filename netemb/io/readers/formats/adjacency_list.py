"""A node to a row, followed by the nodes that it links to: as ragged lines, or as a column for each nomination."""

import re
import sys
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import islice
from string import digits

import numpy as np
import pandas as pd

from netemb.core.errors import AmbiguousInput, InputError
from netemb.io.readers import headers, limits
from netemb.io.readers.cells import MISSING, among, dates, is_missing, looks_numeric, stacked, word
from netemb.io.readers.content import File
from netemb.io.readers.draft import Draft
from netemb.io.readers.formats.delimited import fields_of, sample_lines
from netemb.io.readers.formats.lines import numbered_lines
from netemb.io.readers.names import coded_ends
from netemb.io.readers.options import ReadOptions, is_given
from netemb.io.readers.raw_table import RawTable

LAYOUT = "adjacency-list"
_NOMINATIONS = re.compile(r"nom|friend|alter|choice|contact|neighbou?r|tie|link|advi|peer|follow|pick")
_RANK = re.compile(r"\d+(?:st|nd|rd|th)?(?!.*\d)|best|first|second|third|fourth|fifth")


def _is_open(options: ReadOptions) -> bool:
    """Whether the layout is ours, or left to be guessed."""
    return options.layout == LAYOUT or not (options.layout or any(map(is_given, (options.source, options.target))))


def _draft(heads: pd.Series, rows: np.ndarray, targets: pd.Series) -> Draft:
    if (blank := heads == "").any():
        raise InputError(f"Line {blank.idxmax():,} has no name for its node. Fill it in or remove it.")
    names, (head_codes, target_codes) = coded_ends(heads, targets)
    return Draft(names, np.column_stack([head_codes[rows], target_codes]), format="adjacency list")


def _looks_like_lists(rows: Sequence[Sequence[str]], is_whole: bool) -> bool:
    """Ragged rows that each start with another node, and whose further fields are nodes too."""
    widths, heads = Counter(map(len, rows)), {row[0] for row in rows}
    if len(heads) < len(rows) or len(rows) < 3 or headers.named_ends(rows[0]):
        return False
    # One odd line is a title, or a fault in a table.
    if len(rows) - max(widths.values()) < max(2, len(rows) // 10):
        return False
    further = [field for row in rows for field in row[2:]]
    if all(field.isdecimal() for row in rows for field in row):
        return len(widths) > 2 or bool(further and heads.issuperset(further))
    known = heads | {row[1] for row in rows if len(row) > 1}
    share = np.mean([field in known for field in further]) if further else 0
    return bool(share > 0.5 or (not is_whole and len(widths) > 4))


def from_lines(file: File, options: ReadOptions) -> Draft | None:
    """Before any table is read, as padding every line to a hub's length could take gigabytes."""
    lines = sample_lines(file.text)
    if not lines or not _is_open(options):
        return None
    separator = next((mark for mark in "\t;," if sum(mark in line for line in lines) > len(lines) / 3), " ")

    def names(line: str) -> list[str]:
        fields = fields_of(re.sub(r"^(\S+):(\s|$)", rf"\1{separator}", line), separator)
        return [field for field in map(str.strip, fields) if field]

    rows = [row for row in map(names, lines) if row]
    # With its blank cells written out it is a table, and may be a matrix or describe its nodes too.
    is_table = len({len(fields_of(line, separator)) for line in lines}) == 1
    is_named_so = file.suffix in (".adjlist", ".adj") and not (is_table and rows and 2 < len(rows) <= len(rows[0]) + 1)
    if not rows or (is_table and not is_named_so):
        return None
    has_header = bool(options.header or (options.header is None and _nominations(rows[0])))
    is_whole = len(file.text) < 2 * sum(map(len, lines))
    if not (options.layout == LAYOUT or is_named_so or _nominations(rows[0]) or _looks_like_lists(rows, is_whole)):
        return None
    limits.check_objects(file.text.count(separator) + file.text.count("\n"), len(file.content))
    heads, counts = [], []
    targets: list[str] = []
    for _, line in islice(numbered_lines(file.text, ("#", "%")), has_header, None):
        if row := names(line):
            others = [name for name in row[1:] if not has_header or name.lower() not in MISSING]
            heads.append(row[0])
            counts.append(len(others))
            targets += map(sys.intern, others)
    return _draft(pd.Series(heads, dtype=str), np.repeat(np.arange(len(heads)), counts), pd.Series(targets, dtype=str))


def _families(header: Sequence[str]) -> dict[str, list[int]]:
    """By their stem, the places of headers such as friend1 and friend2, after one for the node itself."""
    members = defaultdict(list)
    for at, cell in enumerate(header):
        if rank := _RANK.search(cell.lower()):
            members[word(_RANK.sub("", cell.lower()))].append((at, rank[0].lstrip("0")))
    return {
        stem: [at for at, _ in found]
        for stem, found in members.items()
        if stem and len(found) > 1 and found[0][0] > 0 and found[0][1] in ("1", "1st", "first", "best")
    }


def _nominations(header: Sequence[str]) -> bool:
    return any(map(_NOMINATIONS.search, _families(header)))


def from_nominations(raw: RawTable, options: ReadOptions) -> Draft | None:
    """Each family of columns is a type of link."""
    header = raw.headers or raw.row(0)
    if not _is_open(options) or options.header is False or headers.named_ends(header):
        return None
    if not (families := _families(header)):
        return None
    table = raw.with_headers(header, int(raw.headers is None))
    named = {stem: set(stacked(table.iloc[:5000, places[:20]])) for stem, places in families.items()}
    everyone = set().union(*named.values())
    others = table.drop(columns=table.columns[[at for places in families.values() for at in places]])
    key = max(others.columns[:30], key=lambda column: len(everyone.intersection(others[column].head(5000))))
    heads = set(table[key].head(5000))
    # Under headers such as Q5_1, only the answers show that they are people.
    stems = {
        at: stem
        for stem, places in families.items()
        for at in places
        if _NOMINATIONS.search(stem) or (2 < len(places) < len(heads) / 2 and _share(heads, named[stem]) > 0.6)
    }
    # A table of links may have the headers friend1 and friend2 too, and a matrix link1 and link2.
    has_row_numbers = not header[0] and table.iloc[:, 0].str.isdecimal().all()
    are_links = len(stems) == 2 and (not heads & everyone or (has_row_numbers and key == table.columns[0]))
    is_matrix = everyone <= {"0", "1", ""} or {table.columns[at] for at in stems} <= heads
    if not stems or are_links or is_matrix or not (table[key].is_unique or _share(heads, everyone) > 0.6):
        return None
    others = table.drop(columns=[key, *table.columns[list(stems)]])
    draft, filled = _from_cells(table[key], stacked(table.iloc[:, list(stems)]), has_header=True)
    places, rows = np.divmod(filled, len(table))
    if table[key].is_unique:
        draft.columns = others.set_axis(draft.names[: len(others)]).reindex(draft.names).fillna("")
        draft.not_attributes = {table.columns[0]: "it only numbers the rows"} if has_row_numbers else {}
    else:
        draft.link_table = others.iloc[rows]
    if len(set(stems.values())) > 1:
        types = pd.array(list(stems.values()), dtype=str)[places]
        draft.link_table = (table.iloc[rows, :0] if draft.link_table is None else draft.link_table).assign(type=types)
    return draft


def _share(first: set[str], second: set[str]) -> float:
    return len(first & second) / max(len(first), len(second), 10)


def from_list_cells(raw: RawTable, options: ReadOptions) -> Draft | None:
    """Two columns, of which the second holds lists such as 'Bo; Cy' or '[2, 3]'."""
    if raw.cells.shape[1] != 2 or not _is_open(options):
        return None

    def split(cells: pd.Series) -> pd.Series:
        return cells.str.strip("[]{}").str.split(r"[,;|]", regex=True).explode().astype(str).str.strip(" '\"")

    heads, cells = raw.cells[0], raw.cells[1]
    lists = cells.head(2000).pipe(lambda top: top[top.str.contains(r"[,;|]")])
    # A name such as 'Lee, Ann' stands whole in the first column too.
    if lists.empty or among(lists, heads).any() or among(split(lists), heads).mean() <= 0.5:
        return None
    targets = split(cells)
    is_alone = not (targets == heads.iloc[0]).any() and not among(split(cells.iloc[:1]), heads).any()
    if raw.headers is None and (is_alone if options.header is None else options.header):
        heads, targets = heads.iloc[1:], targets.drop(heads.index[0])
    targets = targets[~is_missing(targets) | among(targets, heads)]
    return _draft(heads, heads.index.get_indexer(targets.index), targets)


def _from_cells(heads: pd.Series, cells: pd.Series, has_header: bool) -> tuple[Draft, np.ndarray]:
    """And each link's place among the cells."""
    # Surveys write NA, 0 or -99 for no nomination.
    is_gap = (is_missing(cells) | cells.str.fullmatch(r"0|-\d+")) & ~among(cells, heads) if has_header else cells == ""
    filled = np.flatnonzero(~is_gap)
    filled = filled[np.argsort(filled % len(heads), kind="stable")]
    return _draft(heads, filled % len(heads), cells.iloc[filled]), filled


def from_table(raw: RawTable, options: ReadOptions) -> Draft | None:
    """A table whose further columns hold nodes, whatever its headers say."""
    if not _is_open(options) or (raw.cells.shape[1] < 3 and options.layout != LAYOUT):
        return None
    is_stated = bool(raw.headers and any(raw.headers))
    if options.layout != LAYOUT and (headers.named_ends(raw.headers or raw.row(0)) or headers.header_above(raw)):
        return None
    skip = raw.headers is None and (headers.starts_with_header(raw.cells) if options.header is None else options.header)
    body = raw.cells.iloc[int(skip) :]
    if body.empty or (
        options.layout != LAYOUT and not _holds_nodes(body, is_stated or skip, raw.headers or raw.row(0))
    ):
        return None
    return _from_cells(body[0], stacked(body.iloc[:, 1:]), is_stated or skip)[0]


def _holds_nodes(body: pd.DataFrame, has_header: bool, header: list[str]) -> bool:
    top = body.iloc[:2000, :30]
    further = stacked(top.iloc[:, 2:])
    further = further[~is_missing(further)]
    # R and pandas write no header over their row numbers.
    if further.empty or (has_header and (not header[0] or len({word(cell).strip(digits) for cell in header[1:]}) > 1)):
        return False
    if body[0].is_unique and among(further, body[0]).mean() > 0.9 and among(top[1], body[0]).mean() > 0.5:
        if not looks_numeric(further).all():
            return True
        # Small whole weights are nodes' numbers too, but fewer different ones than the targets are.
        if len(body) < 8 or further.nunique() <= 0.7 * top[1].nunique():
            return False
        rows = [[cell for cell in row if cell not in ("", "0", "NA")] for row in top.to_numpy()]
        seldom_repeats = np.mean([len(set(row)) < len(row) for row in rows]) < 0.1
        return bool(has_header or (body.shape[1] > 3 and seldom_repeats) or _ask(body))
    is_text = not looks_numeric(further).any() and dates(top[2]) is None and not looks_numeric(top[1]).all()
    if has_header or not is_text or headers.are_triples(top) or (top.shape[1] > 3 and not top[3].isin(top[1]).any()):
        return False
    are_types = not further.isin(stacked(top.iloc[:, :2])).any() and further.nunique() <= len(further) / 2
    return not are_types and _ask(body)


def _ask(body: pd.DataFrame) -> bool:
    first = ", ".join(body.iloc[0, :3])
    raise AmbiguousInput(
        f"Line {body.index[0]} ({first}) could be a node and its neighbours, or one link with a further column.",
        "layout",
        {LAYOUT: "each row is a node and its neighbours", "edges": "each row is one link"},
    )
