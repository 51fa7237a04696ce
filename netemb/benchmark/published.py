"""The two papers' own figures. They are data: never measured here, and always shown as published."""

from functools import cache
from importlib.resources import files
from typing import Any

import pandas as pd

from netemb.evaluation.splits import FEW_LABELS, Split
from netemb.models import model_class
from netemb.runs.spec import Spec

CITATIONS = {
    "netvae": "Jin, Li, Jiao, He and Zhang, Network-Specific Variational Auto-Encoder for Embedding in "
    "Attribute Networks, IJCAI 2019",
    "influence": "Feng, Yang, Sun and Wang, A Unified Network Embedding Algorithm for Multi-type Similarity Measures",
}

# The influence paper's models read no attributes, and its tables differ in their views.
INFLUENCE_SETTINGS: dict[int, dict[str, dict[str, Any]]] = {
    2: {
        "deepwalk": {"dimension": 32},
        "grarep": {"dimension": 32},
        "gcn": {"use_attributes": False},
        "influence": {"views": ("links",)},
    },
    3: {"ngcn": {"use_attributes": False}, "influence": {"views": ("links", "structure")}},
}


@cache
def published() -> pd.DataFrame:
    """Columns: paper, table, network, model, metric, percent.

    The NetVAE paper's Table 4 prints its rivals' NMI on Cornell again as their accuracy on Wisconsin.
    Those three cells are left out.
    """
    with files(__package__).joinpath("published.csv").open("rb") as file:
        return pd.read_csv(file)


def published_figure(network: str, spec: Spec, metric: str) -> tuple[str, float] | None:
    """The paper and its figure in per cent, only where it measured this very variant on this split."""
    table = published()
    rows = table[(table.network == network) & (table.model == spec.model) & (table.metric == metric)]
    changes = {name: value for name, value in spec.changes.items() if name != "device"}
    for paper, number, percent in rows[["paper", "table", "percent"]].itertuples(index=False):
        if paper == "influence":
            split, variants = Split(FEW_LABELS), [INFLUENCE_SETTINGS[number][spec.model]]
        else:
            split, variants = Split(), [{}, *model_class(spec.model).presets.values()]
        as_changes = [Spec.of("", spec.model, settings).changes for settings in variants]
        if spec.split == split and changes in as_changes and not spec.applied_from:
            return paper, float(percent)
    return None
