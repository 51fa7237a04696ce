"""In a real browser: one server's memory over fifty runs, and how soon Ctrl-C ends it in the middle of another."""

import shutil
import signal
import sys
import tempfile
import time
from pathlib import Path

import psutil
from playwright.sync_api import expect, sync_playwright

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "browser"))
import dashboard as use

with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
    page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
    expect.set_options(timeout=300_000)
    with use.Server(Path(folder), {"NETEMB_HOME": folder}) as server:
        page.goto(f"{server.url}/?network=planted&models=NetVAE")
        use.press(page, "Settings")
        resident = {}
        for seed in range(1, 51):
            use.type_into(page, "Seed", str(seed))
            page.get_by_role("button", name="Train").click()
            expect(page.locator(".st-key-card_netvae")).to_contain_text(f"with seed {seed}")
            resident[seed] = psutil.Process(server.process.pid).memory_info().rss // 10**6
        print({runs: f"{resident[runs]} MB" for runs in range(10, 51, 10)})
        print(f"After fifty runs, {resident[50] / resident[20]:.2f} times the memory after twenty")

        page.goto(f"{server.url}/Influence?network=planted:100k")
        page.get_by_role("button", name="Predict and explain").click()
        expect(page.get_by_text("Training: ")).to_be_visible()
        start = time.perf_counter()
        server.process.send_signal(signal.SIGINT)
        print(f"Ctrl-C: exit status {server.process.wait()} after {time.perf_counter() - start:.1f} s")
