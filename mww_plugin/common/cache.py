"""Work that is kept between runs, in the user's cache folder.

An entry is named by all that went into it, our own code included, so it cannot go stale. One that is damaged, or cannot
be written, costs only time.
"""

from __future__ import annotations

import hashlib
import io
import os
import pickle  # nosec B403
import sys
import uuid
from contextlib import suppress
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Callable

from mww_plugin.common.errors import InputError

LIMIT_VARIABLE, _USUAL_LIMIT = "MWW_CACHE_MB", "500"
_LIBRARIES = ("numpy", "scipy", "pandas", "lasio", "matplotlib", "chardet")
_LEAST_SIZE = 64_000  # what a small entry counts as, which bounds their number too
_SEAL = hashlib.sha256().digest_size

_room: dict[Path, float] = {}  # bytes that this process may write before it tidies again


def cache_folder() -> Path:
    """Our folder within the system's place for caches. It may not exist yet."""
    if named := os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA"):
        return Path(named, "mww")
    return Path.home() / ("Library/Caches" if sys.platform == "darwin" else ".cache") / "mww"


@cache
def product_digest() -> str:
    """Of the code itself, which in a checkout changes under one version number."""
    digest = hashlib.sha256(repr([metadata.version(name) for name in _LIBRARIES]).encode())
    for path in sorted(Path(__file__).parents[1].rglob("*.py")):
        digest.update(path.read_bytes())
    return digest.hexdigest()


class Entry:
    """The place for bytes that depend on nothing but `inputs`. Those are plain data, with no cycles."""

    def __init__(self, kind: str, inputs: object) -> None:
        self._limit = cache_limit()
        self._path = cache_folder() / "work" / f"{kind}-{_name(inputs)}" if self._limit else None

    def read(self) -> bytes | None:
        """None unless they are there and whole."""
        if self._path:
            with suppress(OSError):
                stored = self._path.read_bytes()
                if stored[:_SEAL] == hashlib.sha256(content := stored[_SEAL:]).digest():
                    os.utime(self._path)
                    return content
        return None

    def write(self, content: bytes) -> None:
        """Keep them, if there is room and the folder can be written to."""
        if self._path:
            with suppress(OSError):
                _store(self._path, hashlib.sha256(content).digest() + content, self._limit)


def remembered(kind: str, inputs: object, make: Callable[[], bytes]) -> bytes:
    """What `make` returns, from the `Entry` of these inputs if it is there."""
    entry = Entry(kind, inputs)
    content = entry.read()
    if content is None:
        entry.write(content := make())
    return content


def cache_limit() -> int:
    """In bytes. At 0 the cache is off."""
    text = os.environ.get(LIMIT_VARIABLE, "").strip() or _USUAL_LIMIT
    if not text.isdecimal():
        raise InputError(
            f"{LIMIT_VARIABLE} is {text[:20]!r}. Set it to a whole number of megabytes, or 0 for no cache."
        )
    return int(text) * 1_000_000


def _name(inputs: object) -> str:
    """Pickled only to be hashed. Nothing is ever unpickled."""
    stream = io.BytesIO()
    pickler = pickle.Pickler(stream, protocol=4)
    pickler.fast = True  # else equal values would differ by which of their parts are one object
    pickler.dump((product_digest(), inputs))
    return hashlib.sha256(stream.getbuffer()).hexdigest()


def _store(entry: Path, content: bytes, limit: int) -> None:
    folder, size = entry.parent, max(len(content), _LEAST_SIZE)
    if size > limit / 10:
        return
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)  # it holds the user's logs
    if _room.get(folder, 0) < size:
        _tidy(folder, 0.9 * limit)
        _room[folder] = limit / 10
    _room[folder] -= size
    draft = folder / f"draft-{uuid.uuid4().hex}"
    draft.write_bytes(content)
    draft.replace(entry)


def _tidy(folder: Path, kept: float) -> None:
    """Drops the entries that have gone unused for longest."""
    entries = []
    for entry in os.scandir(folder):
        with suppress(OSError):  # another run may be tidying too
            entries.append((entry.stat().st_mtime_ns, entry.stat().st_size, entry.path))
    for _, size, path in sorted(entries, reverse=True):
        kept -= max(size, _LEAST_SIZE)
        if kept < 0:
            Path(path).unlink(missing_ok=True)
