"""The engine's private Python environment, built with uv. QGIS's own Python is never changed."""

from __future__ import annotations

import importlib.util
import os
import shutil
import subprocess  # nosec B404
import sys
import threading
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import IO, Callable

from mww_plugin.common.messages import Cancelled
from mww_plugin.common.progress import Progress, part_of
from mww_plugin.qgis_plugin import processes
from mww_plugin.qgis_plugin.client import IsCancelled, WorkerClient
from mww_plugin.qgis_plugin.errors import EngineError
from mww_plugin.qgis_plugin.worker_process import PACKAGE

Log = Callable[[str], None]

_PYTHONS = ">=3.11,<3.14"  # the pinned libraries have wheels for these
_LISTS = ("requirements.txt", "constraints.txt")
_TRAINING = "requirements-train.txt"
_WINDOWS = os.name == "nt"


def verify(python: Path, progress: Progress, cancelled: IsCancelled, request: str = "verify") -> None:
    """Raises unless the engine loads in this interpreter."""
    client = WorkerClient(lambda: python)
    try:
        client.request(request, {}, progress, cancelled)
    finally:
        client.close()


class PrivateEnvironment:
    """Everything lives under `root`. An environment keeps a copy of the lists of libraries that it was built from."""

    def __init__(self, root: Path) -> None:
        self.root, self._folder = root, root / "engine"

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
        """Whether this version of the plugin needs other libraries."""
        return self.exists and any(_libraries(self._folder / name) != _libraries(PACKAGE / name) for name in _LISTS)

    @property
    def trains(self) -> bool:
        """Whether TensorFlow has been added."""
        return (self._folder / _TRAINING).is_file()

    def build(self, log: Log, progress: Progress, cancelled: IsCancelled) -> None:
        """An earlier environment stays until the new one has loaded the engine. Downloads are kept for a retry."""
        new, environment = self.root / "engine-new", self._variables()
        try:
            self.root.mkdir(parents=True, exist_ok=True)
            shutil.rmtree(new, ignore_errors=True)
            progress(0.0, "Finding the installer, uv")
            uv = self._uv(log, cancelled)
            progress(0.1, "Finding Python")
            # An installed Python comes first: uv fetches its own from a site that a firewall may block.
            choice = ["--python", _PYTHONS, "--python-preference", "system"]
            _run([uv, "venv", "--no-project", *choice, new], environment, self.root, log, cancelled)
            progress(0.2, "Downloading and installing the libraries")
            for name in _LISTS:
                shutil.copyfile(PACKAGE / name, new / name)
            self._install(uv, new, new / _LISTS[0], log, cancelled)
            verify(_python_in(new), part_of(progress, 0.6, 0.8), cancelled)
            if self.trains:
                self._add_training(uv, new, log, part_of(progress, 0.8, 1.0), cancelled)
            if self._folder.exists():
                shutil.rmtree(self._folder)
            new.rename(self._folder)
            shutil.rmtree(environment["UV_CACHE_DIR"], ignore_errors=True)
        except OSError as error:
            raise EngineError(f"The engine cannot be written to {self.root}: {error}. Then try again.") from error
        finally:
            shutil.rmtree(new, ignore_errors=True)

    def add_training(self, log: Log, progress: Progress, cancelled: IsCancelled) -> None:
        """The optional second step. It only adds libraries, so the engine still works if it fails."""
        try:
            self._add_training(self._uv(log, cancelled), self._folder, log, progress, cancelled)
        except OSError as error:
            raise EngineError(f"TensorFlow cannot be written to {self.root}: {error}. Then try again.") from error
        shutil.rmtree(self._variables()["UV_CACHE_DIR"], ignore_errors=True)

    def _add_training(self, uv: str, folder: Path, log: Log, progress: Progress, cancelled: IsCancelled) -> None:
        progress(0.1, "Downloading and installing TensorFlow")
        self._install(uv, folder, PACKAGE / _TRAINING, log, cancelled)
        verify(_python_in(folder), part_of(progress, 0.8, 1.0), cancelled, "verify_training")
        shutil.copyfile(PACKAGE / _TRAINING, folder / _TRAINING)

    def _install(self, uv: str, folder: Path, libraries: Path, log: Log, cancelled: IsCancelled) -> None:
        options: list[str | Path] = ["--compile-bytecode", "--requirement", libraries, "--constraint", _LISTS[1]]
        _run(
            [uv, "pip", "install", "--python", _python_in(folder), *options], self._variables(), folder, log, cancelled
        )

    def _variables(self) -> dict[str, str]:
        folders = {"UV_CACHE_DIR": str(self.root / "downloads"), "UV_PYTHON_INSTALL_DIR": str(self.root / "python")}
        return {**processes.clean_environment(), **folders, "NO_COLOR": "1"}

    def _uv(self, log: Log, cancelled: IsCancelled) -> str:
        target = self.root / "uv"
        folders = os.pathsep.join([os.environ.get("PATH", os.defpath), str(target / "bin"), str(target / "Scripts")])
        found, python = shutil.which("uv", path=folders), _qgis_python()
        if not found and python and importlib.util.find_spec("pip"):
            options = ["--upgrade", "--only-binary=:all:", "--target", str(target)]
            _run([python, "-m", "pip", "install", *options, "uv"], os.environ, self.root, log, cancelled)
            found = shutil.which("uv", path=folders)
        if not found:
            raise EngineError(
                "Setting up needs uv or pip, and neither was found. Install uv, or pip (on Debian and Ubuntu, the "
                "package python3-pip), restart QGIS and try again."
            )
        return found


def _python_in(folder: Path) -> Path:
    return folder / ("Scripts/python.exe" if _WINDOWS else "bin/python")


def _qgis_python() -> str | None:
    """On Windows and macOS, sys.executable is QGIS itself."""
    prefix = Path(sys.exec_prefix)
    folders = (prefix, prefix / "bin", Path(sys.executable).parent / "bin")
    return shutil.which("python3", path=os.pathsep.join(map(str, folders)))


def _libraries(path: Path) -> set[str]:
    lines = path.read_text("utf-8").splitlines() if path.is_file() else []
    return {line.partition("#")[0].strip() for line in lines} - {""}


def _run(
    command: Sequence[str | Path], environment: Mapping[str, str], folder: Path, log: Log, cancelled: IsCancelled
) -> None:
    def relay(stream: IO[bytes]) -> None:
        with stream:
            for line in stream:
                log(line.decode(errors="replace").rstrip())

    log(" ".join(map(str, command)))
    process = processes.start(command, environment, folder)
    if process.stdin:
        process.stdin.close()
    readers = [threading.Thread(target=relay, args=[each], daemon=True) for each in (process.stdout, process.stderr)]
    for reader in readers:
        reader.start()
    while process.returncode is None:
        try:
            process.wait(0.1)
        except subprocess.TimeoutExpired:
            if cancelled():
                process.kill()
                process.wait()
                raise Cancelled from None
    for reader in readers:
        reader.join(1.0)
    if process.returncode:
        raise EngineError(
            "The set-up failed; the log says why. Check the network and try again, or use an existing Python."
        )
