"""Starting other programs without handing them QGIS's libraries."""

from __future__ import annotations

import os
import subprocess  # nosec B404
from collections.abc import Mapping, Sequence
from pathlib import Path

from mww_plugin.qgis_plugin.errors import EngineError

# QGIS exports these for its own Python, PROJ, GDAL and Qt, whose versions differ from the engine's.
_QGIS_VARIABLES = ("PYTHON", "PROJ_", "GDAL_", "GEOTIFF_", "QT_", "QGIS_", "LD_LIBRARY_PATH", "DYLD_", "VIRTUAL_ENV")
# OSGeo4W points these at its own bundle of public certificates, which hides a company's from uv.
_CERTIFICATES = ("SSL_CERT_FILE", "SSL_CERT_DIR", "CURL_CA_BUNDLE", "REQUESTS_CA_BUNDLE")


def without_qgis_certificates() -> dict[str, str]:
    """This process's variables. Certificates that the user named stay, and those that came with QGIS do not."""
    return {name: value for name, value in os.environ.items() if not (name in _CERTIFICATES and _is_in_qgis(value))}


def clean_environment() -> dict[str, str]:
    """The same, also without those that lead to QGIS's own Python and libraries."""
    variables = without_qgis_certificates().items()
    environment = {name: value for name, value in variables if not name.upper().startswith(_QGIS_VARIABLES)}
    # On Windows and macOS QGIS puts its own Python on PATH, and an environment made from that one is broken.
    folders = environment.get("PATH", os.defpath).split(os.pathsep)
    return {**environment, "PATH": os.pathsep.join(folder for folder in folders if not _is_in_qgis(folder))}


def _is_in_qgis(path: str) -> bool:
    return os.environ.get("OSGEO4W_ROOT", ".app/Contents").lower() in path.lower()


def start(
    command: Sequence[str | Path], environment: Mapping[str, str], folder: Path | None = None
) -> subprocess.Popen[bytes]:
    """With pipes for all three streams, and no console window on Windows."""
    try:
        # A list of arguments and no shell, so nothing in a name or a path is interpreted.
        return subprocess.Popen(  # nosec B603
            [str(part) for part in command],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            bufsize=65536,  # a pipe's own size; after each read, its thread must wait for Python's lock
            env=environment,
            cwd=folder,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except OSError as error:
        raise EngineError(f"{command[0]} cannot be started: {error.strerror}. Check that it is a program.") from error
