"""One headless QGIS for the whole suite, with the plugin's zip unpacked into a clean profile."""

import gc
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path
from unittest.mock import Mock

import driver
import pytest
from qgis.core import QgsApplication, QgsLayerTreeModel, QgsMapLayer, QgsProject, QgsSettings
from qgis.gui import QgisInterface, QgsLayerTreeView, QgsMapCanvas, QgsMessageBar
from qgis.PyQt import sip
from qgis.PyQt.QtWidgets import QMainWindow

ROOT = Path(__file__).resolve().parents[2]
ENGINE = Path(os.environ.setdefault("MWW_PYTHON", str(ROOT / ".venv/bin/python")))
HOME = Path(tempfile.mkdtemp(prefix="mww qgis "))
PROFILE = HOME / "profiles" / "default"
PLUGINS = PROFILE / "python" / "plugins"


def run_engine(*arguments):
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("PROJ_", "GDAL_"))}
    command = [ENGINE, "-I", *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, env=environment).stdout.strip()


def pytest_configure(config):
    """Before the test modules load, so that they import the zip's mww_plugin and not the checkout's."""
    with zipfile.ZipFile(run_engine(ROOT / "scripts/build_zip.py", HOME)) as archive:
        archive.extractall(PLUGINS)
    (PROFILE / "QGIS").mkdir()
    shutil.copy(ROOT / "scripts/qgis_profile.ini", PROFILE / "QGIS/QGIS3.ini")
    os.environ.update(QT_QPA_PLATFORM="offscreen", QGIS_CUSTOM_CONFIG_PATH=str(HOME), XDG_RUNTIME_DIR=str(HOME))
    os.environ.update(XDG_CONFIG_HOME=str(HOME / "config"), XDG_CACHE_HOME=str(HOME / "cache"))
    config.qgis = QgsApplication([], True)
    config.qgis.initQgis()
    sys.path[:0] = [str(PLUGINS), str(Path(QgsApplication.pkgDataPath()) / "python" / "plugins")]


def pytest_unconfigure(config):
    """QGIS crashes on a map canvas that outlives the application, and on a file's layer that outlives `exitQgis`."""
    # The progress task of a batch in Processing ends only in the event loop, and `exitQgis` waits for it.
    driver.wait_until(lambda: not QgsApplication.taskManager().countActiveTasks())
    for kind in (QMainWindow, QgsMapLayer):
        for each in [each for each in gc.get_objects() if issubclass(type(each), kind)]:
            if not sip.isdeleted(each) and sip.ispyowned(each):
                sip.delete(each)
    config.qgis.exitQgis()
    shutil.rmtree(HOME)


@pytest.fixture(scope="session")
def profile():
    return PROFILE


@pytest.fixture(scope="session")
def iface():
    """A stand-in for the desktop, with a real window, canvas, legend and message bar."""
    import qgis.utils

    window, interface = QMainWindow(), Mock(spec=QgisInterface)
    interface.mainWindow.return_value = window
    interface.mapCanvas.return_value = QgsMapCanvas(window)
    interface.messageBar.return_value = QgsMessageBar(window)
    interface.addDockWidget.side_effect = window.addDockWidget
    interface.removeDockWidget.side_effect = window.removeDockWidget
    interface.activeLayer.return_value = None
    tree = interface.layerTreeView.return_value = QgsLayerTreeView(window)
    tree.setModel(QgsLayerTreeModel(QgsProject.instance().layerTreeRoot(), tree))
    qgis.utils.iface = interface
    return interface


@pytest.fixture(scope="session")
def processing(iface):
    import processing
    from processing.core.Processing import Processing

    Processing.initialize()
    return processing


@pytest.fixture(scope="session")
def plugin(iface, processing):
    """Shared, so that its worker keeps the example block open and calibrated."""
    import mww_plugin

    assert Path(mww_plugin.__file__).parents[1] == PLUGINS
    started = mww_plugin.classFactory(iface)
    started.initGui()
    yield started
    started.unload()


@pytest.fixture(autouse=True)
def project():
    yield QgsProject.instance()
    QgsProject.instance().clear()
    QgsSettings().remove("mww")


@pytest.fixture(scope="session")
def mww():
    """Runs the command line."""
    return lambda *arguments: run_engine("-c", "from mww_plugin.cli import main; main()", *arguments)


@pytest.fixture(scope="session")
def block(plugin, processing):
    """The example block. Copy it before changing it."""
    return Path(processing.run("mww:example", {"OUTPUT_FOLDER": str(HOME / "block é")})["OUTPUT_FOLDER"])


@pytest.fixture(scope="session")
def qgis_process():
    """Runs the real program in the clean profile. A keyword sets an environment variable."""
    program = shutil.which("qgis_process")
    program = shutil.which(f"{program}.bin") or program  # Debian's wrapper is broken

    def run(*arguments, cwd=HOME, **variables):
        command, environment = [program, *map(str, arguments)], {**os.environ, **variables}
        return subprocess.run(command, capture_output=True, text=True, cwd=cwd, env=environment, timeout=300)

    run("plugins", "enable", "mww_plugin")
    return run


@pytest.fixture
def wait_until():
    return driver.wait_until
