"""Importing through the dialog and through Processing."""

# ruff: noqa: F811

import csv

import pytest
from driver import choose, click
from qgis.core import QgsCoordinateReferenceSystem, QgsFeature, QgsGeometry, QgsProcessingException, QgsVectorLayer
from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtTest import QTest
from test_edits import answer
from test_workbench import desktop, message  # noqa: F401

HEADS = "Well,Easting,Northing,RKB (m),Water depth (m),TD (m)\nA-1,435000,6478000,25,91,3000\n"


def rows(path):
    with path.open() as file:
        return list(csv.DictReader(file))


def layer_of(project, definition, features):
    layer = QgsVectorLayer(definition, "mine", "memory")
    for wkt, *values in features:
        feature = QgsFeature(layer.fields())
        feature.setAttributes(values)
        feature.setGeometry(QgsGeometry.fromWkt(wkt))
        layer.dataProvider().addFeature(feature)
    return project.addMapLayer(layer)


@pytest.fixture
def layers(project):
    fields = "field=Name:string&field=X_UTM:double&field=Y_UTM:double&field=kb_m:double&field=wd_m:double"
    well = ("POINT(1.875 58.4)", "A-1", 7, 8, 25, 91.125, 3000)
    wells = layer_of(project, f"Point?crs=EPSG:4326&{fields}&field=td_m:double", [well])
    picks = [("", "A_1", "Tor", 1000), ("", "A_1", "Hod", None)]
    return wells, layer_of(project, "None?field=well:string&field=formation:string&field=md_m:double", picks)


@pytest.fixture
def user(desktop, block):
    return desktop(block)


@pytest.fixture
def dialog(user, plugin, tmp_path):
    next(action for action in plugin.menu.actions if action.text().startswith("Import")).trigger()
    dialog = user.bench.import_dialog
    dialog.block.setFilePath(str(tmp_path / "block"))
    return dialog


def test_a_column_a_unit_a_crs_and_a_name_are_corrected_in_the_preview(user, dialog, tmp_path):
    (tmp_path / "heads.csv").write_text(HEADS)
    (tmp_path / "picks.csv").write_text("Well,Formation,Teufe\nAlpha,Tor,3000\n")
    dialog.add_sources([str(tmp_path / "heads.csv"), str(tmp_path / "picks.csv")])
    user.settle()
    preview = dialog.preview
    assert not dialog.import_button.isEnabled() and preview.files.currentItem().text(0) == "picks.csv"
    choose(preview.columns.cellWidget(2, 2), "md")
    user.settle()
    assert "no unit. Give it with “Depth unit” (such as m)" in dialog.status.text()
    preview.columns.item(2, 3).setText("ft")
    user.settle()
    assert [preview.wells.item(row, 1).text() for row in range(2)] == ["CRS, tops, survey", "matches no well"]
    preview.wells.item(1, 0).setText("A-1")
    user.settle()
    preview.wells.item(0, 3).setText("100 ft")
    user.settle()
    preview.files.setCurrentItem(preview.files.topLevelItem(0))
    QTest.keyClicks(preview.fields["crs"], "EPSG:23031")
    QTest.keyClick(preview.fields["crs"], Qt.Key.Key_Return)
    user.settle()
    assert not (tmp_path / "block").exists()
    click(dialog.import_button)
    user.settle()
    (head,), (top,) = rows(tmp_path / "block/wells.csv"), rows(tmp_path / "block/tops.csv")
    assert (head["crs"], head["kb_m"], top["well"], top["md_m"]) == ("EPSG:23031", "30.48", "A-1", "914.4")
    assert list(user.session.wells) == ["A-1"] and not dialog.import_button.isEnabled()


def test_wells_with_no_crs_are_not_imported_and_unsaved_work_is_asked_about(user, dialog, iface, tmp_path):
    user.session.choose_target("P1")
    user.session.move_top({"name": "S1", "entry": 0}, 2250, "md")
    (tmp_path / "heads.csv").write_text(HEADS)
    dialog.add_sources([str(tmp_path / "heads.csv")])
    user.settle()
    assert not dialog.import_button.isEnabled() and "No CRS is stated for A-1" in dialog.status.text()
    dialog.crs.setCrs(QgsCoordinateReferenceSystem("EPSG:23031"))
    user.settle()
    click(dialog.import_button)
    user.settle()
    assert "P1" in answer(iface, "Stay") and "P1" in user.session.picks.wells
    assert rows(tmp_path / "block/wells.csv")[0]["crs"] == "EPSG:23031"


def test_a_block_with_no_well_to_show_says_why(desktop, iface, mww, tmp_path):
    (tmp_path / "heads.csv").write_text(HEADS)
    mww("import", tmp_path / "heads.csv", "--into", tmp_path / "block")
    desktop(tmp_path / "block")
    assert "No well of this block can be shown" in message(iface) and "crs" in message(iface).lower()


def test_wells_and_tops_come_from_layers(user, dialog, layers, tmp_path):
    assert dialog.layers["wells"].currentLayer() is None
    for box, layer in zip(dialog.layers.values(), layers):
        box.setLayer(layer)
        box.activated.emit(box.currentIndex())
    user.settle()
    click(dialog.import_button)
    user.settle()
    (head,), (top,) = rows(tmp_path / "block/wells.csv"), rows(tmp_path / "block/tops.csv")
    assert (float(head["x"]), head["crs"], float(head["water_depth_m"])) == (1.875, "EPSG:4326", 91.125)
    assert (top["well"], top["top"]) == ("A-1", "Tor")


def test_processing_takes_files_layers_and_corrections(plugin, processing, layers, tmp_path):
    (tmp_path / "heads.csv").write_text(HEADS.replace("A-1", "B-2"))
    parameters = {
        "FILES": [str(tmp_path / "heads.csv")],
        "WELLS": layers[0],
        "TOPS": layers[1],
        "CRS": QgsCoordinateReferenceSystem("EPSG:23031"),
        "BLOCK": str(tmp_path / "block"),
    }
    assert "Dry run" in processing.run("mww:import", {**parameters, "DRY_RUN": True})["REPORT"]
    assert not (tmp_path / "block").exists()
    processing.run("mww:import", parameters)
    assert [(row["well"], row["crs"]) for row in rows(tmp_path / "block/wells.csv")] == [
        ("B-2", "EPSG:23031"),
        ("A-1", "EPSG:4326"),
    ]
    with pytest.raises(QgsProcessingException, match="kb_m 25, but your option has kb_m 40"):
        processing.run("mww:import", {**parameters, "CORRECTIONS": "--kb B-2=40m"})
