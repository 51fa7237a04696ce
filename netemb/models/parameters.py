"""A model's settings, each declared once."""

import math
from dataclasses import dataclass, field
from numbers import Integral, Real
from typing import Any

import numpy as np

from netemb.core.errors import InputError, unknown

DEVICES = ("cpu", "cuda")
_SWITCH_WORDS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


@dataclass(frozen=True)
class Parameter:
    """One setting. Forms, flags and refusals derive from it."""

    kind: type
    help: str
    low: float = 0
    high: float = math.inf
    choices: tuple[str, ...] = ()

    def checked(self, name: str, value: Any) -> Any:
        """The value as plain JSON data, or an InputError that says what is allowed."""
        if self.kind is bool:
            if not isinstance(value, bool | np.bool_):
                raise InputError(f"{name} must be true or false, not {value!r}.")
            return bool(value)
        if self.kind is str:
            if not self.choices and not isinstance(value, str):
                raise InputError(f"{name} must be a name in quotes, not {value!r}.")
            if self.choices and value not in self.choices:
                raise unknown(name, value, self.choices)
            return value
        if self.kind is tuple:
            names = [value] if isinstance(value, str) else value or ()
            if not isinstance(names, list | tuple) or not all(isinstance(item, str) for item in names):
                raise InputError(f"{name} must be a list of names, such as {self.choices}.")
            return tuple(dict.fromkeys(names))
        number, noun = (Integral, "whole number") if self.kind is int else (Real, "number")
        if isinstance(value, bool) or not isinstance(value, number) or not self.low <= float(value) <= self.high:
            raise InputError(f"{name} must be a {noun} from {self.low:,} to {self.high:,}, not {value!r}.")
        return self.kind(value)

    def parsed(self, text: str) -> Any:
        """The value that a flag's text stands for. What cannot be read is left for `checked` to refuse."""
        if self.kind is bool:
            return _SWITCH_WORDS.get(text.lower(), text)
        if self.kind is tuple:
            return tuple(name.strip() for name in text.split(",") if name.strip())
        if self.kind is str and not self.choices:
            return text
        try:
            return self.kind(text.lower())
        except ValueError:
            return text


def parameter(default: Any, help: str, *limits: float, choices: tuple[str, ...] = ()) -> Any:
    """Declare a setting by its default, its help, and its lowest and highest value or its choices."""
    low, high = limits or (0, math.inf)
    return field(default=default, metadata={"parameter": Parameter(type(default), help, low, high, choices)})


def device_parameter() -> Any:
    return parameter("cpu", "Where torch trains. cuda is an NVIDIA GPU.", choices=DEVICES)
