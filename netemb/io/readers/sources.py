"""From files and Python objects to a Network and its report."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import pandas as pd
import pyarrow as pa

from netemb.core.network import Network
from netemb.io.readers.assemble import assemble
from netemb.io.readers.content import File
from netemb.io.readers.detect import naming, read_links, read_node_sheet
from netemb.io.readers.formats.objects import read_object
from netemb.io.readers.options import ReadOptions
from netemb.io.readers.raw_table import RawTable
from netemb.io.readers.report import Report


def read_sources(parts: Mapping[str, Any], nodes: Any, options: ReadOptions) -> tuple[Network, Report]:
    """parts: Files or objects, by the name that each would have as a view. nodes: a File, a DataFrame or None."""
    drafts, titles, node_table = {}, [], None
    for view, part in parts.items():
        titles.append(part.name if isinstance(part, File) else f"The {type(part).__name__}")
        with naming(titles[-1]):
            # A copy of the File, so that its text is let go before the network is built.
            drafts[view] = (
                read_links(replace(part, encoding=options.encoding), options)
                if isinstance(part, File)
                else read_object(part, options)
            )
    if isinstance(nodes, File):
        with naming(nodes.name):
            node_table = nodes.name, read_node_sheet(replace(nodes, encoding=options.encoding))
    elif nodes is not None:
        with naming("The node table"):
            node_table = "The node table", RawTable.of_frame(pd.DataFrame(nodes))
    # Arrow keeps what it has freed for itself, and from here on it is NumPy that needs memory.
    pa.default_memory_pool().release_unused()
    return assemble(drafts, titles, node_table, options)
