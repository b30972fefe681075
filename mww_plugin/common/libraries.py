"""Why a library does not load, in words that name the cure."""

from __future__ import annotations

import ctypes
import os
import sys
from functools import cache
from importlib import import_module

_RUNTIME = ("msvcp140.dll", "msvcp140_1.dll", "vcruntime140_1.dll")  # which some wheels need, and do not bring


def why_not_loaded(error: ImportError) -> str:
    """For Windows, which says only "DLL load failed", it looks for what is missing."""
    if isinstance(error, ModuleNotFoundError):
        return f"The engine's Python, {sys.executable}, lacks a library ({error}). Set up or install the engine again."
    if sys.platform == "win32" and "DLL load failed" in str(error):
        missing = next((name for name in _RUNTIME if not _windows_finds(name)), None)
        cause = f"Windows lacks {missing}" if missing else f"Windows' C++ runtime may be too old ({error})"
        return f"{cause}. Install the latest Microsoft Visual C++ Redistributable for x64, and start again."
    return f"A library of the engine's Python, {sys.executable}, does not load ({error}). Install the engine again."


@cache
def obstacle(library: str) -> str:
    """Why it does not load, or nothing if it does. Results quote it, so it leaves out the folders that show a login."""
    try:
        import_module(library)
    except ImportError as error:
        return why_not_loaded(error).replace(sys.prefix, "…").replace(os.path.expanduser("~") + os.sep, "~" + os.sep)
    return ""


def _windows_finds(name: str) -> bool:
    try:
        ctypes.CDLL(name)
    except OSError:
        return False
    return True
