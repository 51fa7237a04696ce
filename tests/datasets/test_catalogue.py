import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

import netemb
from netemb.datasets.catalogue import CATALOGUE
from netemb.datasets.download import PublicFile, fetch
from netemb.datasets.synthetic import planted

CONTENT = b"a b\n" * 50_000


@pytest.mark.parametrize("name", [name for name, entry in CATALOGUE.items() if entry.files])
def test_public_networks_have_their_known_counts(name, public):
    network = public(name)
    assert (network.n_nodes, network.n_links, network.n_attributes, len(network.classes)) == CATALOGUE[name].counts
    assert all(node == node.strip() for node in network.names)


def test_scipy_modules_follow_scipys_own_imports():
    network = netemb.load("scipy-modules")
    minimize = network.index("optimize._minimize")
    assert network.index("optimize._lbfgsb_py") in network.neighbours(minimize)
    assert network.classes[network.labels[minimize]] == "optimize"
    assert network.attributes[minimize, network.vocabulary.index("gradient")] == 1
    assert not set(network.classes) & set(network.vocabulary)


def test_planted_has_the_shape_that_was_asked_for():
    network = planted(5000)
    assert network.homophily == pytest.approx(0.8, abs=0.02)
    assert network.degrees.mean() == pytest.approx(10, abs=0.3)
    assert network.hash == planted(5000).hash != planted(5000, seed=1).hash


def test_an_unknown_network_names_the_choices():
    with pytest.raises(netemb.InputError, match=r"karate.*citeseer"):
        netemb.load("citeser")


class Files(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(404 if "missing" in self.path else 200)
        self.send_header("Content-Length", str(len(CONTENT)))
        self.end_headers()
        self.server.requests += 1
        is_cut = "cut" in self.path or ("once" in self.path and self.server.requests == 1)
        self.wfile.write(CONTENT[: len(CONTENT) // 2] if is_cut else CONTENT)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.setenv("NETEMB_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Files) as http:
        http.requests = 0
        threading.Thread(target=http.serve_forever, args=(0.01,), daemon=True).start()
        yield http
        http.shutdown()


def served(server, name, content=CONTENT):
    return PublicFile(
        f"http://127.0.0.1:{server.server_port}/{name}", hashlib.sha256(content).hexdigest(), len(content)
    )


def test_a_download_reports_progress_and_happens_once(server):
    file, shares = served(server, "edges.txt"), []
    assert fetch(file, lambda _, share: shares.append(share)).read_bytes() == CONTENT
    assert 0 < shares[0] < shares[-1] == 1
    file.path.write_bytes(b"the user's own copy")
    assert fetch(file).read_bytes() == b"the user's own copy"


def test_a_download_that_breaks_off_is_tried_again(server):
    assert (fetch(served(server, "once.txt"), lambda *_: None).read_bytes(), server.requests) == (CONTENT, 2)


@pytest.mark.parametrize("fault", ["checksum", "missing", "cut", "offline"])
@pytest.mark.slow
def test_a_failed_download_names_the_url_and_folder_and_leaves_nothing(server, fault):
    file = served(server, f"{fault}.txt", b"other" if fault == "checksum" else CONTENT)
    if fault == "offline":
        server.shutdown()
        server.server_close()
    with pytest.raises(netemb.InputError) as refusal:
        fetch(file)
    assert file.url in str(refusal.value)
    assert str(file.path.parent) in str(refusal.value)
    assert not list(file.path.parent.iterdir())


def test_a_damaged_copy_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("NETEMB_DATA", str(tmp_path))
    (tmp_path / "cora.npz").write_bytes(b"PK\x03\x04 cut short")
    with pytest.raises(netemb.InputError, match=r"Replace .*cora\.npz"):
        netemb.load("cora")


@pytest.mark.parametrize(
    "bad",
    [
        {"n_nodes": 1},
        {"n_nodes": 1e12},
        {"n_classes": 11},
        {"mean_degree": float("nan")},
        {"inside": 80},
        {"seed": "1"},
    ],
)
def test_planted_names_a_bad_argument(bad):
    with pytest.raises(netemb.InputError, match=f"{next(iter(bad))} must be"):
        planted(**{"n_nodes": 1e2} | bad)
