"""A benchmark's table as HTML, as st.dataframe has neither two rows of headers nor bold cells."""

from html import escape

import numpy as np

from netemb.benchmark.scoreboard import Board


def board_html(board: Board) -> str:
    def ours(model: str, network: str) -> str:
        mean, spread = board.mean.loc[model, network], board.spread.loc[model, network]
        if np.isnan(mean):
            return '<td class="absent">–</td>'
        value = f"<b>{mean:.1f}</b>" if board.is_best(model, network) else f"{mean:.1f}"
        return f"<td>{value}{'' if np.isnan(spread) else f'<small> ±{spread:.1f}</small>'}</td>"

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
    return f'<div class="board"><table>{"".join(rows)}</table></div>'
