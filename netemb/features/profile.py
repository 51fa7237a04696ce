"""A node's profile: its links' statistics and its attributes, and their means around it. It holds no labels."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from netemb.core.attributes import Block
from netemb.core.matrices import dense, with_values
from netemb.core.network import Network
from netemb.core.sampling import sample
from netemb.features.link_statistics import EXTREMES, OWN, Links
from netemb.features.scaling import Ranks, column_counts
from netemb.graph.diffusion import diffused_noise
from netemb.graph.growth import Growth

# Columns of numbers, and of any other kind, that are taken one by one. The rest enter through an SVD.
MAX_NUMBERS, MAX_OTHERS = 256, 64
CONTENT_DIMENSION, POSITION_DIMENSION, POSITION_STEPS = 48, 16, 4


@dataclass(frozen=True)
class Column:
    """What a part of a profile describes.

    kind: links, attribute, content (the attributes' SVD) or position. at: an attribute's column in the network.
    """

    kind: str
    name: str
    scope: str = OWN
    at: int = -1

    @property
    def title(self) -> str:
        return f"{self.name}, for {self.scope}" if self.scope else self.name


CONTENT, POSITION = Column("content", "attributes as a whole"), Column("position", "place in the network")


@dataclass(frozen=True, eq=False)
class Profiler:
    """plain: the columns that are taken one by one, as normal scores. positions: (n, d), noise spread along links."""

    plain: list[Column]
    ranks: Ranks
    positions: np.ndarray

    @classmethod
    def fit(cls, links: Links, random: np.random.Generator) -> "Profiler":
        plain, seen = [], set()
        for name, values in links.statistics.items():
            # Without weights or signs, most of the statistics are one and the same.
            if (key := hash(values.tobytes())) not in seen and values.min() < values.max():
                plain.append(Column("links", name))
            seen.add(key)
        if not links.network.n_negative and np.all(links.ties.data == 1) and np.all(links.outgoing.data == 1):
            plain = [column for column in plain if not column.name.endswith("weight")]
        plain += plain_attributes(links.network.blocks)
        positions = diffused_noise(
            with_values(links.ties, links.ties.data / links.ties.data.max()), POSITION_DIMENSION, random, POSITION_STEPS
        )
        ranks = Ranks.fit(values_of(plain, links), len(plain), normal=True)
        return cls(plain, ranks, positions * POSITION_DIMENSION**0.5)

    def grown(self, growth: Growth, links: Links) -> "Profiler":
        return replace(self, positions=growth.extended(self.positions, links.positive.links))

    def transform(self, links: Links, content: np.ndarray | None) -> tuple[np.ndarray, list[Column]]:
        """(n, d) float32, and what each column describes. content: unit rows, if attributes are left over."""
        parts = [scores[:, None] for scores in self.ranks.transform(values_of(self.plain, links))]
        described = [*self.plain]
        if content is not None:
            parts.append(content * content.shape[1] ** 0.5)
            described += [CONTENT] * content.shape[1]
        own = np.hstack([*parts, np.empty((len(self.positions), 0), np.float32)])
        parts = [links.averaged(own).reshape(len(own), -1), self.positions]
        columns = [replace(column, scope=scope) for scope in links.scopes for column in described]
        columns += [POSITION] * self.positions.shape[1]
        for scope, (at, column) in product(EXTREMES, enumerate(self.plain)):
            if column.kind == "links":
                parts.append(links.extreme(own[:, at], scope)[:, None])
                columns.append(replace(column, scope=scope))
        return np.hstack(parts, dtype=np.float32), columns


def profile_width(network: Network) -> int:
    """At most."""
    plain = len(plain_attributes(network.blocks))
    scopes, statistics = (5, 12) if network.directed else (3, 6)
    return (
        (plain + CONTENT_DIMENSION * (plain < network.n_attributes)) * scopes
        + statistics * (scopes + 2)
        + POSITION_DIMENSION
    )


def plain_attributes(blocks: Sequence[Block]) -> list[Column]:
    columns, start = [], 0
    for block in blocks:
        if block.kind == "numbers":
            taken = np.arange(min(block.width, MAX_NUMBERS))
        elif block.kind == "categories":
            taken = np.sort(np.argsort(-column_counts(block.values), kind="stable")[:MAX_OTHERS])
        else:
            taken = np.arange(block.width if block.width <= MAX_OTHERS else 0)
        names = block.names or [f"attribute {start + at}" for at in range(block.width)]
        columns += [Column("attribute", names[at], OWN, start + int(at)) for at in taken]
        start += block.width
    return [columns[at] for at in sample(len(columns), MAX_NUMBERS + MAX_OTHERS)]


def values_of(columns: Sequence[Column], links: Links) -> Iterator[np.ndarray]:
    """Each plain column as the network has it."""
    blocks = links.network.blocks
    starts = np.cumsum([0, *(block.width for block in blocks)])
    for column in columns:
        if column.kind == "links":
            yield links.statistics.get(column.name, np.zeros(links.network.n_nodes))
        else:
            block = int(np.searchsorted(starts, column.at, side="right")) - 1
            yield (
                dense(links.attribute_columns[block][:, [column.at - starts[block]]]).ravel().astype(float, copy=False)
            )
