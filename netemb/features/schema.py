"""The attribute columns that a model was fitted to, and a later network's attributes in those columns."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import sparse

from netemb.core.attributes import Block, column_names, column_origins
from netemb.core.errors import InputError, listed
from netemb.core.labels import folded
from netemb.core.matrices import Matrix, dense, finite_csr
from netemb.core.network import Network
from netemb.io.readers.cells import text_column
from netemb.io.readers.encoders import category_block, word_block


@dataclass(frozen=True, eq=False)
class Schema:
    """blocks: the fitted network's, without rows. medians: what stood for a blank in each node column of numbers."""

    blocks: list[Block]
    medians: dict[str, float]

    @classmethod
    def of(cls, blocks: list[Block]) -> "Schema":
        medians: dict[str, float] = {}
        for block in blocks:
            if block.kind == "numbers" and block.origins:
                columns = sparse.csc_array(block.values)
                medians |= {name: float(np.median(columns[:, [at]].toarray())) for at, name in enumerate(block.origins)}
        return cls([replace(block, values=block.values[:0].copy()) for block in blocks], medians)

    def aligned(self, network: Network) -> list[Block]:
        """By name, where the columns have names. A word or category that no node has is zero; a number is needed."""
        width = sum(block.width for block in self.blocks)
        if not width:
            return []
        if network.attributes is None and network.columns.empty:
            raise InputError("The run was trained with attributes, and this network has none. Give its node table too.")
        if column_names(self.blocks) is None:
            if network.attributes is None or network.n_attributes != width:
                raise InputError(
                    f"The run's {width:,} attributes have no names, so they go by position, "
                    f"but this network has {network.n_attributes:,}."
                )
            ends = np.cumsum([block.width for block in self.blocks])
            return [
                _like(block, network.attributes[:, end - block.width : end])
                for block, end in zip(self.blocks, ends, strict=True)
            ]
        return [self._gathered(block, network) for block in self.blocks]

    def unused(self, network: Network) -> list[str]:
        """The network's attributes that the model never saw."""
        if column_names(self.blocks) is None:
            return []
        known = {key for block in self.blocks for key in _keys(block, loose=True)}
        return [
            name
            for block in network.blocks
            for key, name in zip(_keys(block, loose=True), column_names([block]) or (), strict=False)
            if key not in known
        ]

    def _gathered(self, wanted: Block, network: Network) -> Block:
        shape, missing = (network.n_nodes, wanted.width), np.ones(wanted.width, bool)
        values = np.zeros(shape, np.float32) if wanted.kind == "vectors" else sparse.csr_array(shape)
        sources = [*self._read_again(wanted, network), *network.blocks]
        for loose in (False, True):
            for source in sources:
                places = {key: at for at, key in enumerate(_keys(source, loose))}
                found = np.array([places.get(key, -1) for key in _keys(wanted, loose)])
                new = np.flatnonzero(missing & (found >= 0))
                missing[new] = False
                if isinstance(values, np.ndarray):
                    values[:, new] = dense(source.values[:, found[new]])
                elif len(new):
                    placing = sparse.csr_array((np.ones(len(new)), (found[new], new)), shape=(source.width, shape[1]))
                    values += sparse.csr_array(source.values) @ placing
        _refuse_missing(wanted, missing, network)
        return _like(wanted, values)

    def _read_again(self, wanted: Block, network: Network) -> Iterator[Block]:
        """From the node columns, as a longer table can get other top words, another median, or even another kind."""
        columns, names = {folded(str(name)): cells for name, cells in network.columns.items()}, np.array(wanted.names)
        for origin in dict.fromkeys(wanted.origins or ()):
            if (cells := columns.get(folded(origin))) is None:
                continue
            if wanted.kind == "words":
                yield word_block(text_column(cells).rename(origin), names[np.array(wanted.origins) == origin].tolist())
            elif wanted.kind == "categories":
                yield category_block(text_column(cells).rename(origin))
            elif wanted.kind == "numbers" and (pd.api.types.is_numeric_dtype(cells) or cells.isna().all()):
                values = cells.astype(float).fillna(self.medians[origin]).to_numpy()
                yield Block("numbers", sparse.csr_array(values[:, None]), [origin], [origin])


def _keys(block: Block, loose: bool) -> list[tuple[str, str, int]]:
    """Each column's origin and name, and how many before it had the same."""
    seen: Counter[tuple[str, str]] = Counter()
    keys = []
    names = block.names or [f"attribute {at}" for at in range(block.width)]
    for origin, name in zip(block.origins or [""] * block.width, names, strict=True):
        key = (folded(origin), folded(name)) if loose else (origin, name)
        keys.append((*key, seen[key]))
        seen[key] += 1
    return keys


def _like(block: Block, values: Matrix) -> Block:
    if block.kind == "vectors":
        return replace(block, values=dense(values).astype(np.float32, copy=False))
    return replace(block, values=finite_csr(values, "The attribute matrix"))


def _refuse_missing(wanted: Block, missing: np.ndarray, network: Network) -> None:
    if wanted.kind in ("numbers", "vectors") or (missing.all() and not wanted.origins):
        absent = [key[1] for key, is_missing in zip(_keys(wanted, False), missing, strict=True) if is_missing]
    else:
        present = {folded(str(name)) for name in (*network.columns, *(column_origins(network.blocks) or ()))}
        absent = [origin for origin in dict.fromkeys(wanted.origins or ()) if origin and folded(origin) not in present]
    if absent:
        raise InputError(
            f"The run was trained with {wanted.kind} that this network lacks: {listed(map(repr, absent), 8)}. "
            "Add them, or train a new run."
        )
