"""Who influenced whom: a fitted model's evidence, read in terms of names and classes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from netemb.errors import InputError, unknown
from netemb.models.influence.evidence import Evidence
from netemb.models.influence.paths import graph_title, strongest_paths
from netemb.network import UNKNOWN, Network

SOURCES_WITH_PATHS = 8
PATH_COLUMNS = ["source", "view", "step", "from", "to", "relation", "path_share"]
CAVEAT = "Influence here is the model's attribution, not proof of cause."


@dataclass(frozen=True, eq=False)
class Trace:
    """Why one node got its prediction.

    sources: node, label, share; the known nodes behind it, strongest first.
    unexplained: 1 less the shares: the walks that faded out, or reach no known label.
    by_view: each source's share (rows, as in `sources`) split by similarity graph (columns).
    classes: label, share, scale, proba. proba is share times scale, normalised.
    paths: one row for each step of the strongest path from each of the strongest sources.
    """

    node: str
    sources: pd.DataFrame
    unexplained: float
    by_view: pd.DataFrame
    classes: pd.DataFrame
    paths: pd.DataFrame
    is_known: bool
    is_ranking: bool

    @property
    def has_evidence(self) -> bool:
        return not self.sources.empty

    @property
    def prediction(self) -> str:
        return str(self.classes.label[self.classes["share" if self.is_ranking else "proba"].idxmax()])

    def sentence(self, title: Callable[[str], str] = str) -> str:
        """The trace in one sentence. `title` turns a node's name into what to call it."""
        if self.is_known:
            return f"Known to be {self.prediction}: its label was given, so its trace is itself."
        if not self.has_evidence:
            fallback = "It ranks last." if self.is_ranking else "It gets the proportions of the known classes."
            return f"No evidence: no known label reaches this node. {fallback}"
        top = self.sources[self.sources.label == self.prediction].head(3)
        names = [title(name) for name in top.node]
        who = " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
        reason = f"{top.share.sum() / self.sources.share.sum():.0%} of the evidence comes from {who}"
        if self.is_ranking:
            score = self.sources.share.sum()
            return f"Influence of {self.prediction}, {score:.2f} (a ranking, not a probability): {reason}."
        return f"Predicted {self.prediction}, {self.classes.proba.max():.2f}: {reason}."

    def to_json(self) -> dict[str, Any]:
        tables = {name: getattr(self, name).to_dict("records") for name in ("sources", "classes", "paths")}
        facts = {"summary": self.sentence(), "is_ranking": self.is_ranking, "unexplained": self.unexplained}
        return {"node": self.node, "prediction": self.prediction if self.has_evidence else None} | facts | tables


@dataclass(frozen=True, eq=False)
class Explainer:
    network: Network
    classes: Sequence[str]
    evidence: Evidence

    def explain(self, name: object, with_paths: bool = True) -> Trace:
        evidence, node = self.evidence, self.network.index(name)
        by_graph = evidence.shares_of(node)
        shares = by_graph.sum(axis=0)
        sources = np.flatnonzero(shares)
        sources = sources[np.argsort(-shares[sources], kind="stable")]
        influence = np.bincount(evidence.labels[sources], shares[sources], len(self.classes)).astype(float)
        classes = {
            "label": self.classes,
            "share": influence,
            "scale": evidence.scales,
            "proba": evidence.proba(influence),
        }
        return Trace(
            self.network.names[node],
            self._known(sources).assign(share=shares[sources]),
            max(0.0, 1 - float(shares.sum())),
            pd.DataFrame(by_graph[:, sources].T, columns=[graph_title(graph) for graph in evidence.graphs]),
            pd.DataFrame(classes),
            self._paths(node, sources[: SOURCES_WITH_PATHS if with_paths and evidence.free[node] else 0], by_graph),
            not evidence.free[node],
            evidence.is_ranking,
        )

    def what_if(self, name: object, changes: Mapping[str, str | None]) -> Trace:
        """The trace once some nodes have another class, or None for no label.

        Nothing is refitted: S, the view weights and the class scales are held fixed.
        """
        labels = {}
        for changed, label in changes.items():
            if label is not None and label not in self.classes:
                raise unknown("class", label, self.classes)
            labels[self.network.index(changed)] = UNKNOWN if label is None else self.classes.index(label)
        return Explainer(self.network, self.classes, self.evidence.relabelled(labels)).explain(name)

    def influenced_by(self, name: object) -> pd.DataFrame:
        """node, share: the unknown nodes that a known one reaches, by its share in their traces."""
        source = self.network.index(name)
        if self.evidence.free[source]:
            raise InputError(f"The label of {str(name)!r} is not known, so it is the source of no influence.")
        reach = self.evidence.reach_of(source)
        nodes = np.argsort(-reach, kind="stable")[: np.count_nonzero(reach)]
        return pd.DataFrame({"node": self._names(nodes), "share": reach[nodes]})

    @cached_property
    def most_influential(self) -> pd.DataFrame:
        """node, label, influence: each known node's shares summed over all the unknown nodes."""
        totals = self.evidence.shares(self.evidence.free.astype(float)).sum(axis=0)
        known = np.flatnonzero(~self.evidence.free)
        known = known[np.argsort(-totals[known], kind="stable")]
        return self._known(known).assign(influence=totals[known])

    def _names(self, nodes: np.ndarray) -> pd.Series:
        return pd.Series([self.network.names[node] for node in nodes], dtype=str)

    def _known(self, nodes: np.ndarray) -> pd.DataFrame:
        labels = pd.Series([self.classes[label] for label in self.evidence.labels[nodes]], dtype=str)
        return pd.DataFrame({"node": self._names(nodes), "label": labels})

    def _paths(self, node: int, sources: np.ndarray, by_graph: np.ndarray) -> pd.DataFrame:
        """Each source's strongest path, in the graph that carries most of its share."""
        evidence, names = self.evidence, self.network.names
        carriers, rows = by_graph[:, sources].argmax(axis=0), {}
        for at in np.unique(carriers):
            graph, carried = evidence.graphs[at], sources[carriers == at].tolist()
            for source, (chance, hops) in strongest_paths(
                graph, evidence.free, evidence.damping, node, carried, names
            ).items():
                rows[source] = [
                    (
                        names[source],
                        graph_title(graph),
                        step,
                        names[hop.influencer],
                        names[hop.influenced],
                        hop.relation,
                        evidence.weights[at] * chance,
                    )
                    for step, hop in enumerate(hops, 1)
                ]
        return pd.DataFrame([row for source in sources for row in rows[source]], columns=PATH_COLUMNS)
