"""Charts, tables and scores, drawn the same way on every page."""

from collections.abc import Callable, Mapping
from html import escape
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from netemb.evaluation.scores import TITLES, Score
from netemb.figures.colouring import Categories
from netemb.figures.theme import class_colour, class_symbol, shortened
from netemb.io.exports.tables import spreadsheet_csv
from netemb.ui import text


def chart(
    figure: go.Figure,
    key: str,
    how_to_read: str | None,
    on_select: Callable[[list[int], bool], None] | None = None,
) -> None:
    """`on_select` hears the chosen nodes, and whether they were lassoed."""

    def selected() -> None:
        selection = st.session_state[key].selection
        nodes = [int(point["customdata"]) for point in selection.points if "customdata" in point]
        if nodes and on_select:
            on_select(nodes, bool(selection.lasso or selection.box))

    config = {
        "toImageButtonOptions": {"format": "png", "scale": 3, "filename": key},
        "modeBarButtonsToRemove": ["autoScale2d", "select2d"],
        "showSendToCloud": False,
    }
    st.plotly_chart(figure, key=key, config=config, alt=how_to_read, on_select=selected if on_select else "ignore")
    if how_to_read:
        text.write(how_to_read)


def download(frame: pd.DataFrame | Callable[[], pd.DataFrame], name: str, label: str = "CSV") -> None:
    st.download_button(
        label,
        lambda: spreadsheet_csv(frame() if callable(frame) else frame),
        f"{name}.csv",
        "text/csv",
        key=f"download_{name}",
        on_click="ignore",
        type="tertiary",
        icon=":material/download:",
    )


def table(
    frame: pd.DataFrame,
    name: str,
    note: str = "",
    on_select: Callable[[Any], None] | None = None,
    whole: Callable[[], pd.DataFrame] | None = None,
    **options: Any,
) -> None:
    """`on_select` hears the index of a clicked row. `whole` gives the download, where it is more than is shown."""
    # A table with other rows is another widget, or it would inherit the old one's selected cell.
    key = f"{name}_{pd.util.hash_pandas_object(frame.iloc[:, :1].reset_index()).sum()}"

    def selected() -> None:
        if on_select and (cells := st.session_state[key].selection.cells):
            on_select(frame.index[cells[0][0]])

    with st.container(key=f"table_{name}", gap=None):
        st.dataframe(
            frame,
            hide_index=True,
            row_height=28,
            placeholder="–",
            key=key,
            on_select=selected if on_select else "ignore",
            selection_mode="single-cell",
            **options,
        )
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            text.write(note)
            download(whole or frame, name)


def number(form: str, **options: Any) -> Any:
    return st.column_config.NumberColumn(format=form, **options)


def legend(categories: Categories) -> None:
    """One legend for several charts."""
    items = (
        f'<span><i class="{class_symbol(code)}" style="background:{class_colour(code)}"></i>'
        f"{escape(shortened(name, 26))}</span>"
        for code, name, _ in categories.groups(np.arange(len(categories.codes)))
    )
    st.html(f'<div class="legend">{"".join(items)}</div>')


def score_tiles(scores: Mapping[str, Score], limit: int = 3) -> None:
    """The first few scores that the run has, each over its floor, with its method as a tooltip."""
    keys = [key for key in TITLES if key in scores and key not in ("svm_accuracy", "cluster_accuracy")][:limit]
    for column, key in zip(st.columns(limit), keys, strict=False):
        score = scores[key]
        with column.container(gap=None):
            st.metric(TITLES[key], f"{score.value:.1%}", help=score.method)
            text.write(f"{score.floor_name} {score.floor:.1%}")


def methods(by_score: Mapping[str, str]) -> None:
    with st.expander("How these were measured", type="compact"):
        for title, method in by_score.items():
            text.write(f"{title}: {method}")


def confirmed_delete(key: str, question: str) -> bool:
    with st.popover("Delete", icon=":material/delete:", type="tertiary", key=f"ask_{key}"):
        text.write(question, "lead")
        return st.button("Yes, delete", key=f"delete_{key}", type="primary")
