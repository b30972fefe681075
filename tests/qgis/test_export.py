"""Exporting from the dock and from Processing."""

# ruff: noqa: F811

import json

import pytest
from driver import choose, press_ok
from qgis.core import QgsProcessingException
from test_workbench import desktop, top_of, user  # noqa: F401

PLATFORM = {
    "partition": "opendes",
    "acl_owner": "owners@opendes.example.com",
    "acl_viewer": "viewers@opendes.example.com",
    "legal_tag": "opendes-private",
    "country": "NO",
}


def test_the_dock_exports_what_it_shows_and_keeps_what_was_typed(user, tmp_path):
    depth = round(top_of(user, "S1")["md_m"]) + 10
    user.session.move_top(top_of(user, "S1"), depth, "md")
    choose(user.views.units, "field")
    user.settle()
    dialog = user.bench.export_dialog
    user.bench.actions["export"].trigger()
    choose(dialog.format, "osdu")
    assert dialog.out.text().endswith("P1-osdu-1") and dialog.platform.isVisible()
    dialog.out.setText(str(tmp_path / "osdu"))
    for name, value in {**PLATFORM, "country": "Norway"}.items():
        dialog.options[name].setText(value)
    press_ok(dialog)
    user.settle()
    assert dialog.isVisible() and "Countries 'NORWAY'" in dialog.problem.text() and not (tmp_path / "osdu").exists()
    dialog.options["country"].setText("NO")
    press_ok(dialog)
    user.settle()
    assert not dialog.isVisible()
    tops = json.loads((tmp_path / "osdu/manifest.json").read_text())["Data"]["WorkProductComponents"][-1]["data"]
    moved = next(each for each in tops["Markers"] if each["MarkerName"] == "S1")
    assert moved["MarkerMeasuredDepth"] == pytest.approx(depth / 0.3048)

    dialog.options["partition"].clear()
    dialog.start()
    assert (dialog.format.currentData(), dialog.options["partition"].text()) == ("osdu", "opendes")
    dialog.reject()


def test_a_saved_run_is_exported_by_the_dialog_and_by_processing(desktop, processing, block, tmp_path):
    run = tmp_path / "run"
    processing.run("mww:predict", {"BLOCK": str(block), "TARGET": "P1", "OUTPUT_FOLDER": str(run)})
    user = desktop(block)
    dialog = user.bench.export_dialog
    dialog.start()
    choose(dialog.source, "saved")
    choose(dialog.format, "petrel")
    press_ok(dialog)
    assert "saved run" in dialog.problem.text()
    dialog.run.setText(str(run))
    press_ok(dialog)
    user.settle()
    assert (tmp_path / "run-petrel/P1.dev").exists()

    given = {"RESULT": str(run), "OUTPUT": str(tmp_path / "out")}
    assert processing.run("mww:export", {**given, "FORMAT": "resqml"})["OUTPUT"] == str(tmp_path / "out/run.epc")
    with pytest.raises(QgsProcessingException, match="OSDU records need"):
        processing.run("mww:export", {**given, "FORMAT": "osdu"})
    processing.run("mww:export", {**given, "FORMAT": "osdu", **{name.upper(): each for name, each in PLATFORM.items()}})
    assert {"run.h5", "manifest.json", "P1_ppfg.csv"} < {path.name for path in (tmp_path / "out").iterdir()}
