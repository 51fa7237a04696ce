"""Gradient-boosted trees on each node's own columns and its neighbours': what an analyst would try first."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier

from netemb.core.labels import class_sizes, only_class
from netemb.core.network import Network
from netemb.core.resources import scaling_bytes
from netemb.features.content import Content
from netemb.features.link_statistics import Links
from netemb.features.profile import CONTENT_DIMENSION, Profiler, plain_attributes, profile_width
from netemb.features.scaling import Scaler
from netemb.models.base import Listener, Step
from netemb.models.folds import Folds
from netemb.models.parameters import parameter
from netemb.models.semi_supervised import SemiSupervisedModel

MAX_CASES, ROUNDS_AT_ONCE = 100_000, 25


@dataclass(eq=False, repr=False, kw_only=True)
class Boosting(SemiSupervisedModel):
    """It reads the influence model's profiles. Where one class is known, it tells that from a sample of the rest."""

    title: ClassVar[str] = "Boosting"
    summary: ClassVar[str] = "Learns the known labels from each node's columns and their means among its neighbours."
    reads_negative_links: ClassVar[bool] = True

    rounds: int = parameter(100, "Trees for each class.", 1, 10_000)
    leaves: int = parameter(8, "The most leaves in a tree.", 2, 256)
    learning_rate: float = parameter(0.06, "How much of each tree counts.", 1e-4, 1.0)

    def _working_bytes(self, network: Network) -> float:
        per_node = 20 * profile_width(network) + 80 * len(network.classes)
        return per_node * network.n_nodes + (120 + 80 * network.directed) * network.n_links + scaling_bytes(network)

    def _fit(self, network: Network, random: np.random.Generator, listener: Listener) -> None:
        assert network.labels is not None
        count, links, content = len(network.classes), Links(network, network.directed), None
        known = Folds(network.labels, count, only_class(class_sizes(network.labels, count)), random)
        if len(plain_attributes(network.blocks)) < network.n_attributes and (scaler := Scaler.fit(network)).width:
            content = Content.fit(network, CONTENT_DIMENSION, random, scaler)[1]
        rows = Profiler.fit(links, random).transform(links, content)[0]
        taken, weights = known.sample(MAX_CASES, random)
        self.proba_ = np.zeros((network.n_nodes, count))
        trees = HistGradientBoostingClassifier(
            learning_rate=self.learning_rate,
            max_leaf_nodes=self.leaves,
            # A leaf must be small enough for the second class to fill some.
            min_samples_leaf=int(np.clip(np.sort(known.target_sizes)[-2] // 4, 1, 20)),
            l2_regularization=1,
            max_features=0.3,
            max_bins=63,
            early_stopping=False,
            warm_start=True,
            random_state=random.integers(2**31),
        )
        for grown in range(0, self.rounds, ROUNDS_AT_ONCE):
            listener(Step(grown / self.rounds))
            trees.set_params(max_iter=min(grown + ROUNDS_AT_ONCE, self.rounds))
            trees.fit(rows[known.cases[taken]], known.targets[taken], weights if weights.max() > 1 else None)
        proba = trees.predict_proba(rows)[:, : len(trees.classes_)]
        if known.ranked is None:
            self.proba_[:, trees.classes_] = proba
        else:
            self.proba_[:] = (1 - proba[:, -1:]) / max(count - 1, 1)
            self.proba_[:, known.ranked] = proba[:, -1]
        self.proba_[network.known] = np.eye(count)[network.labels[network.known]]
