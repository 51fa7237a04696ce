"""The nodes that the two sides place differently, against how much two seeds of one side do."""

import numpy as np
import pandas as pd
import streamlit as st

from netemb.core.sampling import sample, sample_note
from netemb.evaluation.neighbours import disagreement, nearest, neighbour_lists
from netemb.figures import theme
from netemb.figures.summaries import disagreement_histogram
from netemb.runs.result import Record, Result
from netemb.ui import services, text, widgets
from netemb.ui.compare.sides import Side
from netemb.ui.selection import Selection, node_table

# Each sampled node is compared with every other, so a larger network has a smaller sample.
MAX_NODES, MAX_PAIRS = 3_500, 250_000_000
LISTED = 50


def _sampled(n_nodes: int) -> np.ndarray:
    return sample(n_nodes, min(MAX_NODES, MAX_PAIRS // n_nodes))


def _find_lists(result: Result) -> np.ndarray:
    return neighbour_lists(result.embedding, _sampled(len(result.embedding)))


def _lists(record: Record) -> np.ndarray:
    return services.digest(record, _find_lists)


def show(sides: list[Side], selection: Selection) -> None:
    network = selection.network
    nodes = _sampled(network.n_nodes)
    first = _lists(sides[0].records[0])
    between = disagreement(first, _lists(sides[1].records[0]))
    within = {
        f"Two seeds of {side.title}": disagreement(*map(_lists, side.records[:2]))
        for side in sides
        if len(side.records) > 1
    }
    st.header("Where they disagree", anchor=False)
    sentence = f"The two differ on {between.mean():.0%} of a node's {first.shape[1]} nearest neighbours, on average."
    sentence += "".join(f" {name} differ on {shares.mean():.0%}." for name, shares in within.items())
    text.write(sentence if within else f"{sentence} Train more seeds to see how much of that is luck.", "lead")

    left, right = st.columns(2, gap="medium")
    with left:
        colours = [theme.GREY] + [
            colour for side, colour in zip(sides, theme.MODEL_COLOURS, strict=True) if len(side.records) > 1
        ]
        figure = disagreement_histogram({"Between the models": between} | within, colours, first.shape[1])
        note = "Grey further right than the colours means that the models differ by more than luck"
        widgets.curves(figure, "disagreement", f"{note}; over {sample_note(len(nodes), network.n_nodes, 'nodes')}.")
    with right:
        luck = np.mean(list(within.values()), axis=0) if within else np.zeros(len(nodes))
        worst = np.argsort(luck - between, kind="stable")[:LISTED]
        table = node_table(network, nodes[worst]).assign(Models=between[worst] * 100)
        if within:
            table["Seeds"] = luck[worst] * 100
        config = {name: widgets.number("%.0f%%") for name in ("Models", "Seeds")}
        note = "The share of neighbours that differ between models and between seeds. Click a row to map it."
        widgets.table(table, "disagreement", note, selection.choose, column_config=config, height=318)


def neighbour_ranks(sides: list[Side], node: int) -> pd.DataFrame:
    """Indexed by those nearest to the node on either side, with their rank on each."""
    lists = [nearest(side.first.directions, node)[0] for side in sides]
    ranks = pd.DataFrame(
        {name: pd.Series(range(1, len(found) + 1), found) for name, found in zip(("Left", "Right"), lists, strict=True)}
    )
    return ranks.loc[ranks.min(axis=1).sort_values(kind="stable").index].astype("Int64")


def show_neighbours(selection: Selection, ranks: pd.DataFrame) -> None:
    table = node_table(selection.network, ranks.index.to_numpy()).join(ranks)
    note = f"Its nearest by each, ranked. {len(ranks.dropna())} are shared."
    widgets.table(table, "neighbours", note, selection.choose, narrow=True, height=min(316, 36 + 28 * len(table)))
