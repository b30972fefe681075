"""What the user types, draws or changes on disk is neither misread nor lost."""

# ruff: noqa: F811

import shutil
import time

import pytest
from driver import choose, click, press_ok, tick, wait_until
from qgis.core import QgsCoordinateReferenceSystem, QgsFeature, QgsGeometry, QgsVectorLayer
from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtTest import QTest
from qgis.PyQt.QtWidgets import QLabel, QMessageBox
from test_workbench import desktop, message, offsets_everywhere, top_of, user  # noqa: F401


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


def test_a_top_that_stops_at_its_neighbour_says_so_however_fast_one_types(user, iface):
    tops = user.tab(user.views.tops)
    tops.table.item(row_of(user, "S1"), 1).setText("4000")
    tops.table.item(row_of(user, "S3"), 3).setText("12")
    user.settle()
    assert "S1 stopped at" in message(iface) and "your 4,000 m" in tops.moves.label.text() and tops.moves.isVisible()
    tops.table.item(row_of(user, "S1"), 1).setText("2250")
    user.settle()
    assert not tops.moves.isVisible()


def test_a_typed_top_that_a_paste_moves_says_so(user, iface):
    tops, below = user.tab(user.views.tops), top_of(user, "S2")["tvdss_m"] + 40
    tops.table.item(row_of(user, "S1"), 1).setText("2250")
    click(tops.paste)
    tops.paste_dialog.text.setPlainText(f"S2\t{below}")
    press_ok(tops.paste_dialog)
    user.settle()
    assert top_of(user, "S1")["md_m"] > 2255 and "not at your 2,250 m" in message(iface)


def answer(iface, words):
    """Presses a button of the question that is open, and returns the question."""
    (box,) = [each for each in iface.mainWindow().findChildren(QMessageBox) if each.isVisible()]
    text = box.text()
    click(next(button for button in box.buttons() if button.text().startswith(words)))
    return text


def test_opening_another_block_asks_before_it_drops_any_work(user, iface, tmp_path, block):
    other = str(shutil.copytree(block, tmp_path / "other"))
    user.session.move_top(top_of(user, "S1"), 2250, "md")
    user.session.set_casing([{"shoe_md_m": 1000.0}, {"shoe_md_m": 3000.0}])
    picks = user.session.picks
    user.session.open_block(f"{block}/../{block.name}/")
    user.session.open_block(other)
    assert "changes to P1; your casing for P1" in answer(iface, "Stay") and user.session.picks == picks
    user.session.open_block(other)
    answer(iface, "Drop")
    assert user.session.picks.block == other and not user.session.picks.wells
    user.tool("undo")
    user.settle()
    assert top_of(user, "S1")["md_m"] == 2250


def test_each_target_keeps_its_own_offsets_also_in_the_project(user, project, tmp_path):
    user.lasso("C12", 500)
    choose(user.bench.picks_panel.target, "C2")
    user.session.choose_offsets(["C3", "C4"])
    user.tool("plan")
    user.click_map("C9", 1200, 700)
    press_ok(user.bench.plan_dialog)
    user.settle()
    assert user.session.picks.offsets is None
    assert project.write(str(tmp_path / "study.qgz")) and project.read(str(tmp_path / "study.qgz"))
    user.settle()
    for target, offsets in (("P1", {"C12"}), ("C2", {"C3", "C4"})):
        choose(user.bench.picks_panel.target, target)
        user.settle()
        assert offsets_everywhere(user) == offsets


def test_a_second_block_brings_its_own_crs_but_leaves_one_that_the_user_chose(desktop, block, project, tmp_path):
    other = tmp_path / block.name
    other.mkdir()
    (other / "wells.csv").write_text(
        "well,x,y,crs,kb_m,water_depth_m,td_md_m\nA,435000,6478000,EPSG:23031,25,91,3000\n"
    )
    (other / "tops.csv").write_text("well,top,md_m\nA,Tor,1000\n")
    user = desktop(block)
    follow = project.crsChanged.connect(lambda: user.bench.map.canvas.setDestinationCrs(project.crs()))  # as QGIS does
    user.session.open_block(str(other))
    user.settle()
    project.disconnect(follow)
    assert project.crs().authid() == "EPSG:23031" and user.map.rect().contains(user.pixel("A"))
    project.setCrs(QgsCoordinateReferenceSystem("EPSG:3857"))
    user.session.open_block(str(block))
    user.settle()
    assert project.crs().authid() == "EPSG:3857"


def test_notes_that_could_change_the_decision_stand_whole_under_the_window(desktop, block, tmp_path):
    folder = shutil.copytree(block, tmp_path / "block")
    (folder / "logs/C2.las").write_text(
        "~Version\nVERS. 2.0 :\n~Well\nWELL. C2 :\n~Curve\nDEPT. :\nDT.us/ft :\n~A\n1 90\n"
    )
    user = desktop(folder)
    user.click_map("P1")
    tab, notes = user.views.window_tab, user.session.preview.answer["notes"]
    grave = [note["text"] for note in notes if note["severity"] == "decision"]
    assert any("C2" in text for text in grave) and len(grave) < len(notes)
    assert tab.notice.isVisible() and tab.notice.lines == grave
    assert all(note["text"] in user.views.notes.toPlainText() for note in notes)
    for width in (900, 480):
        user.views.window().resizeDocks([user.bench.docks[1]], [width], Qt.Orientation.Horizontal)
        QTest.qWait(50)
        for md in (None, 1500, 4000):
            user.plot.hover(md and user.plot_pixel(0.9, md))
            for label in (tab.reading, tab.notice.label):
                whole = QLabel(label.text(), wordWrap=True, font=label.font())
                assert label.height() >= whole.heightForWidth(label.width()) > 0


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


def test_the_faults_follow_the_file_behind_a_virtual_layer(desktop, block, tmp_path):
    folder = shutil.copytree(block, tmp_path / "block")
    shared = (folder / "faults.geojson").rename(tmp_path / "shared.geojson")
    source = f'<OGRVRTLayer name="shared"><SrcDataSource>{shared}</SrcDataSource></OGRVRTLayer>'
    (folder / "faults.vrt").write_text(f"<OGRVRTDataSource>{source}</OGRVRTDataSource>")
    user = desktop(folder)
    user.click_map("P1")
    shared.write_text(shared.read_text().replace('"F1"', '"Renamed"'))
    wait_until(lambda: "Renamed" in [each["name"] for each in user.session.block.answer["faults"]])


def test_reverting_the_project_keeps_the_faults_of_a_scratch_layer(user, plugin, project, tmp_path):
    layer = project.addMapLayer(QgsVectorLayer("LineString?crs=EPSG:32645&field=sealing:double", "Drawn", "memory"))
    head, fault = QgsGeometry.fromWkt(user.session.wells["C2"]["wkt"]).asPoint(), QgsFeature()
    fault.setGeometry(QgsGeometry.fromPolylineXY([head.project(500, 45), head.project(500, 135)]))
    fault.setAttributes([0.5])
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
    wait_until(lambda: user.session.picks.faults != faults)
    faults = user.session.picks.faults
    assert [each["name"] for each in faults] == ["Drawn 1", "Drawn 2"] and layer.featureCount() == 2

    layer.commitChanges()
    for drop in (lambda: choose(user.bench.picks_panel.faults, ""), lambda: project.removeMapLayer(layer)):
        drop()
        user.session.changed.emit()  # as any click or answer may, before the layer is read again
        wait_until(lambda: not user.session.picks.faults)
        user.tool("undo")
        QTest.qWait(400)
        assert user.session.picks.faults == faults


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


def test_a_target_whose_path_is_in_doubt_gets_no_window_but_the_remedy(desktop, block, tmp_path):
    folder = shutil.copytree(block, tmp_path / "block")
    (folder / "surveys.csv").write_text("well,md_m,inclination_deg,azimuth_deg\n")
    user = desktop(folder)
    user.click_map("P1")
    assert user.session.preview.answer is None and "write path in" in user.session.preview.error
