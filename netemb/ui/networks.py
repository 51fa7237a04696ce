"""The network picker, and the network it stands for."""

from contextlib import suppress
from dataclasses import dataclass

import streamlit as st
from cachetools.func import lru_cache

from netemb.core.errors import NetembError
from netemb.core.network import Network
from netemb.datasets.catalogue import CATALOGUE
from netemb.datasets.download import fetch
from netemb.datasets.kept import kept_path, network_names
from netemb.datasets.loading import read_named
from netemb.runs.result import Record, Source
from netemb.ui import services, state, text


@dataclass(frozen=True)
class OpenNetwork:
    network: Network
    source: Source

    def records(self, output: str | None = None) -> list[Record]:
        """Its stored runs, or those of them that have this output."""
        return [record for record in services.store().records(self.network.hash) if output in (None, *record.outputs)]


def version(name: str) -> int:
    """For cache keys: a kept network can be deleted, and another kept under its name."""
    return 0 if name in CATALOGUE else kept_path(name).stat().st_mtime_ns


def at_hand(name: str) -> bool:
    """Whether it can be read without a download."""
    return not CATALOGUE[name].bytes_to_fetch if name in CATALOGUE else name in network_names()


def named(name: str) -> Network:
    return _named(name, version(name))


# Unlike the standard library's, this cache has a second thread wait for the first one's answer.
@lru_cache(maxsize=3)
def _named(name: str, _version: int) -> Network:
    return read_named(name)


@lru_cache(maxsize=2)
def stored(network_hash: str) -> Network:
    return services.store().network(network_hash)


def _download(name: str) -> None:
    slot = st.empty()

    def show(file_name: str, share: float) -> None:
        slot.progress(share, text.literal(f"Downloading {file_name}"))

    try:
        for file in CATALOGUE[name].files:
            fetch(file, show)
    finally:
        slot.empty()


def _options() -> dict[str, Source]:
    """By name, or by hash for a network that only its runs remember."""
    options = {name: Source.named(name) for name in network_names()}
    for record in services.store().records():
        if record.source.name not in options or record.spec.network == state.get("network"):
            options[record.spec.network] = record.source
    return options


def pick_network() -> tuple[str, Source]:
    options = _options()

    def describe(key: str) -> str:
        return key if key == options[key].name else f"{options[key].name} ({key[:6]})"

    if (asked := state.get("network")) and asked not in options:
        st.toast(text.literal(f"There is no network named {asked!r} here. Choose one from the list."))
    key = state.picker("network", "Network", list(options), describe)
    return key, options[key]


def open_network(key: str, source: Source) -> OpenNetwork:
    if key not in network_names():
        return OpenNetwork(stored(key), source)
    if not at_hand(key):
        _download(key)
    with st.spinner("Reading the network"):
        return OpenNetwork(named(key), source)


def key_of(record: Record) -> str:
    """What to put in the URL for the run's network: its name, if that still stands for the same content."""
    name = record.source.name
    with suppress(NetembError):
        if at_hand(name) and named(name).hash == record.spec.network:
            return name
    return record.spec.network


def network_from_sidebar() -> OpenNetwork:
    with st.sidebar:
        picked = pick_network()
    return open_network(*picked)


def pick_run(records: dict[str, Record]) -> Record:
    """One of the records, by a picker in the sidebar. It moves to a run that this tab asked for, once that is there."""
    if st.session_state.get("awaited_run") in records:
        state.put("run", st.session_state.pop("awaited_run"))
    if (
        (asked := state.get("run"))
        and asked == st.session_state.get("shown_run")
        and not services.store().record(asked)
    ):
        st.toast("That run is no longer stored, so the newest one is shown.")
    with st.sidebar:
        record = records[state.picker("run", "Run", list(records), lambda key: records[key].title)]
    st.session_state["shown_run"] = record.id
    return record


def show_facts(opened: OpenNetwork) -> None:
    network = opened.network
    facts = [
        ("nodes", f"{network.n_nodes:,}"),
        ("linked pairs" if network.directed else "links", f"{network.n_links:,}"),
    ]
    if network.edge_list and network.directed:
        facts.append(("directed links", f"{len(network.edge_list.ends):,}"))
    if network.n_negative:
        facts.append(("negative, which models leave out", f"{network.n_negative:,}"))
    facts.append(("attributes", f"{network.n_attributes:,}" if network.n_attributes else "no"))
    facts.append(("classes", f"{len(network.classes):,}" if network.classes else "no"))
    if network.homophily is not None:
        facts.append(("of links stay in one class (homophily)", f"{network.homophily:.0%}"))
    with st.container(gap=None):
        text.facts(facts, value_first=True)
        if entry := CATALOGUE.get(opened.source.name):
            text.write(f"{entry.about}. Source: {entry.credit}.")
