"""Grids that rebuild the two papers' tables on the public networks."""

from dataclasses import dataclass
from typing import Any

from netemb.benchmark.grid import Grid, Variant

NETVAE_NETWORKS = ("cornell", "texas", "washington", "wisconsin", "citeseer", "uai2010", "pubmed")
INFLUENCE_NETWORKS = ("cora", "citeseer", "wiki")
_RIVALS = [Variant(model) for model in ("deepwalk", "node2vec", "sdne", "arvga", "tadw", "vgae", "netvae")]


@dataclass(frozen=True)
class Preset:
    title: str
    grid: Grid
    metric: str


def _two_views(note: str, known: float = 0.1, **changes: Any) -> Variant:
    return Variant("influence", {"views": ("links", "structure")} | changes, known, note)


def _plain(model: str, note: str = "no attributes", known: float = 0.1, **changes: Any) -> Variant:
    return Variant(model, {"use_attributes": False} | changes, known, note)


def _netvae(table: int, title: str, variants: list[Variant], metric: str) -> Preset:
    return Preset(
        f"NetVAE paper, Table {table}: {title}", Grid(NETVAE_NETWORKS, variants, 3, "nodes", ("netvae", table)), metric
    )


def _influence(table: int, title: str, variants: list[Variant]) -> Preset:
    grid = Grid(INFLUENCE_NETWORKS, variants, 10, "few-labels", ("influence", table))
    return Preset(f"Influence paper, {title}", grid, "micro_f1")


_NO_TABLE = 0
PRESETS = {
    "netvae-table-5": _netvae(5, "against OVAE", [Variant("ovae"), Variant("netvae")], "nmi"),
    "netvae-table-2": _netvae(2, "classification", _RIVALS, "linear_accuracy"),
    "netvae-table-3": _netvae(3, "clustering", _RIVALS, "nmi"),
    "netvae-table-4": _netvae(4, "community detection", [Variant("netvae")], "nmi"),
    "influence-table-2": _influence(
        2,
        "Table 2: links alone",
        [
            Variant("deepwalk", {"dimension": 32}),
            Variant("grarep", {"dimension": 32}),
            _plain("gcn"),
            Variant("influence", {"views": ("links",)}, note="links"),
        ],
    ),
    "influence-table-3": _influence(
        3, "Table 3: links and structure", [_plain("ngcn"), _two_views("links and structure")]
    ),
    "influence-ablations": _influence(
        _NO_TABLE,
        "the ablations",
        [
            _two_views("whole"),
            _two_views("i: skip-gram", objective="skip-gram"),
            _two_views("ii: regression on the embedding", estimator="regression"),
            _two_views("iii: regression on the views", mixing="regression"),
            _two_views("iv: links alone", views=("links",)),
            _two_views("iv: structure alone", views=("structure",)),
            _two_views("v: global negatives", negatives="global"),
            _two_views("no learned S", rounds=0),
        ],
    ),
    "influence-dimensions": _influence(
        _NO_TABLE,
        "a sweep over the dimension",
        [_two_views(f"dimension {size}", dimension=size) for size in (2, 8, 32, 64)]
        + [_plain("gcn", f"dimension {size}", dimension=size) for size in (2, 8, 32, 64)],
    ),
    "influence-label-shares": _influence(
        _NO_TABLE,
        "a sweep over the share of labels",
        [_two_views(f"{share:.0%} of labels", share) for share in (0.02, 0.05, 0.1, 0.3)]
        + [_plain("gcn", f"{share:.0%} of labels", share) for share in (0.02, 0.05, 0.1, 0.3)],
    ),
}
