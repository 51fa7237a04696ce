"""What a run gives the export formats."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from netemb.core.network import Network
from netemb.io.exports.formats import Exporter
from netemb.maps.cache import Map
from netemb.runs.communities import RunCommunities
from netemb.runs.predictions import named, predictions, scored_predictions
from netemb.runs.result import Result


@dataclass
class RunExporter(Exporter):
    """`find_map` is called only by the formats that hold positions. count: of the communities."""

    result: Result
    network: Network
    find_map: Callable[[], Map]
    count: int | str | None = None

    @property
    def embedding(self) -> np.ndarray:
        return self.result.embedding

    def nodes(self) -> pd.DataFrame:
        network, outputs = self.network, self.result.outputs
        table = pd.DataFrame({"node": network.names})
        if network.display_names != network.names:
            table["name"] = network.display_names
        if network.kinds is not None:
            table["kind"] = network.kinds.tolist()
        if network.labels is not None:
            table["class"] = np.array([*network.classes, None], object)[network.labels]
        if self.result.evaluation.clusters is not None:
            table["cluster"] = self.result.evaluation.clusters
        table["community"] = RunCommunities(self.result, network).members(self.count)
        if outputs.communities and outputs.communities.block_rates is not None:
            table["module"] = outputs.communities.members
        if outputs.predictions:
            table = table.join(outputs.predictions.table(network.names).drop(columns="node"))
        return table

    def placed_nodes(self) -> pd.DataFrame:
        if not self.result.outputs.embedding:
            return self.nodes()
        return self.nodes().join(pd.DataFrame(self.find_map().positions.astype(float), columns=["x", "y"]))

    def predictions(self) -> pd.DataFrame:
        found, hidden = scored_predictions(self.result, self.network)
        table = predictions(found, hidden, self.network)
        if found.ranked_class is None:
            table = table.join(pd.DataFrame(found.proba, columns=[f"P({name})" for name in found.classes]))
        return named(table, self.network)
