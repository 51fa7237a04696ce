import re

import numpy as np
import pytest
from dashboard import choose, click_at, download, go_to, lasso, live_map, pixels, press, settle, traces, type_into
from PIL import Image
from playwright.sync_api import expect

import netemb

MAP = "explore_map"


def explore(page, network, more=""):
    run = netemb.train(network, "svd")
    run.save()
    page.goto(f"/Explore?run={run.id}&projection=PCA{more}")
    live_map(page, MAP)
    settle(page)
    return run.network


def within(places, left, top, right, bottom):
    return {node for node, (x, y) in places.items() if left < x < right and top < y < bottom}


def lassoed(page, box):
    """The lit nodes, once the page has agreed."""
    lasso(page, *box)
    settle(page)
    lit = live_map(page, MAP)["lit"]
    heading = page.locator(".st-key-selection .name")
    expect(heading).to_have_text(f"{len(lit):,} nodes selected") if lit else expect(heading).to_have_count(0)
    return set(lit)


def halves(page, panel):
    """Boxes round the left and the right half of a panel, in whole pixels, and the nodes in each."""
    box = page.locator(".live-map canvas").nth(panel).bounding_box()
    left, top = int(box["x"]) + 3, int(box["y"]) + 3
    right, bottom = int(box["x"] + box["width"]) - 3, int(box["y"] + box["height"]) - 3
    boxes = (left, top, (left + right) // 2, bottom), ((left + right) // 2, top, right, bottom)
    return [(box, within(pixels(page, MAP, panel), *box)) for box in boxes]


def test_a_lasso_replaces_shift_adds_and_back_undoes(page):
    explore(page, "karate")
    (left, on_left), (right, on_right) = halves(page, 0)
    assert lassoed(page, left) == lassoed(page, left) == on_left
    other, in_other = halves(page, 1)[0]
    assert lassoed(page, other) == in_other != on_left
    page.keyboard.down("Shift")
    assert lassoed(page, right) == in_other | on_right
    page.keyboard.up("Shift")
    page.reload()
    assert set(live_map(page, MAP)["lit"]) == in_other | on_right
    settle(page)
    assert lassoed(page, (left[0], left[1], left[0] + 15, left[1] + 15)) == set()
    page.go_back()
    assert set(live_map(page, MAP, "map.lit")["lit"]) == in_other | on_right


def test_nothing_resets_the_view_or_a_hidden_class_and_geometry_comes_once(page):
    fetched = []
    page.on("request", lambda request: fetched.append(request.url) if request.url.endswith(".bin") else None)
    network = explore(page, netemb.planted(40_000), "&layout=False")
    first = live_map(page, MAP)
    assert (first["drawn"], first["names"], bool(first["captions"])) == ([40_000], [], True)
    page.locator(".live-map").evaluate("root => root.dataset.mounted = 'once'")

    page.locator(".live-map .legend .traces").first.click()
    shown = live_map(page, MAP, "map.scene.marks[0].hidden")
    assert shown["drawn"] == [np.count_nonzero(network.labels != 0)]
    box, inside = halves(page, 0)[0]
    assert lassoed(page, box) == {node for node in inside if network.labels[node] != 0}
    boxes = page.locator(".live-map .textpoint text").evaluate_all("all => all.map(one => one.getBoundingClientRect())")
    lit = {node: spot for node, spot in pixels(page, MAP).items() if node in inside and network.labels[node]}
    assert not any(within(lit, text["left"], text["top"], text["right"], text["bottom"]) for text in boxes)

    node = int(np.flatnonzero(network.labels)[0])
    page.mouse.move(*pixels(page, MAP, nodes=[node])[node])
    for _ in range(25):
        page.mouse.wheel(0, -120)
    settle(page)
    before = pixels(page, MAP, nodes=[node])[node]
    page.mouse.move(*before)
    page.mouse.down(button="right")
    page.mouse.move(before[0] + 21, before[1] + 10, steps=3)
    page.mouse.up(button="right")
    settle(page)
    zoomed, spot = live_map(page, MAP), pixels(page, MAP, nodes=[node])[node]
    assert np.subtract(spot, before) == pytest.approx([21, 10], abs=2)
    assert zoomed["drawn"][0] < 5_000
    assert set(zoomed["names"]) < set(network.names)
    assert len(zoomed["names"]) > 5

    page.mouse.move(*spot)
    hovered = page.locator(".live-map .tip").inner_text().split("\n")[0]
    click_at(page, *spot)
    expect(page.locator(".st-key-selection .name")).to_have_text(hovered)
    type_into(page, "Search by name", "77")
    choose(page, "Colour by", "Degree")
    choose(page, "Colour by", "Class")
    last = live_map(page, MAP, "map.scene.title === 'Class'")
    assert (last["views"], last["legend"][0][1]) == (zoomed["views"], "legendonly")
    expect(page.locator(".live-map")).to_have_attribute("data-mounted", "once")
    # Positions, names, ranks and classes; the degrees' two arrays; and the classes again.
    assert len(fetched) == 7


def test_of_the_scenes_sent_before_the_maps_code_arrives_the_last_is_drawn(page):
    run, held = netemb.train("karate", "svd"), []
    run.save()
    page.route("**/map.js", lambda route: held.append(route))
    page.goto(f"/Explore?run={run.id}&projection=PCA")
    choose(page, "Colour by", "Community")
    press(page, "Network layout")
    choose(page, "Colour by", "Degree")
    [route] = held
    route.continue_()
    assert live_map(page, MAP, "map.scene.title === 'Degree'")["drawn"] == [34]

    width = page.locator(".live-map").bounding_box()["width"]
    page.set_viewport_size({"width": 1600, "height": 800})
    live_map(page, MAP, f"map.width > {width + 100}")
    chart = page.locator(".live-map .chart").element_handle()
    go_to(page, "Runs")
    assert chart.evaluate("chart => chart.data") is None


def test_an_array_that_the_server_lets_go_for_a_moment_is_asked_for_again(page):
    page.route("**/*.bin", lambda route: route.fulfill(status=404), times=3)
    explore(page, "karate")
    assert live_map(page, MAP)["drawn"] == [34, 34]


def test_a_nodes_links_have_arrows_and_the_map_downloads_with_its_points(page):
    explore(
        page, netemb.load([("a", "b", 1), ("c", "a", 1), ("a", "d", -1), ("d", "c", 1), ("c", "b", 2)]), "&layout=False"
    )
    type_into(page, "Search by name", "a")
    ends = {
        trace["name"]: len(trace["x"]) // 4 for trace in traces(page, MAP, "chart.data.some(t => t.name == 'links')")
    }
    assert (ends["links"], ends["negative links"]) == (2, 1)
    page.locator(".live-map").hover()
    svg = download(page, page.get_by_label("Download as SVG")).read_text()
    assert re.search(r"<image[^>]+data:image/png", svg)
    assert "PCA 1" in svg
    picture = np.array(Image.open(download(page, page.locator(".live-map").get_by_label("Download as PNG"))))
    assert (picture[..., :3] == (0xE8, 0x33, 0x6D)).all(axis=2).sum() > 100
    press(page, "Ego network")
    assert traces(page, "ego")


def test_on_a_phone_the_sidebars_button_is_clear_of_the_title(page):
    page.set_viewport_size({"width": 390, "height": 800})
    explore(page, "karate")
    button = page.get_by_test_id("stExpandSidebarButton").bounding_box()
    assert button["x"] + button["width"] <= page.locator("h1 span").first.bounding_box()["x"]
    assert page.locator(".live-map canvas").first.bounding_box()["width"] > 280


def test_a_lasso_follows_a_burst_of_clicks(page):
    explore(page, "karate")
    places = pixels(page, MAP)
    for node in (0, 5, 20, 33):
        page.mouse.click(*places[node])
    settle(page)
    for box, nodes in halves(page, 0):
        assert lassoed(page, box) == nodes


def test_in_3d_a_click_takes_the_node_that_hover_names(page):
    explore(page, "karate", "&solid=True")
    chart = page.locator(f".st-key-{MAP} .js-plotly-plot")
    chart.evaluate("chart => chart.on('plotly_hover', ({ points }) => (window.named = points[0].customdata))")
    box = chart.bounding_box()
    for step in range(400):
        page.mouse.move(box["x"] + box["width"] / 3 + step % 20 * 10, box["y"] + box["height"] / 2 + step // 20 * 8)
        page.wait_for_timeout(30)
        if page.evaluate("window.named") is not None:
            break
    page.wait_for_timeout(300)
    page.mouse.down()
    page.mouse.up()
    expect(page).to_have_url(re.compile(f"node={page.evaluate('window.named')}(&|$)"))
