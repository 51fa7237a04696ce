"""What a run predicts, and why, as tables."""

from dataclasses import replace

import numpy as np
import pandas as pd

from netemb.core.digits import quantity
from netemb.core.edges import EdgeList
from netemb.core.errors import InputError
from netemb.core.labels import labelled_by_column
from netemb.core.network import Network
from netemb.evaluation.few_labels import regressed
from netemb.models import model_class
from netemb.models.outputs import Predictions
from netemb.models.outputs.explainer import NO_TRACE, Explainer
from netemb.models.outputs.traces import Trace
from netemb.runs.result import Result

# Numbers in this range are taken for seconds since 1970: the years 1990 to 2100.
UNIX_TIMES = (6.3e8, 4.1e9)


def as_fitted(result: Result, network: Network) -> Network:
    """With the links and the attribute columns that the run's model read."""
    network = model_class(result.record.spec.model).as_read(network)
    return network.replace(attributes=result.fitted.schema.aligned(network)) if result.fitted else network


def explainer(result: Result, network: Network) -> Explainer:
    if result.outputs.predictions and not result.outputs.evidence:
        raise InputError(NO_TRACE)
    evidence, spec = result.needs(result.outputs.evidence, "traces"), result.record.spec

    def visible() -> Network:
        if spec.split.hold_out_links:
            return as_fitted(result, spec.split.apply(network, spec.seed).visible)
        return as_fitted(
            result, network if spec.split.column is None else labelled_by_column(network, spec.split.column)
        )

    return Explainer(network, result.predictions.classes, evidence, visible)


def scored_predictions(result: Result, network: Network) -> tuple[Predictions, np.ndarray | None]:
    """The model's own, or else those of the regression that it was scored by; and the labels hidden from them."""
    if result.outputs.predictions or not result.record.has("predictions"):
        return result.predictions, result.evaluation.hidden_labels
    parts = result.record.spec.split.apply(network, result.record.spec.seed)
    assert parts.visible.labels is not None
    return regressed(result.embedding, parts.visible.labels, parts.visible.classes), parts.hidden_labels


def predictions(found: Predictions, hidden: np.ndarray | None, network: Network) -> pd.DataFrame:
    """A row for each node: node, known, predicted, probability (or influence, in a ranking), true."""
    truth = found.seen if hidden is None else np.maximum(found.seen, hidden)
    return found.table(network.names).assign(true=np.array([*found.classes, None], object)[truth])


def named(table: pd.DataFrame, network: Network) -> pd.DataFrame:
    """With each node's display name after its id, where the network has such names."""
    if network.display_names == network.names:
        return table
    table = table.copy()
    names = [network.display_names[network.positions[name]] for name in table.node]
    table.insert(list(table.columns).index("node") + 1, "name", names)
    return table


def changes_table(result: Result, network: Network) -> pd.DataFrame:
    assert result.changes is not None
    found = result.outputs.predictions
    return result.changes.table(found.table(network.names) if found else None)


def trace_table(trace: Trace, network: Network) -> pd.DataFrame:
    """Every source with its share, split by view; and where they were found, its strongest path and likeness."""
    table = pd.concat([trace.sources, trace.by_view.add_prefix("share: ")], axis=1)
    return named(
        table.assign(path=table.node.map(path_texts(trace)), alike=table.node.map(alike_texts(trace))), network
    )


def path_texts(trace: Trace) -> dict[str, str]:
    texts: dict[str, str] = {}
    for source, target, relation in zip(trace.paths.source, trace.paths.to, trace.paths.relation, strict=True):
        texts[source] = f"{texts.get(source, source)} → [{relation}] {target}"
    return texts


def alike_texts(trace: Trace) -> dict[str, str]:
    """For each source, what the last alike pair on its path shares."""
    texts = {}
    for (source, start, end), rows in trace.alike.groupby(["source", "from", "to"], sort=False):
        values = rows[["column", "from_value", "to_value"]].itertuples(index=False)
        shared = "; ".join(f"{column}: {quantity(first)} and {quantity(second)}" for column, first, second in values)
        texts[str(source)] = f"{start} and {end} have {shared}"
    return texts


def own_links(network: Network, node: int, found: Predictions) -> pd.DataFrame:
    """A row for each of a node's links: direction, node, label, weight, time, type. Empty columns are left out."""
    if listed := network.edge_list:
        listed = listed.take((listed.ends == node).any(axis=1))
    else:
        row = network.adjacency[[node]]
        listed = EdgeList(np.column_stack([np.full(row.nnz, node), row.indices]), False, row.data)
    is_outgoing = listed.ends[:, 0] == node
    others = np.where(is_outgoing, listed.ends[:, 1], listed.ends[:, 0])
    table = replace(listed, ends=np.zeros_like(listed.ends)).table([""]).drop(columns=["source", "target"])
    table.insert(0, "label", np.array([*found.classes, None], object)[found.seen[others]])
    table.insert(0, "node", pd.array([network.names[other] for other in others], dtype=str))
    table.insert(0, "direction", np.where(is_outgoing, "to", "from") if listed.directed else None)
    if table.time.dtype.kind in "if" and table.time.dropna().between(*UNIX_TIMES).all():
        table["time"] = pd.to_datetime(table.time.round(), unit="s")
    table = table.set_axis(others).sort_values("time", ascending=False, kind="stable")
    return named(table[[name for name in table if name == "node" or table[name].notna().any()]], network)


def links_summary(links: pd.DataFrame) -> str:
    """Of the table that `own_links` gives."""

    def counted(rows: pd.DataFrame, side: str) -> str:
        negative = int((rows.weight < 0).sum()) if "weight" in rows else 0
        return f"{len(rows):,} {side}link{'s' * (len(rows) != 1)}" + f", {negative:,} of them negative" * bool(negative)

    if "direction" not in links:
        return f"It has {counted(links, '')}."
    incoming, outgoing = (links[links.direction == direction] for direction in ("from", "to"))
    return f"It has {counted(incoming, 'incoming ')}; and {counted(outgoing, 'outgoing ')}."
