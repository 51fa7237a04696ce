"""What decides each node's colour on a map."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
import pandas as pd

from netemb.core.network import Network
from netemb.figures.theme import MAX_CATEGORIES


@dataclass(frozen=True, eq=False)
class Categories:
    """codes: (n,) indices into `names`. Nodes at -1 are grey, and go by the name `rest`."""

    title: str
    codes: np.ndarray
    names: list[str]
    rest: str = "unknown"

    @cached_property
    def pooled(self) -> tuple[np.ndarray, dict[int, str]]:
        """The codes, with too many small categories put among the rest; and the name of each code that occurs."""
        sizes = np.bincount(self.codes + 1, minlength=2)
        largest = np.argsort(-sizes[1:], kind="stable")[:MAX_CATEGORIES]
        codes = np.where(np.isin(self.codes, largest), self.codes, -1)
        rest = self.rest if np.count_nonzero(sizes[1:]) <= MAX_CATEGORIES else f"other or {self.rest}"
        found = (np.flatnonzero(np.bincount(codes + 1)) - 1).tolist()
        return codes, {code: self.names[code] if code >= 0 else rest for code in found}

    def counts(self, nodes: np.ndarray) -> dict[int, int]:
        """How many of the nodes have each pooled code, the commonest first."""
        sizes = np.bincount(self.pooled[0][nodes] + 1)
        return {int(at) - 1: int(sizes[at]) for at in np.argsort(-sizes, kind="stable") if sizes[at]}


@dataclass(frozen=True, eq=False)
class Amounts:
    """values: (n,), NaN where blank."""

    title: str
    values: np.ndarray
    logarithmic: bool = False


Colouring = Categories | Amounts


@lru_cache(maxsize=3)
def by_class(network: Network) -> Categories | None:
    return Categories("Class", network.labels, network.classes) if network.labels is not None else None


@lru_cache(maxsize=3)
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
