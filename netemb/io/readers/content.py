"""A file's bytes and text, within the limits on size and nesting."""

import gzip
import io
import zipfile
import zlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePath

import chardet

from netemb.core.errors import InputError

MAX_BYTES = 1 << 30
MAX_UNPACKED = 1 << 30
MAX_NESTING = 100
MAX_NODES = 10_000_000
MAX_CELLS = 500_000_000


def refuse_past(size: int, limit: int, what: str) -> None:
    if size > limit:
        raise InputError(f"{what}, and the limit is {limit:,}. Import a part of it.")


@dataclass(frozen=True)
class File:
    """What a user gave, from a disk or an upload."""

    name: str
    stored: bytes
    encoding: str | None = None

    @classmethod
    def at(cls, path: Path) -> "File":
        try:
            size = path.stat().st_size
            refuse_past(size, MAX_BYTES, f"{path.name} has {size:,} bytes")
            with path.open("rb") as file:
                # A pipe has no size to check beforehand.
                stored = file.read() if size else file.read(MAX_BYTES + 1)
        except OSError as error:
            raise InputError(f"Could not read {path}: {error.strerror}.") from error
        refuse_past(len(stored), MAX_BYTES, f"{path.name} has more bytes than can be read")
        return cls(path.name, stored)

    @property
    def _unpacked_name(self) -> PurePath:
        return PurePath(self.name[:-3] if self.name.lower().endswith(".gz") else self.name)

    @property
    def stem(self) -> str:
        return self._unpacked_name.stem

    @property
    def suffix(self) -> str:
        return self._unpacked_name.suffix.lower()

    @cached_property
    def content(self) -> bytes:
        content = self.stored
        if content.startswith(b"\x1f\x8b"):
            try:
                content = _gunzipped(content)
            except (OSError, EOFError, zlib.error) as error:
                raise InputError("The gzip data is cut off or damaged. Copy the file again.") from error
        if not content:
            raise InputError("The file is empty.")
        return content

    def stream(self) -> io.BytesIO:
        return io.BytesIO(self.content)

    @cached_property
    def text(self) -> str:
        """With every line ended by a line feed."""
        content = self.content
        encoding = self.encoding or chardet.detect(content, max_bytes=len(content), prefer_superset=True)["encoding"]
        try:
            text = content.decode(encoding).removeprefix("\ufeff") if encoding else "\0"
        except UnicodeDecodeError as error:
            raise InputError(f"Byte {error.start:,} is not {encoding} text. Set the encoding option.") from None
        if "\0" in text:
            raise InputError("This is a binary file of a kind that netemb does not read. Export it as CSV or GraphML.")
        return text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\x1a")

    def zip_entries(self) -> list[str]:
        with zipfile.ZipFile(self.stream()) as archive:
            size = sum(entry.file_size for entry in archive.infolist())
            refuse_past(size, MAX_UNPACKED, f"It unpacks to {size:,} bytes")
            return archive.namelist()


def _gunzipped(packed: bytes) -> bytes:
    pieces, size = [], 0
    with gzip.open(io.BytesIO(packed)) as file:
        while piece := file.read(1 << 24):
            size += len(piece)
            refuse_past(size, MAX_UNPACKED, f"It unpacks to at least {size:,} bytes")
            pieces.append(piece)
    return b"".join(pieces)
