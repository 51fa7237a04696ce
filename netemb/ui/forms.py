"""A model's settings as a form, derived from its declared parameters."""

from typing import Any

import streamlit as st

from netemb.core.network import Network
from netemb.models import MODELS
from netemb.models.base import Model

COLUMNS = 4


def _widget(name: str, kind: type[Model], default: Any, key: str, network: Network) -> Any:
    rule = kind.parameters()[name]
    label = name.replace("_", " ").capitalize().replace("Kl ", "KL ")
    common: dict[str, Any] = {"key": key, "help": rule.help, "persist_state": "session"}
    if rule.kind is tuple:
        common["key"] += network.hash
        return st.multiselect(label, kind().choices(name, network), default, placeholder="All", **common)
    if rule.kind is bool:
        return st.toggle(label, default, **common)
    if rule.kind is str:
        return st.selectbox(label, rule.choices, rule.choices.index(default), **common)
    if rule.kind is int:
        return st.number_input(label, int(rule.low), int(rule.high), default, **common)
    step = float(f"{default / 5:.0e}") or 0.1
    return st.number_input(label, float(rule.low), float(rule.high), default, step, "%g", **common)


def parameter_form(model: str, network: Network) -> dict[str, Any]:
    kind, preset = MODELS[model], "default"
    if kind.presets:
        preset = st.segmented_control(
            "Preset",
            ["default", *kind.presets],
            default="default",
            required=True,
            format_func=str.capitalize,
            key=f"preset_{model}",
            persist_state="session",
            help="Paper: every loss term has weight 1, as printed.",
        )
    defaults = (kind() if preset == "default" else kind.preset(preset)).settings()
    values = {}
    for place, name in enumerate(kind.parameters()):
        if place % COLUMNS == 0:
            columns = st.columns(COLUMNS, vertical_alignment="bottom")
        with columns[place % COLUMNS]:
            values[name] = _widget(name, kind, defaults[name], f"setting_{model}_{preset}_{name}", network)
    return values
