"""Small synthetic files with their right readings, and any public ones that NETEMB_CASES holds."""

import json
import os
from pathlib import Path

import pytest

import netemb
from netemb.core.errors import AmbiguousInput

FOLDERS = [Path(__file__).with_name("cases"), *map(Path, filter(None, [os.environ.get("NETEMB_CASES")]))]
CASES = {
    name: (folder, case)
    for folder in FOLDERS
    for name, case in json.loads((folder / "expected.json").read_text("utf-8")).items()
}


@pytest.mark.parametrize("name", CASES)
def test_a_case_is_read_rightly(name):
    folder, case = CASES[name]
    nodes, options = case.get("node_table") and folder / case["node_table"], case.get("options", {})
    if case.get("must_ask"):
        with pytest.raises(netemb.InputError, match="no target column"):
            netemb.load(folder / name)
        return
    try:
        readings = [netemb.load(folder / name, nodes, **options)]
    except AmbiguousInput as doubt:
        assert case.get("may_ask"), doubt
        readings = [netemb.load(folder / name, nodes, **options, **{doubt.option: value}) for value in doubt.choices]
    found = [
        {
            "nodes": network.n_nodes,
            "edges": network.n_links,
            "weights": sorted(set(network.adjacency.data.tolist())),
            "weighted": bool((network.adjacency.data != 1).any()),
            "classes": len(network.classes),
            "attributes": network.n_attributes,
            "names": network.names,
            "views": len(network.layers),
        }
        for network in readings
    ]
    expected = {key: value for key, value in case.items() if key in found[0]} | {
        "views": 2 * ("two views" in case["what"])
    }
    assert expected in [{key: facts[key] for key in expected} for facts in found]
