"""Mud Weight Window: the safe mud weight of a planned well, from its offsets.

QGIS imports this module in a Python that lacks the engine's libraries, so the API loads on first use.
Its names are listed in `__init__.pyi`.
"""

from __future__ import annotations

import re
from importlib import import_module
from pathlib import Path
from typing import Any

__version__ = "0.2.0"

_STUB = Path(__file__).with_suffix(".pyi").read_text("utf-8")
_API = {name: module for module, name in re.findall(r"^from (\S+) import (\w+) as", _STUB, re.MULTILINE)}
__all__ = sorted(_API)


def __getattr__(name: str) -> Any:
    if name not in _API:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return import_module(f"{__name__}.{name}") if _API[name] == __name__ else getattr(import_module(_API[name]), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]


def classFactory(iface: Any) -> Any:
    """QGIS's entry point. `iface` is None in qgis_process."""
    # By name, so that the engine, which imports this module too, has no import that leads to QGIS.
    return import_module(f"{__name__}.qgis_plugin.plugin").Plugin(iface)
