"""Where a file can be read in several ways: each way, with what it gives."""

from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

from netemb.core.errors import AmbiguousInput, InputError
from netemb.io.readers.options import ReadOptions
from netemb.ui import text
from netemb.ui.data.preview import headline, link_rows, node_rows
from netemb.ui.data.upload import Upload

ROWS = 5
# These change the nodes' columns, and leave the links as they are.
_OF_NODES = ("node_id", "repeated_nodes")


def ask(upload: Upload, doubt: AmbiguousInput) -> None:
    def previews(options: ReadOptions) -> list[tuple[str, pd.DataFrame | None] | InputError]:
        return [_preview(upload, replace(options, **{doubt.option: value}), doubt.option) for value in doubt.choices]

    def choose(value: Any) -> None:
        st.session_state[upload.option_key(doubt.option)] = value

    text.write(f"{doubt.doubt} {'Which is' if len(doubt.choices) > 1 else 'Is this'} right?", "lead")
    across = 3 if len(doubt.choices) > 2 else 2
    for at, (value, preview) in enumerate(zip(doubt.choices, upload.once("previews", previews), strict=True)):
        if at % across == 0:
            slots = st.columns(across)
        with slots[at % across].container(border=True, key=f"card_reading_{at}", height="stretch"):
            meaning = doubt.choices[value]
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                text.write(meaning[0].upper() + meaning[1:], "choice")
                is_refused = isinstance(preview, InputError)
                st.button("Choose", f"reading_{at}", on_click=choose, args=(value,), disabled=is_refused)
            text.write(str(preview) if isinstance(preview, InputError) else preview[0])
            if not isinstance(preview, InputError) and preview[1] is not None:
                st.dataframe(preview[1], hide_index=True, row_height=28, placeholder="–")


def _preview(upload: Upload, options: ReadOptions, option: str) -> tuple[str, pd.DataFrame | None] | InputError:
    outcome = upload.read(options)
    if isinstance(outcome, AmbiguousInput):
        return f"That leaves one more question. {outcome.doubt}", None
    if isinstance(outcome, InputError):
        return outcome
    network, report = outcome
    are_nodes = option in _OF_NODES or (option == "decimal_comma" and not report.weighted)
    return headline(report), node_rows(network, ROWS) if are_nodes else link_rows(network, report, ROWS)
