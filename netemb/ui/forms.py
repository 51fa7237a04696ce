"""A model's settings as a form, derived from its declared parameters. The place holds those that were changed."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import streamlit as st

from netemb.core.errors import InputError
from netemb.core.network import Network
from netemb.evaluation.splits import usual_split
from netemb.models import MODELS
from netemb.runs.spec import setting_text
from netemb.ui import controls, place

COLUMNS = 4


def known_percent(network: Network) -> float:
    asked = place.here().known
    return 100 * (usual_split(network, True).known or 1.0) if asked is None else asked


def known_share(percent: float) -> float | None:
    """As a Split takes it."""
    if not 0 < percent <= 100:
        raise InputError(f"Known labels must be above 0% and at most 100%, not {percent:g}%.")
    return None if percent == 100 else round(percent / 100, 12)


def with_settings(model: str, values: Mapping[str, Any]) -> tuple[str, ...]:
    """The place's settings, with these as the model's."""
    defaults = MODELS[model]().settings()
    others = [setting for setting in place.here().settings if not setting.startswith(f"{model}.")]
    own = [f"{model}.{name}={setting_text(value)}" for name, value in values.items() if value != defaults.get(name)]
    return tuple(sorted(others + own))


def settings_of(model: str) -> dict[str, Any]:
    """Unchecked, so that a Spec can name what is wrong with them."""
    rules, values = MODELS[model].parameters(), MODELS[model]().settings()
    for setting in place.here().settings:
        if setting.startswith(f"{model}."):
            name, _, value = setting.removeprefix(f"{model}.").partition("=")
            values[name] = rules[name].parsed(value) if name in rules else value
    return values


def _widget(model: str, name: str, value: Any, network: Network, change: controls.Change) -> None:
    kind, key = MODELS[model], f"setting_{model}_{name}"
    rule, label = kind.parameters()[name], name.replace("_", " ").capitalize().replace("Kl ", "KL ")
    if rule.kind is tuple:
        choices = list(dict.fromkeys([*kind().choices(name, network), *value]))
        binding = controls.bound(key, list(value), lambda chosen: change(tuple(chosen)), choices)
        st.multiselect(label, choices, value, placeholder="All", help=rule.help, **binding)
    elif rule.kind is bool:
        controls.toggle(key, label, value is True, change, help=rule.help)
    elif rule.kind is str:
        choices = [*kind().choices(name, network), *([] if rule.choices else [value])]
        controls.select(key, label, {choice: choice or "(none)" for choice in choices}, value, change, help=rule.help)
    else:
        step = 1 if rule.kind is int else float(f"{getattr(kind(), name) / 5:.0e}") or 0.1
        form, limits = "%d" if rule.kind is int else "%g", f"From {rule.low:,} to {rule.high:,}."
        shown = value if isinstance(value, int | float) else None
        controls.number(key, label, shown, change, step=step, format=form, help=f"{rule.help} {limits}")


def parameter_form(model: str, network: Network, **also: Any) -> dict[str, Any]:
    """`also` are further changes to the place, which go with any change here."""
    kind, values = MODELS[model], settings_of(model)

    def change(name: str, value: Any) -> None:
        place.go(settings=with_settings(model, settings_of(model) | {name: value}), **also)

    def take_preset(preset: str) -> None:
        defaults = {name: getattr(kind(), name) for values in kind.presets.values() for name in values}
        place.go(settings=with_settings(model, settings_of(model) | kind.presets.get(preset, defaults)), **also)

    if kind.presets:
        preset = kind.preset_of(values) or "default"
        st.segmented_control(
            "Preset",
            ["default", *kind.presets],
            default=preset,
            required=True,
            format_func=str.capitalize,
            help="Paper: every loss term has weight 1, as printed.",
            **controls.bound(f"preset_{model}", preset, take_preset),
        )
    for at, name in enumerate(kind.parameters()):
        if at % COLUMNS == 0:
            columns = st.columns(COLUMNS, vertical_alignment="bottom")
        with columns[at % COLUMNS]:
            _widget(model, name, values[name], network, partial(change, name))
    return values
