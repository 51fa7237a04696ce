import re

import pandas as pd
import pytest
from dashboard import cells, chart_pixels, choose, click_at, click_row, download, press, settle, traces, type_into
from playwright.sync_api import expect

import netemb
from netemb.core.digits import apart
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
    supposed = stored.what_if(name, {strongest: None})
    before, after = apart(trace.classes.proba[1], supposed.classes.proba[1])
    assert before != after
    expect(page.locator(".st-key-what_if")).to_contain_text(f"from {before} to {after}")
    expect(page.locator(".st-key-trace")).to_contain_text(supposed.sentence())
    assert cells(page, "sources")[0][0] == supposed.sources.node[0] != strongest
    expect(page.locator(".st-key-what_if")).to_contain_text("held fixed")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".st-key-trace")).to_contain_text(trace.sentence())
    settle(page)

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
    page.get_by_role("textbox", name="Known nodes").fill("Suspects\n0\n1\nnobody")
    page.get_by_role("button", name="Predict and explain").click()
    expect(page.get_by_text("No node has these names: 'nobody'")).to_be_visible()
    expect(page.get_by_text("Read as 2 nodes in 1 class")).to_be_visible()
    press(page, "Leave them out")
    page.get_by_role("button", name="Predict and explain").click()
    expect(page.locator(".st-key-trace")).to_contain_text("a ranking, not a probability")
    influence = [float(row[1]) for row in cells(page, "predictions")]
    assert influence == sorted(influence, reverse=True)

    page.reload()
    page.get_by_text("Choose others").click()
    expect(page.get_by_role("textbox", name="Known nodes")).to_have_value("node,class\n0,flagged\n1,flagged")
    page.get_by_role("textbox", name="Known nodes").fill("31\n32")
    page.get_by_role("button", name="Predict and explain").click()
    expect(page.get_by_role("combobox", name="Run")).to_have_value(re.compile("with 31"))
    click_row(page, "predictions", 1)
    table = pd.read_csv(
        download(page, page.locator(".st-key-table_predictions").get_by_role("button", name="CSV").last)
    )
    assert set(range(34)) - set(table.node) == {31, 32}


def test_review_two_cases_run_again_and_take_a_report(page):
    run = netemb.train("calls", "influence", known=0.1, rounds=0)
    run.save()
    page.goto(f"/Influence?run={run.id}")
    first, second = (row[0] for row in cells(page, "predictions")[:2])
    assert [row[0] for row in cells(page, "self-check")][:2] == ["Average precision (fraud)", "ROC-AUC"]
    type_into(page, "Base rate, %", "2")
    type_into(page, "Cases to review", "50")
    expect(page.locator(".st-key-review")).to_contain_text(str(run.review(50, 0.02)))

    report = page.context.new_page()
    report.set_content(download(page, page.get_by_role("button", name="Case report")).read_text("utf-8"))
    expect(report.locator(".verdict")).to_have_text(run.explain(first).sentence())
    report.close()

    page.get_by_role("button", name="Confirm as fraud").click()
    settle(page)
    click_row(page, "predictions", 1)
    page.get_by_role("button", name="Clear as honest").click()
    expect(page).to_have_url(re.compile(f"marks=.*{second}"))
    page.reload()
    page.get_by_role("button", name="Run again with 2 more labels").click()
    expect(page.get_by_text("122 of 1,200 labels are known")).to_be_visible()
    expect(page.locator(".st-key-trace")).to_contain_text("Known to be honest")
    assert Store().records()[0].spec.split.added == tuple(sorted([(first, "fraud"), (second, "honest")]))
