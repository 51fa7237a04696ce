"""Start the dashboard, and use it as a person would."""

import os
import re
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from urllib.parse import urlsplit

from playwright.sync_api import TimeoutError as PlaywrightTimeout
from playwright.sync_api import expect

PATIENCE = int(os.environ.get("BROWSER_PATIENCE", "240")) * 1000


class Server:
    def __init__(self, folder, environment=None, before=None):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.folder, self.environment, self.before = folder, environment or {}, before
        self.url, self.log = f"http://127.0.0.1:{self.port}", folder / "server.log"

    def __enter__(self):
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                [sys.executable, "-m", "netemb", "--port", str(self.port)],
                cwd=self.folder,
                env=os.environ | {"STREAMLIT_SERVER_HEADLESS": "true"} | self.environment,
                stdout=log,
                stderr=log,
                preexec_fn=self.before,
            )
        while self.process.poll() is None:
            with socket.socket() as client:
                if client.connect_ex(("127.0.0.1", self.port)) == 0:
                    return self
            time.sleep(0.1)
        raise AssertionError(self.log.read_text())

    def __exit__(self, *_):
        self.process.terminate()
        self.process.wait(60)

    def restart(self):
        self.__exit__()
        self.__enter__()


@contextmanager
def visiting(browser, server):
    """A page that must ask for nothing but the server, and raise no error."""
    asked, errors = [], []
    with browser.new_context(viewport={"width": 1280, "height": 800}, base_url=server.url) as context:
        context.set_default_timeout(PATIENCE)
        context.on("request", lambda request: asked.append(urlsplit(request.url)))
        context.on("weberror", lambda found: errors.append(found.error.stack))
        yield context.new_page()
    assert [url for url in asked if url.scheme in ("http", "https") and url.hostname != "127.0.0.1"] == []
    assert [error for error in errors if "/component/netemb" in error] == []


def settle(page):
    """Wait until the script has stopped running and stays stopped."""
    for _ in range(2):
        page.wait_for_timeout(400)
        expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")


def go_to(page, title):
    page.get_by_test_id("stSidebar").get_by_role("link", name=title).click()
    expect(page.get_by_role("heading", name=title, exact=True)).to_be_visible()
    settle(page)


def choose(page, label, option):
    box = page.get_by_role("combobox", name=re.compile(f"^{re.escape(label)}"))
    box.click()
    box.fill(option)
    page.get_by_role("option", name=option).first.click()
    settle(page)


def press(page, label):
    """Press one button of a segmented control, open an expander, or flip a toggle."""
    page.get_by_test_id("stApp").get_by_text(label, exact=True).first.click()
    settle(page)


def type_into(page, label, value):
    box = page.get_by_label(label, exact=True).first
    box.fill(value)
    box.press("Enter")
    settle(page)


def plot(key):
    return f".st-key-{key} .js-plotly-plot"


def traces(page, key, when="true"):
    """What a chart holds, once the JavaScript condition `when` is true of its element, `chart`."""
    return page.wait_for_function(
        f"""selector => {{
            const chart = document.querySelector(selector);
            if (!chart?._fullData?.length || !({when})) return null;
            const list = values => values && Array.from(values);
            return chart._fullData.map(trace => ({{
                name: trace.name, type: trace.type, x: list(trace.x), y: list(trace.y),
                z: list(trace.z), nodes: list(trace.customdata),
                text: trace.text, colour: trace.marker?.color,
            }}));
        }}""",
        arg=plot(key),
    ).json_value()


def drawn_nodes(found):
    return sorted(node for trace in found for node in trace["nodes"] or [])


def live_map(page, key, when="true"):
    """What a live map shows, once it is at rest and the JavaScript condition `when` is true of it, `map`."""
    return page.wait_for_function(
        f"""key => {{
            const root = document.querySelector(`.st-key-${{key}} .live-map:not([data-busy])`);
            const map = root?.parentElement.liveMap;
            if (!map?.scene || !({when})) return null;
            const texts = name => map.chart.data.filter(trace => trace.name === name).flatMap(trace => trace.text);
            const lit = map.lit && map.codes.length < 1e5 ? [...map.codes.keys()].filter(node => map.isLit(node)) : [];
            return {{
                lit, focus: map.focus, names: texts("names"), captions: texts("captions"),
                drawn: map.panels.map(panel => panel.all.count),
                lit_counts: map.panels.map(panel => panel.lit?.count ?? 0),
                views: map.panels.map(panel => panel.shown), axis: map.chart.layout.xaxis.title?.text,
                legend: map.chart.data.filter(trace => trace.meta).map(trace => [trace.name, trace.visible]),
            }};
        }}""",
        arg=key,
    ).json_value()


def pixels(page, key, panel=0, nodes=None):
    """{node: (x, y)} in the window, for one panel of a live map."""
    found = page.locator(f".st-key-{key} .live-map").evaluate(
        """(root, [at, nodes]) => {
            const map = root.parentElement.liveMap, panel = map.panels[at], box = panel.canvas.getBoundingClientRect();
            return (nodes ?? [...map.codes.keys()]).map(node => [node, ...panel.pixelOf(node), box.left, box.top]);
        }""",
        [panel, nodes],
    )
    return {node: (left + x, top + y) for node, x, y, left, top in found}


def chart_pixels(page, key):
    """The same, for an ordinary chart whose points carry their nodes."""
    page.locator(plot(key)).scroll_into_view_if_needed()
    found = page.locator(plot(key)).evaluate(
        """chart => {
            const box = chart.getBoundingClientRect(), { xaxis: across, yaxis: up } = chart._fullLayout;
            return chart._fullData.filter(trace => trace.customdata).flatMap(trace =>
                Array.from(trace.customdata, (node, at) => [node,
                    box.left + across._offset + across.d2p(trace.x[at]), box.top + up._offset + up.d2p(trace.y[at])]));
        }"""
    )
    return {node: (x, y) for node, x, y in found}


def click_at(page, x, y):
    page.mouse.move(x - 1, y)
    page.mouse.move(x, y)
    page.wait_for_timeout(200)
    page.mouse.down()
    page.mouse.up()


def lasso(page, left, top, right, bottom):
    page.mouse.move(left, top)
    page.mouse.down()
    for corner in ((right, top), (right, bottom), (left, bottom), (left, top + 1)):
        page.mouse.move(*corner, steps=4)
    page.wait_for_timeout(200)
    page.mouse.up()


def cells(page, name):
    """The rows of one of our tables, from the grid's accessible copy."""
    rows = page.locator(f".st-key-table_{name} tbody tr")
    page.locator(f".st-key-table_{name}").wait_for()
    try:
        rows.first.wait_for(state="attached", timeout=15_000)
    except PlaywrightTimeout:
        # Under load the copy has been seen to stay empty. A new size makes the grid draw again.
        size = page.viewport_size
        for change in (20, 0):
            page.set_viewport_size(size | {"width": size["width"] + change})
            settle(page)
        rows.first.wait_for(state="attached")
    settle(page)
    return [row.locator("td").all_text_contents() for row in rows.all()]


def click_row(page, name, row):
    grid = page.locator(f".st-key-table_{name}").get_by_test_id("stDataFrame")
    grid.scroll_into_view_if_needed()
    box = grid.bounding_box()
    click_at(page, box["x"] + 30, box["y"] + 35 + 28 * row + 14)
    settle(page)


def download(page, button):
    with page.expect_download() as arriving:
        button.click()
    return arriving.value.path()
