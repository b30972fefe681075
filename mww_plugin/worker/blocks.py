"""Keeping a block open, with its logs and calibration, for as long as its files do not change."""

import hashlib
import os
import time
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import mww_plugin
from mww_plugin.formats.folder.listing import list_block

if TYPE_CHECKING:
    from mww_plugin.block.block import Block

_LARGEST_HASHED = 4_000_000
_COARSEST_CLOCK = 3.0  # seconds


@dataclass(frozen=True)
class _State:
    status: tuple[int | None, ...]
    digest: bytes | None = None


class BlockCache:
    """After a change the block is read again, and takes over all the work that the change leaves true."""

    def __init__(self) -> None:
        self._block: Block | None = None
        self._folder = ""
        self._states: dict[Path, _State] = {}
        self._others: set[Path] = set()

    def open(self, folder: str) -> "Block":
        """The block as its files are now. Only the last folder is kept."""
        if folder != self._folder:
            self.forget()
        # Taken before reading, so that a file which changes meanwhile is read again next time.
        files, others = list_block(Path(folder))
        looks = {path: _look(path, self._states.get(path)) for path in files}
        changed = {path for path, (_, same) in looks.items() if not same} | (self._states.keys() - looks.keys())
        changed |= self._others ^ set(others)
        if self._block is None:
            self._block = mww_plugin.open_block(folder)
        elif changed:
            from mww_plugin.formats.folder.reopening import reopen_block

            self._block = reopen_block(self._block, Path(folder), changed)
        self._folder, self._states = folder, {path: state for path, (state, _) in looks.items()}
        self._others = set(others)
        return self._block

    def forget(self) -> None:
        """Drop the block, for when an error may have left it half read."""
        self._block, self._states = None, {}


def _look(path: Path, earlier: _State | None) -> tuple[_State, bool]:
    """The file's state, and whether it is as it was.

    Some file systems keep time to two seconds. So the tables, which people edit, are compared by content too, and so is
    any file that was written so lately that another write could leave its time the same.
    """
    try:
        found = path.stat()
        status = (found.st_size, found.st_mtime_ns, found.st_ctime_ns, found.st_ino)
        recent = abs(time.time() - found.st_mtime) < _COARSEST_CLOCK
        watched = recent or (path.suffix.lower() != ".las" and found.st_size <= _LARGEST_HASHED)
        digest = None
        if path.is_file() and (watched or (earlier and earlier.digest)):
            with path.open("rb") as file:
                digest = hashlib.file_digest(file, "sha256").digest()
    except OSError as error:
        state = _State((error.errno,))
        return state, state == earlier and os.path.lexists(path)  # a source that is no file cannot be told
    same = earlier is not None and earlier.status == status and earlier.digest in (None, digest)
    return _State(status, digest if watched else None), same
