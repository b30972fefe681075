"""Which Python runs the engine: MWW_PYTHON, else the one that the user chose, else the private environment."""

from __future__ import annotations

import os
import shutil
from pathlib import Path
from urllib.parse import quote

from qgis.core import QgsApplication, QgsNetworkAccessManager, QgsSettings
from qgis.PyQt.QtCore import QUrl
from qgis.PyQt.QtNetwork import QNetworkProxy

from mww_plugin.qgis_plugin.environment import PrivateEnvironment
from mww_plugin.qgis_plugin.errors import EngineError

VARIABLE, _SETTING = "MWW_PYTHON", "mww/python"
_SET_UP = "In QGIS, choose Plugins > Mud Weight Window > Set up the engine"


def private_environment() -> PrivateEnvironment:
    """On Windows it is in local data, since companies copy the QGIS profile at each login. Elsewhere it is in that."""
    in_profile = PrivateEnvironment(Path(QgsApplication.qgisSettingsDirPath()) / "mww")
    local = os.environ.get("LOCALAPPDATA")
    if not local:
        return in_profile
    chosen = Path(os.environ.get(VARIABLE) or chosen_python())
    return PrivateEnvironment(Path(local, "mww"), None if in_profile.root in chosen.parents else in_profile)


def left_behind() -> PrivateEnvironment | None:
    """What 0.1.0 set up in the roaming profile, if any of it is still there and unused."""
    roaming = private_environment().roaming
    return roaming if roaming and roaming.takes_space else None


def proxy_variables() -> dict[str, str]:
    """The proxy of QGIS's network options, as uv and pip read it. A proxy in the environment outranks it."""
    manager = QgsNetworkAccessManager.instance()
    if manager is None or {"HTTPS_PROXY", "ALL_PROXY"} & {name.upper() for name in os.environ}:
        return {}
    proxy = manager.fallbackProxy()  # with its password, also from QGIS's store of credentials
    if not proxy.hostName():
        return {}
    scheme = "socks5h" if proxy.type() == QNetworkProxy.ProxyType.Socks5Proxy else "http"
    login = f"{quote(proxy.user(), safe='')}:{quote(proxy.password(), safe='')}@" if proxy.user() else ""
    address = f"{scheme}://{login}{proxy.hostName()}" + (f":{proxy.port()}" if proxy.port() else "")
    direct = (QUrl.fromUserInput(url).host() for url in manager.noProxyList())
    return {"HTTP_PROXY": address, "HTTPS_PROXY": address, "NO_PROXY": ",".join(filter(None, direct))}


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
    if environment.outdated:
        raise EngineError(f"This version of the plugin needs other libraries. {_SET_UP}, and rebuild it.")
    if not environment.exists:
        raise EngineError(
            f"The engine is not set up yet. {_SET_UP}, or set {VARIABLE} to a Python that has mww-plugin installed."
        )
    return environment.python


def _program(name: str, complaint: str) -> Path:
    found = shutil.which(os.path.expanduser(name))
    if found is None:
        raise EngineError(complaint)
    return Path(found).absolute()  # not resolved: an environment's python is a link out of it
