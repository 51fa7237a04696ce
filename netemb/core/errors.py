"""The errors that netemb raises on purpose. Their messages are written for the user."""

from collections.abc import Iterable, Mapping
from typing import Any


class NetembError(Exception):
    """A failure whose message names the cause and the next step."""


class InputError(NetembError, ValueError):
    """A refusal of bad input."""


class AmbiguousInput(InputError):
    """Two readings are likely. `option` settles it, and `choices` says in words what each of its values does."""

    def __init__(self, doubt: str, option: str, choices: Mapping[Any, str]) -> None:
        self.doubt, self.option, self.choices = doubt, option, dict(choices)
        flag = option.replace("_", "-")
        flags = {True: f"--{flag}", False: f"--no-{flag}"}
        ways = (f"{flags.get(value, f'--{flag} {value}')} if {meaning}" for value, meaning in choices.items())
        super().__init__(f"{doubt} Say which with the {option} option: {'; '.join(ways)}.")

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.doubt, self.option, self.choices)


class InputWarning(UserWarning):
    """Something in a file that was left out, changed or guessed."""


class TrainingError(NetembError):
    """Training could not give a usable result."""

    @classmethod
    def at_step(cls, step: int) -> "TrainingError":
        return cls(
            f"The loss stopped being finite at step {step}, so the run was ended and nothing was stored. "
            "Lower the learning rate or the loss weights."
        )


class StorageError(NetembError):
    """A stored run or network could not be written or read."""


class NewerFormatError(StorageError):
    """A later release wrote this file. It must be neither read nor overwritten."""


def listed(items: Iterable[object], limit: int = 30) -> str:
    """The items as a phrase for a message, cut short when there are many."""
    words = [str(item) for item in items]
    rest = f" and {len(words) - limit:,} more" if len(words) > limit else ""
    return ", ".join(words[:limit]) + rest


def joined(items: Iterable[str]) -> str:
    """A, B and C."""
    *first, last = items
    return f"{', '.join(first)} and {last}" if first else last


def unknown(kind: str, given: object, choices: Iterable[object]) -> InputError:
    return InputError(f"Unknown {kind} {given!r}. Choose from: {listed(choices)}.")
