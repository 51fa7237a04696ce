"""From flags to a model's settings and labels."""

from typing import Any

from netemb.core.errors import InputError, unknown
from netemb.models import model_class


def model_parameters(model: str, preset: str | None, device: str, assignments: list[str]) -> dict[str, Any]:
    kind = model_class(model)
    rules, values = kind.parameters(), (kind.preset(preset).settings() if preset else {})
    if "device" in rules:
        values["device"] = device
    elif device != "cpu":
        raise InputError(f"{kind.title} runs on the CPU only. Leave out --device.")
    for assignment in assignments:
        name, equals, text = (part.strip() for part in assignment.partition("="))
        name = name.replace("-", "_")
        if not equals:
            raise InputError(f"--set takes name=value, such as dimension=32, not {assignment!r}.")
        if name not in rules:
            raise unknown(f"{kind.title} parameter", name, rules)
        values[name] = rules[name].checked(name, rules[name].parsed(text))
    return values


def given_labels(assignments: list[str]) -> tuple[tuple[str, str], ...]:
    for assignment in assignments:
        if "=" not in assignment:
            raise InputError(f"A label is given as NODE=CLASS, not {assignment!r}.")
    return tuple(sorted(assignment.rpartition("=")[::2] for assignment in assignments))
