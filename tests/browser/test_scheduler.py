"""Train and Benchmark against a real scheduler on loopback."""

import time

from dashboard import go_to, live_map, press, settle, type_into
from distributed import Client
from playwright.sync_api import expect

from netemb.runs.store import Store


def test_a_run_and_a_grid_go_to_the_workers_and_a_cancel_stops_the_run_there(page, cluster):
    address = cluster[0]
    with Client(address, set_as_default=False) as client:

        def tasks(count):
            return sum(client.run(lambda dask_worker: getattr(dask_worker.state, count)).values())

        page.goto("/?network=karate&models=netvae&settings=netvae.steps=1000000")
        settle(page)
        press(page, "Settings")
        type_into(page, "Scheduler address", address)
        page.get_by_role("button", name="Train").click()
        expect(page.locator(".sketch .legend")).to_contain_text("structure")
        assert (live_map(page, "live_netvae")["drawn"], tasks("executing_count")) == ([34], 1)
        page.get_by_role("button", name="Cancel").click()
        deadline = time.monotonic() + 30
        while tasks("executing_count") and time.monotonic() < deadline:
            time.sleep(0.2)
        assert (tasks("executing_count"), Store().records()) == (0, [])

        type_into(page, "Steps", "5")
        page.get_by_role("button", name="Train").click()
        expect(page.get_by_text("Trained in")).to_be_visible()
        assert tasks("executed_count") == 2

        go_to(page, "Benchmark")
        press(page, "Run on a GPU or a Dask cluster")
        expect(page.get_by_label("Scheduler address", exact=True).first).to_have_value(address)
        page.get_by_role("button", name="Remove scipy-modules").click()
        type_into(page, "Seeds", "1")
        page.get_by_role("button", name="Run", exact=False).first.click()
        expect(page.get_by_text("3 of 3 cells are stored")).to_be_visible()
        assert tasks("executed_count") >= 5
