"""Who influenced whom: a fitted model's evidence, read in terms of names and classes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from netemb.core import budget
from netemb.core.errors import InputError, unknown
from netemb.core.network import UNKNOWN, Network
from netemb.graph.absorbing import EXACT, Push
from netemb.models.outputs.calibration import lifts
from netemb.models.outputs.evidence import Evidence
from netemb.models.outputs.likeness import Likeness
from netemb.models.outputs.paths import RESEMBLANCES, Hop, graph_title, strongest_paths
from netemb.models.outputs.traces import Trace

NO_TRACE = "This run has no exact trace: its predictions are no weighted means of the known labels."
SOURCES_WITH_PATHS = 8
# A forest spreads its shares thinly, so its strongest sources are unpacked even where others lead.
SOURCES_OF_A_FOREST = 3
PATH_COLUMNS = ["source", "view", "step", "from", "to", "relation", "path_share"]
ALIKE_COLUMNS = ["source", "from", "to", "relation", "column", "from_value", "to_value", "typical"]
# Work is counted in links followed. Each of these is about a second's worth: a push jumps about in memory.
MAX_EXACT_WORK, MAX_PUSH_WORK = 600_000_000, 100_000_000
# A push leaves behind any mass under this part of the node's evidence.
MIN_PUSH = 1e-7


@dataclass(frozen=True, eq=False)
class Explainer:
    """as_fitted: gives the network as the model read it, where that is not `network`."""

    network: Network
    classes: Sequence[str]
    evidence: Evidence
    as_fitted: Callable[[], Network] | None = None

    @property
    def is_local(self) -> bool:
        """Whether following every walk is so slow that answers come by local push, unless asked to be exact."""
        work = self.evidence.lengths @ [graph.steps.nnz for graph in self.evidence.graphs]
        return bool(self.network.n_nodes > budget.LARGE_NETWORK and work > MAX_EXACT_WORK)

    def explain(self, name: object, exact: bool = False) -> Trace:
        evidence, node, local = self.evidence, self.network.index(name), self.is_local and not exact
        push = Push(MIN_PUSH * evidence.influence[node].sum(), MAX_PUSH_WORK) if local else EXACT
        by_graph = evidence.shares_of(node, push)
        shares = by_graph.sum(axis=0)
        sources = np.flatnonzero(shares)
        sources = sources[np.argsort(-shares[sources], kind="stable")]
        found = np.bincount(evidence.labels[sources], shares[sources], len(self.classes)).astype(float)
        influence = evidence.influence[node] if local else found
        classes = {
            "label": self.classes,
            "share": influence,
            "proportion": evidence.proportions,
            "lift": lifts(influence, evidence.proportions, evidence.floor),
            "scale": evidence.scales,
            "proba": evidence.proba(influence, ~evidence.free[node]),
        }
        titles = [*map(graph_title, evidence.graphs), *(RESEMBLANCES[forest.name] for forest in evidence.forests)]
        paths = self._paths(node, sources[: SOURCES_WITH_PATHS if evidence.free[node] else 0], by_graph, titles)
        return Trace(
            self.network.names[node],
            self._known(sources).assign(share=shares[sources]),
            max(0.0, 1 - float(shares.sum())),
            max(0.0, float(influence.sum() - found.sum())),
            pd.DataFrame(by_graph[:, sources], titles).groupby(level=0, sort=False).sum().T,
            pd.DataFrame(classes),
            evidence.power,
            evidence.floor,
            paths,
            not evidence.free[node],
            evidence.is_ranking,
            self._alike,
        )

    def what_if(self, name: object, changes: Mapping[str, str | None]) -> Trace:
        """The trace once some nodes have another class, or None for no label.

        Nothing is refitted: S, the trees, the view weights and the calibration are held fixed. It is exact at any size.
        """
        labels = {}
        for changed, label in changes.items():
            if label is not None and label not in self.classes:
                raise unknown("class", label, self.classes)
            labels[self.network.index(changed)] = UNKNOWN if label is None else self.classes.index(label)
        trace = replace(self, evidence=self.evidence.relabelled(labels)).explain(name, exact=True)
        return replace(trace, unpack=self._alike)

    def influenced_by(self, name: object, exact: bool = False) -> pd.DataFrame:
        """node, share: the unknown nodes that a known one reaches, by its share in their traces."""
        source = self.network.index(name)
        if self.evidence.free[source]:
            raise InputError(f"The label of {str(name)!r} is not known, so it is the source of no influence.")
        push = Push(MIN_PUSH, MAX_PUSH_WORK) if self.is_local and not exact else EXACT
        reach = self.evidence.reach_of(source, push)
        nodes = np.argsort(-reach, kind="stable")[: np.count_nonzero(reach)]
        return pd.DataFrame({"node": self._names(nodes), "share": reach[nodes]})

    @cached_property
    def most_influential(self) -> pd.DataFrame:
        """node, label, influence: each known node's shares summed over all the unknown nodes."""
        totals = self.evidence.source_totals()
        known = np.flatnonzero(~self.evidence.free)
        known = known[np.argsort(-totals[known], kind="stable")]
        return self._known(known).assign(influence=totals[known])

    @cached_property
    def importances(self) -> pd.DataFrame:
        """column, importance: each one's part in the forests' fit, times their weight. Empty without a forest."""
        rows = [
            (column.title, forest.weight * importance)
            for forest in self.evidence.forests
            for column, importance in zip(forest.columns, forest.importances, strict=True)
            if importance
        ]
        totals = pd.DataFrame(rows, columns=["column", "importance"]).groupby("column").importance.sum()
        return (totals / totals.sum()).sort_values(ascending=False, kind="stable").reset_index()

    @cached_property
    def _likeness(self) -> Likeness:
        return Likeness(self.as_fitted() if self.as_fitted else self.network)

    def _alike(self, trace: Trace) -> pd.DataFrame:
        names = {title: name for name, title in RESEMBLANCES.items()}
        forests, rows = {forest.name: forest for forest in self.evidence.forests}, []
        steps = trace.paths.loc[trace.paths.view.isin(names), ALIKE_COLUMNS[:4]].to_numpy().tolist()
        for title in (RESEMBLANCES[name] for name in forests if not trace.is_known):
            strongest = trace.sources.node[
                trace.by_view[title].loc[lambda shares: shares > 0].nlargest(SOURCES_OF_A_FOREST).index
            ]
            steps += [
                [source, source, trace.node, title]
                for source in strongest
                if [source] * 2 not in [step[:2] for step in steps]
            ]
        for step in steps:
            pair, name = (self.network.positions[step[1]], self.network.positions[step[2]]), names[step[3]]
            shared = (
                self._likeness.in_forest(forests[name], pair)
                if name in forests
                else self._likeness.in_graph(name, pair)
            )
            rows += [(*step, *row) for row in shared]
        return pd.DataFrame(rows, columns=ALIKE_COLUMNS).astype(dict.fromkeys(ALIKE_COLUMNS[5:], float))

    def _names(self, nodes: np.ndarray) -> pd.Series:
        return pd.Series([self.network.names[node] for node in nodes], dtype=str)

    def _known(self, nodes: np.ndarray) -> pd.DataFrame:
        labels = pd.Series([self.classes[label] for label in self.evidence.labels[nodes]], dtype=str)
        return pd.DataFrame({"node": self._names(nodes), "label": labels})

    def _paths(self, node: int, sources: np.ndarray, by_graph: np.ndarray, titles: list[str]) -> pd.DataFrame:
        """Each source's strongest path, in the graph or forest that carries most of its share."""
        evidence, names = self.evidence, self.network.names
        carriers, rows = by_graph[:, sources].argmax(axis=0), {}
        for at in np.unique(carriers):
            carried, weight = sources[carriers == at].tolist(), 1
            if at < len(evidence.graphs):
                weight = evidence.weights[at]
                found = strongest_paths(evidence.graphs[at], evidence.free, evidence.damping, node, carried, names)
            else:
                found = {source: (by_graph[at, source], [Hop(source, node, titles[at])]) for source in carried}
            for source, (chance, hops) in found.items():
                rows[source] = [
                    (names[source], titles[at], step, names[start], names[end], relation, weight * chance)
                    for step, (start, end, relation) in enumerate(hops, 1)
                ]
        return pd.DataFrame([row for source in sources for row in rows[source]], columns=PATH_COLUMNS)
