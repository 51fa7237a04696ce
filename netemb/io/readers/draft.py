"""What every format is read into."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from netemb.io.readers.raw_table import RawTable


@dataclass
class Draft:
    """Links as they were listed, with repeats and self-loops still in.

    ends: (records, 2) indices into `names`.
    link_table, columns: the links' and the nodes' other columns as text, with a row for each record and each name.
    weights, attributes, labels: from formats that hold them as arrays.
    directed: what the format says, if it does. two_way: in a directed file, the records that have no direction.
    sides: the kinds of the sources and of the targets. kinds: one per name, from formats that give them.
    """

    names: pd.Index
    ends: np.ndarray
    weights: np.ndarray | None = None
    link_table: pd.DataFrame | None = None
    columns: pd.DataFrame | None = None
    attributes: Any = None
    vocabulary: Any = None
    labels: pd.Series | None = None
    directed: bool | None = None
    two_way: np.ndarray | None = None
    sides: tuple[str, str] | None = None
    kinds: pd.Series | None = None
    # A workbook's or a zip's own node table.
    node_table: RawTable | None = None
    # Node columns that the format knows to be no attributes, each with the reason.
    not_attributes: dict[str, str] = field(default_factory=dict)
    # Of a table: all its columns, the two that hold the ends, and how it was written.
    link_columns: list[str] = field(default_factory=list)
    end_columns: dict[str, str] = field(default_factory=dict)
    has_headers: bool = True
    comma_is_decimal: bool | None = False
    # For the report.
    format: str = ""
    encoding: str | None = None
    blank_rows: int = 0
    notes: list[str] = field(default_factory=list)


@dataclass
class NodeTable:
    """cells: text, indexed by name. columns: all that the file has, the key's too, for options that give a number."""

    cells: pd.DataFrame
    columns: list[str]
    key: str | None = None
    has_headers: bool = True
    comma_is_decimal: bool | None = False
    vectors: dict[str, np.ndarray] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    # Columns that are known to be no attributes, each with the reason.
    not_attributes: dict[str, str] = field(default_factory=dict)
