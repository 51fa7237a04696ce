"""Charts, tables and scores, drawn the same way on every page."""

from collections import Counter
from collections.abc import Callable, Mapping
from html import escape
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from netemb.evaluation.scores import TITLES, Score
from netemb.figures.colouring import Categories
from netemb.figures.curves import curve_table
from netemb.figures.theme import class_colour, class_symbol, shortened
from netemb.io.exports.tables import spreadsheet_csv
from netemb.ui import controls, text

# The pixels that a table beside a map has, in a window of 1,280.
NARROW = 340


def chart(
    figure: go.Figure,
    key: str,
    how_to_read: str | None,
    on_click: Callable[[int], None] | None = None,
    table: pd.DataFrame | Callable[[], pd.DataFrame] | None = None,
) -> None:
    """`on_click` hears the node, or other number, of the point that was clicked. `table` is offered as CSV."""
    # A chart keeps its selected point, and would not report a second click on it. So each click gets a new chart.
    clicks = st.session_state.setdefault("chart_clicks", Counter())
    own = f"chart_{key}_{clicks[key]}"

    def selected(state: Any) -> None:
        nodes = [int(point["customdata"]) for point in state.selection.points if "customdata" in point]
        if nodes and on_click:
            clicks[key] += 1
            on_click(nodes[-1])

    config = {
        "toImageButtonOptions": {"format": "png", "scale": 3, "filename": key},
        "modeBarButtonsToRemove": ["autoScale2d", "select2d"],
        "showSendToCloud": False,
    }
    with st.container(key=key):
        st.plotly_chart(
            figure,
            key=own,
            config=config,
            alt=how_to_read,
            on_select=controls.on_change(key, own, None, selected) if on_click else "ignore",
            selection_mode="points",
        )
    if table is not None:
        with st.container(horizontal=True, vertical_alignment="top", wrap=False, key=f"under_{key}"):
            text.write(how_to_read or "")
            download(table, key.replace("_", "-") + "-curves" * callable(table))
    elif how_to_read:
        text.write(how_to_read)


def curves(figure: go.Figure, key: str, how_to_read: str, on_click: Callable[[int], None] | None = None) -> None:
    """A chart whose traces download as they are drawn."""
    chart(figure, key, how_to_read, on_click, lambda: curve_table(figure))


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
    narrow: bool = False,
    **options: Any,
) -> None:
    """`on_select` hears the index of a clicked row. `whole` gives the download, where it is more than is shown.

    A `narrow` table of nodes leaves their ids to the download, if they have names too.
    """
    if narrow:
        shown = [name for name in frame if name != "Node" or "Name" not in frame]
        widths = narrow_widths(frame[shown])
        config = {name: options.get("column_config", {}).get(name, {}) | {"width": widths[name]} for name in shown}
        options |= {"column_order": shown, "column_config": config}
    key = f"grid_{name}"

    def selected(state: Any) -> None:
        if on_select and (cells := state.selection.cells):
            on_select(frame.index[cells[0][0]])
            # The place holds the selection. A cell that stayed selected would not report a second click.
            st.session_state[key] = {"selection": {"cells": []}}

    with st.container(key=f"table_{name}", gap=None):
        st.dataframe(
            frame,
            hide_index=True,
            row_height=28,
            placeholder="–",
            key=key,
            on_select=controls.on_change(key, key, None, selected) if on_select else "ignore",
            selection_mode="single-cell",
            **options,
        )
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            text.write(note)
            download(whole or frame, name)


def narrow_widths(frame: pd.DataFrame) -> dict[str, int]:
    """The first column names the nodes. The room that short names leave goes to the class."""
    first, *others = frame
    widths = {name: 76 if name == "Class" else 56 for name in others}
    spare = NARROW - sum(widths.values()) - 24 - 8 * max(map(len, [first, *frame[first]]))
    if "Class" in widths:
        widths["Class"] += max(spare, 0)
    return widths | {first: NARROW - sum(widths.values())}


def number(form: str, **options: Any) -> Any:
    return st.column_config.NumberColumn(format=form, **options)


def _legend_html(labels: Mapping[int, str]) -> str:
    items = (
        f'<span><i class="{class_symbol(code)}" style="background:{class_colour(code)}"></i>{escape(label)}</span>'
        for code, label in labels.items()
    )
    return f'<div class="legend">{"".join(items)}</div>'


def legend(categories: Categories) -> None:
    """One legend for several charts."""
    st.html(_legend_html({code: shortened(name, 26) for code, name in categories.pooled[1].items()}))


def mix(categories: Categories, nodes: np.ndarray, named: int = 6) -> None:
    """How the nodes divide, as one bar, with the largest parts named under it."""
    counts, names = categories.counts(nodes), categories.pooled[1]
    parts = (
        f'<i style="flex:{count};background:{class_colour(code)}" title="{escape(names[code])}: {count:,}"></i>'
        for code, count in counts.items()
    )
    labels = {code: f"{shortened(names[code], 22)} {counts[code]:,}" for code in list(counts)[:named]}
    st.html(f'<div class="mix">{"".join(parts)}</div>{_legend_html(labels)}')


def score_tiles(scores: Mapping[str, Score], limit: int = 3) -> None:
    """The first few scores that the run has, each over its floor, with its method as a tooltip."""
    keys = [key for key in TITLES if key in scores and key not in ("svm_accuracy", "cluster_accuracy")][:limit]
    for column, key in zip(st.columns(limit), keys, strict=False):
        score = scores[key]
        with column.container(gap=None):
            st.metric(TITLES[key], f"{score.value:.1%}", help=text.literal(score.method))
            text.write(f"{score.floor_name} {score.floor:.1%}")


def methods(by_score: Mapping[str, str]) -> None:
    with st.expander("How these were measured", type="compact"):
        for title, method in by_score.items():
            text.write(f"{title}: {method}")


def confirmed_delete(key: str, question: str) -> bool:
    with st.popover("Delete", icon=":material/delete:", type="tertiary", key=f"ask_{key}"):
        text.write(question, "lead")
        return st.button("Yes, delete", key=f"delete_{key}", type="primary")
