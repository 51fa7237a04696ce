"""The uploaded files, the corrections made to their reading, and what that gives."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import streamlit as st

from netemb.core.errors import InputError
from netemb.core.network import Network
from netemb.datasets.loading import read
from netemb.io.readers.content import File
from netemb.io.readers.options import ReadOptions
from netemb.io.readers.report import Report

T = TypeVar("T")
# Where the session keeps what was read.
HELD = "upload_as_read"
Outcome = tuple[Network, Report] | InputError


@dataclass(frozen=True)
class Upload:
    links: Sequence[Any]
    nodes: Any

    def key(self, name: str) -> str:
        """By the first file alone, so that what was typed outlives adding another, or the node table."""
        return f"upload_{self.links[0].file_id}_{name}"

    def option_key(self, option: str) -> str:
        return self.key(f"option_{option}")

    def options(self) -> ReadOptions:
        prefix = self.option_key("")
        boxes = {str(key): value for key, value in st.session_state.items() if value not in (None, "")}
        return ReadOptions.of(**{key.removeprefix(prefix): boxes[key] for key in boxes if key.startswith(prefix)})

    def read(self, options: ReadOptions) -> Outcome:
        files = [File(upload.name, upload.getvalue()) for upload in self.links]
        try:
            return read(files, self.nodes and File(self.nodes.name, self.nodes.getvalue()), options)
        except InputError as error:
            return error.with_traceback(None)

    def once(self, name: str, work: Callable[[ReadOptions], T]) -> T:
        """`work` is done again only for other files or options."""
        options = self.options()
        key = ([upload.file_id for upload in self.links], self.nodes and self.nodes.file_id, options)
        held = st.session_state.setdefault(HELD, {})
        if held.get("key") != key:
            held.clear()
        if name not in held:
            with st.spinner("Reading"):
                held |= {name: work(options), "key": key}
        return held[name]
