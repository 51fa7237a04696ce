"""Fetch a public file on first use."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pooch
from rich.console import Console
from rich.progress import Progress

from netemb.core.errors import InputError
from netemb.core.files import data_folder

# Called with a file's name and the share of it that has arrived.
OnDownload = Callable[[str, float], None]
RETRIES = 2


@dataclass(frozen=True)
class PublicFile:
    url: str
    sha256: str
    size: int
    # Where the address ends in a name as common as edges.csv.
    name: str = ""

    @property
    def path(self) -> Path:
        return data_folder() / (self.name or self.url.rsplit("/", 1)[1])


@dataclass
class _Meter:
    """The part of tqdm's interface that pooch drives."""

    file: PublicFile
    report: OnDownload
    total: int = 0
    received: int = 0

    def update(self, size: int) -> None:
        self.received += size
        self.report(self.file.path.name, min(self.received / self.file.size, 1.0))

    def reset(self) -> None:
        """pooch resets and then reports Content-Length, which is too small for a file that travelled gzipped."""

    def close(self) -> None:
        pass


def fetch(file: PublicFile, on_download: OnDownload | None = None) -> Path:
    """The file's path. One that is already there is used as it is; otherwise it is downloaded and checked."""
    if file.path.exists():
        return file.path
    if on_download is None:
        with Progress(console=Console(stderr=True), transient=True) as bar:
            task = bar.add_task(f"Downloading {file.path.name}", total=1)
            return fetch(file, lambda _, share: bar.update(task, completed=share))

    def download(*arguments: Any) -> None:
        pooch.HTTPDownloader(progressbar=_Meter(file, on_download), chunk_size=65_536, timeout=20)(*arguments)

    by_hand = f"Get it from {file.url} and put it in the folder {file.path.parent}"
    try:
        name = file.path.name
        source = pooch.Pooch(file.path.parent, "", {name: file.sha256}, {name: file.url}, retry_if_failed=RETRIES)
        source.fetch(name, downloader=download)
    except OSError as error:
        cause = error.strerror or "the connection failed or the server refused"
        raise InputError(f"Could not download {file.path.name}: {cause}. {by_hand}") from error
    except ValueError as error:
        raise InputError(f"{file.path.name} arrived with the wrong checksum. {by_hand}") from error
    return file.path
