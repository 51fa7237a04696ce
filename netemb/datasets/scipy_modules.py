"""The installed SciPy's own modules as a network: a real one that needs no download."""

import ast
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np
import scipy

from netemb.core.errors import StorageError
from netemb.core.files import cache_folder
from netemb.core.matrices import from_pairs
from netemb.core.network import Network
from netemb.core.network_file import read_network, write_network

MIN_WORDS = 30
MIN_CLASS = 8
WORD = r"\b[a-z]{3,}\b"


def scipy_modules() -> Network:
    """Links are imports, attributes are docstring words, and the class is the subpackage."""
    cached = cache_folder() / f"scipy-modules-2-{scipy.__version__}.npz"
    with suppress(StorageError):
        return read_network(cached)
    network = _build(Path(scipy.__file__).parent)
    with suppress(StorageError):
        write_network(network, cached)
    return network


def _build(root: Path) -> Network:
    # Importing scikit-learn takes longer than reading most networks.
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer

    texts, imports = {}, {}
    for path in sorted(root.glob("[!_]*/**/*.py")):
        parts = path.relative_to(root).with_suffix("").parts
        if "tests" in parts:
            continue
        statements = list(_statements(ast.parse(path.read_bytes())))
        text = " ".join(_docstrings(statements)).lower()
        if len(re.findall(WORD, text)) >= MIN_WORDS:
            name = ".".join(parts).removesuffix(".__init__")
            texts[name], imports[name] = text, list(_imports(statements, ("scipy", *parts[:-1])))

    sizes = Counter(name.split(".")[0] for name in texts)
    names = [name for name in texts if sizes[name.split(".")[0]] >= MIN_CLASS]
    rows = {f"scipy.{name}": row for row, name in enumerate(names)}
    pairs = [
        (row, rows[target])
        for row, name in enumerate(names)
        for module, member in imports[name]
        if (target := member if member in rows else module) in rows
    ]
    classes, labels = np.unique([name.split(".")[0] for name in names], return_inverse=True)
    # A docstring's examples import its own subpackage, whose name would give the class away.
    stop_words = [*ENGLISH_STOP_WORDS, *(name for name in classes if re.fullmatch(WORD, name))]
    words = CountVectorizer(token_pattern=WORD, stop_words=stop_words, binary=True, min_df=3, max_df=0.5)
    attributes = words.fit_transform(texts[name] for name in names)
    adjacency = from_pairs(np.array(pairs), len(names))
    return Network(
        adjacency, attributes, labels, names, classes, directed=False, vocabulary=words.get_feature_names_out()
    )


def _statements(node: ast.AST) -> Iterator[ast.AST]:
    """Like ast.walk, but several times faster for not entering expressions."""
    yield node
    for block in ("body", "orelse", "handlers", "finalbody"):
        for child in getattr(node, block, ()):
            yield from _statements(child)


def _docstrings(statements: list[ast.AST]) -> Iterator[str]:
    for node in statements:
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
            yield ast.get_docstring(node, clean=False) or ""


def _imports(statements: list[ast.AST], package: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    """(module, module.member) for each imported name: the member may itself be a module."""
    for node in statements:
        if isinstance(node, ast.Import):
            yield from ((alias.name, alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = package[: len(package) - node.level + 1] if node.level else ()
            module = ".".join([*base, *filter(None, [node.module])])
            yield from ((module, f"{module}.{alias.name}") for alias in node.names)
