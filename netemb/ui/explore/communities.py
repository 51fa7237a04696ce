"""The communities: how many, a list beside the map, and the table of what each is."""

import numpy as np
import streamlit as st

from netemb.core.errors import InputError
from netemb.evaluation.community_table import DETAILS, MAX_DESCRIBED
from netemb.ui import controls, place, text, widgets
from netemb.ui.explore.explored_run import COMMUNITY, ExploredRun, Partition
from netemb.ui.selection import Selection

TITLES = {"community": "No.", "name": "Name", "nodes": "Nodes", "cohesion": "Cohesion"} | DETAILS
SCORES = {"modularity": "Modularity", "stability": "Stability", "ami": "AMI with the classes"}
# The widths that, with the name's, fill a window of 1,280.
WIDTHS = {"No.": 40, "Nodes": 58, "Cohesion": 72}


def chosen(explored: ExploredRun) -> Partition:
    """As many as the place asks for. If that cannot be, the page says so and the place lets go of it."""
    try:
        return explored.partition(place.here().communities)
    except InputError as error:
        st.toast(text.literal(f"{error} These are the {explored.communities.count:,} that were found."))
        place.pin(communities=None)
        return explored.partition(None)


def show_list(explored: ExploredRun, partition: Partition, selection: Selection) -> None:
    found, members = explored.communities, partition.colouring.codes
    count = place.here().communities or found.count

    def regroup(asked: int | None) -> None:
        place.go(communities=None if asked == found.count else asked, colour=COMMUNITY)

    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False, gap="xsmall"):
        controls.number("communities", "Communities", count, regroup, step=1)
        for way, disabled in (("coarser", count <= 2), ("finer", count >= found.most)):
            st.button(
                way.capitalize(),
                key=way,
                disabled=disabled,
                on_click=controls.callback(way, way, lambda _, way=way: regroup(found.step(count, way))),  # type: ignore[misc]
            )
    table = partition.table.set_index("community", drop=False).rename(columns=TITLES)
    widgets.table(
        table[["No.", "Name", "Nodes"]],
        "community-list",
        "Click one to select it." if count == found.count else f"Unasked, it finds {found.count:,}.",
        lambda community: selection.take(np.flatnonzero(members == community)),
        whole=lambda: table,
        height=min(37 + 28 * len(table), 205),
        column_config={name: widgets.number("localized", width=WIDTHS[name]) for name in ("No.", "Nodes")}
        | {"Name": st.column_config.TextColumn(width=widgets.NARROW - 98)},
    )


def show_table(explored: ExploredRun, partition: Partition) -> None:
    st.header("Communities", anchor=False)
    scores, facts = explored.result.record.scores, []
    if place.here().communities is None:
        facts = [(SCORES[key], f"{scores[key].value:.1%}") for key in SCORES if key in scores]
    text.facts([("Count", f"{place.here().communities or explored.communities.count:,}"), *facts])
    for note in explored.result.outputs.notes:
        text.write(note)
    table = partition.table.rename(columns=TITLES)
    where = "the embedding" if explored.communities.in_embedding else "the links"
    note = f"Found without labels, from {where}. Cohesion is the share of a community's links that stay inside it."
    config = {name: widgets.number("localized", width=width) for name, width in WIDTHS.items()}
    config["Cohesion"] = widgets.number("%.0f%%", width=WIDTHS["Cohesion"])
    widgets.table(
        table.assign(Cohesion=100 * table.Cohesion).drop(columns="Name").loc[:, lambda shown: (shown != "").any()],
        "communities",
        note + f" The {MAX_DESCRIBED} largest are listed." * (len(table) == MAX_DESCRIBED),
        whole=lambda: table,
        height=min(37 + 28 * len(table), 457),
        column_config=config,
    )
    if facts:
        widgets.methods({title: scores[key].method for key, title in SCORES.items() if key in scores})
