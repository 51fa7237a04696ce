"""Files that hold tables, and which layout a table has: a link to a row, a matrix, or a node to a row."""

import re
from collections.abc import Mapping, Sequence
from pathlib import PurePath

from netemb.core.errors import AmbiguousInput, InputError, listed, unknown
from netemb.io.readers import headers
from netemb.io.readers.cells import word
from netemb.io.readers.content import File
from netemb.io.readers.draft import Draft
from netemb.io.readers.formats import adjacency_list, workbook
from netemb.io.readers.formats.delimited import read_delimited
from netemb.io.readers.formats.edge_table import read_edge_table
from netemb.io.readers.formats.matrix_table import read_matrix_table
from netemb.io.readers.formats.networkx_lines import has_data_dicts, read_data_dicts
from netemb.io.readers.options import ReadOptions
from netemb.io.readers.raw_table import RawTable

_LINK_PARTS = r"edges?|links?|edgelist|ties|arcs|connections|relations(hips)?|network|graph|cites"
_NODE_PARTS = r"nodes?|vertices|nodelist|elements|labels|target|attributes|content|people|actors"


def read_table(raw: RawTable, options: ReadOptions) -> Draft:
    if raw.headers is None:
        raw = headers.without_titles(raw)
    if options.decimal_comma is not None:
        raw.comma_is_decimal = options.decimal_comma
    if raw.cells.shape[1] < 2:
        raise InputError(
            f"Line {raw.cells.index[0]} has one column, and a link needs two names, "
            "with a comma, semicolon, tab or space between them."
        )
    draft = (
        adjacency_list.from_nominations(raw, options)
        or adjacency_list.from_list_cells(raw, options)
        or read_matrix_table(raw, options)
        or adjacency_list.from_table(raw, options)
        or read_edge_table(raw, options)
    )
    draft.blank_rows, draft.comma_is_decimal = raw.blank_rows, raw.comma_is_decimal
    draft.notes = raw.notes() + draft.notes
    return draft


def read_text(file: File, options: ReadOptions) -> Draft:
    if has_data_dicts(file.text):
        return read_data_dicts(file.text)
    return adjacency_list.from_lines(file, options) or read_table(read_delimited(file.text), options)


def read_parquet(file: File, options: ReadOptions) -> Draft:
    return read_table(workbook.read_parquet_table(file), options)


def read_workbook(file: File, options: ReadOptions) -> Draft:
    sheets = workbook.read_sheets(file)

    def has_link_headers(raw: RawTable) -> bool:
        return any(headers.named_ends(raw.row(at)) for at in range(min(10, len(raw.cells))))

    likely = [name for name, raw in sheets.items() if has_link_headers(raw)]
    # A sheet of one column is notes.
    likely = likely or [name for name, raw in sheets.items() if raw.cells.shape[1] > 1]
    links, nodes = choose_parts({name: name for name in sheets}, options.sheet, "sheet", likely)
    draft = read_table(sheets[links], options)
    draft.node_table = sheets.get(nodes or "")
    if unread := [name for name in sheets if name not in (links, nodes)]:
        draft.notes.append(f"The links are from the sheet {links!r}. Not read: {listed(unread)}.")
    return draft


def node_sheet(sheets: Mapping[str, RawTable]) -> RawTable:
    name = next(iter(_named({name: name for name in sheets}, _NODE_PARTS) or sheets))
    if len(sheets) > 1:
        sheets[name].remarks.append(
            f"The node table is the sheet {name!r}. Not read: {listed(sheets.keys() - {name})}."
        )
    return sheets[name]


def _named(titles: Mapping[str, str], pattern: str) -> list[str]:
    """The parts whose whole title fits; or else those with such a word in it."""
    whole = [name for name, title in titles.items() if re.fullmatch(pattern, word(title))]
    words = {name: re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", PurePath(name).name) for name in titles}
    return whole or [name for name in titles if any(re.fullmatch(pattern, part.lower()) for part in words[name])]


def choose_parts(
    titles: Mapping[str, str], wanted: str | None, noun: str, likely: Sequence[str] = ()
) -> tuple[str, str | None]:
    """Of a workbook's sheets or a zip's files: the one with the links, and the node table if there is one."""
    nodes = _named(titles, _NODE_PARTS)
    others = {name: title for name, title in titles.items() if name not in nodes} or titles
    if wanted is not None:
        fitting = [name for name, title in titles.items() if word(wanted) in (word(title), word(PurePath(name).name))]
        if not (links := [wanted] if wanted in titles else fitting):
            raise unknown(noun, wanted, titles)
    else:
        links = _named(others, _LINK_PARTS) or [name for name in others if name in likely] or list(others)
    if not links:
        raise InputError(f"It holds no {noun} that could be a network.")
    if len(links) > 1:
        choices = {name: f"the links are in {name!r}" for name in links[:8]}
        raise AmbiguousInput(f"More than one {noun} could hold the links.", "sheet", choices)
    return links[0], next((name for name in nodes if name != links[0]), None)
