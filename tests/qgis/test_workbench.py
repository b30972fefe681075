"""The workbench, driven with the mouse."""

import csv
import json
import os
import shutil
import signal
import sys
from pathlib import Path

import numpy as np
import pytest
from driver import User, choose, click, drag, move, press_ok, scroll, tick, wait_until
from qgis.core import QgsApplication, QgsCoordinateReferenceSystem, QgsFeature, QgsGeometry, QgsVectorLayer
from qgis.PyQt.QtCore import QPoint, Qt
from qgis.PyQt.QtTest import QTest
from qgis.PyQt.QtWidgets import QDockWidget, QTextBrowser

from mww_plugin.plots.style import numbers
from mww_plugin.qgis_plugin.menu import Menu

UTM = QgsCoordinateReferenceSystem("EPSG:32645")


@pytest.fixture
def desktop(plugin, iface, project, monkeypatch):
    """Opens the workbench on a block. An exception in a slot or a paint, which Qt would swallow, fails the test."""
    errors, window, canvas = [], iface.mainWindow(), iface.mapCanvas()
    monkeypatch.setattr(sys, "excepthook", lambda *error: errors.append(error[1]))
    monkeypatch.setattr(
        "mww_plugin.qgis_plugin.workbench.tabs.canvas.traceback.format_exc",
        lambda: errors.append(sys.exc_info()[1]) or "",
    )
    monkeypatch.setattr("mww_plugin.qgis_plugin.workbench.workbench._NOTE_SECONDS", 3600)  # however slow the machine
    window.setCentralWidget(canvas)
    window.resize(1366, 700)
    window.show()

    def open_block(folder, crs=UTM):
        canvas.setDestinationCrs(crs)
        plugin.menu.actions[0].trigger()
        user = User(plugin.menu.workbench)
        user.session.open_block(str(folder))
        user.settle()
        return user

    yield open_block
    if plugin.menu.workbench:
        plugin.menu.workbench.remove()
        plugin.menu.workbench = None
    window.hide()
    if errors:
        raise errors[0]


@pytest.fixture
def user(desktop, block):
    user = desktop(block)
    user.click_map("P1")
    assert user.session.preview.current, user.session.preview.error
    return user


def features(user, role):
    return list(user.bench.layers.layer(role).getFeatures())


def offsets_everywhere(user):
    """The map, its links, the list and the window must agree."""
    on_map = {each["well"] for each in features(user, "wells") if each["role"] == "offset"}
    items = user.bench.picks_panel.offsets.items()
    weighty = {
        each["well"] for each in user.session.preview.answer["offsets"] if each["used"] and each["weight"] >= 0.02
    }
    assert weighty == {each["well"] for each in features(user, "links")}
    assert on_map == {item.text(0) for item in items if item.checkState(0) == Qt.CheckState.Checked}
    assert on_map == {each["well"] for each in user.session.preview.answer["offsets"] if each["used"]}
    return on_map


def top_of(user, name):
    return next(top for top in user.session.wells[user.session.picks.target]["tops"] if top["name"] == name)


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def message(iface):
    return iface.messageBar().currentItem().findChild(QTextBrowser).toPlainText()


def test_the_whole_story_survives_a_move_of_the_project(desktop, block, project, tmp_path):
    home = tmp_path / "study"
    shutil.copytree(block, home / "block")
    user = desktop(home / "block", QgsCoordinateReferenceSystem("EPSG:4326"))
    assert len(features(user, "wells")) == 14
    user.click_map("P1")
    assert len(offsets_everywhere(user)) == 12

    user.tool("plan")
    user.click_map("C9", 1200, 700)
    user.click_map("C9", 1700, 1100)
    press_ok(user.bench.plan_dialog)
    user.settle()
    assert user.session.preview.answer["window"]["well"] == "P3"
    assert np.hypot(np.ptp(user.profile["x"]), np.ptp(user.profile["y"])) == pytest.approx(640, abs=90)
    user.click_map("C1")
    assert "C1" not in offsets_everywhere(user)

    panel, before = user.tab(user.views.correlation).canvas, top_of(user, "Lower Red Beds")
    start = QPoint(round(panel.across(0.3)), round(panel.level_of(before["tvdss_m"])))
    drag(panel, [start, start + QPoint(0, 6), start + QPoint(0, 12)])
    user.settle()
    after = top_of(user, "Lower Red Beds")
    assert after["tvdss_m"] == pytest.approx(panel.depth_at(start.y() + 12), abs=15)
    assert user.profile["md_m"][user.profile["formation"].index("Lower Red Beds")] == pytest.approx(
        after["md_m"], abs=1
    )

    project.setFileName(str(home / "study.qgz"))
    for _ in range(2):
        user.save(run=True)
    assert sorted(path.name for path in (home / "runs").iterdir()) == ["P3-1", "P3-2"]
    assert "P3" in json.loads((home / "runs/P3-1/run.json").read_text())["unsaved_edits"]["wells"]
    assert contents(home / "block") == contents(block)
    pore, offsets = numbers(user.profile, "pore_sg"), offsets_everywhere(user)
    assert project.write()
    project.clear()
    assert user.session.preview.answer is None

    moved = home.rename(tmp_path / "moved é")
    assert project.read(str(moved / "study.qgz"))
    user.settle()
    assert Path(user.session.picks.block) == moved / "block"
    assert offsets_everywhere(user) == offsets
    np.testing.assert_allclose(user.profile["pore_sg"], pore)
    assert len(project.mapLayers()) == 6 + 2 * 5
    assert all(layer.isValid() for layer in project.mapLayers().values())
    assert not project.isDirty()

    user.save(edits=True)
    assert not user.session.picks.wells
    assert "P3" in (moved / "block/wells.csv").read_text()
    assert top_of(user, "Lower Red Beds")["md_m"] == pytest.approx(after["md_m"], abs=0.1)


def test_the_map_the_list_and_the_window_stay_in_step(user, iface):
    user.session.choose_offsets(["C5", "C9", "C12"])
    user.settle()
    assert {each["fault"] for each in features(user, "crossings")} == {"F4"}  # the only one that seals
    user.lasso("C12", 500)
    assert offsets_everywhere(user) == {"C12"}
    user.click_map("C12")
    assert "at least one" in message(iface)
    user.lasso("C6", 500, Qt.KeyboardModifier.ShiftModifier)
    user.click_map("C2")
    assert offsets_everywhere(user) == {"C12", "C6", "C2"}
    user.lasso("C12", 500, Qt.KeyboardModifier.ControlModifier)
    tree = user.bench.picks_panel.offsets.tree
    assert tree.topLevelItem(0).text(0) == "C2"
    row = tree.visualItemRect(tree.topLevelItem(0))
    click(tree.viewport(), QPoint(row.left() + 10, row.center().y()))
    user.settle()
    assert offsets_everywhere(user) == {"C6"}
    user.tool("undo")
    user.settle()
    assert offsets_everywhere(user) == {"C6", "C2"}
    tick(user.bench.picks_panel.automatic)
    choose(user.bench.picks_panel.contours, "S3")
    user.settle()
    assert len(offsets_everywhere(user)) == 12
    assert features(user, "contours")
    choose(user.bench.picks_panel.method, "depth")
    user.settle()
    assert len(offsets_everywhere(user)) == 1


def test_a_late_answer_is_never_shown(user):
    shown = []
    user.session.preview.answered.connect(lambda: shown.append(offsets_everywhere(user)))
    for well in ("C1", "C3", "C5"):
        click(user.map, user.pixel(well))
        assert user.plot.veil and not user.bench.actions["save"].isEnabled()
    user.settle()
    assert [len(each) for each in shown] == [9]
    assert not user.plot.veil


def test_the_cursor_the_mud_the_units_and_the_pin(user):
    tab = user.views.window_tab
    scroll(user.plot, user.plot_pixel(1.5, 4000), 5)
    wait_until(lambda: user.plot.axes.get_ylim()[1] > 2000)
    move(user.plot, user.plot_pixel(2.45, 4050))
    row = int(np.searchsorted(user.profile["md_m"], 4050))
    for part in (user.profile["formation"][row], "Window", "from C"):
        assert part in tab.reading.text()
    marker = user.bench.map.marker
    assert marker.isVisible() and marker.center().x() == pytest.approx(user.profile["x"][row], abs=5)

    click(tab.pin)
    tick(tab.try_mud)
    user.settle()
    assert "1.30 sg fails" in tab.reading.text() and "mud below pore pressure" in tab.reading.text()
    assert {"given mud fails", "pinned window (P1)"} <= set(user.plot.axes.get_legend_handles_labels()[1])
    choose(user.views.units, "field")
    user.settle()
    assert tab.mud.text().replace(",", ".") == "10.8 ppg" and user.session.picks.mud == pytest.approx(1.3)
    assert "ppg" in user.plot.axes.get_xlabel() and "ft" in user.bench.picks_panel.offsets.reason.text()


def test_excluding_a_test_and_changing_a_setting_refit(user, iface):
    def leak_offs():
        records = user.session.preview.answer["window"]["records"]
        return [each for each in zip(records["kind"], records["weight_sg"], records["md_m"]) if each[0] == "LOT"]

    before = leak_offs()
    user.show("tests")
    click(user.plot, user.plot_pixel(*max(each for each in before if np.isfinite(each[1]))[1:]))
    user.settle()
    assert len(leak_offs()) == len(before) - 1
    settings = user.tab(user.views.settings)
    click(settings.restore)
    user.settle()
    assert leak_offs() == before

    assert "fitted" in settings.items["eaton_exponent"].text(2)
    item, mud = settings.items["lower_margin_sg"], numbers(user.profile, "mud_weight_sg")
    assert (item.text(3), item.text(4)) == ("sg", "0 to 0.3")
    for text in ("7", "0,12"):
        settings.tree.scrollToItem(item)
        click(settings.tree.viewport(), settings.tree.visualItemRect(item).center())
        editor = settings.tree.viewport().focusWidget()
        QTest.keyClicks(editor, text)
        QTest.keyClick(editor, Qt.Key.Key_Return)
        QgsApplication.processEvents()
        user.settle()
    assert "0 to 0.3" in message(iface)
    assert user.session.picks.settings == {"": {"lower_margin_sg": 0.12}}
    assert np.nanmax(numbers(user.profile, "mud_weight_sg") - mud) > 0.02


def test_a_surveyed_well_with_an_odd_name_and_pasted_tops(user, iface, tmp_path):
    name, dialog = "<b>$x^$ '1\" [%1%]", user.bench.plan_dialog
    with open(tmp_path / "survey.csv", "w", newline="") as file:
        csv.writer(file).writerows([("md_m", "inclination_deg", "azimuth_deg"), (0, 0, 0), (3500, 20, 90)])
    user.tool("target")
    user.click_map("C9", 1200, 700)
    choose(dialog.path, "survey")
    dialog.survey.setFilePath(str(tmp_path / "survey.csv"))
    for text in ("p-1", name):
        assert dialog.isVisible()
        dialog.name.setText(text)
        press_ok(dialog)
        user.settle()
    assert user.profile["md_m"][-1] == 3500 and not dialog.isVisible()
    assert [each["well"] for each in features(user, "wells") if each["role"] == "target"] == [name]
    user.click_map(name)
    assert name in message(iface)
    user.tab(user.views.correlation)

    tops = user.tab(user.views.tops)
    click(tops.paste)
    for text in ("S1\t2000\nS2\t1000", "S1\t1150\t15\nNowhere\t1200"):
        assert "steps" not in user.session.picks.wells[name]
        tops.paste_dialog.text.setPlainText(text)
        press_ok(tops.paste_dialog)
        user.settle()
    assert "Nowhere" in message(iface)
    assert (top_of(user, "S1")["tvdss_m"], top_of(user, "S1")["uncertainty_m"]) == pytest.approx((1150, 15), abs=0.1)
    row = user.session.wells[name]["tops"].index(top_of(user, "S1"))
    tops.table.item(row, 2).setText("1160")
    user.settle()
    assert top_of(user, "S1")["tvdss_m"] == pytest.approx(1160, abs=0.1)
    click(tops.discard)
    user.settle()
    assert name not in user.session.wells and user.session.preview.answer is None


def test_a_fault_counts_as_soon_as_it_is_drawn(user, project):
    def weight():
        return next(each["weight"] for each in user.session.preview.answer["offsets"] if each["well"] == "C2")

    layer = project.addMapLayer(QgsVectorLayer("LineString?crs=EPSG:32645&field=sealing:double", "Drawn", "memory"))
    choose(user.bench.picks_panel.faults, layer.id())
    before, head = weight(), QgsGeometry.fromWkt(user.session.wells["C2"]["wkt"]).asPoint()
    fault, x = QgsFeature(layer.fields()), head.x() + 500
    fault.setGeometry(QgsGeometry.fromWkt(f"LineString({x} {head.y() - 900}, {x} {head.y() + 900})"))
    fault.setAttributes([1.0])
    layer.startEditing()
    layer.addFeature(fault)
    wait_until(lambda: user.session.picks.faults)
    user.settle()
    assert weight() < 0.7 * before
    assert ("C2", "Drawn 1") in {(each["well"], each["fault"]) for each in features(user, "crossings")}
    project.removeMapLayer(layer)
    wait_until(lambda: not user.session.picks.faults)
    user.settle()
    assert weight() == pytest.approx(before)


@pytest.mark.parametrize("mishap", ["killed", "cancelled"])
def test_an_interrupted_run_leaves_the_window_stale_until_the_next(user, plugin, iface, mishap):
    worker, steps = plugin.client.pid, []
    user.session.requests.stepped.connect(steps.append)
    user.session.adopt(user.session.picks.with_setting("", "brine_density_sg", 1.05))  # a refit, which takes a while
    wait_until(lambda: len(steps) > 1)
    if mishap == "killed":
        os.kill(worker, signal.SIGKILL)
    else:
        click(user.views.cancel)
    user.settle()
    assert "does not match" in user.plot.veil and not user.bench.actions["report"].isEnabled()
    assert mishap == "cancelled" or "stopped unexpectedly" in message(iface)
    click(user.views.retry)
    user.settle()
    assert user.session.preview.current and not user.plot.veil
    assert mishap == "cancelled" or plugin.client.pid != worker


@pytest.mark.parametrize(("stored", "words"), [('{"format_version": 99}', "newer"), ("[1", "cannot be read")])
def test_picks_that_cannot_be_read_are_reported(desktop, iface, project, tmp_path, stored, words):
    project.writeEntry("mww", "picks", stored)
    project.write(str(tmp_path / "project.qgs"))
    project.read(str(tmp_path / "project.qgs"))
    assert words in message(iface)


def test_a_lost_block_is_reported_and_keeps_its_picks_until_it_is_found(desktop, iface, block, tmp_path):
    (tmp_path / block.name).mkdir()
    user = desktop(tmp_path / block.name)
    assert "wells.csv" in message(iface) and "wells.csv" in user.plot.placeholder
    user.session.change(target="P1", offsets=["C2"])
    user.settle()
    user.session.open_block(str(block))
    user.settle()
    assert offsets_everywhere(user) == {"C2"}


def test_unloading_in_mid_run_leaves_nothing_behind(desktop, plugin, iface, project, block):
    canvas, signals = iface.mapCanvas(), (project.cleared, project.readProject, project.writeProject)

    def traces():
        docks = iface.mainWindow().findChildren(QDockWidget)
        listeners = [project.receivers(each) for each in signals]
        return len(docks), len(canvas.scene().items()), canvas.mapTool(), listeners, project.layerTreeRoot().children()

    before, menu = traces(), Menu(iface, plugin.client)
    menu.show_workbench()
    user = User(menu.workbench)
    user.session.open_block(str(block))
    user.settle()
    click(user.map, user.pixel("P1"))
    menu.remove()
    wait_until(lambda: not QgsApplication.taskManager().countActiveTasks())
    QgsApplication.processEvents()
    assert traces() == before
