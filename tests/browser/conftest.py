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
    """It finds no host but loopback."""
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=shutil.which("chromium") or shutil.which("google-chrome"),
            args=["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"],
        )


@pytest.fixture(scope="session")
def shared(tmp_path_factory):
    """One server for many tests, as it takes longer to start than most take to run."""
    folder = tmp_path_factory.mktemp("server")
    with Server(folder, {"NETEMB_HOME": str(folder / "home")}) as started:
        yield started


@pytest.fixture
def server(shared, request, monkeypatch):
    """With an empty home. It starts afresh after a test that stopped it, failed, or left it a cancelled job."""
    monkeypatch.setenv("NETEMB_HOME", shared.environment["NETEMB_HOME"])
    shutil.rmtree(shared.environment["NETEMB_HOME"], ignore_errors=True)
    failures, seen = request.session.testsfailed, len(shared.log.read_text())
    yield shared
    said = shared.log.read_text()[seen:]
    if shared.process.poll() is not None or request.session.testsfailed > failures or "cancel" in request.node.name:
        shared.restart()
    assert "Traceback" not in said


@pytest.fixture
def page(browser, server):
    """A page that must ask for nothing but the server, and raise no error."""
    asked, errors = [], []
    context = browser.new_context(viewport={"width": 1280, "height": 800}, base_url=server.url)
    context.set_default_timeout(PATIENCE)
    context.on("request", lambda request: asked.append(urlsplit(request.url)))
    context.on("weberror", lambda found: errors.append(found.error.stack))
    yield context.new_page()
    context.close()
    assert [url for url in asked if url.scheme in ("http", "https") and url.hostname != "127.0.0.1"] == []
    assert [error for error in errors if "/component/netemb" in error] == []
