"""Where each side wins: by class, and by degree."""

import numpy as np
import pandas as pd
import streamlit as st

from netemb.core.network import Network
from netemb.evaluation.reconstruction import ranked_nodes
from netemb.figures.summaries import paired_dots
from netemb.runs.comparing import Matched
from netemb.ui import controls, widgets
from netemb.ui.compare.sides import Side

MAX_CLASSES = 20
MEASURES = {
    "linear_accuracy": ("Linear accuracy", "The share of each group that the linear classifier gets right"),
    "micro_f1": ("Accuracy from few labels", "The share of each group that is predicted rightly from the known labels"),
    "reconstruction": ("Links reconstructed", "The share of each group's links that are among the top pairs"),
}


def _cases(key: str, side: Side, seeds: list[Matched], network: Network) -> tuple[pd.DataFrame, list[str]] | None:
    """A row for each node in each seed: node, label, and how many of its `tries` were `right`. And the classes."""
    if key == "reconstruction":
        nodes = ranked_nodes(network.n_nodes)
        labels = -1 if network.labels is None else network.labels[nodes]
        parts = [
            (nodes, labels, seed.found, seed.true_degrees) for seed in side.reconstructions if seed.found is not None
        ]
    else:
        parts = [(*seed.outcomes[key], 1) for seed in seeds if seed.outcomes and key in seed.outcomes]  # type: ignore[misc]
    if not parts:
        return None
    table = pd.concat(pd.DataFrame(dict(zip(("node", "label", "right", "tries"), part, strict=True))) for part in parts)
    return table[table.tries > 0], network.classes if key == "reconstruction" else seeds[0].classes or []


def _shares(cases: dict[str, pd.DataFrame], by: str, seeds: int) -> pd.DataFrame:
    groups = {title: table[table[by] >= 0].groupby(by) for title, table in cases.items()}
    shares = pd.DataFrame({title: group.right.sum() / group.tries.sum() for title, group in groups.items()})
    return shares.assign(Nodes=(next(iter(groups.values())).size() / seeds).round().clip(lower=1)).dropna()


def _degree_name(bucket: int) -> str:
    return str(bucket) if bucket < 2 else f"{2 ** (bucket - 1):,}–{2**bucket - 1:,}"


def show(sides: list[Side], matched: list[list[Matched]], network: Network) -> None:
    found = {key: [_cases(key, *pair, network) for pair in zip(sides, matched, strict=True)] for key in MEASURES}
    if not (offered := {key: MEASURES[key][0] for key, both in found.items() if all(both)}):
        return
    st.header("Where each wins", anchor=False)
    key = next(iter(offered))
    if len(offered) > 1:
        key = controls.segments("wins", "Measure", offered, label_visibility="collapsed")
    (first, classes), (second, _) = filter(None, found[key])
    buckets, (title, meaning) = np.frexp(network.degrees)[1], MEASURES[key]
    cases = {
        side.title: table.assign(degree=buckets[table.node]) for side, table in zip(sides, (first, second), strict=True)
    }
    by_class, by_degree = (_shares(cases, by, len(sides[0].records)) for by in ("label", "degree"))
    tables = {
        "Class": by_class.sort_values("Nodes", ascending=False).rename(index=classes.__getitem__),
        "Degree": by_degree.rename(index=_degree_name),
    }
    tables = {name: table for name, table in tables.items() if len(table)}
    height = 90 + 26 * max(min(len(table), MAX_CLASSES) for table in tables.values())
    for (name, table), column in zip(tables.items(), st.columns(2, gap="medium"), strict=False):
        largest = f" These are the {MAX_CLASSES} largest of {len(table)}." * (len(table) > MAX_CLASSES)
        with column:
            widgets.chart(
                paired_dots(table.head(MAX_CLASSES), name, title, height),
                f"wins_by_{name.lower()}",
                f"{meaning}, over the seeds. Its nodes are in brackets.{largest}",
                table=table.astype({"Nodes": int}).reset_index(names=name),
            )
