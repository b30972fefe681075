"""What the user types, draws or changes on disk is neither misread nor lost."""

# ruff: noqa: F811

import shutil
import time

import pytest
from driver import choose, click, press_ok, tick, wait_until
from qgis.core import QgsFeature, QgsGeometry, QgsVectorLayer
from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtTest import QTest
from test_workbench import desktop, message, top_of, user  # noqa: F401


def row_of(user, name):
    return user.session.wells["P1"]["tops"].index(top_of(user, name))


def test_a_depth_is_read_as_it_is_shown(user):
    table, depth = user.tab(user.views.tops).table, round(top_of(user, "S1")["md_m"]) + 10
    table.item(row_of(user, "S1"), 1).setText(f"{depth:,}")
    user.settle()
    assert top_of(user, "S1")["md_m"] == depth
    choose(user.views.units, "field")
    table.item(row_of(user, "S1"), 1).setText(f"{(depth + 5) / 0.3048:,.1f}")
    user.settle()
    assert top_of(user, "S1")["md_m"] == pytest.approx(depth + 5, abs=0.05)


def test_the_range_of_a_setting_says_what_a_comma_means(user):
    user.views.settings.set_value("eroded_m", "1,500")
    user.views.settings.set_value("brine_density_sg", "1,025")
    assert user.session.picks.settings == {"": {"eroded_m": 1500, "brine_density_sg": 1.025}}


def test_typing_faster_than_the_engine_loses_nothing(user):
    table, row, depth = user.tab(user.views.tops).table, row_of(user, "S1"), round(top_of(user, "S1")["md_m"]) + 10
    table.item(row, 1).setText(str(depth))
    table.item(row, 3).setText("12")
    user.settle()
    assert (top_of(user, "S1")["md_m"], top_of(user, "S1")["uncertainty_m"]) == (depth, 12)

    table.item(row, 1).setText(str(depth + 1))
    table.setCurrentCell(row, 3)
    table.editItem(table.item(row, 3))
    editor = table.viewport().focusWidget()
    QTest.keyClicks(editor, "2")
    user.settle()
    QTest.keyClicks(editor, "5")
    QTest.keyClick(editor, Qt.Key.Key_Return)
    QTest.qWait(10)
    user.settle()
    assert top_of(user, "S1")["uncertainty_m"] == 25


def test_a_top_that_stops_at_its_neighbour_says_so(user, iface):
    user.tab(user.views.tops).table.item(row_of(user, "S1"), 1).setText("4000")
    user.settle()
    assert "S1 stopped at" in message(iface)


def test_opening_another_block_says_how_to_get_unsaved_wells_back(user, iface, tmp_path, block):
    user.session.move_top(top_of(user, "S1"), 2250, "md")
    user.session.open_block(str(shutil.copytree(block, tmp_path / "other")))
    assert "P1" in message(iface) and "Undo" in message(iface)
    user.tool("undo")
    user.settle()
    assert top_of(user, "S1")["md_m"] == 2250


def test_the_window_follows_a_file_that_is_edited_on_disk(desktop, block, tmp_path):
    folder = shutil.copytree(block, tmp_path / "block")
    user = desktop(folder)
    user.click_map("P1")
    veils, deadline = [], time.monotonic() + 20
    user.session.changed.connect(lambda: veils.append(user.plot.veil))
    (folder / "tests.csv").unlink()
    wait_until(lambda: veils or time.monotonic() > deadline)
    assert veils and "Stale" in veils[0]
    user.settle()
    assert user.session.preview.current and "LOT" not in user.session.preview.answer["window"]["records"]["kind"]


def test_reverting_the_project_keeps_the_faults_of_a_scratch_layer(user, plugin, project, tmp_path):
    layer = project.addMapLayer(QgsVectorLayer("LineString?crs=EPSG:32645", "Drawn", "memory"))
    head, fault = QgsGeometry.fromWkt(user.session.wells["C2"]["wkt"]).asPoint(), QgsFeature()
    fault.setGeometry(QgsGeometry.fromPolylineXY([head.project(500, 45), head.project(500, 135)]))
    layer.dataProvider().addFeature(fault)
    choose(user.bench.picks_panel.faults, layer.id())
    wait_until(lambda: user.session.picks.faults)
    user.settle()
    faults = user.session.picks.faults
    plugin.client.stop()  # so that the block opens only after the old layer's last signal
    assert project.write(str(tmp_path / "study.qgz")) and project.read(str(tmp_path / "study.qgz"))
    user.settle()
    QTest.qWait(400)
    assert user.session.picks.faults == faults

    layer = project.mapLayer(user.session.picks.fault_layer)
    layer.startEditing()
    layer.addFeature(fault)
    QTest.qWait(600)
    assert [each["name"] for each in user.session.picks.faults] == ["Drawn 1", "Drawn 2"]


def test_picks_for_one_well_are_not_pasted_into_the_next(user):
    tops = user.tab(user.views.tops)
    click(tops.paste)
    assert "P1" in tops.paste_dialog.windowTitle()
    choose(user.bench.picks_panel.target, "C2")
    assert not tops.paste_dialog.isVisible()


def test_a_well_planned_in_feet_is_kept_in_metres(user):
    choose(user.views.units, "field")
    user.tool("plan")
    user.click_map("C9", 1200, 700)
    dialog = user.bench.plan_dialog
    for box, feet in ((dialog.td, 10_000), (dialog.floor, 3300), (dialog.surface, 3270)):
        assert box.suffix() == " ft"
        box.setValue(feet)
    press_ok(dialog)
    user.settle()
    assert user.session.picks.plan_of("P3")["datum"] == pytest.approx({"kb": 1005.84, "ground": 996.7})
    assert user.profile["tvdss_m"][-1] == pytest.approx(3048, abs=1)


def test_a_mud_on_trial_does_not_hide_the_narrowest_window(user):
    tick(user.views.window_tab.try_mud)
    user.settle()
    assert user.session.preview.answer["window"]["headline"] in user.views.window_tab.reading.text()
