"""The view that learns which columns matter: a forest on the nodes' profiles, and one on their linear scores."""

import math
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from sklearn.preprocessing import normalize

from netemb.core.budget import Budget
from netemb.core.matrices import Matrix
from netemb.core.sampling import sample
from netemb.features.content import Content
from netemb.features.link_statistics import Links
from netemb.features.profile import CONTENT, Column, Profiler
from netemb.graph.growth import Growth
from netemb.models.folds import ALL_LABELS, Folds
from netemb.models.influence.linear_score import LinearScore
from netemb.models.influence.trees import Trees, grow
from netemb.models.outputs.forest import Forest

# A few cases allow only a few different trees.
MIN_TREES, TREES_PER_CASE = 18, 3
MAX_LEAF, NAMED_ATTRIBUTES = 4, 3
# scikit-learn's C: those that are tried on the profile, and the one for unit rows of words.
PROFILE_STRENGTHS, ATTRIBUTE_STRENGTHS = (0.002, 0.01, 0.05, 0.25, 1.25, 6), (4.0,)


@dataclass(frozen=True, eq=False)
class Described:
    """A network as this view reads it. content: the attributes' fitted SVD and its rows, if there are attributes."""

    links: Links
    content: tuple[Content, np.ndarray] | None

    def rows(self, profiler: Profiler) -> tuple[np.ndarray, list[Column], Matrix | None]:
        """The profiles and their columns; and all the attributes, if they are too many to be taken one by one."""
        network, taken = self.links.network, sum(column.kind == "attribute" for column in profiler.plain)
        if self.content is None or taken == network.n_attributes:
            return *profiler.transform(self.links, None), None
        scaler = self.content[0].scaler
        return *profiler.transform(self.links, self.content[1]), scaler.weighted(scaler.transform(network))

    def named(self, columns: list[Column], score: LinearScore) -> list[Column]:
        """With the SVD's columns named after the largest slopes of a regression on all the attributes."""
        network = self.links.network
        if not (self.content and network.vocabulary):
            return columns
        top = np.argsort(-np.linalg.norm(score.slopes[-1], axis=1), kind="stable")[:NAMED_ATTRIBUTES]
        examples = ", ".join(network.vocabulary[at] for at in self.content[0].scaler.places(network)[top])
        return [
            replace(column, name=f"attributes such as {examples}") if column.kind == "content" else column
            for column in columns
        ]


@dataclass(frozen=True, eq=False)
class Learned:
    """held_out: for each forest, (n, c), without each node's own label. regression: (cases, targets), out of fold."""

    forests: list[Forest]
    held_out: list[np.ndarray]
    regression: np.ndarray
    centres: np.ndarray


@dataclass(frozen=True, eq=False)
class ProfileView:
    """folds: (n,), which regression scores each node. trees: each forest's. directions: towards the embedding."""

    profiler: Profiler
    spreads: np.ndarray
    scores: list[LinearScore]
    folds: np.ndarray
    trees: dict[str, Trees]
    directions: list[np.ndarray]

    @classmethod
    def fit(
        cls, described: Described, known: Folds, dimension: int, random: np.random.Generator
    ) -> tuple["ProfileView", Learned]:
        profiler = Profiler.fit(described.links, random)
        rows, columns, attributes = described.rows(profiler)
        # Means vary far less than what they average, and would be penalised for it.
        spreads = _spreads(rows, columns)
        rows /= spreads
        scores = [LinearScore.fit(rows, known, PROFILE_STRENGTHS, random)]
        if attributes is not None:
            scores.append(LinearScore.fit(attributes, known, ATTRIBUTE_STRENGTHS, random))
            columns = described.named([*columns, CONTENT], scores[1])
        scored = _scored(scores, rows, attributes, known.folds)

        count = min(Budget.of(len(rows)).trees, MIN_TREES + TREES_PER_CASE * len(known.cases))
        is_ranking = known.ranked is not None
        # A leaf must be small enough for the second class to fill some.
        second = int(np.sort(known.target_sizes)[-2:][0])
        plans = {
            "profile": (rows, count, min(max(second // 4, 1), MAX_LEAF)),
            "score": (scored, count // 3, max(1, min(math.isqrt(len(known.cases)) // 2, second // 3))),
        }
        trees, forests, held_out = {}, [], []
        for name, (table, size, leaf) in plans.items():
            trees[name], unseen_cases, gains = grow(table[known.cases], known.targets, size, leaf, is_ranking, random)
            if name == "profile":
                by_column = gains / max(gains.sum(), 1e-30)
                mattered = _pooled(columns[: len(gains)], gains)
            else:
                mattered = _through_scores(gains, scores, rows, columns)
            forests.append(Forest(name, trees[name].leaves(table), is_ranking, *mattered))
            unseen = np.ones((size, len(rows)), bool)
            unseen[:, known.cases] = unseen_cases
            held_out.append(forests[-1].influence(known.labels, known.n_classes, unseen).astype(np.float32))

        directions = [random.standard_normal((table.shape[1], dimension), np.float32) for table in (rows, scored)]
        directions[0] *= np.sqrt(by_column)[:, None]
        view = cls(profiler, spreads, scores, known.folds, trees, directions)
        regression = np.exp(scores[0].log_proba(rows[known.cases], known.folds[known.cases]))
        return view, Learned(forests, held_out, regression, view._centres(rows, scored))

    def apply(
        self, described: Described, growth: Growth, forests: list[Forest]
    ) -> tuple["ProfileView", list[Forest], np.ndarray]:
        """For a later network: this view, the forests with its nodes in their leaves, and its centres."""
        folds = np.where(growth.is_new, ALL_LABELS, self.folds[growth.origins]).astype(np.int8)
        view = replace(self, profiler=self.profiler.grown(growth, described.links), folds=folds)
        rows, _, attributes = described.rows(view.profiler)
        rows /= self.spreads
        tables = {"profile": rows, "score": _scored(self.scores, rows, attributes, folds)}
        forests = [replace(forest, leaves=self.trees[forest.name].leaves(tables[forest.name])) for forest in forests]
        return view, forests, view._centres(*tables.values())

    def _centres(self, rows: np.ndarray, scored: np.ndarray) -> np.ndarray:
        return normalize(rows @ self.directions[0]) + normalize(scored @ self.directions[1])


def _spreads(rows: np.ndarray, columns: list[Column]) -> np.ndarray:
    """(d,): the mean standard deviation of the columns of each scope."""
    each = pd.Series(rows[sample(len(rows), 20_000)].std(axis=0))
    groups = [f"{column.scope} {column.kind == 'position'}" for column in columns]
    return each.groupby(groups).transform("mean").clip(lower=1e-4).to_numpy(np.float32)


def _scored(scores: list[LinearScore], rows: np.ndarray, attributes: Matrix | None, folds: np.ndarray) -> np.ndarray:
    """(n, some): the log-odds of two targets, or else the centred probabilities, from each regression."""
    parts = []
    for score, table in zip(scores, (rows, attributes), strict=False):
        logs = score.log_proba(table, folds)
        parts.append(np.diff(logs) if logs.shape[1] == 2 else np.exp(logs) - 1 / logs.shape[1])
    return np.hstack(parts, dtype=np.float32)


def _through_scores(
    gains: np.ndarray, scores: list[LinearScore], rows: np.ndarray, columns: list[Column]
) -> tuple[list[Column], np.ndarray]:
    """Each regression's importance, divided among its columns by the variance that they give it.

    columns: the profile's, and then one for any regression on all the attributes.
    """
    on_profile, *on_attributes = gains.reshape(len(scores), -1).sum(axis=1)
    variances = (scores[0].slopes[-1] ** 2).sum(axis=1) * rows[sample(len(rows), 20_000)].var(axis=0)
    parts = on_profile * variances / max(variances.sum(), 1e-30)
    return _pooled(columns, np.append(parts, on_attributes))


def _pooled(columns: list[Column], gains: np.ndarray) -> tuple[list[Column], np.ndarray]:
    """Each column once, with its part of all the gains."""
    places = {column: at for at, column in enumerate(dict.fromkeys(columns))}
    return list(places), np.bincount([places[column] for column in columns], gains) / max(gains.sum(), 1e-30)
