import pandas as pd
from dashboard import choose, download, settle, type_into
from playwright.sync_api import expect

import netemb
from netemb.runs.store import Store


def test_a_grid_fills_its_table_downloads_and_can_be_cancelled(page):
    page.goto("/Benchmark?networks=karate&rivals=SVD&rivals=LINE")
    type_into(page, "Seeds", "1")
    page.get_by_role("button", name="Run", exact=False).first.click()
    expect(page.get_by_text("2 of 2 cells are stored")).to_be_visible()
    accuracy = f"{100 * netemb.train('karate', 'svd').scores['linear_accuracy'].value:.1f}"
    expect(page.locator(".board tr", has_text="SVD").locator("td")).to_have_text(accuracy)
    settle(page)
    assert accuracy in download(page, page.get_by_role("link", name="LaTeX")).read_text()

    choose(page, "Models", "SDNE")
    page.keyboard.press("Escape")
    type_into(page, "Seeds", "100")
    page.get_by_role("button", name="Run", exact=False).first.click()
    cancel = page.get_by_role("button", name="Cancel")
    expect(cancel).to_be_visible()
    expect(page.get_by_text("press Run for the rest")).to_have_count(0)
    for _ in range(3):
        # By keyboard, as the growing table can move the link from under a click.
        with page.expect_download() as arriving:
            page.get_by_role("link", name="CSV").press("Enter")
        table = pd.read_csv(arriving.value.path())
        assert (table.score[0], table.unit[0], table.status[2][:10]) == ("Linear accuracy", "per cent", "incomplete")
        page.wait_for_timeout(500)
    cancel.click()
    expect(cancel).to_have_count(0)
    expect(page.get_by_text("press Run for the rest")).to_be_visible()
    settle(page)
    assert "incomplete" in download(page, page.get_by_role("link", name="Every seed")).read_text()
    assert 2 <= len(Store().records()) < 300

    choose(page, "Grid", "Table 4")
    expect(page.locator(".board tr", has_text="TLSC").locator("td.published").first).to_have_text("13.16")
