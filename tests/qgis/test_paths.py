"""Designing and comparing wells in the workbench and in Processing."""

# ruff: noqa: F811

import shutil
from pathlib import Path

import pytest
from driver import choose, press_ok, wait_until
from qgis.core import QgsCoordinateReferenceSystem
from test_workbench import desktop, user  # noqa: F401


def test_a_horizontal_well_and_a_sidetrack_are_typed_shown_and_compared(user):
    dialog = user.bench.plan_dialog
    user.tool("plan")
    user.click_map("C9", 1200, 700)
    user.click_map("C9", 2200, 1500)
    east = float(dialog.head[0].text())
    dialog.crs.setCrs(QgsCoordinateReferenceSystem("EPSG:4326"))
    assert 85 < float(dialog.head[0].text()) < 87
    choose(dialog.path, "horizontal")
    choose(dialog.level, "S3")
    dialog.build_rate.setValue(0.1)
    wait_until(lambda: "cannot be reached" in dialog.note.text())
    dialog.build_rate.setValue(2.5)
    wait_until(lambda: "Inclination up to 90.0°, and dogleg up to 3.0°" in dialog.note.text())
    press_ok(dialog)
    user.settle()
    assert user.profile["x"][0] == pytest.approx(east, abs=0.05)
    plan = user.session.picks.plan_of("P3")
    dialog.edit_target()
    press_ok(dialog)
    user.settle()
    assert user.session.picks.plan_of("P3") == plan

    user.tool("plan")
    user.click_map("C9", 100, -700)
    choose(dialog.origin, "C9")
    user.click_map("C9", 500, -500)
    dialog.kickoff.setValue(2500)
    wait_until(lambda: "of new hole from C9" in dialog.note.text())
    press_ok(dialog)
    user.settle()

    comparison = user.bench.compare_dialog
    user.tool("compare")
    user.settle()
    assert comparison.ticked == ["P3", "P4", "P1", "P2"]
    assert [comparison.table.topLevelItem(0).text(column) for column in (0, 3)] == ["P3", "90°"]
    comparison.canvas.repaint()
    assert comparison.canvas.axes is not None
    comparison.reject()


def test_processing_designs_saves_and_compares(processing, block, tmp_path):
    folder = str(shutil.copytree(block, tmp_path / "block"))
    places = {"X": "411800", "Y": "4565800", "TARGET_X": "412400", "TARGET_Y": "4566200", "TARGET_TOP": "S3"}
    found = processing.run(
        "mww:path", {"BLOCK": folder, "NAME": "N", **places, "PROFILE": "s", "BUILD_RATE": 2.5, "SAVE": True}
    )
    assert found["MAX_DOGLEG_DEG"] == pytest.approx(2.5, abs=0.01)
    found = processing.run("mww:compare", {"BLOCK": folder, "TARGETS": "N,P1", "OUTPUT_FOLDER": str(tmp_path / "out")})
    assert [line.split(",")[0] for line in Path(found["TABLE"]).read_text().splitlines()] == ["well", "N", "P1"]
