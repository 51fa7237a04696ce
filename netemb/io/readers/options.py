"""The choices that override what a reader would guess. The command's flags derive from these."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any

from netemb.core.errors import InputError, unknown

NO_COLUMN = "none"


class Hint(str):
    """A column to take if the table has it. Otherwise the reader guesses as usual."""


def is_given(column: str | None) -> bool:
    return bool(column) and not isinstance(column, Hint)


def _option(help: str, default: Any = None, choices: tuple[str, ...] = ()) -> Any:
    return field(default=default, metadata={"help": help, "choices": choices})


@dataclass(frozen=True)
class ReadOptions:
    """A column goes by its header in any letter case, or by its number from 1. None guesses; 'none' means no column."""

    source: str | None = _option("The column of each link's first node.")
    target: str | None = _option("The column of each link's second node.")
    weight: str | None = _option("The column of link weights, or 'none'.")
    link_type: str | None = _option("The column whose values become separate influence views, or 'none'.")
    time: str | None = _option("The column of each link's date or time, or 'none'.")
    directed: bool | None = _option("Whether a link runs from its source to its target.")
    two_kinds: bool | None = _option("Whether sources and targets are two kinds of node, such as users and films.")
    header: bool | None = _option("Whether the edge table starts with a header.")
    layout: str | None = _option("What the table is.", choices=("edges", "adjacency", "incidence", "adjacency-list"))
    negative: str | None = _option(
        "Negative weights: keep their sign (the default), use no weights, drop those links, or use absolute values.",
        choices=("signed", "unweighted", "drop", "absolute"),
    )
    sheet: str | None = _option("The workbook's sheet of links, or the zip's file of them.")
    encoding: str | None = _option("The text files' encoding, such as cp1252.")
    decimal_comma: bool | None = _option("Whether 1,234 is a fraction, where its column does not show it.")
    node_id: str | None = _option("The node table's column of names; or row-from-0 or row-from-1.")
    node_header: bool | None = _option("Whether the node table starts with a header.")
    repeated_nodes: str | None = _option("Which of a node's differing rows counts.", choices=("first", "last"))
    class_column: str | None = _option("The node column of classes, or 'none'.")
    display_column: str | None = _option("The node column of display names, or 'none'.")
    ignore: tuple[str, ...] = _option("A column to leave out: it is neither used nor stored.", ())

    def __post_init__(self) -> None:
        object.__setattr__(self, "ignore", (self.ignore,) if isinstance(self.ignore, str) else tuple(self.ignore or ()))
        for option in fields(self):
            value, choices = getattr(self, option.name), option.metadata["choices"]
            if choices and value is not None and value not in choices:
                raise unknown(option.name, value, choices)
            if option.type == str | None and isinstance(value, int):
                object.__setattr__(self, option.name, str(value))
            if option.type == bool | None and value not in (None, True, False):
                raise InputError(f"{option.name} must be True or False, not {value!r}.")
        try:
            "".encode(self.encoding or "utf-8")
        except LookupError:
            raise InputError(f"Unknown encoding {self.encoding!r}. Give one such as utf-8 or cp1252.") from None

    @classmethod
    def of(cls, **given: Any) -> "ReadOptions":
        names = [option.name for option in fields(cls)]
        for name in given.keys() - set(names):
            raise unknown("reading option", name, names)
        return cls(**given)

    @property
    def is_incidence(self) -> bool:
        """Whether a matrix's rows and columns are different nodes."""
        return self.layout == "incidence" or bool(self.two_kinds)

    def without(self, name: str) -> "ReadOptions":
        return replace(self, **{name: None})  # type: ignore[arg-type]

    def changes(self) -> dict[str, Any]:
        return {
            item.name: getattr(self, item.name) for item in fields(self) if getattr(self, item.name) != item.default
        }

    def remembered(self, chosen: Mapping[str, str | None], ignored: Collection[str]) -> dict[str, Any]:
        """For `Network.reading`. Columns go by their headers, as a later file may have them in another order."""
        given = {name: value for name, value in self.changes().items() if not isinstance(value, Hint | tuple)}
        return {
            "given": {name: chosen[name] or NO_COLUMN if name in chosen else value for name, value in given.items()},
            "guessed": {name: column for name, column in chosen.items() if column and name not in given},
            "ignored": sorted({*ignored, *(str(column) for column in self.ignore if isinstance(column, Hint))}),
        }

    def following(self, reading: Mapping[str, Any]) -> "ReadOptions":
        """With whatever these leave open settled as it was for an earlier version of the network."""
        guessed = {name: Hint(column) for name, column in reading.get("guessed", {}).items()}
        ignore = (*self.ignore, *map(Hint, reading.get("ignored", ())))
        return ReadOptions(**guessed | reading.get("given", {}) | self.changes() | {"ignore": ignore})

    def flags(self) -> list[str]:
        """The command's flags for whatever is not left to the default."""
        flags = []
        for option, value in self.changes().items():
            name = option.replace("_", "-")
            if isinstance(value, bool):
                flags.append(f"--{name}" if value else f"--no-{name}")
            else:
                flags += [f"--{name}={item}" for item in (value if isinstance(value, tuple) else [value])]
        return flags
