"""Choose which labels the model may see, and train it."""

from dataclasses import replace
from functools import lru_cache

import streamlit as st

from netemb.core.errors import InputError
from netemb.core.network import Network
from netemb.evaluation.splits import Split
from netemb.io.readers.label_list import read_label_list
from netemb.models import DEFAULT_TRACEABLE
from netemb.runs.spec import Spec
from netemb.ui import controls, place, progress, text
from netemb.ui.forms import known_percent, known_share, parameter_form
from netemb.ui.networks import OpenNetwork

WAYS = {"share": "A share of its labels", "column": "A label column", "list": "A pasted list"}
MAX_CLASSES = 100


def _share(network: Network, usual: float) -> Split:
    asked = place.here().known
    percent = round(usual if asked is None or not 1 <= asked <= 100 else asked)
    st.slider("Labels the model may see", 1, 100, percent, format="%d%%", **controls.bound("known", percent))
    text.write("They are picked at random. The rest are hidden, and used only to score the predictions.")
    return Split(known=known_share(percent))


def _column(network: Network, columns: list[str]) -> Split:
    column = controls.view_select("column", "Label column", columns, help="Blank cells are the nodes to predict.")
    return replace(_share(network, 10 if network.columns[column].notna().mean() > 0.9 else 100), column=column)


def _list(network: Network) -> Split | None:
    names_slot, class_slot = st.columns([3, 1])
    pasted = names_slot.text_area(
        "Known nodes",
        placeholder=f"{network.names[0]}\n{network.names[-1]}, another class",
        help="One name to a line, with its class after a comma or a tab. Two columns from a spreadsheet work too.",
        key=f"list_{network.hash}",
        persist_state="session",
    )
    usual_class = class_slot.text_input(
        "Class of names that have none", "flagged", key="list_class", persist_state="session"
    )
    class_slot.caption("With only one class, the other nodes are ranked by its influence.")
    if not pasted.strip():
        return None
    try:
        return Split(given=read_label_list(pasted, network, usual_class))
    except InputError as error:
        text.error(str(error))
        return None


@lru_cache(maxsize=2)
def _label_columns(network: Network) -> list[str]:
    return [str(name) for name, column in network.columns.items() if 1 <= column.nunique() <= MAX_CLASSES]


def show(opened: OpenNetwork) -> None:
    network = opened.network
    columns = _label_columns(network)
    applies = {"share": len(network.known), "column": columns, "list": True}
    way = controls.segments("labels_from", "Known labels come from", {way: WAYS[way] for way in WAYS if applies[way]})
    if way == "share":
        split: Split | None = _share(network, known_percent(network))
    else:
        split = _column(network, columns) if way == "column" else _list(network)
    with st.expander("Model settings", type="compact"):
        parameters = parameter_form(DEFAULT_TRACEABLE, network)
    if split is None:
        # Clicking it is what sends a freshly pasted list, so it cannot be disabled.
        if st.button("Predict and explain", key="train_influence", type="primary", icon=":material/play_arrow:"):
            st.warning("There are no known labels yet. Paste names from this network, one to a line.")
        return
    with text.errors_shown():
        spec = Spec.of(network, DEFAULT_TRACEABLE, parameters, split)
        progress.offer_training([spec], network, opened.source, "Predict and explain", "influence", then_open=True)
