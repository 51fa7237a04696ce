import os
import shutil
from urllib.parse import urlsplit

import pytest
from dashboard import Server
from playwright.sync_api import expect, sync_playwright

PATIENCE = int(os.environ.get("BROWSER_PATIENCE", "240")) * 1000
expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium") or shutil.which("google-chrome"))


@pytest.fixture
def server(home, tmp_path):
    with Server(tmp_path) as started:
        yield started
    assert "Traceback" not in started.log.read_text()


@pytest.fixture
def page(browser, server):
    """A page that may reach nothing but the server, and must not try."""
    outside = []

    def refuse(route):
        outside.append(route.request.url)
        route.abort()

    context = browser.new_context(viewport={"width": 1280, "height": 800}, base_url=server.url)
    context.set_default_timeout(PATIENCE)
    context.route(lambda url: urlsplit(url).hostname != "127.0.0.1", refuse)
    yield context.new_page()
    context.close()
    assert outside == []
