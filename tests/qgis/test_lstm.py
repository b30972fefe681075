"""The LSTM in the workbench and in Processing, trained by real TensorFlow."""

import json
import os
from pathlib import Path

import numpy as np
import pytest
from driver import choose, press_ok
from qgis.core import QgsProcessingException
from test_workbench import desktop  # noqa: F401

from mww_plugin.plots.style import numbers
from mww_plugin.qgis_plugin.workbench.model_choice import TRAIN
from mww_plugin.qgis_plugin.workbench.picks import Picks

ENGINE = os.environ["MWW_PYTHON"]
HIDE_TENSORFLOW = (
    "import runpy, sys; sys.modules['tensorflow'] = None; runpy.run_path(sys.argv[1], run_name='__main__')"
)


@pytest.fixture
def at_p1(request, block):
    """Opens the workbench only when called, so that a test can first choose the engine."""

    def open_target():
        user = request.getfixturevalue("desktop")(block)
        user.click_map("P1")
        return user

    return open_target


def labels(user):
    user.settle()
    return set(user.plot.axes.get_legend_handles_labels()[1])


def test_tensorflow_is_offered_when_training_is_first_asked_for(plugin, at_p1, tmp_path, monkeypatch):
    python = tmp_path / "python"
    python.write_text(f'#!/bin/sh\nexec "{ENGINE}" -I -c "{HIDE_TENSORFLOW}" "$2"\n')
    python.chmod(0o755)
    monkeypatch.setenv("MWW_PYTHON", str(python))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    user = at_p1()
    choose(user.bench.picks_panel.method, "lstm_paper")
    user.settle()
    dialog = plugin.menu.setup_dialog
    assert dialog.isVisible() and "needs TensorFlow" in dialog.status.text()
    dialog.close()


def test_a_model_is_trained_in_the_workbench_and_used_in_processing_too(at_p1, processing, block, project, tmp_path):
    user = at_p1()
    panel = user.bench.picks_panel
    project.setFileName(str(tmp_path / "study.qgz"))
    physics = numbers(user.profile, "collapse_sg")
    assert not panel.model.box.isVisible() and not user.views.window_tab.extras["physics"].isVisible()

    user.session.change(method="lstm", model=str(tmp_path))
    user.settle()
    assert "holds no model.json" in user.session.preview.error and panel.model.box.isVisible()
    choose(panel.model.box, TRAIN)
    press_ok(panel.model.dialog)
    user.settle()
    user.settle()
    model = tmp_path / "models" / "lstm-1"
    assert user.session.preview.current and panel.model.box.currentText() == model.name, user.session.preview.error
    assert np.allclose(numbers(user.profile, "collapse_physics_sg"), physics, equal_nan=True)
    assert "Share of the LSTM's correction" in user.views.notes.toPlainText()
    assert "pore without the LSTM" not in labels(user)
    user.show("physics")
    assert "pore without the LSTM" in labels(user)
    stored = user.session.picks.stored(lambda path: os.path.relpath(path, tmp_path))
    assert Picks.from_stored(stored, lambda path: f"moved/{path}").model == "moved/models/lstm-1"

    given = {"BLOCK": str(block), "METHOD": "lstm", "MODEL": str(model), "OUTPUT_FOLDER": str(tmp_path / "out")}
    folder = Path(processing.run("mww:predict", {**given, "TARGET": "P1"})["OUTPUT_FOLDER"])
    assert len(json.loads((folder / "run.json").read_text("utf-8"))["model"]["training_wells"]) == 12
    with pytest.raises(QgsProcessingException, match="trained on C1, the target"):
        processing.run("mww:predict", {**given, "TARGET": "C1"})


def test_processing_trains_without_the_named_wells(processing, block, tmp_path):
    given = {"BLOCK": str(block), "SEED": 3, "OUTPUT_FOLDER": str(tmp_path)}
    with pytest.raises(QgsProcessingException, match="needs 4 wells"):
        processing.run("mww:train_lstm", {**given, "WITHOUT": ",".join(f"C{number}" for number in range(4, 13))})
    processing.run("mww:train_lstm", {**given, "WITHOUT": ",".join(f"C{number}" for number in range(5, 13))})
    card = json.loads((tmp_path / "model.json").read_text("utf-8"))["card"]
    assert (sorted(card["wells"]), card["seed"]) == (["C1", "C2", "C3", "C4"], 3)
