"""The two sides' scores, in words and as a table."""

from itertools import pairwise

import numpy as np
import pandas as pd

from netemb.benchmark.published import published_figure
from netemb.core.errors import joined
from netemb.core.sampling import sample
from netemb.evaluation.scores import DESCRIPTIVE, LOWER_IS_BETTER, TITLES
from netemb.evaluation.splits import Split
from netemb.evaluation.verdict import Difference, difference
from netemb.graph.partitions import agreement, community_count
from netemb.runs.result import Result
from netemb.ui import services, text, widgets
from netemb.ui.compare.sides import Side

COMPARED_NODES = 5_000


def _differences(sides: list[Side]) -> dict[str, Difference]:
    first, second = sides
    shared = [key for key in TITLES if key not in LOWER_IS_BETTER and first.values(key) and second.values(key)]
    return {key: difference(first.values(key), second.values(key)) for key in shared}


def _name(key: str) -> str:
    title = TITLES[key]
    return title if title[1].isupper() else title[0].lower() + title[1:]


def verdict(sides: list[Side]) -> str:
    differences = {key: found for key, found in _differences(sides).items() if key not in DESCRIPTIVE}
    if not differences:
        return "These runs have no score in common."
    one_seed = min(len(side.records) for side in sides) < 2
    sentences = []
    for side, sign in zip(sides, (1, -1), strict=True):
        leads = [
            f"{_name(key)} (by {abs(found.lead) * 100:.1f} points)"
            for key, found in differences.items()
            if found.lead * sign >= 0.0005 and (found.is_clear or one_seed)
        ]
        if leads:
            sentences.append(f"{side.title} {'is ahead' if one_seed else 'leads'} on {joined(leads)}.")
    if one_seed:
        return " ".join(["No verdict yet: one seed cannot tell a lead from luck.", *sentences])
    if not sentences:
        return f"No clear difference between {sides[0].title} and {sides[1].title} on any score."
    if unclear := [_name(key) for key, found in differences.items() if not found.is_clear]:
        sentences.append(f"No clear difference on {joined(unclear)}.")
    return " ".join(sentences)


def show_verdict(sides: list[Side]) -> None:
    text.write(verdict(sides), "lead")
    counts = [len(side.records) for side in sides]
    notes = []
    if min(counts) > 1:
        seeds = f"{counts[0]} seeds each" if counts[0] == counts[1] else f"{counts[0]} and {counts[1]} seeds"
        notes.append(f"From {seeds}. A lead counts when it exceeds half a point and the 95% interval over seeds.")
    if sides[0].recipe.split != sides[1].recipe.split:
        notes.append("The two were shown different labels or links, so their scores are not like for like.")
    if notes:
        text.write(" ".join(notes))


def _mean_and_spread(values: list[float]) -> str:
    spread = f" ± {np.std(values, ddof=1) * 100:.1f}" if len(values) > 1 else ""
    return f"{np.mean(values) * 100:.1f}{spread}"


def show_table(sides: list[Side], network_name: str, name: str) -> None:
    rows = []
    for key, found in _differences(sides).items():
        scores = [record.scores[key] for record in sides[0].records if key in record.scores]
        row: dict[str, str | None] = {"Score": TITLES[key]}
        row |= {side.title: _mean_and_spread(side.values(key)) for side in sides}
        row["Clear lead"] = sides[found.lead < 0].title if found.is_clear and key not in DESCRIPTIVE else None
        row["Floor"] = f"{np.mean([score.floor for score in scores]) * 100:.1f} ({scores[0].floor_name})"
        for side in sides:
            comparable = side.recipe.split == Split() or key == "micro_f1"
            figure = published_figure(network_name, side.recipe.model, key) if comparable else None
            row[f"Published: {side.recipe.build().title}"] = None if figure is None else f"{figure:.2f}"
        rows.append(row | {"Method": scores[0].method})
    if not rows:
        return
    table = pd.DataFrame(rows).dropna(axis=1, how="all")
    note = "In per cent: mean ± standard deviation over seeds."
    if table.columns.str.startswith("Published").any():
        note += " Published figures are the paper's own, from its copy of the network and its protocol."
    widgets.table(table.drop(columns="Method"), name, note, whole=lambda: table)
    widgets.methods(dict(zip(table["Score"], table["Method"], strict=True)))


def show_communities(sides: list[Side]) -> None:
    """How many each side finds, and how well its seeds agree about them."""
    sentences = []
    for side in sides:
        digests = [found for record in side.records if (found := services.digest(record, _communities))]
        if not digests:
            continue
        counts = sorted({count for count, _ in digests})
        sentence = f"{side.title} finds {counts[0]:,}{f' to {counts[-1]:,}' * (len(counts) > 1)} communities"
        if pairs := [agreement(first, second) for (_, first), (_, second) in pairwise(digests)]:
            sentence += f", and its seeds agree on them at an AMI of {100 * np.mean(pairs):.1f}"
        sentences.append(f"{sentence}.")
    if sentences:
        text.write(" ".join(sentences))


def _communities(result: Result) -> tuple[int, np.ndarray] | None:
    """Their count, and those of the same few nodes in every run."""
    if not (found := result.evaluation.communities):
        return None
    return community_count(found.members), found.members[sample(len(found.members), COMPARED_NODES)]
