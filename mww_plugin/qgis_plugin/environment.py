"""The engine's private Python environment. QGIS's own Python is never changed."""

from __future__ import annotations

import os
import secrets
import shutil
import time
from contextlib import suppress
from pathlib import Path

from mww_plugin.common.progress import Progress, part_of
from mww_plugin.qgis_plugin.client import IsCancelled, WorkerClient
from mww_plugin.qgis_plugin.errors import EngineError
from mww_plugin.qgis_plugin.installer import Installer
from mww_plugin.qgis_plugin.worker_process import PACKAGE

_LIBRARIES, _PINS, _TRAINING = "requirements.txt", "constraints.txt", "requirements-train.txt"
_PARTS = ("engine", "engine-new", "downloads", "python", "uv")  # all that 0.1.0 kept under its root
_ASIDE = "engine-old-" + "[0-9a-f]" * 8  # where a swap moves the earlier engine
_UNPINNED = "The tested versions of some libraries are not built for this system, so it has other versions."
_RENAME_TRIES, _RENAME_SECONDS = 10, 0.3


def verify(python: Path, progress: Progress, cancelled: IsCancelled, request: str = "verify") -> list[str]:
    """Raises unless the engine loads in this interpreter. Returns what it cannot do there, and why."""
    client = WorkerClient(lambda: python)
    try:
        return list(client.request(request, {}, progress, cancelled)["warnings"])
    finally:
        client.close()


class PrivateEnvironment:
    """Everything lives under `root`. An environment keeps a copy of the lists of libraries that it was built from.

    `roaming` is the one that 0.1.0 left in a roaming profile, which this one replaces.
    """

    def __init__(self, root: Path, roaming: PrivateEnvironment | None = None) -> None:
        self.root, self.roaming = root, roaming

    @property
    def _folder(self) -> Path:
        """If a rebuild stopped between its two renames, the earlier engine serves from where it was moved to."""
        place = self.root / "engine"
        whole = (each.parent for each in self.root.glob(f"{_ASIDE}/{_LIBRARIES}"))
        return place if place.exists() else next(whole, place)

    @property
    def python(self) -> Path:
        """Where its interpreter is, or will be."""
        return _python_in(self._folder)

    @property
    def exists(self) -> bool:
        """Whether it has been built, by this version of the plugin or another."""
        return self.python.is_file()

    @property
    def outdated(self) -> bool:
        """Whether it, or the one that it replaces, was built for a version of the plugin with other libraries."""
        if not self.exists:
            return bool(self.roaming and self.roaming.exists)
        return any(_libraries(self._folder / name) != _libraries(PACKAGE / name) for name in (_LIBRARIES, _PINS))

    @property
    def trains(self) -> bool:
        """Whether TensorFlow has been added to it, or to the one that it replaces."""
        if self.roaming and not self.exists:
            return self.roaming.trains
        return (self._folder / _TRAINING).is_file()

    @property
    def takes_space(self) -> bool:
        """Whether anything is left of it, if only the downloads of a set-up that failed."""
        return any((self.root / name).exists() for name in _PARTS)

    def build(self, installer: Installer, progress: Progress) -> list[str]:
        """An earlier environment stays until the new one has loaded the engine. Returns the warnings on the new one."""
        new = self.root / "engine-new"
        try:
            self.root.mkdir(parents=True, exist_ok=True)
            shutil.rmtree(new, ignore_errors=True)
            progress(0.0, "Finding the installer and Python")
            installer.make_environment(new)
            progress(0.2, "Downloading and installing the libraries")
            for name in (_LIBRARIES, _PINS):
                shutil.copyfile(PACKAGE / name, new / name)
            pinned = installer.install(_python_in(new), [new / _LIBRARIES], new / _PINS)
            warnings = verify(_python_in(new), part_of(progress, 0.6, 0.8), installer.cancelled)
            if self.trains:
                _add_training(installer, new, part_of(progress, 0.8, 1.0))
            self._replace_with(new)
        except OSError as error:
            raise EngineError(f"The engine cannot be written to {self.root}: {error}. Then try again.") from error
        finally:
            shutil.rmtree(new, ignore_errors=True)
        installer.clear_downloads()
        if self.roaming:
            self.roaming.remove()
        return warnings if pinned else [*warnings, _UNPINNED]

    def add_training(self, installer: Installer, progress: Progress) -> list[str]:
        """The optional second step. It only adds libraries, so the engine still works if it fails."""
        try:
            warnings = _add_training(installer, self._folder, progress)
        except OSError as error:
            raise EngineError(f"TensorFlow cannot be written to {self.root}: {error}. Then try again.") from error
        installer.clear_downloads()
        return warnings

    def remove(self) -> None:
        """Delete all that a set-up made and no program has open, and nothing else that lies under `root`."""
        for name in _PARTS:
            shutil.rmtree(self.root / name, ignore_errors=True)
        with suppress(OSError):
            self.root.rmdir()

    def _replace_with(self, new: Path) -> None:
        """Only by renames, which happen whole or not at all. Windows would stop a deletion at the first open file."""
        place, aside = self.root / "engine", self.root / f"engine-old-{secrets.token_hex(4)}"
        try:
            if place.exists():
                _rename(place, aside)
            _rename(new, place)
        except OSError as error:
            with suppress(OSError):
                aside.rename(place)
            raise EngineError(
                f"The new engine cannot take its place in {self.root} ({error.strerror}), so nothing was changed. "
                "Close any other QGIS that uses the engine, and try again."
            ) from error
        for old in self.root.glob(_ASIDE):
            with suppress(OSError):
                (old / _LIBRARIES).unlink()  # first, so that what a deletion leaves never passes for an engine
            shutil.rmtree(old, ignore_errors=True)


def _add_training(installer: Installer, folder: Path, progress: Progress) -> list[str]:
    progress(0.1, "Downloading and installing TensorFlow")
    installer.install(_python_in(folder), [folder / _LIBRARIES, PACKAGE / _TRAINING], folder / _PINS)
    warnings = verify(_python_in(folder), part_of(progress, 0.8, 1.0), installer.cancelled, "verify_training")
    shutil.copyfile(PACKAGE / _TRAINING, folder / _TRAINING)
    return warnings


def _rename(source: Path, target: Path) -> None:
    """On Windows a virus scanner, or a worker that has just ended, holds files for a moment."""
    for _ in range(_RENAME_TRIES - 1):
        with suppress(PermissionError):
            source.rename(target)
            return
        time.sleep(_RENAME_SECONDS)
    source.rename(target)


def _python_in(folder: Path) -> Path:
    return folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def _libraries(path: Path) -> set[str]:
    lines = path.read_text("utf-8").splitlines() if path.is_file() else []
    return {line.partition("#")[0].strip() for line in lines} - {""}
