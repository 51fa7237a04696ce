"""The review loop: mark predictions as confirmed or cleared, and run again with those labels."""

import streamlit as st

from netemb.core.errors import listed
from netemb.figures.theme import shortened
from netemb.runs.reviewing import CLEARED, cleared_class, reviewed_spec
from netemb.ui import controls, place, progress, text
from netemb.ui.influence.traced_run import TracedRun
from netemb.ui.networks import OpenNetwork


def _classes(traced: TracedRun) -> dict[str, str]:
    return {str(at): name for at, name in enumerate(dict.fromkeys([*traced.classes, CLEARED]))}


def marked(traced: TracedRun) -> dict[str, str]:
    """Each marked node's class."""
    classes, pairs = _classes(traced), (mark.partition(":") for mark in place.here().marks)
    return {name: classes[at] for at, _, name in pairs if at in classes and name in traced.network.positions}


def _mark(traced: TracedRun, name: str, label: str | None) -> None:
    codes = {label: at for at, label in _classes(traced).items()}
    marks = (marked(traced) | {name: label}).items()
    place.go(marks=tuple(f"{codes[label]}:{name}" for name, label in marks if label is not None), node=name)


def show_buttons(traced: TracedRun, node: int) -> None:
    """For an unknown node. A second press takes a mark back."""
    name, asked = traced.network.names[node], place.here().sought
    current, is_one_of_many = marked(traced).get(name), traced.result.predictions.sought_class is None
    sought = asked if asked in traced.seekable else traced.seekable[0]
    confirmed = traced.classes[int(traced.proba[node].argmax())] if is_one_of_many else sought
    buttons = [("Confirm" if len(confirmed) > 12 else f"Confirm as {confirmed}", ":material/flag:", confirmed)]
    if not is_one_of_many:
        cleared = cleared_class(traced.classes, sought)
        buttons.append(
            ("Clear" if cleared == CLEARED else f"Clear as {shortened(cleared, 12)}", ":material/check:", cleared)
        )
    for at, (title, icon, label) in enumerate(buttons):
        st.button(
            text.literal(title),
            key=f"mark_{at}",
            icon=icon,
            help=text.literal(f"Label it {label} in the next run."),
            type="primary" if label == current else "secondary",
            on_click=_mark,
            args=(traced, name, None if label == current else label),
        )
    if is_one_of_many:
        controls.select(
            "cleared_as",
            "Clear it as another class",
            {label: label for label in traced.classes if label != confirmed},
            current,
            lambda label: _mark(traced, name, label),
            placeholder="Clear it as…",
            label_visibility="collapsed",
            width=170,
        )


def show_rerun(traced: TracedRun, opened: OpenNetwork) -> None:
    if not (marks := marked(traced)):
        return
    with st.container(horizontal=True, vertical_alignment="center", key="marks"), text.errors_shown():
        label = f"Run again with {len(marks):,} more label{'s' * (len(marks) != 1)}"
        spec = reviewed_spec(traced.result, traced.network, marks)
        progress.offer_training(
            [spec], traced.network, opened.source, label, "marks", then_open=True, with_memory=False
        )
        text.write(
            "Marked: " + listed((f"{traced.title(name)} as {label}" for name, label in [*marks.items()][::-1]), 3)
        )
