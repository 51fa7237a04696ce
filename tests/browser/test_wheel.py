import socket
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from dashboard import Server, live_map, visiting
from playwright.sync_api import expect


def test_a_wheel_trains_and_serves_from_another_folder_on_loopback_only(tmp_path, browser):
    project = Path(__file__).parents[2]
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=project, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    (tmp_path / "site/netemb/_app/pages/Compare.py").write_text("import streamlit\nstreamlit.title('From the wheel')")
    installed = {"PYTHONPATH": str(tmp_path / "site")}

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", installed["PYTHONPATH"])
        subprocess.run([sys.executable, "-m", "netemb", "train", "karate", "--out", "out"], cwd=tmp_path, check=True)
    assert (tmp_path / "out/embedding.csv").exists()
    with Server(tmp_path, installed) as server, visiting(browser, server) as page:
        page.goto("/Explore?network=karate")
        expect(page.get_by_text("all 34 nodes are drawn")).to_be_visible()
        assert live_map(page, "explore_map")["drawn"] == [34, 34]
        page.get_by_role("link", name="Compare").click()
        expect(page.get_by_text("From the wheel")).to_be_visible()
        # A server on every interface would answer at this other loopback address too.
        with pytest.raises(OSError, match=r"refused|timed out"):
            socket.create_connection(("127.0.0.2", server.port), timeout=2)
