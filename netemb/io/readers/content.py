"""A file's bytes and text."""

import gzip
import io
import zipfile
import zlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePath

import chardet

from netemb.core.errors import InputError
from netemb.io.readers import limits
from netemb.io.readers.limits import check_memory, refuse_past

# With every encoding allowed, short Western files are taken for Baltic or Central European ones.
ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "cp1252", "gb18030", "cp932")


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
            refuse_past(size, limits.MAX_BYTES, f"{path.name} has {size:,} bytes")
            with path.open("rb") as file:
                # A pipe has no size to check beforehand.
                stored = file.read() if size else file.read(limits.MAX_BYTES + 1)
        except OSError as error:
            raise InputError(f"Could not read {path}: {error.strerror}.") from error
        refuse_past(len(stored), limits.MAX_BYTES, f"{path.name} has more bytes than can be read")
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
    def text_encoding(self) -> str | None:
        """None for a binary file."""
        content = self.content
        return self.encoding or chardet.detect(content, max_bytes=len(content), include_encodings=ENCODINGS)["encoding"]

    @cached_property
    def text(self) -> str:
        """With every line ended by a line feed."""
        size = len(self.content)
        check_memory(limits.TEXT_COPIES * size, size, f"it has {size:,} bytes of text")
        try:
            text = self.content.decode(self.text_encoding).removeprefix("\ufeff") if self.text_encoding else "\0"
        except UnicodeError as error:
            place = getattr(error, "start", 0)
            raise InputError(f"Byte {place:,} is not {self.text_encoding} text. Set the encoding option.") from None
        if "\0" in text:
            raise InputError("This is a binary file of a kind that netemb does not read. Export it as CSV or GraphML.")
        return (text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text).removesuffix("\x1a")

    @cached_property
    def zip_sizes(self) -> dict[str, int]:
        """Each entry's unpacked size. Empty unless it is a zip."""
        if not self.content.startswith(b"PK\x03\x04"):
            return {}
        with zipfile.ZipFile(self.stream()) as archive:
            sizes = {entry.filename: entry.file_size for entry in archive.infolist() if not entry.is_dir()}
        size = sum(sizes.values())
        refuse_past(size, limits.MAX_UNPACKED, f"It unpacks to {size:,} bytes")
        check_memory(2 * size, size, f"it unpacks to {size:,} bytes")
        return sizes

    def entry(self, name: str) -> "File":
        with zipfile.ZipFile(self.stream()) as archive:
            if archive.getinfo(name).flag_bits & 1:
                raise InputError("This zip has a password. Unpack it first.")
            return File(PurePath(name).name, archive.read(name), self.encoding)


def _gunzipped(packed: bytes) -> bytes:
    pieces, size = [], 0
    with gzip.open(io.BytesIO(packed)) as file:
        while piece := file.read(1 << 24):
            size += len(piece)
            refuse_past(size, limits.MAX_UNPACKED, f"It unpacks to at least {size:,} bytes")
            check_memory(size, size, f"it unpacks to at least {size:,} bytes")
            pieces.append(piece)
    return b"".join(pieces)
