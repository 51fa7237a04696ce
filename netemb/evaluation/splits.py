"""What a model may see of a network, and what is kept back to score it."""

from dataclasses import dataclass

import numpy as np

from netemb.core.errors import InputError
from netemb.core.labels import labelled_by_column, labelled_by_list, with_labels
from netemb.core.network import UNKNOWN, Network
from netemb.graph.pairs import pair_count

TEST_SHARE, VALIDATION_SHARE = 0.10, 0.05
MIN_LINKS = 20
FEW_LABELS = 0.1


@dataclass(frozen=True)
class HeldOutLinks:
    """Unordered pairs, each (count, 2). No model picks anything by the validation links; they are just absent."""

    links: np.ndarray
    non_links: np.ndarray
    validation: np.ndarray


@dataclass(frozen=True)
class Parts:
    visible: Network
    # Every label there is, by the classes of `visible`; -1 where unknown.
    truth: np.ndarray | None
    held_out: HeldOutLinks | None

    @property
    def hidden_labels(self) -> np.ndarray:
        """The true labels that the model did not see; -1 elsewhere."""
        if self.truth is None or self.visible.labels is None:
            return np.full(self.visible.n_nodes, UNKNOWN)
        return np.where(self.visible.labels == UNKNOWN, self.truth, UNKNOWN)


@dataclass(frozen=True)
class Split:
    """known: the share of the labels left visible. hold_out_links: whether 15% of the links are hidden.

    column: a node column to take the classes from. given: (node, class) pairs that are the only labels shown.
    added: (node, class) pairs that are shown besides, as a review found them.
    """

    known: float | None = None
    hold_out_links: bool = False
    column: str | None = None
    given: tuple[tuple[str, str], ...] = ()
    added: tuple[tuple[str, str], ...] = ()

    def __post_init__(self) -> None:
        if self.known is not None and not 0 < self.known <= 1:
            raise InputError(f"The known share must be above 0 and at most 1, such as 0.1, not {self.known}.")

    def apply(self, network: Network, seed: int) -> Parts:
        # A stream apart from the model's, which starts from the same seed.
        random = np.random.default_rng([seed, 1])
        if self.column is not None:
            network = labelled_by_column(network, self.column)
        truth, held_out = network.labels, None
        if self.given:
            network, truth = labelled_by_list(network, self.given)
        if self.known is not None:
            network = hide_labels(network, self.known, random)
        if self.added:
            network = with_labels(network, self.added)
        if self.hold_out_links:
            network, held_out = hold_out_links(network, random)
        return Parts(network, truth, held_out)

    def describe(self) -> list[str]:
        phrases = {
            f"classes from {self.column}": self.column is not None,
            f"{len(self.given):,} listed labels": bool(self.given),
            f"{(self.known or 0) * 100:g}% of labels": self.known is not None,
            f"{len(self.added):,} added in review": bool(self.added),
            "links held out": self.hold_out_links,
        }
        return [phrase for phrase, applies in phrases.items() if applies]


def usual_split(network: Network, uses_labels: bool) -> Split:
    """A model that learns from labels needs some left over to predict: on a mostly labelled network it sees 10%."""
    return Split(known=FEW_LABELS) if uses_labels and len(network.known) > 0.9 * network.n_nodes else Split()


def hide_labels(network: Network, known: float, random: np.random.Generator) -> Network:
    if network.labels is None or not len(network.known):
        raise InputError("This network has no known labels, so no share of them can be shown.")
    shown = random.permutation(network.known)[: max(1, round(known * len(network.known)))]
    labels = np.full(network.n_nodes, UNKNOWN)
    labels[shown] = network.labels[shown]
    return network.replace(labels=labels)


def link_split_refusal(network: Network) -> str | None:
    ties = network.without_negative_links()
    if ties.n_links < MIN_LINKS:
        return f"Holding links out takes at least {MIN_LINKS} links, and this network has {ties.n_links}."
    non_links = pair_count(ties.sides) - ties.n_links
    if non_links < 2 * TEST_SHARE * ties.n_links:
        return f"This network is too dense to hold links out: only {non_links:,} pairs are not links."
    return None


def hold_out_links(network: Network, random: np.random.Generator) -> tuple[Network, HeldOutLinks]:
    if reason := link_split_refusal(network):
        raise InputError(reason)
    ties = network.without_negative_links()
    n_test, n_validation = (round(share * ties.n_links) for share in (TEST_SHARE, VALIDATION_SHARE))
    hidden = random.permutation(ties.pairs)[: n_test + n_validation]
    return network.without_pairs(hidden), HeldOutLinks(
        hidden[:n_test], _non_links(ties, n_test, random), hidden[n_test:]
    )


def _non_links(network: Network, count: int, random: np.random.Generator) -> np.ndarray:
    """Distinct pairs, drawn evenly from those that could be links of the whole network and are not."""
    found, sides = np.empty((0, 2), int), network.sides
    while len(found) < count:
        pairs = np.sort(random.integers(network.n_nodes, size=(4 * count + 100, 2)))
        free = (sides[pairs[:, 0]] != sides[pairs[:, 1]]) & (network.adjacency[pairs[:, 0], pairs[:, 1]] == 0)
        found = np.unique(np.vstack([found, pairs[free]]), axis=0)
    return random.permutation(found)[:count]
