"""A node to a row, followed by the nodes that it links to: as ragged lines, or as a column for each nomination."""

import re
import sys
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import islice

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


def _is_open(options: ReadOptions) -> bool:
    """Whether the layout is ours, or left to be guessed."""
    return options.layout == LAYOUT or not (options.layout or any(map(is_given, (options.source, options.target))))


def _draft(heads: pd.Series, rows: np.ndarray, targets: pd.Series) -> Draft:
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


def _nominations(header: Sequence[str]) -> list[int]:
    """The places of headers such as friend1, friend2 and friend3, after one for the node itself."""
    families = defaultdict(list)
    for at, cell in enumerate(header):
        if found := re.fullmatch(r"([^\W\d]+)(\d+)", word(cell)):
            families[found[1]].append((at, int(found[2])))
    for stem, members in families.items():
        places, numbers = zip(*members, strict=True)
        if _NOMINATIONS.search(stem) and len(members) > 1 and places[0] > 0 and numbers[0] == 1:
            return list(places)
    return []


def from_nominations(raw: RawTable, options: ReadOptions) -> Draft | None:
    header = raw.headers or raw.row(0)
    if not _is_open(options) or options.header is False or headers.named_ends(header):
        return None
    if not (places := _nominations(header)):
        return None
    table = raw.with_headers(header, int(raw.headers is None))
    others = table.drop(columns=table.columns[places])
    cells = stacked(table.iloc[:, places])
    named = set(cells.head(5000))
    key = max(others, key=lambda column: len(named.intersection(others[column])))
    if not others[key].is_unique:
        return None
    draft = _from_cells(table[key], cells, has_header=True)
    draft.columns = others.drop(columns=key).set_axis(draft.names[: len(others)]).reindex(draft.names).fillna("")
    return draft


def _from_cells(heads: pd.Series, cells: pd.Series, has_header: bool) -> Draft:
    if (blank := heads == "").any():
        raise InputError(f"Line {blank.idxmax():,} has no name for its node. Fill it in or remove it.")
    # Surveys write NA or 0 for no nomination.
    is_gap = (is_missing(cells) | (cells == "0")) & ~among(cells, heads) if has_header else cells == ""
    filled = np.flatnonzero(~is_gap)
    filled = filled[np.argsort(filled % len(heads), kind="stable")]
    return _draft(heads, filled % len(heads), cells.iloc[filled])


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
    return _from_cells(body[0], stacked(body.iloc[:, 1:]), is_stated or skip)


def _holds_nodes(body: pd.DataFrame, has_header: bool, header: list[str]) -> bool:
    top = body.iloc[:2000, :30]
    further = stacked(top.iloc[:, 2:])
    further = further[~is_missing(further)]
    if further.empty or (has_header and len({re.sub(r"\d+", "", word(cell)) for cell in header[1:]}) > 1):
        return False
    if body[0].is_unique and among(further, body[0]).mean() > 0.9 and among(top[1], body[0]).mean() > 0.5:
        # Small whole weights are nodes' numbers too, but fewer different ones than the targets are.
        if not looks_numeric(further).all() or (len(body) >= 8 and further.nunique() > 0.7 * top[1].nunique()):
            return body.shape[1] > 3 or has_header or not looks_numeric(further).all() or _ask(body)
        return False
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
