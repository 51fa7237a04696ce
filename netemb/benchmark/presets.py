"""Grids that rebuild the two papers' tables on the public networks."""

from dataclasses import dataclass
from typing import Any

from netemb.benchmark.grid import Grid, Variant
from netemb.benchmark.published import INFLUENCE_SETTINGS

NETVAE_NETWORKS = ("cornell", "texas", "washington", "wisconsin", "citeseer", "uai2010", "pubmed")
INFLUENCE_NETWORKS = ("cora", "citeseer", "wiki")
_RIVALS = [*map(Variant, ("deepwalk", "node2vec", "sdne", "sne", "tridnr", "arvga", "tadw", "vgae", "netvae"))]
_SMOOTHED_SVD = Variant("svd", {"smoothing": 0.8}, note="smoothed")


@dataclass(frozen=True)
class Preset:
    title: str
    grid: Grid
    metric: str


def _two_views(note: str, known: float = 0.1, **changes: Any) -> Variant:
    return Variant("influence", {"views": ("links", "structure")} | changes, known, note)


def _plain(model: str, note: str, known: float = 0.1, **changes: Any) -> Variant:
    return Variant(model, {"use_attributes": False} | changes, known, note)


def _netvae(table: int, title: str, variants: list[Variant], metric: str) -> Preset:
    return Preset(f"NetVAE paper, Table {table}: {title}", Grid(NETVAE_NETWORKS, variants), metric)


def _influence(title: str, variants: list[Variant]) -> Preset:
    return Preset(f"Influence paper, {title}", Grid(INFLUENCE_NETWORKS, variants, 10, "few-labels"), "micro_f1")


def _influence_table(table: int, views: str) -> Preset:
    notes = {"gcn": "no attributes", "ngcn": "no attributes", "influence": views}
    variants = [Variant(key, settings, note=notes.get(key, "")) for key, settings in INFLUENCE_SETTINGS[table].items()]
    return _influence(f"Table {table}: {views}", variants)


PRESETS = {
    "netvae-table-5": _netvae(5, "against OVAE", [Variant("ovae"), Variant("netvae")], "nmi"),
    "netvae-table-2": _netvae(2, "classification", _RIVALS, "linear_accuracy"),
    "netvae-table-3": _netvae(3, "clustering", _RIVALS, "nmi"),
    "netvae-table-4": _netvae(4, "community detection", [*map(Variant, ("block-lda", "sci", "tlsc", "netvae"))], "nmi"),
    "influence-table-2": _influence_table(2, "links alone"),
    "influence-table-3": _influence_table(3, "links and structure"),
    "influence-ablations": _influence(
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
        "a sweep over the dimension",
        [_two_views(f"dimension {size}", dimension=size) for size in (2, 8, 32, 64)]
        + [_plain("gcn", f"dimension {size}", dimension=size) for size in (2, 8, 32, 64)],
    ),
    "influence-label-shares": _influence(
        "a sweep over the share of labels",
        [_two_views(f"{share:.0%} of labels", share) for share in (0.02, 0.05, 0.1, 0.3)]
        + [_plain("gcn", f"{share:.0%} of labels", share) for share in (0.02, 0.05, 0.1, 0.3)],
    ),
    "simple-rivals": Preset(
        "NetVAE+ and NetVAE against the SVD, plain and smoothed",
        Grid(NETVAE_NETWORKS, [Variant("svd"), _SMOOTHED_SVD, Variant("netvae"), Variant("netvae-plus")]),
        "nmi",
    ),
    "simple-rivals-few-labels": Preset(
        "The influence model against boosting and the smoothed SVD",
        Grid(
            ("cora", "citeseer", "wiki", "actor", "tolokers"),
            [Variant("label-propagation"), _SMOOTHED_SVD, Variant("boosting"), Variant("influence")],
            task="few-labels",
        ),
        "micro_f1",
    ),
}
