"""What each community is: its name, its cohesion, what sets it apart, and whom it links to."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer

from netemb.core.network import Network
from netemb.core.sampling import sample
from netemb.evaluation.groups import Contrast, Trait
from netemb.graph.partitions import in_units

# Only the largest are described. A model may leave thousands of stray pairs.
MAX_DESCRIBED = 500
TRAITS, CENTRAL, PARTNERS = 3, 3, 3
# A word that fewer members have would misname the rest.
MIN_NAMING_SHARE = 0.08
MAX_NAMES_READ = 100_000
DETAILS = {
    "set_apart_by": "Set apart by",
    "central": "Central members",
    "links_to": "Links to",
    "commonest_class": "Commonest class",
}


@dataclass(frozen=True, eq=False)
class Describer:
    """Describes any partition of one network. Labels are shown beside the communities, and never name them."""

    network: Network

    @cached_property
    def contrast(self) -> Contrast:
        return Contrast(self.network)

    @cached_property
    def _name_words(self) -> tuple[np.ndarray, Contrast] | None:
        """Some nodes, and the words of their names, for a network whose attributes have none to speak with."""
        nodes = sample(self.network.n_nodes, MAX_NAMES_READ)
        reader = CountVectorizer(token_pattern=r"\b[^\W\d_]{3,}\b", stop_words="english", binary=True, min_df=3)
        try:
            counts = reader.fit_transform([self.network.display_names[node] for node in nodes])
        except ValueError:
            return None
        alone = sparse.csr_array((len(nodes), len(nodes)))
        return nodes, Contrast(Network(alone, counts, vocabulary=reader.get_feature_names_out()))

    def _traits(self, nodes: np.ndarray) -> list[Trait]:
        if self.network.vocabulary and (traits := self.contrast.traits(nodes, TRAITS)):
            return traits
        if self._name_words and len(read := np.flatnonzero(np.isin(self._name_words[0], nodes))):
            return [replace(trait, name=f"“{trait.name}”") for trait in self._name_words[1].traits(read, TRAITS)]
        return []

    def table(self, members: np.ndarray) -> pd.DataFrame:
        """A row for each community, the largest first: community, name, nodes, cohesion, set_apart_by, central,
        links_to, and with labels commonest_class. Cohesion is the share of its links' weight that stays inside.
        """
        network, count = self.network, len(members)
        belongs = sparse.csr_array((np.ones(count), (np.arange(count), members)))
        into = in_units(network.without_negative_links().adjacency) @ belongs
        between, totals = (belongs.T @ into).tocsr(), into.sum(axis=1)
        # A central member has many links inside, and few elsewhere: a hub of the whole network is not one.
        centrality = into[np.arange(count), members] ** 2 / np.maximum(totals, np.finfo(float).tiny)
        groups, rows = pd.Series(members).groupby(members).indices, []
        for community in sorted(groups, key=lambda key: -len(groups[key]))[:MAX_DESCRIBED]:
            nodes, shares = groups[community], between[[community]].toarray()[0]
            traits, weight = self._traits(nodes), shares.sum()
            central = [
                network.display_names[node] for node in nodes[np.argsort(-centrality[nodes], kind="stable")[:CENTRAL]]
            ]
            partners = [other for other in np.argsort(-shares, kind="stable")[: PARTNERS + 1] if other != community]
            links_to = [f"{other} ({shares[other] / weight:.0%})" for other in partners if shares[other] > weight / 200]
            typical = [trait.name for trait in traits if (trait.share or 1) >= MIN_NAMING_SHARE]
            row = {
                "community": community,
                "name": ", ".join(typical[:2]) or f"e.g. {central[0]}",
                "nodes": len(nodes),
                "cohesion": shares[community] / weight if weight else np.nan,
                "set_apart_by": ", ".join(map(str, traits)),
                "central": "; ".join(central),
                "links_to": ", ".join(links_to[:PARTNERS]),
            }
            rows.append(row | self._commonest_class(nodes))
        return pd.DataFrame(rows)

    def _commonest_class(self, nodes: np.ndarray) -> dict[str, str]:
        if self.network.labels is None:
            return {}
        sizes = np.bincount(self.network.labels[nodes] + 1, minlength=2)[1:]
        share = f"{self.network.classes[sizes.argmax()]} ({sizes.max() / sizes.sum():.0%})" if sizes.any() else ""
        return {"commonest_class": share}
