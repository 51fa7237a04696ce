"""The case report: one node's verdict and all behind it, as one HTML file with no script or outside link."""

from datetime import UTC, datetime
from pathlib import Path

import jinja2
import numpy as np
import pandas as pd

from netemb.core import digits
from netemb.core.network import Network
from netemb.evaluation import self_check
from netemb.models.outputs.traces import CAVEAT, Trace
from netemb.runs.predictions import links_summary, own_links, path_texts
from netemb.runs.result import Result
from netemb.runs.spec import setting_text

MAX_SOURCES, MAX_LINKS, MAX_COLUMNS, MAX_VALUES = 15, 500, 8, 60


def case_report(result: Result, network: Network, trace: Trace, importances: pd.DataFrame) -> bytes:
    record, node, found = result.record, network.positions[trace.node], result.predictions
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=jinja2.StrictUndefined
    )
    templates.filters |= {
        "percent": digits.percent,
        "quantity": digits.quantity,
        "node": network.title,
        "cell": _cell,
        "probability": digits.probability,
    }
    check, links = self_check.SelfCheck.of(found), own_links(network, node, found)
    proba = found.proba[found.seen < 0, found.classes.index(trace.prediction)]
    page = templates.get_template("case.html").render(
        record=record,
        network=network,
        trace=trace,
        sentence=trace.sentence(network.title),
        rank=(int(np.count_nonzero(proba > found.proba[node, found.classes.index(trace.prediction)])) + 1, len(proba)),
        known=int(np.count_nonzero(found.seen >= 0)),
        sources=trace.sources.head(MAX_SOURCES),
        weaker=trace.sources.iloc[MAX_SOURCES:],
        paths=path_texts(trace),
        links=links.head(MAX_LINKS),
        n_links=len(links),
        links_summary=links_summary(links),
        values=network.columns.iloc[node].dropna().head(MAX_VALUES),
        importances=importances.head(MAX_COLUMNS),
        scores={check.title(key): score for key, score in record.scores.items() if check and key in self_check.KEYS},
        reliabilities=check.reliabilities() if check else {},
        charted=check.charted if check else "",
        settings=", ".join(f"{name}={setting_text(value) or 'default'}" for name, value in record.spec.parameters),
        caveat=CAVEAT,
        now=datetime.now(UTC).strftime("%Y-%m-%d %H:%M UTC"),
    )
    return page.encode()


def _cell(value: object) -> str:
    """Raw evidence is never rounded."""
    if isinstance(value, float):
        return "" if np.isnan(value) else f"{value:.15g}"
    return "" if value is None or value is pd.NaT else str(value)
