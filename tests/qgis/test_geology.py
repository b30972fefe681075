"""Picking tops against the logs, judging suggestions and cutting a section, with the mouse."""

# ruff: noqa: F811

import csv
import shutil

import numpy as np
import pytest
from driver import LEFT, NO_KEY, choose, click, drag, move, press_ok
from qgis.PyQt.QtCore import QPoint, Qt
from qgis.PyQt.QtTest import QTest
from test_workbench import contents, desktop, user  # noqa: F401

from mww_plugin.plots.style import numbers

RIGHT = Qt.MouseButton.RightButton


def tops_of(user, well):
    return {top["name"]: top["md_m"] for top in user.session.wells[well]["tops"]}


def pixel(panel, column, md):
    return QPoint(round(panel.across(column + 0.2)), round(panel.level_of(panel.wells[column].depth_of(md))))


def from_menu(user, panel, place, words):
    QTest.mouseClick(panel, RIGHT, NO_KEY, place)
    action = next(each for each in panel.menu.actions() if each.text().startswith(words))
    click(panel.menu, panel.menu.actionGeometry(action).center())
    user.settle()


def name_it(user, dialog, name):
    dialog.name.lineEdit().selectAll()
    QTest.keyClicks(dialog.name.lineEdit(), name)
    press_ok(dialog)
    user.settle()


def test_an_offsets_tops_are_edited_kept_in_the_project_and_saved(desktop, block, project, tmp_path):
    folder = shutil.copytree(block, tmp_path / "block")
    user = desktop(folder)
    user.click_map("P1")
    tab = user.tab(user.views.correlation)
    panel, pore = tab.canvas, numbers(user.profile, "pore_sg")
    well = panel.wells[1].well["well"]
    before = tops_of(user, well)
    assert panel.wells[0].well["predicted"] and not panel.wells[1].well["predicted"]
    gamma = numbers(panel.wells[1].well["logs"], "gamma")

    start = pixel(panel, 1, before["Lower Red Beds"])
    move(panel, start)
    assert tab.reading.text().startswith(well) and "Top of Lower Red Beds" in tab.reading.text()
    drag(panel, [start, start + QPoint(0, 5), start + QPoint(0, 10)])
    user.settle()
    moved = tops_of(user, well)["Lower Red Beds"]
    assert moved == pytest.approx(panel.wells[1].md_of(panel.depth_at(start.y() + 10)), abs=15)
    assert not np.allclose(user.profile["pore_sg"], pore, equal_nan=True)
    column = [each.well["well"] for each in panel.wells].index(well)
    np.testing.assert_array_equal(panel.wells[column].well["logs"]["gamma"], gamma)
    assert panel.wells[column].well["edited"] and tab.well.findText(f"{well} (edited)") > 0

    choose(tab.well, well)
    user.settle()
    middle = (moved + before["S1"]) / 2
    from_menu(user, panel, pixel(panel, 0, middle), "Add a top")
    name_it(user, panel.dialog, "OWC")
    assert panel.dialog.isVisible() and "fluid contact" in panel.dialog.problem.text()
    name_it(user, panel.dialog, "Marker")
    assert tops_of(user, well)["Marker"] == pytest.approx(middle, abs=15)
    from_menu(user, panel, pixel(panel, 0, tops_of(user, well)["Marker"]), "Rename Marker")
    name_it(user, panel.dialog, "Ash Bed")
    from_menu(user, panel, pixel(panel, 0, before["S1"]), "Delete S1")
    edited = tops_of(user, well)
    assert edited.keys() == before.keys() - {"S1"} | {"Ash Bed"}
    user.tool("undo")
    user.settle()
    assert tops_of(user, well)["S1"] == before["S1"]
    user.tool("redo")
    user.settle()

    order = tab.names
    drag(panel, [QPoint(round(panel.across(each + 0.4)), 15) for each in (2, 1.5, 1)])
    assert tab.names == (order := [order[0], order[2], order[1], *order[3:]])
    user.reopen(project, tmp_path)
    assert tops_of(user, well) == edited and tab.names == order and contents(folder) == contents(block)
    user.save(edits=True)
    with (folder / "tops.csv").open() as file:
        saved = {row["top"]: float(row["md_m"]) for row in csv.DictReader(file) if row["well"] == well}
    assert saved == pytest.approx(edited) and not panel.wells[0].well["edited"]


def test_a_well_with_no_tops_gets_them_from_its_logs_one_by_one(desktop, block, project, tmp_path):
    folder = shutil.copytree(block, tmp_path / "block")
    lines = (folder / "tops.csv").read_text().splitlines(keepends=True)
    true = {row["top"]: float(row["md_m"]) for row in csv.DictReader(lines) if row["well"] == "C1"}
    (folder / "tops.csv").write_text("".join(line for line in lines if not line.startswith("C1,")))
    user = desktop(folder)
    user.click_map("C1")
    tab = user.tab(user.views.correlation)
    panel, bar = tab.canvas, tab.suggestions
    assert user.session.preview.error and "gamma" in panel.wells[0].well["logs"] and not panel.wells[0].units

    click(tab.suggest)
    user.settle()
    offered = {each["name"]: each["md"] for each in bar.pending}
    click(panel, pixel(panel, 0, offered["S1"]))
    assert bar.list.currentText().startswith("S1") and "not picked" in tab.reading.text()
    click(bar.accept)
    user.settle()
    assert tops_of(user, "C1") == dict.fromkeys(("S1", "S1-1"), offered["S1"])
    rejected = bar.pending[bar.list.currentIndex()]["name"]
    click(bar.reject)

    user.reopen(project, tmp_path)
    assert [each["name"] for each in bar.pending] == [name for name in offered if name not in ("S1", rejected)]
    click(bar.accept_all)
    user.settle()
    picked = tops_of(user, "C1")
    assert offered.keys() - picked.keys() == {rejected} and not bar.pending and user.session.preview.current
    assert np.median([abs(md - true[name]) for name, md in picked.items() if name in true]) < 10


def test_a_section_is_drawn_on_the_map_and_kept_in_the_project(user, project, tmp_path):
    tab, tool = user.tab(user.views.section), user.bench.map.canvas.mapTool()
    view, offsets = user.session.section.answer, user.session.offsets
    assert view["wells"][0]["well"] == "P1" and len(view["wells"][0]["shoes"]) > 2

    click(tab.draw_line)
    for well in ("C1", "C9"):
        user.click_map(well)
    end = user.pixel("C9", 900, -900)
    click(user.map, end)
    QTest.mouseDClick(user.map, LEFT, NO_KEY, end)
    QTest.mouseRelease(user.map, LEFT, NO_KEY, end)
    user.settle()
    view = user.session.section.answer
    on_line = {each["well"] for each in view["wells"] if each["off_line_m"] < 1}
    assert len(view["line"]) == 3 and on_line == {"C1", "C9"}
    assert user.bench.map.canvas.mapTool() is tool and user.session.offsets == offsets
    move(tab.canvas, QPoint(tab.canvas.width() // 2, round(tab.canvas.level_of(2000))))
    assert "pore pressure 1." in tab.reading.text() and user.bench.map.marker.isVisible()

    user.reopen(project, tmp_path)
    np.testing.assert_allclose(user.session.section.answer["pore_sg"], view["pore_sg"])
    assert user.bench.section_line.band.numberOfVertices() == 3
    click(tab.along_path)
    user.settle()
    assert user.session.section.answer["wells"][0]["off_line_m"] < 1
    user.tab(user.views.window_tab)
    assert not user.bench.section_line.band.numberOfVertices()


def test_processing_correlates_and_draws_a_section(processing, block, tmp_path):
    tops = processing.run("mww:correlate", {"BLOCK": str(block), "WELL": "C1", "OUTPUT": str(tmp_path / "c.csv")})
    with open(tops["OUTPUT"]) as file:
        assert "S1" in [row["top"] for row in csv.DictReader(file)]
    options = {"BLOCK": str(block), "TARGET": "C2", "THROUGH": "C1,C9", "OUTPUT": str(tmp_path / "section.pdf")}
    assert processing.run("mww:section", options)["OUTPUT"] == options["OUTPUT"]
    assert (tmp_path / "section.pdf").read_bytes().startswith(b"%PDF")
