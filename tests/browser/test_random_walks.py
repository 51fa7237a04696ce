"""Seeded sequences of what a user might do. After each step, the URL opened afresh shows the same."""

import os
import random
import re

import pytest
from dashboard import click_at, click_row, go_to, lasso, pixels, settle, type_into

import netemb

# WALKS=20 takes that many seeds.
SEEDS, STEPS = range(int(os.environ.get("WALKS", "2"))), 8
SHOWN = """() => {
    const all = selector => [...document.querySelectorAll(selector)];
    const maps = all(".live-map").map(root => root.parentElement.liveMap);
    if (document.querySelector("[data-busy], [data-testid=stSkeleton], [data-stale=true]")) return null;
    // A table fills its copy for screen readers a little after it is drawn.
    const tables = all("[class*=st-key-table_]").filter(one => one.getBoundingClientRect().top + document.querySelector("[data-testid=stMain]").scrollTop < 700);
    if (tables.some(one => !one.querySelector("thead th"))) return null;
    return {
        text: all("[data-testid=stMain] :is(h1, h2, .name, .lead, .facts, .board, [data-testid=stAlert], [data-testid=stMetric])").map(one => one.textContent),
        boxes: all("input:not([type=file]), [aria-selected], [aria-checked]").filter(one => !one.closest("details, canvas"))
            .map(one => [one.ariaLabel, one.value, one.checked, one.ariaSelected, one.ariaChecked].join()),
        rows: tables.map(one => one.querySelector("tbody tr")?.textContent),
        maps: maps.map(map => [map.panels[0]?.id, map.scene.title, map.focus, String(map.lit), map.panels[0]?.all.count].join()),
    };
}"""


def shown(page):
    """Once it has stopped changing."""
    settle(page)
    last = None
    while (now := page.wait_for_function(SHOWN).json_value()) != last:
        last = now
        page.wait_for_timeout(400)
    return now


def pick(page, dice, label):
    page.get_by_role("combobox", name=re.compile(f"^{label}$")).click()
    options = page.get_by_role("option")
    options.first.wait_for()
    options.nth(dice.randrange(min(options.count(), 6))).click()


def on_map(page, dice, key, is_lasso):
    page.locator(f".st-key-{key}").scroll_into_view_if_needed()
    x, y = dice.choice(list(pixels(page, key).values()))
    lasso(page, x - 8, y - 8, x + 40, y + 40) if is_lasso else click_at(page, x, y)


def in_settings(page, label, value):
    if not page.get_by_label("Seed", exact=True).is_visible():
        page.get_by_text("Settings", exact=True).click()
    type_into(page, label, value)


def actions(page, dice):
    def has(selector):
        return page.locator(selector).count()

    found = {f"go to {title}": lambda title=title: go_to(page, title) for title in dice.sample(PAGES, 2)}
    for label in ("Run", "Colour by", "Predictions", "First model", "Format", "Task"):
        if page.get_by_role("combobox", name=re.compile(f"^{label}$")).count():
            found[f"choose {label}"] = lambda label=label: pick(page, dice, label)
    for key in ("explore_map", "compare_map"):
        if has(f".st-key-{key}"):
            found["click"] = lambda key=key: on_map(page, dice, key, False)
            found["lasso"] = lambda key=key: on_map(page, dice, key, True)
            found["hide"] = (
                page.locator(".live-map .legend .traces").first.click if has(".legend .traces") else page.reload
            )
    for name in ("neighbours", "members", "predictions", "runs"):
        if has(f".st-key-table_{name}"):
            found[f"row of {name}"] = lambda name=name: click_row(page, name, dice.randrange(2))
    if page.get_by_label("Search by name").count():
        found["search"] = lambda: type_into(page, "Search by name", dice.choice(["1", "33", "nobody"]))
    if page.get_by_label("Seeds", exact=True).count():
        found["seeds"] = lambda: type_into(page, "Seeds", dice.choice("124"))
    if page.get_by_label("Seed", exact=True).count():
        found["seed"] = lambda: in_settings(page, "Seed", dice.choice("012"))
    elif tabs := page.get_by_role("tab").all():
        found["tab"] = dice.choice(tabs).click
    return found | ({"back": page.go_back} if page.evaluate("navigation.canGoBack") else {})


PAGES = ["Train", "Explore", "Explore", "Compare", "Influence", "Benchmark", "Runs"]


@pytest.mark.parametrize("seed", SEEDS)
def test_the_url_opened_afresh_shows_the_same(page, seed):
    for model, settings in (
        ("svd", {}),
        ("svd", {"seed": 1}),
        ("influence", {"known": 0.1}),
        ("influence", {"known": 0.5}),
    ):
        netemb.train("karate", model, **settings).save()
    dice, fresh, done = random.Random(seed), page.context.new_page(), []
    start = ["Explore", "Influence", "Compare"][seed % 3]
    page.goto(
        f"/{start}?network=karate&projection=PCA&models=label-propagation&first=svd&second=influence&networks=karate"
    )
    shown(page)
    for _ in range(STEPS):
        page.bring_to_front()
        name, act = dice.choice(list(actions(page, dice).items()))
        act()
        done.append(name)
        here = shown(page)
        fresh.goto(page.url)
        fresh.get_by_role("heading").first.wait_for()
        assert shown(fresh) == here, (done, page.url)
        assert here["text"]
