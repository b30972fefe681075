"""uv, which builds the engine's environment: finding it, reaching the network with it, and reading its failures."""

from __future__ import annotations

import importlib.util
import os
import re
import shutil
import ssl
import subprocess  # nosec B404
import sys
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Callable

from mww_plugin.common.messages import Cancelled
from mww_plugin.qgis_plugin import processes
from mww_plugin.qgis_plugin.client import IsCancelled
from mww_plugin.qgis_plugin.errors import EngineError

Log = Callable[[str], None]

_PYTHONS = ">=3.11,<3.14"  # the pinned libraries have wheels for these
# Where uv's own installer and Homebrew put it. QGIS's PATH lacks them on Windows and macOS.
_USUAL_FOLDERS = ("~/.local/bin", "/opt/homebrew/bin", "/usr/local/bin")
_NO_WHEELS = re.compile(r"Because (?:all versions of )?([\w.-]+)\S* ha(?:s|ve) no (?:usable )?wheels")
_UNTRUSTED = re.compile("invalid peer certificate|CERTIFICATE_VERIFY_FAILED")


class NoWheelsError(EngineError):
    """A library is not built for this system."""


@dataclass(frozen=True)
class Installer:
    """It keeps uv, its downloads and any Python that it fetches under `root`. `proxy` holds environment variables."""

    root: Path
    proxy: Mapping[str, str]
    log: Log
    cancelled: IsCancelled

    def make_environment(self, folder: Path) -> None:
        """An installed Python comes first: uv fetches its own from a site that a firewall may block."""
        self._uv("venv", "--no-project", "--python", _PYTHONS, "--python-preference", "system", folder)

    def install(self, python: Path, lists: Sequence[Path], pins: Path) -> bool:
        """Whether the pinned versions served. An older system gets the newest versions that are built for it."""
        wanted = [part for each in lists for part in ("--requirement", each)]
        command = ["pip", "install", "--python", python, "--only-binary", ":all:", "--compile-bytecode", *wanted]
        try:
            # By its name alone, since uv splits this option's value at spaces.
            self._uv(*command, "--constraint", pins.name, folder=pins.parent)
        except NoWheelsError:
            self.log("The tested versions are not all built for this system. Trying those that are.")
            self._uv(*command)
            return False
        return True

    def clear_downloads(self) -> None:
        """Until then they serve a retry."""
        shutil.rmtree(self.root / "downloads", ignore_errors=True)

    def _uv(self, *arguments: object, folder: Path | None = None) -> None:
        ours = {"UV_CACHE_DIR": str(self.root / "downloads"), "UV_PYTHON_INSTALL_DIR": str(self.root / "python")}
        # A company's proxy signs with a certificate that only the system's store has. Older uv knows the second name.
        trust = {"UV_SYSTEM_CERTS": "1", "UV_NATIVE_TLS": "1"}
        variables = {**trust, **self.proxy, **processes.clean_environment(), **ours, "NO_COLOR": "1"}
        self._run([self._find_uv(), *map(str, arguments)], variables, folder or self.root)

    def _find_uv(self) -> str:
        target = self.root / "uv"
        folders = [os.environ.get("PATH", os.defpath), target / "bin", target / "Scripts", *_USUAL_FOLDERS]
        path = os.pathsep.join(map(os.path.expanduser, map(str, folders)))
        found, python = shutil.which("uv", path=path), qgis_python()
        if not found and python and importlib.util.find_spec("pip"):
            options = ["--upgrade", "--only-binary=:all:", "--target", str(target)]
            variables = {**self._trust_for_pip(), **self.proxy, **processes.without_qgis_certificates()}
            self._run([python, "-m", "pip", "install", *options, "uv"], variables, self.root)
            found = shutil.which("uv", path=path)
        if not found:
            raise EngineError(
                "Setting up needs uv or pip, and neither was found. Install uv, or pip (on Debian and Ubuntu, the "
                "package python3-pip), restart QGIS and try again."
            )
        return found

    def _trust_for_pip(self) -> dict[str, str]:
        """Before 24.2, pip does not read Windows' store of certificates. Python's own default does."""
        trusted = ssl.create_default_context().get_ca_certs(binary_form=True) if os.name == "nt" else []
        if not trusted:
            return {}
        bundle = self.root / "certificates.pem"
        bundle.write_text("".join(map(ssl.DER_cert_to_PEM_cert, trusted)), "ascii")
        return {"PIP_CERT": str(bundle)}

    def _run(self, command: Sequence[str], variables: Mapping[str, str], folder: Path) -> None:
        printed: list[str] = []

        def relay(stream: IO[bytes]) -> None:
            with stream:
                for line in stream:
                    printed.append(text := line.decode(errors="replace").rstrip())
                    self.log(text)

        self.log(" ".join(command))
        process = processes.start(command, variables, folder)
        if process.stdin:
            process.stdin.close()
        streams = (process.stdout, process.stderr)
        readers = [threading.Thread(target=relay, args=[each], daemon=True) for each in streams]
        for reader in readers:
            reader.start()
        while process.returncode is None:
            try:
                process.wait(0.1)
            except subprocess.TimeoutExpired:
                if self.cancelled():
                    process.kill()
                    process.wait()
                    raise Cancelled from None
        for reader in readers:
            reader.join(1.0)
        if process.returncode:
            raise _failure(" ".join(" ".join(printed).split()))


def qgis_python() -> str | None:
    """On Windows and macOS, sys.executable is QGIS itself. From 3.44.5, a Mac has only `python`, beside it."""
    prefix, beside = Path(sys.exec_prefix), Path(sys.executable).parent
    path = os.pathsep.join(map(str, (prefix, prefix / "bin", beside / "bin", beside)))
    return shutil.which("python3", path=path) or shutil.which("python", path=path)


def _failure(printed: str) -> EngineError:
    if lacking := _NO_WHEELS.search(printed):
        return NoWheelsError(
            f"The library {lacking[1]} is not built for this computer's system or processor, in any version that will "
            "do. The log names the systems that it is built for. Upgrade to one of them, or use an existing Python."
        )
    if _UNTRUSTED.search(printed):
        return EngineError(
            "The download was refused, because this computer does not trust the certificate that the network showed. "
            "Behind a company's proxy, have its certificate added to the system's store, and try again."
        )
    return EngineError(
        "The set-up failed; the log says why. If a download failed, check the network, and the proxy in "
        "Settings > Options > Network. Then try again, or use an existing Python."
    )
