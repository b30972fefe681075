"""Keeping a block open, with its logs and calibration, for as long as its files do not change."""

import hashlib
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import mww_plugin

if TYPE_CHECKING:
    from mww_plugin.block.block import Block

_LARGEST_HASHED = 4_000_000


class BlockCache:
    def __init__(self) -> None:
        self._kept: tuple[object, Block] | None = None

    def open(self, folder: str) -> "Block":
        # Taken before reading, so that a file which changes meanwhile is read again next time.
        state = (folder, [_state(path) for path in _files(Path(folder))])
        if self._kept is None or self._kept[0] != state:
            self.forget()
            self._kept = (state, mww_plugin.open_block(folder))
        return self._kept[1]

    def forget(self) -> None:
        self._kept = None


def _files(folder: Path) -> Iterator[Path]:
    entries = sorted(folder.glob("*"))
    if not any(entry.name.lower() == "wells.csv" for entry in entries):
        return  # not a block, and perhaps a whole disk
    for entry in entries:
        if not entry.is_dir():
            yield entry
        elif not entry.name.startswith("."):
            inside = sorted(entry.rglob("*"))
            results = {path.parent for path in inside if path.name == "run.json" and entry.name.lower() != "logs"}
            yield from (path for path in inside if path.parent not in results and not path.is_dir())


def _state(path: Path) -> tuple[object, ...]:
    """Some file systems keep time to two seconds, so the tables, which people edit, are compared by content too."""
    try:
        status = path.stat()
        hashed = path.is_file() and path.suffix.lower() != ".las" and status.st_size <= _LARGEST_HASHED
        digest = hashlib.sha256(path.read_bytes()).digest() if hashed else None
    except OSError as error:
        return path, error.errno
    return path, status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino, digest
