"""netemb.load and netemb.inspect: from a name, files or Python objects to a Network."""

import os
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from netemb.core.errors import InputError, InputWarning, listed
from netemb.core.network import Network
from netemb.datasets.catalogue import CATALOGUE
from netemb.datasets.kept import kept_names, network_names, read_kept
from netemb.io.readers.content import File
from netemb.io.readers.formats.objects import is_rows
from netemb.io.readers.options import ReadOptions
from netemb.io.readers.report import Report
from netemb.io.readers.sources import read_sources

_loaded_as: WeakKeyDictionary[Network, str] = WeakKeyDictionary()


def load(network: Any, /, nodes: Any = None, **options: Any) -> Network:
    """A network by its name, or from a file, a graph of networkx, igraph or PyG, a DataFrame, a matrix or pairs.

    A list or dict of those is one network, with each as a separate influence view. `nodes` is a node table,
    as a file or a DataFrame. `options` are those of ReadOptions. Whatever is left out or guessed is an InputWarning.
    """
    return read_and_warn(network, nodes, ReadOptions.of(**options))


def inspect(network: Any, /, nodes: Any = None, **options: Any) -> Report:
    """What `load` keeps, merges and drops."""
    return read(network, nodes, ReadOptions.of(**options))[1]


def is_name(source: Any) -> bool:
    """A file in the working folder goes before a kept network of its name, but not before the catalogue."""
    return isinstance(source, str) and (source in CATALOGUE or (source in kept_names() and not Path(source).is_file()))


def name_of(network: Network) -> str | None:
    """The name that this very object was loaded by."""
    return _loaded_as.get(network)


def read_named(name: str) -> Network:
    return CATALOGUE[name].load() if name in CATALOGUE else read_kept(name)


def read(
    source: Any, nodes: Any, options: ReadOptions, reading: Mapping[str, Any] | None = None
) -> tuple[Network, Report]:
    """`reading` is that of an earlier version of the network, whose options and choices of columns then hold."""
    if is_name(source):
        if nodes is not None or options != ReadOptions():
            raise InputError(f"{source!r} is a ready network, so it takes no node table or reading options.")
        network = read_named(source)
        _loaded_as[network] = source
        return network, Report.of(network)

    options = options.following(reading) if reading else options
    return read_sources(_parts(source), _opened(nodes), options)


def read_and_warn(
    source: Any, nodes: Any, options: ReadOptions, reading: Mapping[str, Any] | None = None, depth: int = 1
) -> Network:
    """For the functions that users call, which show no report. `depth` of them stand between this and the user."""
    network, report = read(source, nodes, options, reading)
    if lines := report.warnings():
        warnings.warn("\n".join(lines), InputWarning, stacklevel=2 + depth)
    return network


def no_such_network(name: str) -> InputError:
    names = listed(network_names(), 60)
    return InputError(f"There is no network or file named {name!r}. Give a file's path, or one of: {names}.")


def _opened(source: Any) -> Any:
    if not isinstance(source, str | os.PathLike):
        return source
    path = Path(source).expanduser()
    if not os.path.exists(path):  # noqa: PTH110 (Path.exists raises on a name that is too long)
        raise no_such_network(str(source))
    return File.at(path)


def _parts(source: Any) -> dict[str, Any]:
    """By the name that each would have as a view."""
    if isinstance(source, dict):
        parts = {str(view): _opened(part) for view, part in source.items()}
    else:
        parts = {}
        are_several = isinstance(source, list | tuple) and not is_rows(source)
        for number, part in enumerate(map(_opened, source if are_several else [source]), 1):
            stem = part.stem if isinstance(part, File) else "view"
            parts[f"{stem} {number}" if stem in parts or stem == "view" else stem] = part
    if not parts:
        raise InputError("Give at least one file of links.")
    return parts
