"""The real desktop, under Xvfb, with the zip in the clean profile."""

import json
import os
import subprocess
from pathlib import Path

SCRIPT = """
import json, os, sys, traceback
import processing, qgis.utils
from qgis.core import QgsApplication, QgsProject

def state(plugin):
    menus = [action.text() for action in qgis.utils.iface.pluginMenu().actions()]
    provider = QgsApplication.processingRegistry().providerById("mww")
    return ["Mud Weight Window" in menus, provider is not None, plugin.client.pid is not None]

try:
    plugin = qgis.utils.plugins["mww_plugin"]
    seen = {"started": state(plugin)}
    seen["engine"] = [name for name in sys.modules if name.startswith(("mww_plugin.plots", "mww_plugin.workflows"))]
    plugin.menu.actions[-2].trigger()
    seen["dialog"] = plugin.menu.setup_dialog.isVisible()
    given = {"BLOCK": os.environ["BLOCK"], "TARGET": "P1", "OUTPUT_FOLDER": "out"}
    processing.runAndLoadResults("mww:predict", given)
    (group,) = QgsProject.instance().layerTreeRoot().children()
    seen["layers"] = [[node.name(), node.layer().renderer().type()] for node in group.children()]
    seen["3d"] = [node.name() for node in group.children() if node.layer().renderer3D()]
    worker = plugin.client.pid
    qgis.utils.unloadPlugin("mww_plugin")
    seen["unloaded"] = [*state(plugin), os.path.exists(f"/proc/{worker}")]
except BaseException:
    seen = traceback.format_exc()
with open("seen.json", "w") as file:
    json.dump(seen, file)
os._exit(0)
"""


WORKBENCH = """
import os
from driver import on_desktop
from qgis.core import QgsProject
from qgis.utils import iface

def story(user, window):
    user.session.open_block(os.environ["BLOCK"])
    user.settle()
    for well in ("P1", "C2"):
        user.click_map(well)
    picks = user.session.picks
    assert len(picks.offsets) == 11 and QgsProject.instance().write(os.path.abspath("study.qgz"))
    iface.newProject()
    assert iface.addProject(os.path.abspath("study.qgz"))
    user.settle()
    assert user.session.picks == picks and user.plot.axes and user.bench.layers.layer("links").featureCount() > 3
    assert (window.width(), window.height()) == (1366, 768)

on_desktop(story)
"""


def run_desktop(script, profile, block, tmp_path):
    (tmp_path / "script.py").write_text(script)
    options = ["--profiles-path", str(profile.parents[1]), "--nologo", "--noversioncheck", "--code", "script.py"]
    environment = {**os.environ, "QT_QPA_PLATFORM": "xcb", "BLOCK": str(block)}
    environment["PYTHONPATH"] = os.pathsep.join(
        filter(None, [str(Path(__file__).parent), os.environ.get("PYTHONPATH")])
    )
    subprocess.run(["xvfb-run", "-a", "timeout", "200", "qgis", *options], cwd=tmp_path, env=environment, check=True)


def test_the_workbench_fits_a_small_screen_and_comes_back_with_its_project(profile, block, tmp_path):
    run_desktop(WORKBENCH, profile, block, tmp_path)


def test_the_plugin_starts_light_loads_its_layers_and_unloads_clean(profile, block, tmp_path):
    run_desktop(SCRIPT, profile, block, tmp_path)
    assert json.loads((tmp_path / "seen.json").read_text()) == {
        "started": [True, True, False],
        "engine": [],
        "dialog": True,
        "layers": [
            [name, "singleSymbol" if name == "tops" else "categorizedSymbol"]
            for name in ("wells", "tops", "intervals", "profile", "faults")
        ],
        "3d": ["wells", "intervals", "profile"],
        "unloaded": [False, False, False, False],
    }
