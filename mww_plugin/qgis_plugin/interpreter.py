"""Which Python runs the engine: MWW_PYTHON, else the one that the user chose, else the private environment."""

from __future__ import annotations

import os
import shutil
from pathlib import Path

from qgis.core import QgsApplication, QgsSettings

from mww_plugin.qgis_plugin.environment import PrivateEnvironment
from mww_plugin.qgis_plugin.errors import EngineError

VARIABLE, _SETTING = "MWW_PYTHON", "mww/python"
_SET_UP = "In QGIS, choose Plugins > Mud Weight Window > Set up the engine"


def private_environment() -> PrivateEnvironment:
    """The one in the user's QGIS profile."""
    return PrivateEnvironment(Path(QgsApplication.qgisSettingsDirPath()) / "mww")


def chosen_python() -> str:
    """The path that the user chose in the set-up, or else empty."""
    return str(QgsSettings().value(_SETTING, "") or "")


def choose_python(path: str) -> None:
    """An empty path goes back to the private environment."""
    QgsSettings().setValue(_SETTING, path)


def needs_rebuild() -> bool:
    """Whether the private environment is the one in use, and has other libraries than this version needs."""
    return not (os.environ.get(VARIABLE) or chosen_python()) and private_environment().outdated


def engine_python() -> Path:
    """Raises an EngineError that says how to set up, if there is no engine."""
    if named := os.environ.get(VARIABLE):
        return _program(named, f"{VARIABLE} names {named}, which is not a program. Correct it, or unset it.")
    if chosen := chosen_python():
        return _program(chosen, f"The engine's Python, {chosen}, is no longer there. {_SET_UP}.")
    environment = private_environment()
    if not environment.exists:
        raise EngineError(
            f"The engine is not set up yet. {_SET_UP}, or set {VARIABLE} to a Python that has mww-plugin installed."
        )
    if environment.outdated:
        raise EngineError(f"This version of the plugin needs other libraries. {_SET_UP}, and rebuild it.")
    return environment.python


def _program(name: str, complaint: str) -> Path:
    found = shutil.which(os.path.expanduser(name))
    if found is None:
        raise EngineError(complaint)
    return Path(found).absolute()  # not resolved: an environment's python is a link out of it
