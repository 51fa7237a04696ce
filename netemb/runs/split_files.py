"""A split as files, so that a model from outside trains on just what netemb's own would see."""

import io
import zipfile

import numpy as np
import pandas as pd
from scipy import sparse

from netemb.core.network import UNKNOWN, Network
from netemb.evaluation.splits import Split
from netemb.io.exports.tables import exact_csv

SPLIT_FILES = ("links.csv", "nodes.csv", "attributes.npz", "held-out-links.csv", "held-out-labels.csv")


def split_files(network: Network, split: Split, seed: int) -> dict[str, bytes]:
    """The first three of SPLIT_FILES are for training. The others are what the model will be scored on."""
    parts, names = split.apply(network, seed), np.array(network.names, object)
    visible, classes = parts.visible, np.array([*parts.visible.classes, None], object)
    nodes = pd.DataFrame({"node": names})
    # With links held out and no share given, labels are neither scored nor an input.
    if visible.labels is not None and split != Split(hold_out_links=True):
        nodes["class"] = classes[visible.labels]
    tables = {"links.csv": visible.edges.dropna(axis=1, how="all"), "nodes.csv": nodes}
    if held_out := parts.held_out:
        pairs = pd.DataFrame(names[np.vstack([held_out.links, held_out.non_links])], columns=["source", "target"])
        tables["held-out-links.csv"] = pairs.assign(is_link=(pairs.index < len(held_out.links)).astype(int))
    if (hidden := parts.hidden_labels != UNKNOWN).any():
        tables["held-out-labels.csv"] = pd.DataFrame({"node": names, "class": classes[parts.hidden_labels]})[hidden]
    files = {name: exact_csv(table) for name, table in tables.items()}
    if visible.attributes is not None:
        sparse.save_npz(buffer := io.BytesIO(), sparse.csr_array(visible.attributes))
        files["attributes.npz"] = buffer.getvalue()
    return files


def zipped_splits(network: Network, split: Split, seeds: list[int]) -> bytes:
    """With a folder for each seed, where there are several."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for seed in seeds:
            for name, content in split_files(network, split, seed).items():
                archive.writestr(f"seed-{seed}/" * (len(seeds) > 1) + name, content)
    return buffer.getvalue()
