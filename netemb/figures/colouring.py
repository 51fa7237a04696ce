"""What decides each node's colour on a map."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from netemb.core.network import Network
from netemb.figures.theme import MAX_CATEGORIES


@dataclass(frozen=True)
class Categories:
    """codes: (n,) indices into `names`. Nodes at -1 are grey, and go by the name `rest`."""

    title: str
    codes: np.ndarray
    names: list[str]
    rest: str = "unknown"

    def groups(self, nodes: np.ndarray) -> list[tuple[int, str, np.ndarray]]:
        """Each category among the nodes, with its members' places in `nodes`. Too many small ones are pooled."""
        sizes = np.bincount(self.codes[self.codes >= 0], minlength=1)
        largest = np.argsort(-sizes, kind="stable")[:MAX_CATEGORIES]
        codes = np.where(np.isin(self.codes[nodes], largest), self.codes[nodes], -1)
        rest = self.rest if np.count_nonzero(sizes) <= MAX_CATEGORIES else f"other or {self.rest}"
        return [
            (int(code), self.names[code] if code >= 0 else rest, np.flatnonzero(codes == code))
            for code in np.unique(codes)
        ]


@dataclass(frozen=True)
class Amounts:
    """values: (n,), NaN where blank."""

    title: str
    values: np.ndarray
    logarithmic: bool = False


Colouring = Categories | Amounts


def by_class(network: Network) -> Categories | None:
    return Categories("Class", network.labels, network.classes) if network.labels is not None else None


def by_degree(network: Network) -> Amounts:
    return Amounts("Degree", network.degrees, logarithmic=True)


def by_frequency(title: str, values: pd.Series) -> Categories:
    """The commonest values get the first, most distinct colours."""
    common = values.value_counts().index
    return Categories(title, common.get_indexer(values), [str(value) for value in common], "blank")


def by_column(title: str, column: pd.Series) -> Colouring:
    if pd.api.types.is_numeric_dtype(column) and column.nunique() > 10:
        return Amounts(title, column.to_numpy(float, na_value=np.nan))
    return by_frequency(title, column)
