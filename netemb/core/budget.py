"""How much work each node gets. It falls as a network grows, so that a million nodes fit a laptop."""

from dataclasses import dataclass

FULL_EFFORT_NODES = 25_000
# Past this size, walks are followed less far and a trace may be found by local push.
LARGE_NETWORK = 50_000


@dataclass(frozen=True)
class Budget:
    """The first is NetVAE+'s, and the others are the influence model's."""

    modes: int
    further_neighbours: int
    role_neighbours: int
    content_neighbours: int
    pairs_per_pass: int
    rough_steps: int
    trees: int
    tolerance: float

    @classmethod
    def of(cls, n_nodes: int) -> "Budget":
        effort = min(1, (FULL_EFFORT_NODES / n_nodes) ** 0.5)

        def between(least: int, full: int) -> int:
            return max(least, round(effort * full))

        return cls(
            modes=between(64, 352),
            further_neighbours=between(8, 48),
            role_neighbours=between(5, 30),
            content_neighbours=between(6, 15),
            pairs_per_pass=between(3, 20),
            rough_steps=between(12, 25),
            trees=between(32, 200),
            tolerance=1e-10 if n_nodes <= LARGE_NETWORK else 1e-4,
        )
