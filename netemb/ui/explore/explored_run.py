"""The run being explored, with whatever is worked out once and asked for at every click."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
import pandas as pd

from netemb.core.network import Network
from netemb.evaluation.groups import Contrast, cluster_names
from netemb.evaluation.neighbours import nearest
from netemb.figures.colouring import (
    Amounts,
    Categories,
    Colouring,
    by_class,
    by_column,
    by_degree,
    by_frequency,
)
from netemb.runs.predictions import ranked_class
from netemb.runs.result import Result


@dataclass(frozen=True, eq=False)
class ExploredRun:
    result: Result
    network: Network

    def nearest(self, node: int) -> tuple[np.ndarray, np.ndarray]:
        return nearest(self.result.embedding, node)

    @cached_property
    def contrast(self) -> Contrast:
        return Contrast(self.network)

    @cached_property
    def clusters(self) -> Categories:
        found = self.result.arrays["clusters"]
        return Categories("Cluster", found, cluster_names(self.network, found))

    @property
    def colourings(self) -> dict[str, Callable[[], Colouring]]:
        """The ways to colour that apply to this run, the most useful first."""
        network, arrays = self.network, self.result.arrays
        ways: dict[str, Callable[[], Colouring]] = {}
        if classes := by_class(network):
            ways["Class"] = lambda: classes
        ways["Cluster"] = lambda: self.clusters
        if "modules" in arrays:
            ways["Module"] = lambda: by_frequency("Module", pd.Series(arrays["modules"]))
        ways["Degree"] = lambda: by_degree(network)
        if "uncertainty" in arrays:
            ways["Uncertainty"] = lambda: Amounts("Posterior spread", arrays["uncertainty"])
        if "proba" in arrays:
            ways["Prediction"] = self._predictions
        if "predicted" in arrays:
            ways["Misclassified"] = self._mistakes
        for name, column in network.columns.items():
            ways[f"Column: {name}"] = partial(by_column, str(name), column)
        return ways

    def _predictions(self) -> Colouring:
        proba, classes = self.result.arrays["proba"], self.result.arrays["classes"].tolist()
        if (only := ranked_class(self.result)) is not None:
            return Amounts(f"Influence of {classes[only]}", proba[:, only])
        return Categories("Predicted class", proba.argmax(axis=1), classes)

    def _mistakes(self) -> Categories:
        predicted, truth = self.result.arrays["predicted"], self.result.arrays["scored_labels"]
        codes = np.where((predicted < 0) | (truth < 0), -1, predicted != truth)
        return Categories("Prediction", codes, ["right", "wrong"], "not scored")
