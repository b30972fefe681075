"""Noticing that the files behind the window have changed, so that it is never shown as current when it is not."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from qgis.PyQt.QtCore import QObject, QTimer, pyqtSignal

from mww_plugin.common.block_files import READ_SUFFIXES, fault_files
from mww_plugin.qgis_plugin.workbench.session import Session

_LOOK_MILLISECONDS = 250
_TABLES = ("wells", "tops", "surveys", "tests", "mud", "casing", "cores", "velocities", "events", "interpretations")
_FILES = {"settings.toml", "settings.toml.txt", *(name + suffix for name in _TABLES for suffix in READ_SUFFIXES)}
_FOLDERS = ("logs", "surfaces")

Stamp = set[tuple[Path, int, int]]


class FileWatch(QObject):
    """Polls, because Qt's watcher misses network drives and locks folders on Windows. A thread does the looking."""

    _looked = pyqtSignal(object)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._known: dict[str, Stamp] = {}
        self._looking = False
        self._looked.connect(self._compare)
        timer = QTimer(self)
        timer.timeout.connect(self._look)
        timer.start(_LOOK_MILLISECONDS)
        session.changed.connect(self._follow)

    def _sources(self) -> set[str]:
        picks = self._session.picks
        surveys = ((picks.plan_of(well) or {}).get("survey", "") for well in picks.wells)
        return {picks.block, picks.tops_file, *surveys} - {""}

    def _follow(self) -> None:
        if self._sources() != self._known.keys():
            self._look()

    def _look(self) -> None:
        if not self._looking and (sources := self._sources()):
            self._looking = True
            threading.Thread(target=self._stamp, args=[sources], daemon=True).start()

    def _stamp(self, sources: set[str]) -> None:
        found = {source: _stamp_of(Path(source)) for source in sources}
        with suppress(RuntimeError):  # the workbench was closed meanwhile
            self._looked.emit(found)

    def _compare(self, found: dict[str, Stamp]) -> None:
        changed = any(self._known.get(source, found[source]) != found[source] for source in self._sources() & {*found})
        self._known, self._looking = found, False
        if changed:
            self._session.follow_files()


def _stamp_of(source: Path) -> Stamp:
    stamp: Stamp = set()
    with suppress(OSError):  # the engine says what cannot be read
        for path in _files(source):
            with suppress(OSError):
                if (status := path.stat()).st_size:  # a GeoPackage has an empty log while it is merely read
                    stamp.add((path, status.st_size, status.st_mtime_ns))
    return stamp


def _files(source: Path) -> Iterator[Path]:
    """Only what the engine reads, since the project and its runs may be kept in the block's folder."""
    if not source.is_dir():
        yield source
        return
    for entry in source.iterdir():
        name = entry.name.lower()
        if name in _FOLDERS:
            yield from entry.rglob("[!.]*")
        elif name in _FILES:
            yield entry
    yield from fault_files(source)
