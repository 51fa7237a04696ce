"""Faults in a running server. The fixtures check that none shows a traceback."""

import signal
import subprocess
import sys

import faults
import psutil
import pytest
from dashboard import Server, cells, choose, go_to, live_map, press, settle, type_into, visiting
from playwright.sync_api import expect

import netemb
from netemb.runs.store import Store


def set_up_training(page, steps, seed=0):
    page.goto("/?network=karate&models=NetVAE")
    settle(page)
    press(page, "Settings")
    type_into(page, "Steps", str(steps))
    type_into(page, "Seed", str(seed))


def train(page):
    page.get_by_role("button", name="Train").click()


def test_two_tabs_and_the_command_train_at_once(page):
    tabs = [page, page.context.new_page()]
    for seed, tab in enumerate(tabs):
        set_up_training(tab, 500, seed)
    grid = "benchmark --networks karate --models svd --seeds 30"
    command = subprocess.Popen([sys.executable, "-m", "netemb", *grid.split()], stdout=subprocess.DEVNULL)
    for tab in tabs:
        train(tab)
    for seed, tab in enumerate(tabs):
        expect(tab.locator(".st-key-card_netvae")).to_contain_text(f"with seed {seed}")
    assert command.wait(240) == 0
    runs = [netemb.open_run(record.id) for record in Store().records()]
    assert (len(runs), Store().unreadable()) == (32, [])
    go_to(page, "Runs")
    expect(page.get_by_text("32 stored")).to_be_visible()


def test_a_run_is_deleted_while_another_tab_shows_it(page):
    kept, doomed = (netemb.train("karate", seed=seed, steps=2) for seed in (0, 1))
    for run in (kept, doomed):
        run.save()
    page.goto(f"/Explore?network=karate&projection=PCA&run={doomed.id}")
    live_map(page, "explore_map")
    other = page.context.new_page()
    other.goto(f"/Runs?run={doomed.id}")
    other.get_by_role("button", name="Delete").click()
    expect(other.get_by_text(f"Delete the run {doomed.id}: NetVAE (steps=2), seed 1, on karate?")).to_be_visible()
    other.get_by_role("button", name="Yes, delete").click()
    expect(other.get_by_text("1 stored")).to_be_visible()

    type_into(page, "Search by name", "33")
    expect(page.get_by_text(f"The run {doomed.id} is not stored")).to_be_visible()
    expect(page.locator(".live-map")).to_have_count(0)
    choose(page, "Run", "NetVAE")
    assert len(cells(page, "neighbours")) == 10
    assert f"run={kept.id}" in page.url


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_server_stopped_while_training_ends_whole_and_keeps_its_runs(stop, page, server):
    earlier = netemb.train("karate", steps=2)
    earlier.save()
    set_up_training(page, 1_000_000)
    train(page)
    expect(page.locator(".sketch")).to_be_visible()
    helpers = psutil.Process(server.process.pid).children()
    server.process.send_signal(stop)
    # The training would take hours, so any end at all is the signal's doing.
    assert server.process.wait(60) == (0 if stop == signal.SIGINT else -stop)
    assert [helper for helper in psutil.wait_procs(helpers, 240)[1] if helper.status() != psutil.STATUS_ZOMBIE] == []
    assert [record.id for record in Store().records()] == [earlier.id]


def test_a_run_outlives_a_read_only_home_and_is_saved_later(browser, home, tmp_path):
    home.mkdir(0o555)
    with Server(tmp_path, before=faults.heed_permissions) as server, visiting(browser, server) as page:
        set_up_training(page, 5)
        train(page)
        expect(page.get_by_test_id("stSidebar")).to_contain_text("Permission denied")
        go_to(page, "Explore")
        live_map(page, "explore_map")
        home.chmod(0o755)
        page.get_by_role("button", name="Save again").click()
        expect(page.get_by_text("Permission denied")).to_have_count(0)
    assert len(Store().records()) == 1
    assert "Traceback" not in server.log.read_text()
