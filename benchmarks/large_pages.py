"""In a real browser: the wait for each answer at a million nodes, and as a ratio to the same at 100,000.

Give it the folder that `benchmarks/scale.py --home FOLDER` filled.
"""

import shutil
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np
from playwright.sync_api import Page, expect, sync_playwright

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "browser"))
import dashboard as use

from netemb.runs.store import Store

STORE = Store(Path(sys.argv[1]))
# For each page, the model whose run it shows, and the table that a search changes.
ANSWERS = {"Explore": ("netvae", ".st-key-table_neighbours"), "Influence": ("influence", ".st-key-table_sources")}
CHANGED = "([row, before]) => (document.querySelector(row)?.textContent ?? before) !== before"


def waits(page: Page, url: str, view: str, network: str) -> tuple[float, float]:
    """Seconds to open the page, and the median from a search to the node's table."""
    model, table = ANSWERS[view]
    record = next(found for found in STORE.records() if (found.source.name, found.spec.model) == (network, model))
    unknown = np.flatnonzero(STORE.result(record.id).predictions.seen < 0) if model == "influence" else range(9999)
    start = time.perf_counter()
    page.goto(f"{url}/{view}?network={network}&run={record.id}&node={unknown[0]}")
    page.locator(f"{table} tbody tr").first.wait_for(state="attached")
    opening, seconds = time.perf_counter() - start, []
    use.settle(page)
    expect(page.get_by_role("button", name="Cancel")).to_have_count(0, timeout=600_000)
    for node in unknown[-5:]:
        use.settle(page)
        page.wait_for_timeout(2000)
        before = page.locator(f"{table} tbody tr").first.text_content() or ""
        page.get_by_label("Search by name", exact=True).fill(str(node))
        start = time.perf_counter()
        page.keyboard.press("Enter")
        page.wait_for_function(CHANGED, arg=[f"{table} tbody tr", before])
        seconds.append(time.perf_counter() - start)
    return opening, median(seconds)


with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
    tab = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
    tab.set_default_timeout(600_000)
    expect.set_options(timeout=600_000)
    with use.Server(Path(folder), {"NETEMB_HOME": sys.argv[1]}) as server:
        for view in ANSWERS:
            (_, smaller), (opening, larger) = (
                waits(tab, server.url, view, name) for name in ("planted:100k", "planted:1m")
            )
            print(
                f"{view}: opens in {opening:.0f} s; a search takes {larger:.1f} s, {larger / smaller:.1f} times as long"
            )
