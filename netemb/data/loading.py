"""netemb.load: from a name to a Network."""

from netemb.data.catalogue import CATALOGUE
from netemb.data.download import OnDownload
from netemb.errors import unknown
from netemb.network import Network


def load(source: str, *, on_download: OnDownload | None = None) -> Network:
    """The network with this catalogue name."""
    if source not in CATALOGUE:
        raise unknown("network", source, CATALOGUE)
    return CATALOGUE[source].load(on_download)
