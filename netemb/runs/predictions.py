"""What a run predicts, and why."""

import numpy as np
import pandas as pd

from netemb.core.errors import InputError
from netemb.core.network import Network
from netemb.models.outputs.explainer import NO_TRACE, Explainer
from netemb.models.outputs.traces import CAVEAT, Trace
from netemb.runs.result import Result

LISTED_SOURCES = 15


def explainer(result: Result, network: Network) -> Explainer:
    if result.outputs.predictions and not result.outputs.evidence:
        raise InputError(NO_TRACE)
    evidence = result.needs(result.outputs.evidence, "traces")
    return Explainer(network, result.predictions.classes, evidence)


def predictions(result: Result, network: Network) -> pd.DataFrame:
    """A row for each node: node, known, predicted, probability (or influence, in a ranking), true."""
    found, hidden = result.predictions, result.evaluation.hidden_labels
    truth = found.seen if hidden is None else np.maximum(found.seen, hidden)
    return found.table(network.names).assign(true=np.array([*found.classes, None], object)[truth])


def changes_table(result: Result, network: Network) -> pd.DataFrame:
    assert result.changes is not None
    found = result.outputs.predictions
    return result.changes.table(found.table(network.names) if found else None)


def trace_table(trace: Trace) -> pd.DataFrame:
    """Every source with its share, split by view, and its strongest path where one was found."""
    return pd.concat([trace.sources, trace.by_view.add_prefix("share: ")], axis=1).assign(
        path=trace.sources.node.map(path_texts(trace))
    )


def path_texts(trace: Trace) -> dict[str, str]:
    texts: dict[str, str] = {}
    for source, target, relation in zip(trace.paths.source, trace.paths.to, trace.paths.relation, strict=True):
        texts[source] = f"{texts.get(source, source)} → [{relation}] {target}"
    return texts


def trace_text(trace: Trace) -> str:
    paths, rest = path_texts(trace), trace.sources.iloc[LISTED_SOURCES:]
    lines = [f"{trace.node}: {trace.sentence()}", ""]
    for node, label, share in trace.sources.head(LISTED_SOURCES).itertuples(index=False):
        lines.append(f"{share:8.2%}  {node} ({label})")
        if node in paths:
            lines.append(f"{'':12}{paths[node]}")
    if len(rest):
        lines.append(f"{rest.share.sum():8.2%}  {len(rest):,} weaker sources")
    lines.append(f"{trace.unexplained:8.2%}  unexplained")
    if note := trace.residual_note():
        lines += ["", f"{note} The residual counts as unexplained; --exact assigns it."]
    if trace.has_evidence and not trace.is_ranking:
        lines += ["", "Each class's share times its scale, normalised, is its probability:"]
        lines.append(trace.classes.to_string(index=False, float_format="{:.4f}".format))
    return "\n".join([*lines, "", CAVEAT])
