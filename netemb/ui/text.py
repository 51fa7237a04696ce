"""Users' text on a page. It goes through here, so that it is never read as Markdown or HTML."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from html import escape

import streamlit as st

from netemb.jobs.worker import failure_message


def literal(text: str) -> str:
    """For the few places that take only Markdown."""
    escaped = re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", " ".join(text.split()))
    # Streamlit swaps :shortcodes: for emoji and icons even when they are escaped.
    return re.sub(r"(\\:)(?=[^\s:]+:)(?!\\/\\/)", "\\1\u2060", escaped)


def write(text: str, style: str = "note") -> None:
    """`style` is a class in style.css: note, plain, lead, choice or name."""
    st.html(f'<div class="{style}">{escape(text)}</div>')


def facts(pairs: Iterable[tuple[str, str]], value_first: bool = False) -> None:
    items = []
    for name, value in pairs:
        parts = [f"<span>{escape(name)}</span>", f"<b>{escape(value)}</b>"]
        items.append(f"<span>{' '.join(parts[::-1] if value_first else parts)}</span>")
    st.html(f'<div class="facts">{"".join(items)}</div>')


def error(message: str) -> None:
    st.error(literal(message), icon=":material/error:")


def warnings(lines: Sequence[str]) -> None:
    if lines:
        st.warning("  \n".join(map(literal, lines)), icon=":material/warning:")


@contextmanager
def errors_shown() -> Iterator[None]:
    """A failure inside becomes a message, never a traceback."""
    try:
        yield
    except Exception as failure:
        error(failure_message(failure))
