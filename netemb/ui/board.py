"""A benchmark's table as HTML, as st.dataframe has neither two rows of headers nor bold cells."""

from html import escape

import numpy as np

from netemb.benchmark.board import Board


def board_html(board: Board) -> str:
    def ours(model: str, network: str) -> str:
        mean, spread = board.mean.loc[model, network], board.spread.loc[model, network]
        if reason := board.reasons.get((model, network)):
            return f'<td class="reason" title="{escape(reason)}"><span>{escape(reason)}</span></td>'
        if np.isnan(mean):
            return '<td class="absent">–</td>'
        value = f"<b>{mean:.1f}</b>" if board.is_best(model, network) else f"{mean:.1f}"
        seeds = f"<br>{board.counts.loc[model, network]} of {board.seeds} seeds" * board.is_partial(model, network)
        return f"<td>{value}<small>{'' if np.isnan(spread) else f' ±{spread:.1f}'}{seeds}</small></td>"

    def floor(network: str) -> str:
        return "{:.1f} <small>{}</small>".format(*board.floors[network]) if network in board.floors else ""

    def theirs(model: str, network: str) -> str:
        value = board.published.loc[model, network]
        return f'<td class="published">{"" if np.isnan(value) else f"{value:.2f}"}</td>'

    beside = {network: bool(board.published[network].notna().any()) for network in board.mean}
    head = "".join(f'<th colspan="{1 + has}">{escape(network)}</th>' for network, has in beside.items())
    rows = [f"<tr><th>{escape(board.title)}</th>{head}</tr>"]
    if any(beside.values()):
        kinds = "".join(
            "<th>ours</th>" + ('<th class="published">published</th>' if has else "") for has in beside.values()
        )
        rows.append(f'<tr class="kinds"><th></th>{kinds}</tr>')
    for model in board.mean.index:
        cells = "".join(
            ours(model, network) + (theirs(model, network) if has else "") for network, has in beside.items()
        )
        rows.append(f"<tr><th>{escape(model)}</th>{cells}</tr>")
    if board.floors:
        cells = "".join(f'<td colspan="{1 + has}">{floor(network)}</td>' for network, has in beside.items())
        rows.append(f'<tr class="floor"><th>Floor</th>{cells}</tr>')
    return f'<div class="board"><table>{"".join(rows)}</table></div>'
