"""In a real browser: the wait for the first picture with empty caches, and for each answer on Explore.

python benchmarks/page_speed.py [--home FOLDER] [NETWORK ...]
By default it takes facebook and planted:1m. A home keeps the runs for next time.
A gesture's times start at its last event. The map has responded at the first frame after it is painted. The page is
at rest at the first frame after its last visible change. Each is the median of five.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

import psutil
from playwright.sync_api import Page, sync_playwright

from netemb.runs.store import Store

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "browser"))
import dashboard as use

WATCH = """() => {
    window.times = {};
    const atFrame = name => requestAnimationFrame(() => setTimeout(() => (times[name] = performance.now())));
    for (const type of ["pointerup", "wheel", "keydown"]) {
        addEventListener(type, event => (window.times = { start: event.timeStamp }), true);
    }
    new MutationObserver(changes => {
        if (!times.painted && changes.some(change => change.target.matches?.(".live-map canvas"))) {
            times.painted = true;
            atFrame("response");
        }
        times.changed = performance.now();
        // A table keeps an unseen copy for screen readers inside its canvas, which it fills a little later.
        const isUnseen = ({ type, target }) => (type == "childList" ? target : target.parentElement)?.closest("canvas");
        if (!changes.every(isUnseen)) atFrame("rest");
    }).observe(document.body, { subtree: true, childList: true, attributes: true, characterData: true });
}"""
QUIET = """() => times.rest && performance.now() - times.changed > 1500 && !document.querySelector("[data-busy]")
    && document.querySelector("[data-test-script-state=notRunning]") && times"""


def first_picture(page: Page, folder: Path) -> None:
    empty = {name: str(folder / name) for name in ("NETEMB_HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR")}
    with use.Server(folder, empty) as server:
        page.goto(server.url)
        button = page.get_by_role("button", name="Train")
        button.wait_for()
        start = time.perf_counter()
        button.click()
        page.wait_for_function("document.querySelector('.live-map')?.parentElement.liveMap.listening", polling=50)
        print(f"From the click to the first picture: {time.perf_counter() - start:.1f} s")
        page.get_by_text("Trained in").nth(2).wait_for()
        print(f"To three scored runs: {time.perf_counter() - start:.1f} s")


def gestures(page: Page) -> dict[str, Callable[[int], object]]:
    spots = use.pixels(page, "explore_map", nodes=[5, 500, 5000, 7000, 9000])
    x, y = zip(*spots.values(), strict=True)

    def colour(turn: int) -> None:
        page.get_by_role("combobox", name="Colour by").click()
        page.get_by_role(
            "option", name=["Degree", "Community", "Module", "Uncertainty", "Class"][turn], exact=True
        ).click()

    def search(turn: int) -> None:
        page.get_by_label("Search by name", exact=True).fill(str(1234 + turn))
        page.keyboard.press("Enter")

    def zoom(turn: int) -> None:
        page.mouse.move(x[turn], y[turn])
        page.mouse.wheel(0, -100)

    return {
        "click": lambda turn: use.click_at(page, x[turn], y[turn]),
        "lasso": lambda turn: use.lasso(page, x[turn] - 25, y[turn] - 25, x[turn] + 25, y[turn] + 25),
        "search": search,
        "colour": colour,
        "zoom": zoom,
    }


def report(page: Page, network: str, acts: dict[str, Callable[[int], object]]) -> None:
    page.evaluate(WATCH)
    for name, act in acts.items():
        found = []
        for turn in range(5):
            act(turn)
            found.append(page.wait_for_function(QUIET, polling=300).json_value())
        response, rest = (
            median(times.get(end, times["rest"]) - times["start"] for times in found) / 1000
            for end in ("response", "rest")
        )
        print(
            f"{network}, {name}: the map responds in {response:.2f} s, and the page is at rest in {rest:.2f} s",
            flush=True,
        )


def interactions(page: Page, folder: Path, home: str, network: str) -> None:
    environment = {"NETEMB_HOME": home}
    if not any(record.source.name == network for record in Store(Path(home)).records()):
        subprocess.run([sys.executable, "-m", "netemb", "train", network], env=os.environ | environment, check=True)
    with use.Server(folder, environment) as server:
        page.goto(f"{server.url}/Explore?network={network}&layout=True")
        use.live_map(page, "explore_map", "map.panels.length == 2 && map.panels[0].id.endsWith('UMAP')")
        # UMAP may still be compiling for later.
        while any(helper.cpu_percent(0.5) > 5 for helper in psutil.Process(server.process.pid).children()):
            pass
        use.settle(page)
        report(page, network, gestures(page))


def main(arguments: list[str]) -> None:
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as name:
        home, networks = (arguments[1], arguments[2:]) if arguments[:1] == ["--home"] else (name, arguments)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1280, "height": 800})
        page.set_default_timeout(600_000)
        if not networks:
            first_picture(page, Path(name))
        for network in networks or ["facebook", "planted:1m"]:
            interactions(page, Path(name), home, network)


if __name__ == "__main__":
    main(sys.argv[1:])
