"""Widgets that are drawn from the place, and report changes to it."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import streamlit as st

from netemb.ui import place, text

Change = Callable[[Any], None]


def bound(name: str, value: Any, change: Change | None = None, labels: Sequence[str] = ()) -> dict[str, Any]:
    """The key and callback of a widget that shows `value`. By default it changes the place's field of that name.

    A widget that holds something else is replaced, not set: its old value may still be on its way from the browser.
    """
    counts = st.session_state.setdefault("widget_counts", {})

    def key() -> str:
        return f"{name}_{counts.get(name, 0)}_{hash(tuple(labels)):x}"

    if st.session_state.get(key(), value) != value:
        counts[name] = counts.get(name, 0) + 1
    return {"key": key(), "on_change": on_change(name, key(), value, change or (lambda new: place.go(**{name: new})))}


def on_change(name: str, key: str, value: Any, change: Change) -> Callable[[], None]:
    """The callback of a widget that holds `value`.

    A slow browser still reports a widget that has left the page. Streamlit has forgotten its value by then, and takes
    that for a change.
    """
    held = st.session_state.setdefault("held_values", {})
    held[key], answer = value, callback(name, key, change)

    def if_changed() -> None:
        if (new := st.session_state[key]) != held[key]:
            held[key] = new
            answer()

    return if_changed


def callback(name: str, key: str, change: Change) -> Callable[[], None]:
    """Streamlit keeps the callback of every widget that ever was, so this one must not hold a network itself."""
    st.session_state.setdefault("callbacks", {})[name] = change
    return lambda: st.session_state["callbacks"][name](st.session_state[key])


def _id(asked: str | None, options: Mapping[str, str]) -> str | None:
    """Someone who types an address may give a label for its id."""
    by_label = [key for key, label in options.items() if asked is not None and label.casefold() == asked.casefold()]
    return asked if asked in options else by_label[0] if len(by_label) == 1 else None


def select(
    name: str, label: str, options: Mapping[str, str], asked: str | None, change: Change | None = None, **extra: Any
) -> str | None:
    """options: labels by id, no two alike. The box is empty, and this is None, if `asked` is not among them."""
    chosen, ids = _id(asked, options), list(options)
    binding = bound(name, chosen, change, [*ids, *options.values(), str(chosen is None)])
    st.selectbox(label, ids, None if chosen is None else ids.index(chosen), options.__getitem__, **binding, **extra)
    return chosen


def _view(name: str, label: str, options: Mapping[str, str], usual: str | None = None) -> str:
    """A way of looking, which is the usual or the first one unless the place says another."""
    asked, usual = getattr(place.here(), name), _id(usual, options) or next(iter(options))
    if asked is not None and _id(asked, options) is None:
        st.toast(text.literal(f"{label}: there is no {asked!r} here, so this is {options[usual]}."))
        place.pin(**{name: place.Place.model_fields[name].default})
    return _id(asked, options) or usual


def view_select(name: str, label: str, options: Sequence[str] | Mapping[str, str], **extra: Any) -> str:
    labels = options if isinstance(options, Mapping) else {option: option for option in options}
    chosen = _view(name, label, labels)
    select(name, label, labels, chosen, **extra)
    return chosen


def segments(
    name: str, label: str, options: Sequence[str] | Mapping[str, str], usual: str | None = None, **extra: Any
) -> str:
    labels = options if isinstance(options, Mapping) else {option: option for option in options}
    chosen = _view(name, label, labels, usual)
    binding = bound(name, chosen, labels=list(labels))
    st.segmented_control(
        label, labels, default=chosen, required=True, format_func=labels.__getitem__, **binding, **extra
    )
    return chosen


def tabs(titles: Sequence[str]) -> tuple[str, Any]:
    """The open tab's title and its container. Only that one need be filled."""
    chosen = next((title for title in titles if title == place.here().tab), titles[0])
    made = st.tabs(titles, default=chosen, **bound("tab", chosen, labels=titles))
    return chosen, made[titles.index(chosen)]


def several(name: str, label: str, options: Mapping[str, str], change: Change | None = None, **extra: Any) -> list[str]:
    """What the place asks for but is not among the options is named in a warning."""
    asked = getattr(place.here(), name)
    chosen = list(dict.fromkeys(filter(None, (_id(item, options) for item in asked))))
    binding = bound(name, chosen, change, [*options, *options.values()])
    st.multiselect(label, options, chosen, options.__getitem__, select_all=False, **binding, **extra)
    text.warnings([f"{label}: there is no {item!r} here." for item in asked if not _id(item, options)])
    return chosen


def toggle(name: str, label: str, value: bool, change: Change | None = None, **extra: Any) -> bool:
    st.toggle(label, value, **bound(name, value, change), **extra)
    return value


def number(name: str, label: str, value: float | None, change: Change | None = None, **extra: Any) -> None:
    """It has no limits of its own: Streamlit would hold back a value outside them, and a run would get the old one."""
    st.number_input(label, value=value, **bound(name, value, change), **extra)


def scheduler(**extra: Any) -> str | None:
    """It is no part of the place: someone else's link must not choose where a network is sent."""
    about = "A Dask scheduler, whose workers then do the training, with their own memory and GPU."
    address = st.text_input(
        "Scheduler address",
        key="scheduler",
        placeholder="tcp://127.0.0.1:8786",
        persist_state="session",
        help=about,
        **extra,
    )
    return address.strip() or None
