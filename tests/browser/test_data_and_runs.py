import zipfile

import pandas as pd
from dashboard import cells, choose, download, go_to, press, settle, traces, type_into
from playwright.sync_api import expect

import netemb
from netemb.datasets.kept import kept_names
from netemb.runs.store import Store

MARKUP = ["<img src=x onerror=alert(1)>", "**bold** :smile:", "![i](/nothing.png)", "=1+1", "007", "7"]


def upload(page, box, name, text):
    file = {"name": name, "mimeType": "text/csv", "buffer": text.encode()}
    page.locator("input[type=file]").nth(box).set_input_files(file)
    settle(page)


def test_upload_keep_restart_train_export_and_delete(page, server):
    page.goto("/Data")
    upload(
        page,
        0,
        "my ring.csv",
        "From;To\n" + "".join(f"{MARKUP[at - 1]};{name}\n" for at, name in enumerate(MARKUP)) + "7;7\n",
    )
    upload(page, 1, "nodes.csv", f"id,side\n7,<i>x</i>\n{MARKUP[0]},`y`\n")
    report = page.locator(".st-key-report")
    expect(report).to_contain_text("6 nodes, 6 links")
    expect(report).to_contain_text("1 self-loops dropped")
    press(page, "Columns and options")
    choose(page, "Class", "side")
    expect(report).to_contain_text("2 classes: <i>x</i>, `y`")
    assert kept_names() == []
    page.get_by_role("button", name="Keep").click()
    expect(page.get_by_text("my ring is kept")).to_be_visible()

    page.goto("about:blank")
    server.restart()
    page.goto("/Influence")
    choose(page, "Network", "my ring")
    page.get_by_role("button", name="Predict and explain").click()
    traces(page, "trace_graph")
    expect(page.locator(".st-key-trace_graph")).to_contain_text("<img src")
    go_to(page, "Explore")
    for name in MARKUP[:3]:
        type_into(page, "Search by name", name)
        expect(page.locator(".st-key-selection .name")).to_have_text(name)
    expect(page.locator(".st-key-explore_map .legend")).to_contain_text("<i>x</i>")
    type_into(page, "Search by name", "*no* ![i](/x.png) :smile:")
    expect(page.get_by_test_id("stAlert").first).to_contain_text("*no* ![i](/x.png) :")
    assert "😄" not in page.get_by_test_id("stMain").inner_text()
    assert page.get_by_test_id("stMain").locator("img").count() == 0

    go_to(page, "Runs")
    assert cells(page, "runs")[0][:2] == ["my ring", "Influence"]
    expect(page.get_by_test_id("stCode")).to_contain_text("netemb train 'my ring' --model influence --seed 0")
    table = pd.read_csv(download(page, page.get_by_role("button", name="Download").last), dtype=str)
    assert set(table.node) == {name.replace("=1", "'=1") for name in MARKUP}

    go_to(page, "Data")
    page.get_by_role("button", name="Delete").click()
    page.get_by_role("button", name="Yes, delete").click()
    expect(page.get_by_text("None yet")).to_be_visible()
    go_to(page, "Runs")
    page.get_by_role("link", name="Open").click()
    expect(page.get_by_text("all 6 nodes are drawn")).to_be_visible()
    go_to(page, "Runs")
    page.get_by_role("button", name="Delete").click()
    page.get_by_role("button", name="Yes, delete").click()
    expect(page.get_by_text("No run is stored yet")).to_be_visible()
    assert Store().records() == []


def test_a_refused_upload_names_its_line_and_cannot_be_kept(page):
    page.goto("/Data")
    upload(page, 0, "broken.csv", "source,target\na,b\nb,c,d\nc,a\n")
    expect(page.get_by_test_id("stAlert")).to_contain_text("broken.csv: Line 3 has 3 fields")
    expect(page.get_by_role("button", name="Keep")).to_have_count(0)


def test_a_doubt_is_a_choice_and_corrections_outlive_the_node_table(page):
    page.goto("/Data")
    upload(page, 0, "sales.csv", "shop_id,brand_id,spent,items\n1,2,$3,1\n2,1,$4,2\n2,3,$9,2\n")
    two, one = (page.locator(f".st-key-card_reading_{at}") for at in (0, 1))
    expect(two).to_contain_text("5 nodes, 3 links")
    expect(two).to_contain_text("shop 1brand 2")
    expect(one).to_contain_text("3 nodes, 2 links")
    expect(page.get_by_role("button", name="Keep")).to_have_count(0)
    two.get_by_role("button", name="Choose").click()
    report = page.locator(".st-key-report")
    expect(report.get_by_test_id("stAlert")).to_contain_text("'spent', 'items': not used")
    type_into(page, "Keep as", "March")
    press(page, "Columns and options")
    choose(page, "Weight", "spent")
    upload(page, 1, "shops.csv", "shop_id,class\n1,big\n2,small\n1,small\n")
    page.locator(".st-key-card_reading_0").get_by_role("button", name="Choose").click()
    expect(report).to_contain_text("2 classes")
    choose(page, "Time", "shop_id")
    expect(page.get_by_test_id("stAlert")).to_contain_text("holds the links' ends")
    choose(page, "Time", "none")
    expect(page.get_by_role("combobox", name="Time")).to_be_visible()
    page.get_by_role("button", name="Keep").click()
    expect(page.get_by_text("March is kept")).to_be_visible()
    network = netemb.load("March")
    assert (network.n_nodes, network.edges.weight.tolist(), network.classes) == (5, [3, 4, 9], ["big", "small"])


def test_a_run_is_applied_to_uploaded_files_and_says_what_changed(page):
    ratings = (
        "source,target,rating,date\nal,bo,5,2024-03-01\ncy,bo,1,2024-03-02\ncy,di,2,2024-03-03\ndi,al,-9,2024-03-04\n"
    )
    people = "id,class\nal,good\ndi,bad\n"
    page.goto("/Data")
    upload(page, 0, "ratings.csv", ratings)
    upload(page, 1, "people.csv", people)
    expect(page.locator(".st-key-report")).to_contain_text("Links are directed")
    assert cells(page, "link-preview")[3][:3] == ["di", "al", "-9"]
    press(page, "Columns and options")
    choose(page, "Direction", "undirected")
    expect(page.locator(".st-key-report")).to_contain_text("Links are undirected")
    page.get_by_role("button", name="Keep").click()
    expect(page.get_by_text("ratings is kept")).to_be_visible()
    run = netemb.train("ratings", "label-propagation")
    run.save()

    go_to(page, "Runs")
    press(page, "Apply to new nodes")
    upload(page, 0, "other.csv", "x,y,1\n")
    page.get_by_role("button", name="Apply").click()
    expect(page.get_by_test_id("stAlert")).to_contain_text("share no node")
    page.reload()
    press(page, "Apply to new nodes")
    upload(page, 0, "later.csv", "April\n" + ratings + "cy,al,9,2024-04-01\n**ed**,di,3,2024-04-02\n")
    page.get_by_role("button", name="Apply").click()
    expect(page.get_by_test_id("stAlert")).to_contain_text("Skipped as a title or note: line 1")
    expect(page.locator(".st-key-run_details")).to_contain_text("1 new node: **ed**. 2 new links.")
    assert [row[:4] for row in cells(page, "changes")][:1] == [["cy", "flipped", "bad", "good"]]
    later = netemb.open_run(Store().records()[0].id)
    assert (later.network.directed, later.predictions.set_index("node").predicted["**ed**"]) == (False, "bad")
    page.locator(".st-key-run_details").get_by_role("link", name="Influence").click()
    type_into(page, "Search by name", "**ed**")
    expect(page.locator(".st-key-trace")).to_contain_text(later.explain("**ed**").sentence())


def test_an_embedding_made_on_a_downloaded_split_is_imported_and_compared(page):
    own = netemb.train("karate", "svd", hold_out_links=True)
    own.save()
    page.goto("/Runs")
    page.get_by_role("button", name="Import an embedding").click()
    choose(page, "It was trained on", "A split with links held out")
    with zipfile.ZipFile(download(page, page.get_by_role("button", name="The splits of seeds").last)) as splits:
        assert len(pd.read_csv(splits.open("seed-0/links.csv"))) == 66
    vectors = pd.DataFrame(own.embedding, own.network.names).rename(index={"11": "**x**"})
    upload(page, 0, "mine.csv", vectors.to_csv())
    page.locator(".st-key-import").get_by_role("button", name="Import", exact=True).click()
    expect(page.locator(".st-key-run_details")).to_contain_text("left out: **x**")
    assert cells(page, "run-scores")[0][0] == "Held-out link AUC"
    page.locator(".st-key-run_details").get_by_role("link", name="Compare").click()
    choose(page, "Second model", "SVD (links held out)")
    expect(page.locator(".st-key-verdict")).to_contain_text("1 of the 34 nodes are missing")
