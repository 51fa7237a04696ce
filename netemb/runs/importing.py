"""Runs from embeddings that were made elsewhere."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import joblib
import numpy as np

from netemb.core.errors import InputError, unknown
from netemb.core.network import Network
from netemb.evaluation.splits import Split
from netemb.io.readers.content import File
from netemb.io.readers.detect import naming
from netemb.io.readers.joining import ORDERS, joined
from netemb.io.readers.vectors import read_vectors
from netemb.models.base import MAX_SEED
from netemb.models.outside import IMPORTED, MAX_NAME, SIMILARITIES, Imported, ImportedFromLabels, outside_key
from netemb.models.parameters import Parameter
from netemb.runs.result import Result
from netemb.runs.runner import run
from netemb.runs.source import Source
from netemb.runs.spec import Spec

_SEED = re.compile(r"seed[-_ ]?(\d+)", re.IGNORECASE)


@dataclass(frozen=True)
class Import:
    """embeddings: Files or objects, one for each seed from `seed` up. split: what their maker was not given."""

    embeddings: Sequence[Any]
    name: str | None = None
    split: Split = Split()  # noqa: RUF009
    seed: int | None = None
    order: str | None = None
    similarity: str = "cosine"

    def __post_init__(self) -> None:
        outside_key(IMPORTED, self.title)
        if self.order not in (None, *ORDERS):
            raise unknown("order", self.order, ORDERS)
        if self.similarity not in SIMILARITIES:
            raise unknown("similarity", self.similarity, SIMILARITIES)

    @property
    def title(self) -> str:
        """By default the first file's name, less its seed."""
        stem = next((item.stem for item in self.embeddings if isinstance(item, File)), "")
        return (_SEED.sub("", stem).strip("-_ .")[:MAX_NAME] or "My model") if self.name is None else self.name

    @property
    def seeds(self) -> list[int]:
        """Names such as seed-3.csv are believed, as a file that is scored on another seed's split has seen it."""
        counted = [(self.seed or 0) + at for at in range(len(self.embeddings))]
        names = [_SEED.search(_title(item)) for item in self.embeddings]
        said = [int(found[1]) for found in names if found]
        if len(set(said)) == len(counted) and self.seed is None:
            counted = said
        elif len(said) == len(counted) and said != counted and self.split != Split():
            raise InputError(f"The files' names speak of the seeds {said}, but they would count as {counted}.")
        return [Parameter(int, "", 0, MAX_SEED).checked("The seed", seed) for seed in counted]

    def runs(self, network: Network, source: Source, checkpoint: Callable[[], None] = lambda: None) -> Iterator[Result]:
        """Every file is read before any is scored, so that a fault in one stores none."""
        found = [self._read(item, network) for item in self.embeddings]
        digests = [joblib.hash(vectors)[:12] for vectors, _ in found]
        if len(set(digests)) < len(digests) and self.split == Split():
            raise InputError("Two of these hold the same vectors, so they cannot count as two seeds.")
        # Unless their seeds are given, two imports under one name may be two versions, and are never averaged.
        edition = joblib.hash(digests)[:12] if self.seed is None else ""
        settings = () if self.similarity == "cosine" else (("similarity", self.similarity),)
        kind = ImportedFromLabels if self.split.known is not None else Imported
        for seed, digest, (vectors, notes) in zip(self.seeds, digests, found, strict=True):
            key = outside_key(IMPORTED, self.title)
            spec = Spec(network.hash, key, settings, self.split, seed, 1, None, edition, digest)
            model = kind(vectors=vectors, similarity=self.similarity, notes=notes)
            yield run(spec, network, source, lambda _: checkpoint(), outside=model)

    def _read(self, item: Any, network: Network) -> tuple[np.ndarray, list[str]]:
        with naming(_title(item)):
            return joined(read_vectors(item), network, self.order)


def _title(item: Any) -> str:
    return item.name if isinstance(item, File) else "The embedding"
