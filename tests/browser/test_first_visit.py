import numpy as np
import pytest
from dashboard import cells, go_to, live_map, press, settle, traces, type_into
from playwright.sync_api import expect

import netemb
from netemb.runs.store import Store


def test_from_a_cold_start_through_train_explore_and_compare(page, server):
    network = netemb.load("scipy-modules")
    page.goto("/")
    page.get_by_role("button", name="Train").click()
    for model in ("netvae-plus", "netvae", "ovae"):
        assert live_map(page, f"map_{model}")["drawn"] == [network.n_nodes]
    runs = {record.spec.model: Store().result(record.id) for record in Store().records()}
    accuracy = runs["netvae"].record.scores["linear_accuracy"].value
    expect(page.locator(".st-key-card_netvae")).to_contain_text(f"{accuracy:.1%}")

    page.locator(".st-key-card_netvae").get_by_role("link", name="Explore").click()
    for method in ("UMAP", "PCA", "t-SNE"):
        press(page, method)
        found = live_map(page, "explore_map", f"map.panels[0].id.endsWith('{method}')")
        assert (found["drawn"], found["axis"]) == ([network.n_nodes] * 2, f"{method} 1")
        assert [name for name, _ in found["legend"]] == network.classes
    type_into(page, "Search by name", "OPTIMIZE._minimize")
    embedding = runs["netvae"].embedding / np.linalg.norm(runs["netvae"].embedding, axis=1, keepdims=True)
    nearest = np.argsort(-embedding @ embedding[network.index("optimize._minimize")])[1:11]
    assert [row[0] for row in cells(page, "neighbours")] == [network.names[node] for node in nearest]

    go_to(page, "Compare")
    expect(page.locator(".st-key-verdict")).to_contain_text("No verdict yet")
    curves = {trace["name"]: trace for trace in traces(page, "precision")}
    for model, title in (("netvae", "NetVAE"), ("ovae", "OVAE")):
        expected = netemb.precision_at_k(runs[model].embedding, network, curves[title]["x"])
        assert curves[title]["y"] == pytest.approx(expected.tolist())
    degrees = traces(
        page, "degrees", "chart._fullLayout.xaxis.type === 'log' && chart._fullLayout.yaxis.type === 'log'"
    )
    assert [trace["name"] for trace in degrees] == ["Original", "NetVAE", "OVAE"]
    assert max(degrees[0]["x"]) == network.degrees.max()
    assert cells(page, "scores")[0][:2] == ["Linear accuracy", f"{accuracy * 100:.1f}"]

    go_to(page, "Explore")
    address = page.url
    page.goto("about:blank")
    server.restart()
    page.goto(address)
    assert cells(page, "neighbours")[0][0] == network.names[nearest[0]]


def test_training_shows_itself_survives_a_refresh_and_can_be_cancelled(page):
    page.goto("/?network=karate&models=NetVAE")
    settle(page)
    press(page, "Settings")
    type_into(page, "Steps", "1000000")
    page.get_by_role("button", name="Train").click()
    expect(page.locator(".sketch .legend span")).to_contain_text(["structure", "energy", "prior"])
    page.wait_for_function("document.querySelector('.sketch img')?.naturalWidth > 0")
    page.reload()
    assert live_map(page, "live_netvae")["drawn"] == [34]
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_role("button", name="Cancel")).to_have_count(0)
    assert Store().records() == []
