"""The two papers' own figures. They are data: never measured here, and always shown as published."""

from functools import cache
from importlib.resources import files

import pandas as pd

CITATIONS = {
    "netvae": "Jin, Li, Jiao, He and Zhang, Network-Specific Variational Auto-Encoder for Embedding in "
    "Attribute Networks, IJCAI 2019",
    "influence": "Feng, Yang, Sun and Wang, A Unified Network Embedding Algorithm for Multi-type Similarity Measures",
}


@cache
def published() -> pd.DataFrame:
    """Columns: paper, table, network, model, metric, percent.

    The NetVAE paper's Table 4 prints its rivals' NMI on Cornell again as their accuracy on Wisconsin.
    Those three cells are left out.
    """
    with files(__package__).joinpath("published.csv").open("rb") as file:
        return pd.read_csv(file)


def published_figure(network: str, model: str, metric: str) -> float | None:
    """In per cent. Where several tables give one, the best."""
    table = published()
    figures = table.percent[(table.network == network) & (table.model == model) & (table.metric == metric)]
    return float(figures.max()) if len(figures) else None
