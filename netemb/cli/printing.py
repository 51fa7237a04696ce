"""Scores and traces as the command prints them."""

from collections.abc import Mapping

import pandas as pd
from rich.console import Console
from rich.progress import Progress

from netemb.core.digits import percent
from netemb.core.network import Network
from netemb.evaluation.community_table import DETAILS, MAX_DESCRIBED
from netemb.evaluation.scores import TITLES, Score
from netemb.evaluation.self_check import SelfCheck
from netemb.models.outputs import Predictions
from netemb.models.outputs.traces import CAVEAT, Trace
from netemb.runs.predictions import alike_texts, links_summary, own_links, path_texts

LISTED_SOURCES = 15


def _figure(value: float, interval: tuple[float, float] | None) -> str:
    return f"{value:.3f}" + (" [{:.3f}, {:.3f}]".format(*interval) if interval else "")


def scores_text(scores: Mapping[str, Score], predictions: Predictions | None) -> str:
    width = max([21, *(len(TITLES[key]) for key in scores)]) + 1
    lines = [
        f"  {TITLES[key]:<{width}}{_figure(score.value, score.interval)}   "
        f"({score.floor_name}: {_figure(score.floor, score.floor_interval)})"
        for key in TITLES
        if (score := scores.get(key))
    ]
    if check := SelfCheck.of(predictions):
        lines.append(f"The self-check has 95% intervals. {scores[check.keys[0]].method}")
        for name, bins in check.reliabilities().items():
            lines.append(f"  {name.capitalize()} said {' '.join(f'{value:.2f}' for value in bins.probability)}")
            lines.append(f"  {'and it was':>{len(name) + 5}} {' '.join(f'{value:.2f}' for value in bins.observed)}")
    return "\n".join(lines)


def communities_text(table: pd.DataFrame) -> str:
    lines = []
    for row in table.to_dict("records"):
        inside = "no links" if pd.isna(row["cohesion"]) else f"{row['cohesion']:.0%} of its links inside"
        lines.append(f"{row['community']:>3}  {row['name']}: {row['nodes']:,} nodes, {inside}")
        lines += [f"     {title}: {row[key]}" for key, title in DETAILS.items() if row.get(key)]
    if len(table) == MAX_DESCRIBED:
        lines.append(f"Only the {MAX_DESCRIBED} largest are described.")
    return "\n".join(lines)


def trace_text(trace: Trace, network: Network, predictions: Predictions) -> str:
    paths, alike, rest = path_texts(trace), alike_texts(trace), trace.sources.iloc[LISTED_SOURCES:]
    links = links_summary(own_links(network, network.positions[trace.node], predictions))
    lines = [f"{network.title(trace.node)}: {trace.sentence(network.title)}", links, ""]
    for node, label, share in trace.sources.head(LISTED_SOURCES).itertuples(index=False):
        lines.append(f"{percent(share):>8}  {network.title(node)} ({label})")
        lines += [f"{'':12}{texts[node]}" for texts in (paths, alike) if node in texts]
    if len(rest):
        lines.append(f"{percent(rest.share.sum()):>8}  {len(rest):,} weaker sources")
    lines.append(f"{percent(trace.unexplained):>8}  unexplained")
    if note := trace.residual_note():
        lines += ["", f"{note} The residual counts as unexplained; --exact assigns it."]
    if trace.is_adjusted:
        classes = trace.classes[["label", "share"]] if trace.is_ranking else trace.classes
        lines += ["", trace.calibration_note(), classes.to_string(index=False, float_format="{:.4g}".format)]
    return "\n".join([*lines, "", CAVEAT])


def progress_bar() -> Progress:
    console = Console(stderr=True)
    return Progress(console=console, transient=True, disable=not console.is_terminal)
