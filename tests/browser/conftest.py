import shutil

import pytest
from dashboard import PATIENCE, Server, visiting
from playwright.sync_api import expect, sync_playwright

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
    with visiting(browser, server) as opened:
        yield opened
