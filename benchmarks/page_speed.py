"""In a real browser: the wait for the first picture with empty caches, and for each answer on facebook.

An answer is also given as a ratio to plotly redrawing the same figure in the same page, which no server can beat.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

from playwright.sync_api import Page, expect, sync_playwright

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "browser"))
import dashboard as use

MAP = use.plot("explore_map")


def first_picture(page: Page, folder: Path) -> None:
    empty = {name: str(folder / name) for name in ("NETEMB_HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR")}
    with use.Server(folder, empty) as server:
        page.goto(server.url)
        button = page.get_by_role("button", name="Train")
        button.wait_for()
        start = time.perf_counter()
        button.click()
        page.locator(".js-plotly-plot .point").first.wait_for()
        print(f"From the click to the first picture: {time.perf_counter() - start:.1f} s")
        page.get_by_text("Trained in").nth(2).wait_for()
        print(f"To three scored runs: {time.perf_counter() - start:.1f} s")


def answer(page: Page, act: Callable[[], object]) -> float:
    """Seconds from the end of the act until a new map has been drawn."""
    use.settle(page)
    page.locator(MAP).evaluate("chart => { chart._fullLayout.meta = chart.layout.meta = 'old' }")
    act()
    start = time.perf_counter()
    page.wait_for_function(
        "key => { const chart = document.querySelector(key); return chart?._fullData && chart.layout.meta !== 'old' }",
        arg=MAP,
    )
    page.evaluate("() => new Promise(requestAnimationFrame)")
    return time.perf_counter() - start


def interactions(page: Page, folder: Path) -> None:
    home = {"NETEMB_HOME": str(folder / "facebook")}
    subprocess.run([sys.executable, "-m", "netemb", "train", "facebook"], env=os.environ | home, check=True)
    with use.Server(folder, home) as server:
        page.goto(f"{server.url}/Explore?network=facebook")
        page.wait_for_function(f"document.querySelector('{MAP}')?._fullLayout?.xaxis2")
        expect(page.get_by_role("button", name="Cancel")).to_have_count(0, timeout=300_000)
        use.settle(page)
        places = use.pixels(page, "explore_map")

        def colour(name: str) -> None:
            page.get_by_role("combobox", name="Colour by").click()
            page.get_by_role("option", name=name, exact=True).click()

        def lasso(node: int) -> None:
            x, y = places[node]
            use.lasso(page, x - 25, y - 25, x + 25, y + 25)

        seconds = {"click": [answer(page, partial(use.click_at, page, *places[node])) for node in (5, 500, 5000)]}
        use.press(page, "Lasso")
        seconds["lasso"] = [answer(page, partial(lasso, node)) for node in (7, 700, 7000)]
        seconds["colour"] = [answer(page, partial(colour, name)) for name in ("Degree", "Cluster", "Class")]
        start = time.perf_counter()
        page.locator(MAP).evaluate("chart => Plotly.newPlot(chart, chart.data, chart.layout).then(() => 0)")
        redraw = time.perf_counter() - start
        for name, values in seconds.items():
            print(f"{name}: {median(values):.2f} s, {median(values) / redraw:.1f} times a bare redraw's {redraw:.2f} s")


with sync_playwright() as playwright, tempfile.TemporaryDirectory() as name:
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    for part in (first_picture, interactions):
        with browser.new_page(viewport={"width": 1280, "height": 800}) as tab:
            tab.set_default_timeout(300_000)
            part(tab, Path(name))
