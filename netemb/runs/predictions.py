"""What a stored semi-supervised run predicts, and why."""

import numpy as np
import pandas as pd

from netemb.core.errors import InputError
from netemb.core.network import UNKNOWN, Network
from netemb.models.outputs.evidence import Evidence
from netemb.models.outputs.explainer import Explainer
from netemb.models.outputs.traces import CAVEAT, Trace
from netemb.models.traceable import NO_TRACE
from netemb.runs.result import Result

LISTED_SOURCES = 15
NO_EVIDENCE = "no evidence"


def explainer(result: Result, network: Network) -> Explainer:
    if "graph_names" not in result.arrays:
        other = f"{result.record.spec.title} gives no traces. Train with the influence model."
        raise InputError(NO_TRACE if result.record.spec.model == "influence" else other)
    arrays = result.arrays
    evidence = Evidence.from_arrays(arrays)
    return Explainer(network, arrays["classes"].tolist(), evidence, arrays["influence"], arrays.get("source_totals"))


def ranked_class(result: Result) -> int | None:
    """The only class that the run knew, if it knew just one. Its predictions are then a ranking."""
    seen = result.arrays["seen_labels"]
    present = np.unique(seen[seen != UNKNOWN])
    return int(present[0]) if len(present) == 1 else None


def predictions(result: Result, network: Network) -> pd.DataFrame:
    """A row for each node: node, known, predicted, probability (or influence, in a ranking), true."""
    arrays, only = result.arrays, ranked_class(result)
    proba, names = arrays["proba"], np.array([*arrays["classes"], None], object)
    table = pd.DataFrame({"node": network.names, "known": arrays["seen_labels"] != UNKNOWN})
    if only is None:
        reached = arrays["influence"].any(axis=1) if "influence" in arrays else True
        table["predicted"] = np.where(reached, names[proba.argmax(axis=1)], NO_EVIDENCE)
        table["probability"] = proba.max(axis=1)
    else:
        table["influence"] = proba[:, only]
    return table.assign(true=names[np.maximum(arrays["seen_labels"], arrays["hidden_labels"])])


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
