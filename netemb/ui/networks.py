"""The network picker, and the network it stands for."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import streamlit as st
from cachetools.func import lru_cache

from netemb.core.errors import NetembError
from netemb.core.network import Network
from netemb.datasets.catalogue import CATALOGUE
from netemb.datasets.download import fetch
from netemb.datasets.kept import kept_hash, kept_path, network_names
from netemb.datasets.loading import read_named
from netemb.models import MODELS
from netemb.runs.result import Record
from netemb.runs.source import Source
from netemb.ui import controls, place, services, text

_catalogue_hashes: dict[str, str] = {}


@dataclass(frozen=True)
class OpenNetwork:
    network: Network
    source: Source

    def records(self, *outputs: str) -> list[Record]:
        """Its stored runs, or those of them that have any of these outputs."""
        stored = services.store().records(self.network.hash)
        return [record for record in stored if not outputs or set(outputs) & set(record.outputs)]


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
    network = read_named(name)
    if name in CATALOGUE:
        _catalogue_hashes[name] = network.hash
    return network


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


def _hash_of(name: str) -> str | None:
    """Of what the name stands for today, where that is known without reading the network."""
    return _catalogue_hashes.get(name) if name in CATALOGUE else kept_hash(name)


def choices() -> dict[str, Source]:
    """By name; and by hash, the networks that only their runs remember, as their names are gone or taken."""
    names = network_names()
    options = {name: Source.named(name) for name in names}
    for record in services.store().records():
        name, network = record.source.name, record.spec.network
        if name not in names or _hash_of(name) not in (None, network) or network == place.here().network:
            options.setdefault(network, record.source)
    return options


def labels(options: dict[str, Source]) -> dict[str, str]:
    return {key: key if key == source.name else f"{key[:6]} · {source.name}" for key, source in options.items()}


def key_of(record: Record) -> str:
    """What to put in the URL for the run's network: its name, if that still stands for the same content."""
    name = record.source.name
    with suppress(NetembError):
        if at_hand(name) and (_hash_of(name) or named(name).hash) == record.spec.network:
            return name
    return record.spec.network


def open_network(key: str, source: Source) -> OpenNetwork:
    if key not in network_names():
        return OpenNetwork(stored(key), source)
    if not at_hand(key):
        _download(key)
    with st.spinner("Reading the network"):
        return OpenNetwork(named(key), source)


def _move(key: str) -> None:
    """Compare's models come along, but not the settings of another network's runs."""
    place.go(network=key, **{side: None for side in ("first", "second") if getattr(place.here(), side) not in MODELS})


def pick_network(slot: Any, usual: str | None = None) -> OpenNetwork | None:
    """The network of the place's run, or else the place's own. None, with a message, if that is not here."""
    with st.spinner("Reading the network"):
        if record := services.record(place.here().run):
            place.pin(network=key_of(record))
    options = choices()
    key = place.here().network or usual or next(iter(options))
    opened = None
    if key not in options:
        text.error(f"There is no network named {key!r} here. Choose one from the list.")
    else:
        place.pin(network=key)
        with text.errors_shown():
            opened = open_network(key, options[key])
    # Reading it may have shown that some runs are of an earlier version.
    with slot:
        controls.select("network", "Network", labels(choices()), key, _move)
    return opened


def show_facts(opened: OpenNetwork) -> None:
    network = opened.network
    facts = [
        ("nodes", f"{network.n_nodes:,}"),
        ("linked pairs" if network.directed else "links", f"{network.n_links:,}"),
    ]
    if network.edge_list and network.directed:
        facts.append(("directed links", f"{len(network.edge_list.ends):,}"))
    if network.n_negative:
        facts.append(("negative, which most models leave out", f"{network.n_negative:,}"))
    facts.append(("attributes", f"{network.n_attributes:,}" if network.n_attributes else "no"))
    facts.append(("classes", f"{len(network.classes):,}" if network.classes else "no"))
    if network.homophily is not None:
        facts.append(("of links stay in one class (homophily)", f"{network.homophily:.0%}"))
    with st.container(gap=None):
        text.facts(facts, value_first=True)
        if entry := CATALOGUE.get(opened.source.name):
            text.write(f"{entry.about}. Source: {entry.credit}.")
