"""Choose which labels the model may see, and train it."""

from dataclasses import replace
from functools import lru_cache

import streamlit as st

from netemb.core.errors import InputError, listed
from netemb.core.network import Network
from netemb.evaluation.splits import Split
from netemb.io.readers.label_list import list_text, missing_names, read_label_list
from netemb.models import DEFAULT_TRACEABLE
from netemb.runs.result import Record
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


def _list(network: Network, record: Record | None) -> Split | None:
    """It starts as the list that made the run."""
    names_slot, class_slot = st.columns([3, 1])
    split = record.spec.split if record else Split()
    pasted = names_slot.text_area(
        "Known nodes",
        list_text((dict(split.given) | dict(split.added)).items()) if split.given else "",
        placeholder=f"{network.names[0]}\n{network.names[-1]}, another class",
        help="One name to a line, with its class after a comma or a tab. Columns from a spreadsheet work too.",
        key=f"list_{record.id if record and split.given else network.hash}",
        persist_state="session",
    )
    usual_class = class_slot.text_input(
        "Class of names that have none", "flagged", key="list_class", persist_state="session"
    )
    class_slot.caption("With only one class, the other nodes are ranked by its influence.")
    if not pasted.strip():
        return None
    try:
        found = _read(pasted, network, usual_class)
    except InputError as error:
        text.error(str(error))
        return None
    text.write(f"Read as {found}", "choice")
    if found.missing:
        st.warning(text.literal(missing_names(found.missing)))
        if not st.checkbox("Leave them out", key=f"leave_out_{hash(tuple(found.missing))}"):
            return None
    return Split(given=found.pairs)


_read = lru_cache(maxsize=2)(read_label_list)


@lru_cache(maxsize=2)
def _label_columns(network: Network) -> list[str]:
    return [str(name) for name, column in network.columns.items() if 1 <= column.nunique() <= MAX_CLASSES]


def show(opened: OpenNetwork, record: Record | None = None) -> None:
    """record: the run that is open, whose way of choosing labels is the one shown."""
    network, own = opened.network, record.spec.split if record else Split()
    if own.added:
        text.write("Added in review: " + listed((f"{name} as {label}" for name, label in own.added), 200) + ".")
    columns = _label_columns(network)
    applies = {"share": len(network.known), "column": columns, "list": True}
    usual = "list" if own.given else "column" if own.column else None
    way = controls.segments(
        "labels_from", "Known labels come from", {way: WAYS[way] for way in WAYS if applies[way]}, usual
    )
    if way == "share":
        split: Split | None = _share(network, 100 * own.known if own.known else known_percent(network))
    else:
        split = (
            _column(network, sorted(columns, key=lambda name: name != own.column))
            if way == "column"
            else _list(network, record)
        )
    with st.expander("Model settings", type="compact"):
        parameters = parameter_form(DEFAULT_TRACEABLE, network)
    if split is None:
        # Clicking it is what sends a freshly pasted list, so it cannot be disabled.
        if st.button("Predict and explain", key="train_influence", type="primary", icon=":material/play_arrow:"):
            st.warning("There is no list to train on yet. Paste names from this network, or mend those above.")
        return
    with text.errors_shown():
        # An edited list of a reviewed ranking still holds its few cleared nodes.
        ranked = dict(record.spec.parameters).get("ranked_class") if record and own.added else None
        if ranked and not parameters.get("ranked_class") and ranked in dict(split.given).values():
            parameters["ranked_class"] = ranked
        spec = Spec.of(network, DEFAULT_TRACEABLE, parameters, split)
        progress.offer_training([spec], network, opened.source, "Predict and explain", "influence", then_open=True)
