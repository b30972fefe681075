"""Noticing that the files behind the window have changed, so that it is never shown as current when it is not."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from qgis.PyQt.QtCore import QObject, QTimer

from mww_plugin.qgis_plugin.workbench.session import Session

_LOOK_MILLISECONDS = 1000
_TABLES = ("wells", "tops", "surveys", "tests", "mud", "casing", "cores", "velocities")
_FILES, _FOLDERS = {"settings.toml", *(f"{name}.csv" for name in _TABLES)}, ("logs", "surfaces")

Stamp = set[tuple[Path, int, int]]


class FileWatch(QObject):
    """Polls, because Qt's watcher misses network drives and locks folders on Windows. A thread does the looking."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._known: dict[str, Stamp] = {}
        self._found: dict[str, Stamp] = {}
        self._thread: threading.Thread | None = None
        timer = QTimer(self)
        timer.timeout.connect(self._look)
        timer.start(_LOOK_MILLISECONDS)
        session.changed.connect(self._follow)

    def _sources(self) -> set[str]:
        picks = self._session.picks
        return {picks.block, *((picks.plan_of(well) or {}).get("survey", "") for well in picks.wells)} - {""}

    def _follow(self) -> None:
        if self._sources() != self._found.keys():
            self._look()

    def _look(self) -> None:
        if self._thread is not None and self._thread.is_alive():
            return
        found, sources = self._found, self._sources()
        changed = any(self._known.get(source, stamp) != stamp for source, stamp in found.items() if source in sources)
        self._known, self._found = found, {source: set() for source in sources}
        if sources:
            self._thread = threading.Thread(target=_fill, args=[self._found], daemon=True)
            self._thread.start()
        if changed:
            self._session.refresh()


def _fill(stamps: dict[str, Stamp]) -> None:
    for source, stamp in stamps.items():
        with suppress(OSError):  # the engine says what cannot be read
            for path in _files(Path(source)):
                with suppress(OSError):
                    if (status := path.stat()).st_size:  # a GeoPackage has an empty log while it is merely read
                        stamp.add((path, status.st_size, status.st_mtime_ns))


def _files(source: Path) -> Iterator[Path]:
    """Only what the engine reads, since the project and its runs may be kept in the block's folder."""
    if not source.is_dir():
        yield source
        return
    for entry in source.iterdir():
        name = entry.name.lower()
        if name in _FOLDERS:
            yield from entry.rglob("*")
        elif name in _FILES or (name.startswith("faults.") and not name.endswith("-shm")):
            yield entry
