"""What every format is read into."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd


@dataclass
class Draft:
    """Links as they were listed, with repeats and self-loops still in.

    ends: (records, 2) indices into `names`. weights, times, types: one per record.
    directed: what the format says, if it does. two_way: in a directed file, the records that have no direction.
    sides: the kinds of the sources and of the targets. kinds: one per name, from formats that give them.
    columns: text cells, one row per name, from formats that describe their nodes.
    attributes, labels: one row per name, from formats that hold them as arrays.
    """

    names: pd.Index
    ends: np.ndarray
    weights: np.ndarray | None = None
    times: np.ndarray | None = None
    types: pd.Series | None = None
    directed: bool | None = None
    two_way: np.ndarray | None = None
    sides: tuple[str, str] | None = None
    kinds: pd.Series | None = None
    columns: pd.DataFrame | None = None
    attributes: Any = None
    vocabulary: Any = None
    labels: pd.Series | None = None
    # For the report: how the file was read, and what was chosen for each of the ReadOptions.
    format: str = ""
    blank_rows: int = 0
    notes: list[str] = field(default_factory=list)
    chosen: dict[str, str | None] = field(default_factory=dict)
    link_columns: list[str] = field(default_factory=list)
    ignored: list[str] = field(default_factory=list)
