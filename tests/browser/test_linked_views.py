import numpy as np
import pandas as pd
import pytest
from command import netemb_command
from dashboard import (
    cells,
    chart_pixels,
    choose,
    click_at,
    click_row,
    download,
    drawn_nodes,
    go_to,
    lasso,
    live_map,
    pixels,
    press,
    settle,
    traces,
    type_into,
)
from playwright.sync_api import expect

import netemb
from netemb.runs.store import Store


def loneliest(places):
    """The node furthest from any other, so that a click cannot miss."""
    nodes, points = list(places), np.array(list(places.values()))
    return nodes[np.sort(np.linalg.norm(points[:, None] - points, axis=2), axis=1)[:, 1].argmax()]


def test_explore_shares_one_selection_by_click_row_and_lasso(page, karate):
    page.goto("/Explore?network=karate&projection=PCA")
    page.get_by_role("button", name="Train NetVAE").click()
    live_map(page, "explore_map")
    settle(page)

    places = pixels(page, "explore_map", panel=1)
    node = loneliest(places)
    click_at(page, *places[node])
    near = [int(row[0]) for row in cells(page, "neighbours")]
    found = live_map(page, "explore_map")
    assert (set(found["lit"]), found["lit_counts"], found["focus"]) == ({node, *near}, [11, 11], node)
    table = page.locator(".st-key-table_neighbours").bounding_box()
    assert table["y"] + table["height"] < 800
    press(page, "Ego network")
    assert drawn_nodes(traces(page, "ego")) == sorted([node, *karate.neighbours(node)])
    press(page, "Missing links")
    assert not {int(row[0]) for row in cells(page, "missing-links")} & {node, *karate.neighbours(node)}
    press(page, "Nearest neighbours")

    click_row(page, "neighbours", 2)
    name = page.locator(".st-key-selection .name")
    expect(name).to_have_text(str(near[2]))
    page.reload()
    expect(name).to_have_text(str(near[2]))

    live_map(page, "explore_map")
    places = pixels(page, "explore_map")
    xs, ys = (sorted(values) for values in zip(*places.values(), strict=True))
    edge = max(zip(np.diff(xs[5:-5]), xs[5:], strict=False))
    edge = edge[1] + edge[0] / 2
    lasso(page, xs[0] - 8, ys[0] - 8, edge, ys[-1] + 8)
    group = {node for node, (x, _) in places.items() if x < edge}
    expect(name).to_contain_text(f"{len(group)} nodes selected")
    settle(page)
    assert set(live_map(page, "explore_map")["lit"]) == group >= {int(row[0]) for row in cells(page, "members")}
    for label, count in enumerate(np.bincount(karate.labels[list(group)])):
        assert not count or f"{karate.classes[label]} {count}" in page.locator(".st-key-selection .legend").inner_text()
    button = page.locator(".st-key-table_members").get_by_role("button", name="CSV").last
    assert set(pd.read_csv(download(page, button))["Node"]) == group

    expect(page.locator(".st-key-block_matrix")).to_have_count(0)
    press(page, "The block matrix, and each module's classes")
    choose(page, "Colour by", "Degree")
    press(page, "3-D")
    solid = traces(page, "explore_map", "chart._fullLayout.scene")
    assert (solid[1]["type"], set(solid[1]["nodes"]), drawn_nodes(solid)) == ("scatter3d", group, list(range(34)))
    sizes = np.bincount(Store().result(Store().records()[0].id).outputs.communities.members)
    assert len(traces(page, "block_matrix")[0]["z"]) == np.count_nonzero(sizes)
    assert len(Store().records()) == 1


def test_communities_are_made_finer_and_chosen_from_their_list(page):
    run = netemb.train("karate", "netvae-plus")
    run.save()
    page.goto("/Explore?network=karate&projection=PCA")
    page.get_by_role("button", name="Finer").click()
    members = run.regroup("finer")
    found = live_map(page, "explore_map", "map.scene.title === 'Community'")
    assert (len(found["legend"]), f"communities={members.max() + 1}" in page.url) == (members.max() + 1, True)
    assert [row[1] for row in cells(page, "community-list")] == run.community_table("finer").name.tolist()
    click_row(page, "community-list", 1)
    assert live_map(page, "explore_map", "map.lit")["lit"] == np.flatnonzero(members == 1).tolist()


def test_compare_trains_what_it_lacks_and_gives_a_verdict(page):
    netemb_command("train", "karate", "--model", "ovae", "--seed", 1)
    page.goto("/Compare?network=karate&projection=PCA")
    page.get_by_role("button", name="Train the 5 missing runs").click()
    expect(page.locator(".st-key-verdict")).to_contain_text("From 3 seeds each")
    values = [record.scores["nmi"].value for record in Store().records() if record.spec.model == "ovae"]
    row = next(row for row in cells(page, "scores") if row[0] == "NMI, true count")
    assert row[2] == f"{np.mean(values) * 100:.1f} ± {np.std(values, ddof=1) * 100:.1f}"
    assert [sum(trace["y"]) for trace in traces(page, "disagreement")] == pytest.approx([1, 1, 1])

    type_into(page, "Search by name", "33")
    found = live_map(page, "compare_map", "map.focus === 33")
    assert set(found["lit"]) > {33, *(int(row[0]) for row in cells(page, "neighbours")[:9])}
    assert found["lit_counts"] == [len(found["lit"])] * 2

    page.get_by_role("button", name="with links held out").click()
    assert [trace["name"] for trace in traces(page, "held_out_precision")][-3:] == [
        "Degree product",
        "Common neighbours",
        "Chance",
    ]
    assert "degree product" in cells(page, "held-out-scores")[0][-1]
    expect(page.locator(".st-key-verdict")).to_contain_text("held-out link AUC")

    k, spot = max(chart_pixels(page, "precision").items())
    click_at(page, spot[0] - 1, spot[1])
    expect(page.get_by_text(f"of its top {k} are links")).to_have_count(2)
    curves = pd.read_csv(download(page, page.locator(".st-key-under_precision").get_by_role("button").last))
    drawn = {trace["name"]: trace["y"] for trace in traces(page, "precision")}
    assert curves[curves.curve == "OVAE"]["Precision@k"].tolist() == pytest.approx(drawn["OVAE"])

    go_to(page, "Explore")
    expect(page.locator(".st-key-selection .name")).to_have_text("33")
