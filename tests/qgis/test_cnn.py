"""The stability CNN in the workbench, the layers and Processing."""

import csv
import json
from pathlib import Path

import pytest
from driver import move, tick
from qgis.core import QgsProcessingException
from qgis.PyQt.QtCore import QPoint
from test_workbench import desktop, user  # noqa: F401

from mww_plugin.qgis_plugin.layers import CNN_STYLE

HEADER = (
    "tvd_m,sv_mpa,shmax_mpa,shmin_mpa,ucs_mpa,pore_mpa,friction_deg,poisson,inclination_deg,mud_weight_sg,stability"
)


@pytest.fixture
def table(tmp_path):
    """One rock, whose window runs from 1.19 to 1.77 sg."""
    weights = [step / 100 for step in range(90, 210)]
    rows = [
        f"3000,69,58,52,60,35,30,0.25,0,{each},{'stable' if 1.19 < each < 1.77 else 'unstable'}" for each in weights
    ]
    (tmp_path / "cases.csv").write_text("\n".join([HEADER, *rows]))
    return str(tmp_path / "cases.csv")


def test_the_tab_maps_the_classes_only_while_shown_and_reads_the_attention(user):  # noqa: F811
    assert set(user.profile["cnn_stability"]) == {"unknown"} and user.session.stability.answer is None
    tick(user.views.window_tab.try_mud)
    user.settle()
    tab = user.tab(user.views.stability)
    view = user.session.stability.answer
    assert user.session.stability.current and view["given_mud"] and set(view["map"]["classes"]) >= {0, 1, 2}
    assert "stable" in view["profile"]["cnn_stability"]
    assert "learned from physics, not from wells" in tab.reading.text()
    blank = tab.attention.text()
    move(tab.canvas, QPoint(tab.canvas.width() // 2, round(tab.canvas.level_of(4400))))
    assert "1.30 sg: physics unstable, CNN unstable" in tab.reading.text() and tab.attention.text() != blank

    user.tab(user.views.window_tab)
    user.session.change(mud=2.0)
    user.settle()
    assert user.session.stability.answer is view
    user.tab(tab)
    assert set(user.session.stability.answer["profile"]["mud_sg"]) == {2.0}


def test_the_profile_layer_has_a_style_for_the_cnns_class(processing, block, project, tmp_path):
    parameters = {"BLOCK": str(block), "TARGET": "P1", "CNN_AT": "9500ft", "OUTPUT_FOLDER": str(tmp_path / "out")}
    processing.runAndLoadResults("mww:predict", parameters)
    assert len(project.mapLayers()) == 5 and (tmp_path / "out/stability.png").exists()
    (layer,) = project.mapLayersByName("profile")
    assert layer.renderer().classAttribute() == "stability"
    assert layer.styleManager().setCurrentStyle(CNN_STYLE) and layer.renderer().classAttribute() == "cnn_stability"
    styled = {category.value() for category in layer.renderer().categories()}
    assert layer.uniqueValues(layer.fields().lookupField("cnn_stability")) <= styled


def test_processing_trains_and_scores(processing, table, tmp_path):
    with pytest.raises(QgsProcessingException, match="either a block or a labelled table"):
        processing.run("mww:train_cnn", {"OUTPUT_FOLDER": str(tmp_path / "model")})
    model = processing.run("mww:train_cnn", {"TABLE": table, "OUTPUT_FOLDER": str(tmp_path / "model")})["OUTPUT_FOLDER"]
    assert json.loads((Path(model) / "run.json").read_text())["command"] == "train cnn"
    for chosen in ({}, {"MODEL": model}):
        scored = processing.run("mww:stability", {"TABLE": table, "OUTPUT": str(tmp_path / "scored.csv"), **chosen})
        rows = list(csv.DictReader(Path(scored["OUTPUT"]).read_text().splitlines()))
        assert [rows[each]["cnn_stability"] for each in (0, 55, -1)] == ["unstable", "stable", "unstable"]
