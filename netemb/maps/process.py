"""UMAP and t-SNE in a helper process, as neither can be interrupted, and numba aborts if two threads use UMAP."""

import os
import sys
from collections.abc import Callable
from typing import Any

import numba
import numpy as np

from netemb.core.errors import NetembError
from netemb.core.files import cache_folder
from netemb.jobs.helper import Helper
from netemb.maps.projections import project


class MapProcess(Helper):
    def __init__(self) -> None:
        super().__init__(niceness=10)

    def project(self, rows: np.ndarray, method: str, dimensions: int, checkpoint: Callable[[], None]) -> np.ndarray:
        if (positions := self.call(_project, checkpoint, rows=rows, method=method, dimensions=dimensions)) is None:
            raise NetembError(f"{method} failed; the terminal has the details. Choose another projection.")
        return positions


def _project(rows: np.ndarray, method: np.ndarray, dimensions: np.ndarray) -> np.ndarray:
    if str(method) == "UMAP" and "umap" not in sys.modules:
        _import_umap_lazily()
    return project(rows, str(method), int(dimensions))


def _import_umap_lazily() -> None:
    """As it is imported, UMAP compiles for a minute: every function that has a signature. A map calls only a few."""
    compile_lazily: Any = numba.njit

    def njit(*given: Any, **options: Any) -> Any:
        return compile_lazily(
            *(item for item in given if hasattr(item, "__code__")), **options | {"parallel": False, "cache": True}
        )

    # This process is the maps' own, so the folder can stay set.
    numba.config.CACHE_DIR = os.environ.get("NUMBA_CACHE_DIR") or str(cache_folder() / "numba" / "lazy")  # type: ignore[attr-defined]
    numba.njit = njit
    try:
        import umap  # noqa: F401
    finally:
        numba.njit = compile_lazily
