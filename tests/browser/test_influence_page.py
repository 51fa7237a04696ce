import re

import pandas as pd
import pytest
from dashboard import cells, chart_pixels, choose, click_at, click_row, download, press, settle, traces
from playwright.sync_api import expect

import netemb
from netemb.runs.predictions import explainer
from netemb.runs.store import Store


def test_pick_a_prediction_read_its_trace_follow_an_influencer_and_ask_what_if(page):
    network = netemb.load("calls")
    page.goto("/Influence")
    page.get_by_role("button", name="Predict and explain").click()
    name = cells(page, "predictions")[3][0]
    click_row(page, "predictions", 3)
    stored = explainer(Store().result(Store().records()[0].id), network)
    trace = stored.explain(name)
    expect(page.locator(".st-key-trace")).to_contain_text(trace.sentence())
    drawn = traces(page, "trace_graph")
    assert {network.names[node] for node in drawn[-1]["nodes"]} == {name, *trace.paths["from"]}
    assert {arrow["name"] for arrow in drawn} >= set(trace.paths.relation)
    assert sum(traces(page, "for_and_against")[0]["x"]) == pytest.approx(1)

    strongest = trace.sources.node[0]
    choose(page, "These sources", strongest)
    page.keyboard.press("Escape")
    fraud = [found.classes.proba[1] for found in (trace, stored.what_if(name, {strongest: None}))]
    expect(page.locator(".st-key-what_if")).to_contain_text(f"from {fraud[0]:.2f} to {fraud[1]:.2f}")
    expect(page.locator(".st-key-what_if")).to_contain_text("held fixed")

    click_at(page, *chart_pixels(page, "trace_graph")[network.index(strongest)])
    expect(page.locator(".st-key-trace")).to_contain_text("its trace is itself")
    expect(page).to_have_url(re.compile(f"node={strongest}"))
    assert cells(page, "influenced")[0][0] == stored.influenced_by(strongest).node[0]
    click_row(page, "predictions", 3)
    expect(page.locator(".st-key-trace")).to_contain_text(trace.sentence())


def test_a_pasted_list_names_its_misses_and_then_gives_a_ranking(page):
    page.goto("/Influence?network=karate")
    settle(page)
    press(page, "A pasted list")
    page.get_by_role("textbox", name="Known nodes").fill("0\n1\nnobody")
    page.get_by_role("button", name="Predict and explain").click()
    expect(page.get_by_text("No node has these names: 'nobody'")).to_be_visible()
    page.get_by_role("textbox", name="Known nodes").fill("0\n1\n2")
    page.get_by_role("button", name="Predict and explain").click()
    expect(page.locator(".st-key-trace")).to_contain_text("a ranking, not a probability")
    influence = [float(row[1]) for row in cells(page, "predictions")]
    assert influence == sorted(influence, reverse=True)

    page.get_by_text("Choose others").click()
    page.get_by_role("textbox", name="Known nodes").fill("31\n32\n33")
    page.get_by_role("button", name="Predict and explain").click()
    expect(page.get_by_role("combobox", name="Run")).to_have_value(re.compile("with 31"))
    click_row(page, "predictions", 1)
    table = pd.read_csv(
        download(page, page.locator(".st-key-table_predictions").get_by_role("button", name="CSV").last)
    )
    assert set(range(34)) - set(table.node) == {31, 32, 33}
