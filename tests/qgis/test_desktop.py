"""The real desktop, under Xvfb, with the zip in the clean profile."""

import json
import os
import subprocess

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
    plugin.menu.actions[-1].trigger()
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


def test_the_plugin_starts_light_loads_its_layers_and_unloads_clean(profile, block, tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    options = ["--profiles-path", str(profile.parents[1]), "--nologo", "--noversioncheck", "--code", "script.py"]
    environment = {**os.environ, "QT_QPA_PLATFORM": "xcb", "BLOCK": str(block)}
    subprocess.run(["xvfb-run", "-a", "timeout", "200", "qgis", *options], cwd=tmp_path, env=environment, check=True)
    assert json.loads((tmp_path / "seen.json").read_text()) == {
        "started": [True, True, False],
        "engine": [],
        "dialog": True,
        "layers": [[name, "categorizedSymbol"] for name in ("wells", "intervals", "profile", "faults")],
        "3d": ["wells", "intervals", "profile"],
        "unloaded": [False, False, False, False],
    }
