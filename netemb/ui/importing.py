"""On the Runs page: score an embedding that was made elsewhere, and give out splits to make one on."""

from collections.abc import Callable

import streamlit as st

from netemb.core.network import Network
from netemb.evaluation.splits import FEW_LABELS, Split, link_split_refusal
from netemb.io.readers.content import File
from netemb.models.outside import MAX_NAME
from netemb.runs.importing import Import
from netemb.runs.jobs import ImportingJob
from netemb.runs.split_files import zipped_splits
from netemb.ui import networks, place, progress, services, text
from netemb.ui.compare.sides import SEEDS
from netemb.ui.frame import beside_title

SPLITS = {
    "The whole network": Split(),
    "A split with links held out": Split(hold_out_links=True),
    f"A split with {FEW_LABELS:.0%} of the labels": Split(FEW_LABELS),
}
ORDERS = {"Not sure": None, "The network's order": "network", "Sorted names": "sorted"}
SIMILARITIES = {"Cosine": "cosine", "Inner product": "dot"}


def offer_splits(network: Callable[[], Network], split: Split, seeds: list[int], label: str) -> None:
    st.download_button(
        label,
        lambda: zipped_splits(network(), split, seeds),
        "splits.zip" if len(seeds) > 1 else f"split-seed-{seeds[0]}.zip",
        on_click="ignore",
        type="tertiary",
        icon=":material/download:",
    )


def show() -> None:
    job = st.session_state.get("importing")
    if job and job.finished.is_set() and job.run_ids and (record := services.record(job.run_ids[0])):
        del st.session_state["importing"]
        place.go(network=networks.key_of(record), run=record.id, tab="Scores")
        job = None
    is_open = place.here().tab == "Import"
    with beside_title():
        label, icon = ("Close", "close") if is_open else ("Import an embedding", "upload")
        st.button(label, icon=f":material/{icon}:", on_click=lambda: place.go(tab=None if is_open else "Import"))
    with st.container():
        if is_open:
            with st.container(border=True, key="import"), text.errors_shown():
                _form(job)


def _form(job: ImportingJob | None) -> None:
    options = networks.choices()
    keys, labels = list(options), networks.labels(options)
    network_slot, name_slot, split_slot = st.columns(3)
    usual = next((at for at, key in enumerate(keys) if key == place.here().network), 0)
    key = network_slot.selectbox("Its network", keys, usual, labels.__getitem__, key="import_network")
    name = name_slot.text_input("The model's name", placeholder="The first file's name", max_chars=MAX_NAME)
    split = SPLITS[split_slot.selectbox("It was trained on", list(SPLITS))]
    opened = networks.open_network(key, options[key])
    if split.hold_out_links and (refusal := link_split_refusal(opened.network)):
        st.warning(text.literal(refusal))
        return
    if split.known and not len(opened.network.known):
        st.warning("This network has no labels to hold out.")
        return
    if split != Split():
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            text.write("Train on each seed's folder, and name its file after it, as seed-0.csv.")
            offer_splits(lambda: opened.network, split, list(range(SEEDS)), f"The splits of seeds 0 to {SEEDS - 1}")
    uploads = st.file_uploader(
        "Vectors, as a table, word2vec text, .npy or .npz. Several files count as seeds.", accept_multiple_files=True
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        pressed = st.button("Import", type="primary", disabled=not uploads or bool(job and job.active))
        st.space("stretch")
        order = ORDERS[st.selectbox("Order of rows without names", list(ORDERS), width=220)]
        ranked_by = st.selectbox("Rank links by", list(SIMILARITIES), width=170) if split.hold_out_links else "Cosine"
    if pressed:
        files = [File(upload.name, upload.getvalue()) for upload in sorted(uploads, key=lambda upload: upload.name)]
        wanted = Import(files, name.strip() or None, split, None, order, SIMILARITIES[ranked_by])
        job = ImportingJob(wanted, opened.network, opened.source, services.store())
        st.session_state["importing"] = services.trainer().submit(job)
        st.rerun()
    if job and job.active:
        progress.watch([job], "import")
    elif job and job.error:
        text.error(job.error)
    elif job and job.finished.is_set() and job.run_ids:
        # It ended while this page was being drawn.
        st.rerun()
