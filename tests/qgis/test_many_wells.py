"""Maps and batches, in Processing and in the workbench."""

import csv
import math
import os
from pathlib import Path

import pytest
from driver import choose, open_files, press_ok
from osgeo import gdal
from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsCoordinateTransform,
    QgsFeature,
    QgsGeometry,
    QgsPointXY,
    QgsProcessingException,
    QgsProcessingFeedback,
    QgsRasterLayer,
    QgsVectorLayer,
)
from test_workbench import UTM, desktop  # noqa: F401

TITLES = ["Window width", "Pore pressure", "Lower bound", "Upper bound", "Pore pressure uncertainty, P90 less P10"]


def table(path):
    with open(path, encoding="utf-8") as file:
        return list(csv.DictReader(file))


def legend(layer):
    return [item.label for item in layer.renderer().shader().rasterShaderFunction().colorRampItemList()]


def assert_in_place(layer, folder, column):
    cells = table(Path(folder) / "cells.csv")
    assert {bool(cell["masked"]) for cell in cells} == {True, False}
    for cell in cells:
        value, found = layer.dataProvider().sample(QgsPointXY(float(cell["x"]), float(cell["y"])), 1)
        assert found != bool(cell["masked"]) and (not found or value == pytest.approx(float(cell[column]), abs=1e-4))


def test_a_map_loads_as_styled_rasters_under_its_wells_and_follows_a_second_run(
    plugin, processing, block, project, tmp_path
):
    parameters = {"BLOCK": str(block), "TOP": "S3", "CELLS": 5, "JOBS": 1, "OUTPUT_FOLDER": str(tmp_path)}
    processing.runAndLoadResults("mww:map", dict(parameters))
    (group,) = project.layerTreeRoot().children()
    assert group.name() == "Window at the top of S3"
    assert [node.name() for node in group.children()] == ["Wells", "Faults", *(f"{each} (sg)" for each in TITLES)]
    assert [node.isVisible() for node in group.children()] == [True] * 3 + [False] * 4
    wells, _, width, pore, *_ = (node.layer() for node in group.children())
    assert wells.crs() == pore.crs() == UTM and wells.labelsEnabled() and "0.00 sg" in legend(width)
    assert_in_place(pore, tmp_path, "pore_sg")

    deep = legend(pore)
    feedback, held = QgsProcessingFeedback(), []
    feedback.progressChanged.connect(lambda percent: 0 < percent < 100 and held.append(open_files(tmp_path)))
    assert "pore_sg.tif" in open_files(tmp_path)
    processing.runAndLoadResults("mww:map", {**parameters, "TOP": "", "DEPTH": "-200m", "CELLS": 4}, feedback=feedback)
    assert held[0] == set()
    assert len(project.mapLayers()) == 7 and pore.width() == 4 and legend(pore) != deep
    assert_in_place(pore, tmp_path, "pore_sg")


def test_a_crs_without_a_code_reaches_the_raster(plugin, processing, block, tmp_path):
    crs = "+proj=tmerc +lon_0=86.5 +k=1 +x_0=400000 +ellps=GRS80 +units=m"
    folder = tmp_path / "block"
    (folder / "logs").mkdir(parents=True)
    for name in ("wells.csv", "tops.csv", "logs/C1.las", "logs/C2.las"):
        (folder / name).write_text((block / name).read_text("utf-8").replace("EPSG:32645", crs), "utf-8")
    parameters = {"BLOCK": str(folder), "TOP": "S3", "CELLS": 3, "UNITS": "field", "OUTPUT_FOLDER": str(tmp_path / "o")}
    found = processing.run("mww:map", parameters)
    assert found["PORE"].endswith("pore_ppg.tif")
    raster = gdal.Open(found["PORE"])
    assert raster.GetRasterBand(1).GetUnitType() == "ppg" and math.isnan(raster.GetRasterBand(1).GetNoDataValue())
    for layer in (QgsRasterLayer(found["PORE"]), QgsVectorLayer(str(tmp_path / "o/map_wells.geojson"))):
        assert "+lon_0=86.5" in layer.crs().toProj()


def test_the_workbench_maps_under_the_blocks_layers(desktop, block, project, tmp_path):  # noqa: F811
    project.setPresetHomePath(str(tmp_path))
    user = desktop(block)
    user.session.change(units="field")
    dialog = user.bench.map_dialog
    dialog.start()
    drilled = [well for well in user.session.wells.values() if well["drilled"]]
    assert all(dialog.level.currentData() in [top["name"] for top in well["tops"]] for well in drilled)
    choose(dialog.level, "")
    dialog.subsea.setValue(8000)
    dialog.cells.setValue(4)
    press_ok(dialog)
    user.settle()
    wells, maps = project.layerTreeRoot().children()
    assert wells.name() == block.name and maps.name() == "Window at 8,000 ft TVDSS"
    assert [node.name() for node in maps.children()] == [f"{each} (ppg)" for each in TITLES]
    assert_in_place(maps.children()[0].layer(), tmp_path / "maps/8000ft-1", "window_width_ppg")


def test_a_layer_of_points_becomes_planned_wells(plugin, processing, block, project, tmp_path):
    head = next(row for row in table(block / "wells.csv") if row["well"] == "C9")
    to_degrees = QgsCoordinateTransform(UTM, QgsCoordinateReferenceSystem("EPSG:4326"), project)
    layer = QgsVectorLayer("Point?crs=EPSG:4326&field=Name:string&field=td_md_ft:double", "plans", "memory")
    for name, point in (("N/1", to_degrees.transform(float(head["x"]) + 500, float(head["y"]))), (None, None)):
        feature = QgsFeature(layer.fields())
        feature.setAttributes([name, 10000.0])
        feature.setGeometry(QgsGeometry.fromPointXY(point) if point else QgsGeometry())
        layer.dataProvider().addFeature(feature)
    before = (block / "wells.csv").read_bytes()
    parameters = {"BLOCK": str(block), "WELLS": layer, "JOBS": 1, "OUTPUT_FOLDER": str(tmp_path)}
    found = processing.run("mww:batch", parameters)
    first, second = table(found["SUMMARY"])
    assert found["FAILED"] == 1 and first["folder"] == "N_1" and "Point 2 has no position" in second["message"]
    bottom = table(tmp_path / "N_1/profile.csv")[-1]
    assert float(bottom["md_m"]) == 3048 and float(bottom["x"]) == pytest.approx(float(head["x"]) + 500, abs=0.05)
    assert (block / "wells.csv").read_bytes() == before


def children_of_engines():
    """The command lines of the processes whose parent is a child of this one."""
    parents = {}
    for folder in Path("/proc").glob("[0-9]*"):
        try:
            parents[int(folder.name)] = (
                int((folder / "stat").read_text().rpartition(")")[2].split()[1]),
                (folder / "cmdline").read_text(),
            )
        except OSError:
            continue
    engines = {pid for pid, (parent, _) in parents.items() if parent == os.getpid()}
    return [line for parent, line in parents.values() if parent in engines and "popen_loky" in line]


def test_a_cancel_stops_the_engines_children(plugin, processing, block, wait_until, tmp_path):
    seen = []

    class Cancelling(QgsProcessingFeedback):
        def setProgressText(self, text):
            if text.endswith(" done") and not seen:
                seen.extend(children_of_engines())
                self.cancel()

    parameters = {"BLOCK": str(block), "TOP": "S3", "JOBS": 2, "OUTPUT_FOLDER": str(tmp_path / "out")}
    with pytest.raises(QgsProcessingException, match="Cancelled"):
        processing.run("mww:map", parameters, feedback=Cancelling())
    wait_until(lambda: not children_of_engines())  # a busy engine clears up after the cancel has returned
    assert len(seen) == 1 and not (tmp_path / "out").exists()
