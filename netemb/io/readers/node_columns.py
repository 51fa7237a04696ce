"""The second step, for nodes: which column is the class and the display name, and which are attributes."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from netemb.core.attributes import Block
from netemb.core.errors import InputError
from netemb.core.labels import classes_of
from netemb.io.readers import encoders
from netemb.io.readers.cells import (
    chosen_column,
    first_named,
    is_missing,
    looks_numeric,
    plain_numbers,
    vectors,
)
from netemb.io.readers.class_column import class_candidates, class_column, class_flaw, restates
from netemb.io.readers.draft import NodeTable
from netemb.io.readers.options import ReadOptions, is_given

DISPLAY_NAMES = "displayname label name title fullname pagename".split()


@dataclass
class NodeRoles:
    """The Network's arguments that come from node columns, and what became of each column, in words."""

    arguments: dict = field(default_factory=dict)
    uses: dict[str, str] = field(default_factory=dict)
    chosen: dict[str, str | None] = field(default_factory=dict)
    ignored: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def node_roles(source: NodeTable, options: ReadOptions) -> NodeRoles:
    """The table's rows are in the network's order."""
    table, roles = source.cells, NodeRoles()

    def chosen(option: str | None, guess: str | None = None) -> str | None:
        column = chosen_column(option, source.columns, guess)
        if column and column not in table:
            raise InputError(f"The column {column!r} holds the nodes' names. Choose another.")
        return column

    label, display = chosen(options.class_column), chosen(options.display_column)
    ignored = {chosen(column) for column in options.ignore} - {label, display}
    roles.ignored = [column for column in table if column in ignored]
    held_back = {name: why for name, why in source.not_attributes.items() if name in table}
    free = [column for column in table if column not in {*ignored, *held_back, label, display}]
    if label and (flaw := class_flaw(table[label], source, is_asked_for=True)):
        raise InputError(f"The class column {label!r} {flaw}")
    flaws = {name: flaw for name in class_candidates(free, source) if (flaw := class_flaw(table[name], source))}
    held_back |= dict.fromkeys(flaws, "it would give the labels away")
    free = [column for column in free if column not in flaws]
    if not label and not is_given(options.class_column):
        label = class_column(table, class_candidates(free, source))
        roles.notes += [f"The column {name!r} is not the class, as it {flaw}" for name, flaw in flaws.items()]
    if not display and not is_given(options.display_column):
        display = first_named([column for column in free if column != label], DISPLAY_NAMES)

    roles.chosen = {"class_column": label, "display_column": display, "node_id": source.key}
    roles.uses = dict.fromkeys(roles.ignored, "ignored, and not stored")
    if label:
        roles.uses[label], cells = "class", table[label]
        if looks_numeric(cells[~is_missing(cells)].drop_duplicates()).all():
            # Among numbers NA is a gap. Among words it may be North America.
            cells = cells.mask(is_missing(cells), "").str.replace(r"[.,]0+$", "", regex=True)
        roles.arguments["labels"], roles.arguments["classes"] = classes_of(cells)
        held_back |= {name: "it restates the class" for name in free if name != label and restates(table, name, label)}
    if display:
        roles.uses[display] = "display name"
        roles.arguments["display_names"] = table[display].where(table[display] != "", table.index)
    _add_attributes(roles, source, held_back)
    roles.uses = {column: roles.uses[column] for column in table}
    return roles


def _add_attributes(roles: NodeRoles, source: NodeTable, held_back: dict[str, str]) -> None:
    """Neighbouring columns of plain numbers are taken together, as there can be thousands."""
    table, blocks = source.cells, []
    shown: dict[str, np.ndarray | pd.Series] = {}
    plain: dict[str, np.ndarray] = {}

    def flush() -> None:
        if not plain:
            return
        values, _ = encoders.filled_in(np.column_stack(list(plain.values())))
        for block in encoders.number_blocks(list(plain), values):
            blocks.append(block)
            for name in block.names or () if block.kind == "vectors" else ():
                roles.uses[name] = "part of a vector"
                del shown[name]
        plain.clear()

    block: Block | None
    for name, cells in [(name, cells) for name, cells in table.items() if name not in roles.uses]:
        is_free = name not in held_back
        if (
            is_free
            and not encoders.is_key(name)
            and name not in source.vectors
            and (values := _numbers(cells)) is not None
        ):
            gaps = int(np.isnan(values).sum())
            plain[name] = shown[name] = values
            roles.uses[name] = "number" + f", with the median for {gaps:,} cells that hold none" * (gaps > 0)
            continue
        if (array := _vector_rows(cells, source)) is not None:
            block, roles.uses[name] = encoders.vector_block(name, array)
            if name.lstrip("_") == "pos" and array.shape[1] < 4:
                held_back[name] = "it is part of a drawing"
        else:
            shown[name], block, roles.uses[name] = encoders.encode(cells, source.comma_is_decimal)
        if name in held_back:
            roles.uses[name] = f"not used, as {held_back[name]}"
        elif block:
            flush()
            blocks.append(block)
    flush()
    roles.arguments |= {"attributes": blocks, "columns": pd.DataFrame(shown, index=table.index)}


def _numbers(cells: pd.Series) -> np.ndarray | None:
    """NaN where blank. None unless the others are all plain numbers."""
    if (values := plain_numbers(cells)) is not None:
        return values
    filled = (cells != "").to_numpy(bool)
    if not filled.any() or (known := plain_numbers(cells[filled])) is None:
        return None
    values = np.full(len(cells), np.nan)
    values[filled] = known
    return values


def _vector_rows(cells: pd.Series, source: NodeTable) -> np.ndarray | None:
    if (array := source.vectors.get(str(cells.name))) is None:
        return vectors(cells)
    rows, filled = np.full((len(cells), array.shape[1]), np.nan, np.float32), (cells != "").to_numpy(bool)
    rows[filled] = array[cells[filled].astype(int)]
    return rows
