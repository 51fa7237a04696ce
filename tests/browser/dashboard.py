"""Start the dashboard, and use it as a person would."""

import os
import re
import socket
import subprocess
import sys
import time

from playwright.sync_api import expect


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
            return chart._fullData.map((trace, at) => ({{
                name: trace.name, type: trace.type, axis: trace.xaxis, x: list(trace.x), y: list(trace.y),
                z: list(trace.z), nodes: list(trace.customdata), lit: list(chart.data[at].selectedpoints),
                text: trace.text, colour: trace.marker?.color,
            }}));
        }}""",
        arg=plot(key),
    ).json_value()


def axis_is(title):
    return f"chart._fullLayout.xaxis?.title.text === '{title}'"


def drawn_nodes(found, axis="x"):
    return sorted(node for trace in found if trace["axis"] == axis for node in trace["nodes"] or [])


def lit_nodes(found, axis):
    return {trace["nodes"][at] for trace in found if trace["axis"] == axis for at in trace["lit"] or []}


def pixels(page, key, axis=""):
    """{node: (x, y)} in the window, for one panel of a chart."""
    page.locator(plot(key)).scroll_into_view_if_needed()
    found = page.locator(plot(key)).evaluate(
        """(chart, axis) => {
            const box = chart.getBoundingClientRect();
            const across = chart._fullLayout['xaxis' + axis], up = chart._fullLayout['yaxis' + axis];
            return chart._fullData.filter(trace => trace.xaxis === 'x' + axis && trace.customdata).flatMap(trace =>
                Array.from(trace.customdata, (node, at) => [node,
                    box.left + across._offset + across.d2p(trace.x[at]), box.top + up._offset + up.d2p(trace.y[at])]));
        }""",
        axis,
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
