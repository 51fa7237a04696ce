"""The two sides' scores, in words and as a table."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
import pandas as pd

from netemb.benchmark.published import published_figure
from netemb.core.errors import joined
from netemb.core.sampling import sample
from netemb.evaluation.scores import DESCRIPTIVE, LOWER_IS_BETTER, TITLES, Score, mean_floor
from netemb.evaluation.verdict import Difference, difference
from netemb.graph.partitions import agreement, community_count
from netemb.runs.comparing import Matched
from netemb.runs.result import Result
from netemb.ui import services, text, widgets
from netemb.ui.compare.sides import Side

COMPARED_NODES = 5_000


IN_A_SENTENCE = {"cluster_accuracy": "clustering accuracy", "nmi": "clustering NMI"}
HELD_OUT = {"auc": "Held-out link AUC", "average_precision": "Held-out average precision"}


@dataclass(frozen=True)
class Row:
    """One score, from each seed of each side."""

    key: str
    title: str
    sides: tuple[list[Score], list[Score]]

    @cached_property
    def difference(self) -> Difference:
        return difference(*([score.value for score in seeds] for seeds in self.sides))

    @property
    def name(self) -> str:
        if self.key in IN_A_SENTENCE:
            return IN_A_SENTENCE[self.key]
        return self.title if self.title[1].isupper() else self.title[0].lower() + self.title[1:]


def _rows(titles: Mapping[str, str], first: list[dict[str, Score]], second: list[dict[str, Score]]) -> list[Row]:
    rows = (
        Row(key, title, ([seed[key] for seed in first if key in seed], [seed[key] for seed in second if key in seed]))
        for key, title in titles.items()
    )
    return [row for row in rows if all(row.sides) and row.key not in LOWER_IS_BETTER]


def node_rows(sides: list[Side], matched: list[list[Matched]]) -> list[Row]:
    """Runs that held links out have those scores in a table of their own."""
    are_held_out = any(side.recipe.split.hold_out_links for side in sides)
    titles = {key: title for key, title in TITLES.items() if not (are_held_out and key in HELD_OUT)}
    return _rows(titles, *([seed.scores for seed in seeds] for seeds in matched))


def held_out_rows(sides: list[Side]) -> list[Row]:
    return _rows(HELD_OUT, *([record.scores for record in side.records] for side in sides))


def verdict(sides: list[Side], rows: list[Row]) -> str:
    if not (rows := [row for row in rows if row.key not in DESCRIPTIVE]):
        return "These runs have no score in common."

    def leads(sign: int, chosen: list[Row]) -> list[str]:
        ahead = [row for row in chosen if row.difference.lead * sign >= 0.0005]
        return [f"{row.name} (by {abs(row.difference.lead) * 100:.1f} points)" for row in ahead]

    judged, sentences = [row for row in rows if row.difference.margin is not None], []
    for side, sign in zip(sides, (1, -1), strict=True):
        if clear := leads(sign, [row for row in judged if row.difference.is_clear]):
            sentences.append(f"{side.title} leads on {joined(clear)}.")
    if unclear := [row.name for row in judged if not row.difference.is_clear]:
        on = joined(unclear) if len(unclear) < len(rows) else "any score"
        between = f" between {sides[0].title} and {sides[1].title}" * (not sentences)
        sentences.append(f"No clear difference{between} on {on}.")
    if single := [row for row in rows if row.difference.margin is None]:
        sentences.append(f"No verdict yet{' on the rest' * bool(judged)}: one seed cannot tell a lead from luck.")
        for side, sign in zip(sides, (1, -1), strict=True):
            if ahead := leads(sign, single):
                sentences.append(f"{side.title} is ahead on {joined(ahead)}.")
    return " ".join(sentences)


def show_verdict(sides: list[Side], rows: list[Row], matched: list[list[Matched]]) -> None:
    text.write(verdict(sides, rows), "lead")
    counts, notes = [len(side.records) for side in sides], []
    if min(counts) > 1:
        seeds = f"{counts[0]} seeds each" if counts[0] == counts[1] else f"{counts[0]} and {counts[1]} seeds"
        notes.append(f"From {seeds}. A lead counts when it exceeds half a point and the 95% interval over seeds.")
    if shared := matched[0][0].shared:
        notes.append(f"Both are scored on the {shared:,} nodes whose labels neither saw.")
    elif sides[0].recipe.split != sides[1].recipe.split:
        notes.append("The two were shown different labels or links, so their scores are not like for like.")
    for side in sides:
        if side.recipe.origin:
            notes += [f"{side.title}: {note}" for note in side.first.outputs.notes]
    if notes:
        text.write(" ".join(notes))


def _mean_and_spread(scores: list[Score]) -> str:
    values = [score.value for score in scores]
    spread = f" ± {np.std(values, ddof=1) * 100:.1f}" if len(values) > 1 else ""
    return f"{np.mean(values) * 100:.1f}{spread}"


def _each(sides: list[Side], texts: list[str], between: str) -> str:
    """Once, if the sides agree."""
    if texts[0] == texts[1]:
        return texts[0]
    return between.join(f"{side.title}: {own}" for side, own in zip(sides, texts, strict=True))


def show_table(sides: list[Side], rows: list[Row], network_name: str, name: str) -> None:
    lines, floors = [], [["{:.1f} ({})".format(*mean_floor(seeds)) for seeds in row.sides] for row in rows]
    for row, (first, second) in zip(rows, floors, strict=True):
        line: dict[str, str | None] = {"Score": row.title}
        line |= {side.title: _mean_and_spread(seeds) for side, seeds in zip(sides, row.sides, strict=True)}
        is_lead = row.difference.is_clear and row.key not in DESCRIPTIVE
        line["Clear lead"] = sides[row.difference.lead < 0].title if is_lead else None
        if all(one == other for one, other in floors):
            line["Floor"] = first
        else:
            line |= {f"Floor: {sides[0].title}": first, f"Floor: {sides[1].title}": second}
        for side in sides:
            found = published_figure(network_name, side.recipe, row.key)
            line[f"Published: {side.title}"] = found and f"{found[1]:.2f}"
        lines.append(line | {"Method": _each(sides, [seeds[0].method for seeds in row.sides], " ")})
    if not lines:
        return
    table = pd.DataFrame(lines).dropna(axis=1, how="all")
    note = "In per cent: mean ± standard deviation over seeds. A floor is the best of the trivial rules."
    if table.columns.str.startswith("Published").any():
        note += " Published figures are the paper's own, from its copy of the network and its protocol."
    widgets.table(table.drop(columns="Method"), name, note, whole=lambda: table, height="content")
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
