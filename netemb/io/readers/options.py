"""The choices that override what a reader would guess. The command's flags derive from these."""

from dataclasses import dataclass, field, fields
from typing import Any

from netemb.core.errors import unknown

NO_COLUMN = "none"


def _option(help: str, default: Any = None, choices: tuple[str, ...] = ()) -> Any:
    return field(default=default, metadata={"help": help, "choices": choices})


@dataclass(frozen=True)
class ReadOptions:
    """A column goes by its header in any letter case, or by its number from 1. None guesses; 'none' means no column."""

    source: str | None = _option("The column of each link's first node.")
    target: str | None = _option("The column of each link's second node.")
    weight: str | None = _option("The column of link weights, or 'none'.")
    link_type: str | None = _option("The column whose values become separate influence views, or 'none'.")
    header: bool | None = _option("Whether the edge table starts with a header.")
    layout: str | None = _option("What the table is.", choices=("edges", "adjacency", "incidence"))
    negative: str = _option(
        "With negative weights: keep every link without weights, drop those links, or use absolute values.",
        "unweighted",
        ("unweighted", "drop", "absolute"),
    )
    sheet: str | None = _option("The workbook's sheet of links.")
    node_id: str | None = _option("The node table's column of names.")
    node_header: bool | None = _option("Whether the node table starts with a header.")
    class_column: str | None = _option("The node column of classes, or 'none'.")
    display_column: str | None = _option("The node column of display names, or 'none'.")
    ignore: tuple[str, ...] = _option("A column to leave out: it is neither used nor stored.", ())

    def __post_init__(self) -> None:
        object.__setattr__(self, "ignore", (self.ignore,) if isinstance(self.ignore, str) else tuple(self.ignore or ()))
        for option in fields(self):
            value, choices = getattr(self, option.name), option.metadata["choices"]
            if choices and value is not None and value not in choices:
                raise unknown(option.name, value, choices)

    @classmethod
    def of(cls, **given: Any) -> "ReadOptions":
        names = [option.name for option in fields(cls)]
        for name in given.keys() - set(names):
            raise unknown("reading option", name, names)
        return cls(**given)

    def flags(self) -> list[str]:
        """The command's flags for whatever is not left to the default."""
        flags = []
        for option in fields(self):
            value, name = getattr(self, option.name), option.name.replace("_", "-")
            if isinstance(value, bool):
                flags.append(f"--{name}" if value else f"--no-{name}")
            elif value != option.default:
                flags += [f"--{name}={item}" for item in (value if isinstance(value, tuple) else [value])]
        return flags
