"""Where a run's network came from."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Source:
    """Its name in pickers, and the command's arguments that load it."""

    name: str
    arguments: tuple[str, ...]

    @classmethod
    def named(cls, name: str) -> "Source":
        return cls(name, (name,))

    @property
    def files(self) -> list[Path]:
        """Those that the network was read from."""
        paths = [Path(word.removeprefix("--edges=").removeprefix("--nodes=")) for word in self.arguments]
        return [path for path in paths if path.is_absolute()]
