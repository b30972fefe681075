"""The well view and the user's own curves, driven with the mouse."""

# ruff: noqa: F811

import shutil

import numpy as np
import pytest
from driver import LEFT, NO_KEY, choose, click, drag, move, press_ok, tick
from qgis.core import QgsApplication
from qgis.PyQt.QtCore import QPoint, Qt
from qgis.PyQt.QtTest import QTest
from test_workbench import desktop, message, user  # noqa: F401

from mww_plugin.plots.style import numbers
from mww_plugin.plots.well import trend_handles


@pytest.fixture
def copy(block, tmp_path):
    return shutil.copytree(block, tmp_path / "block")


def at(profile, column, md):
    return float(np.interp(md, numbers(profile, "md_m"), numbers(profile, column)))


def from_menu(user, words):
    tab = user.views.well
    tab.fill_menu()
    next(action for action in tab.menu.actions() if action.text().startswith(words) and action.isEnabled()).trigger()
    user.settle()


def test_curves_are_drawn_typed_and_pinned_and_survive_the_project(desktop, copy, project, tmp_path, iface):
    user = desktop(copy)
    user.click_map("P1")
    machine, tab = user.profile, user.tab(user.views.well)
    choose(tab.tool, "pore")
    for weight, md in ((1.3, 1500), (1.5, 2500), (1.4, 2000)):  # faster than the engine answers
        click(tab.canvas, user.well_pixel("pressure", weight, md))
    user.settle()
    assert at(user.profile, "pore_sg", 1750) == pytest.approx(1.35, abs=0.015)
    assert at(user.profile, "shmin_sg", 2400) > at(machine, "shmin_sg", 2400)

    start, end = (user.well_pixel("pressure", weight, 2000) for weight in (1.4, 1.6))
    drag(tab.canvas, [start, end])
    user.settle()
    assert at(user.profile, "pore_sg", 2000) == pytest.approx(1.6, abs=0.02)
    drag(tab.canvas, [end, QPoint(tab.canvas.width() - 6, end.y())])
    user.settle()
    assert "overburden" in message(iface)
    assert at(tab.interpreter.view["profile"], "pore_sg", 2000) == pytest.approx(1.6, abs=0.02)
    QTest.mouseClick(tab.canvas, Qt.MouseButton.RightButton, NO_KEY, end)
    user.settle()
    assert len(user.session.picks.curves["P1"]) == 2
    user.tool("undo")
    user.settle()

    choose(tab.tool, "collapse")
    drag(tab.canvas, [user.well_pixel("pressure", 1.2, md) for md in range(700, 1201, 50)])
    user.settle()
    assert at(user.profile, "collapse_sg", 1000) == pytest.approx(1.2, abs=0.01)

    click(tab.table)
    QgsApplication.clipboard().setText("1500\t\t\t\t\t\t1,95\n2500\t\t\t\t\t\tsoft\n")
    tab.dialog.table.setCurrentCell(6, 0)
    QTest.keyClick(tab.dialog.table, Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
    press_ok(tab.dialog)
    assert "Row 9, Leak-off" in tab.dialog.problem.text()
    tab.dialog.table.item(7, 6).setText("17")
    press_ok(tab.dialog)
    user.settle()
    assert "row 9" in tab.dialog.problem.text() and "unit" in tab.dialog.problem.text()
    tab.dialog.table.item(7, 6).setText("2.05")
    press_ok(tab.dialog)
    user.settle()
    assert at(user.profile, "fracture_sg", 2000) == pytest.approx(2.0)

    from_menu(user, "Pin a reservoir")
    choose(tab.dialog.unit, "S4-2")
    choose(tab.dialog.measure, "bar")
    QTest.keyClicks(tab.dialog.pressure, "650")
    press_ok(tab.dialog)
    user.settle()
    assert user.profile["pore_mpa"][user.profile["formation"].index("S4-2")] == pytest.approx(65, abs=0.03)

    mine = user.profile
    np.testing.assert_allclose(mine["pore_machine_sg"], machine["pore_sg"])
    assert not (copy / "interpretations.csv").exists()
    user.reopen(project, tmp_path)
    for _ in ("in the project", "in the block"):
        for name in ("pore_sg", "fracture_sg", "collapse_sg"):
            np.testing.assert_allclose(user.profile[name], mine[name], atol=1e-5)
        assert len(user.tab(tab).interpreter.view["points"]["md_m"]) == 8
        if user.session.picks.edits:
            user.save(edits=True)
    assert len((copy / "interpretations.csv").read_text().splitlines()) == 9


def test_an_offset_is_interpreted_and_the_target_follows(desktop, copy, project, tmp_path):
    user = desktop(copy)
    user.click_map("P1")
    tab, well = user.tab(user.views.well), user.session.offsets[0]
    choose(tab.well, well)
    user.settle()
    first, windows = tab.interpreter.view, [numbers(user.profile, "pore_sg")]
    assert set(first["laws"]) == {"Eaton", "Bowers", "resistivity"}

    def followed():
        user.settle()
        windows.append(numbers(user.profile, "pore_sg"))
        return np.nanmax(np.abs(windows[-1] - windows[-2])) > 1e-3

    upper, lower = trend_handles(first, "sonic")
    trend, md = first["shale"]["sonic"]["trend"], first["profile"]["md_m"]
    start = user.well_pixel("sonic", trend[lower], md[lower])
    QTest.mousePress(tab.canvas, LEFT, NO_KEY, start)
    move(tab.canvas, start - QPoint(8, 0), LEFT)
    user.settle()
    assert np.nanmean(numbers(tab.interpreter.view["target"], "pore_sg") - numbers(first["target"], "pore_sg")) < -0.002
    assert not user.session.picks.edits
    QTest.mouseRelease(tab.canvas, LEFT, NO_KEY, start - QPoint(8, 0))
    assert followed()
    moved = tab.interpreter.view["shale"]["sonic"]
    assert user.well_pixel("sonic", moved["trend"][lower], md[lower]).x() == pytest.approx(start.x() - 8, abs=1)
    assert moved["trend"][upper] == pytest.approx(trend[upper], rel=0.005)
    assert moved["shifted"] == moved["trend"]

    start = user.well_pixel("gamma", first["cutoff"][lower], md[lower])
    drag(tab.canvas, [start, start + QPoint(9, 0)])
    assert followed()
    assert sum(tab.interpreter.view["is_shale"]) < sum(first["is_shale"])

    choose(tab.tool, "brush")
    drag(tab.canvas, [user.well_pixel("sonic", 100, depth) for depth in (2800, 3800)])
    assert followed()
    assert not np.asarray(tab.interpreter.view["is_shale"])[(np.array(md) > 2820) & (np.array(md) < 3780)].any()

    choose(tab.tool, "replay")
    user.settle()
    assert {"breakout", "hole"} <= set(tab.canvas.tracks) and tab.interpreter.view["replay"][
        "headline"
    ] == tab.reading.text()
    choose(tab.tool, "adjust")

    click(tab.tracks)
    box, left, _ = tab.dialog.rows["shear"]
    tick(box)
    left.setText("450")
    press_ok(tab.dialog)

    settings = tab.interpreter.view["settings"]
    user.reopen(project, tmp_path)
    assert not followed()
    assert tab.interpreter.view["settings"] == settings
    assert tab.canvas.tracks["shear"].get_xlim()[0] == 450
    user.save(edits=True)
    assert not followed()
    assert "ignored_shale_md_m" in (copy / "settings.toml").read_text()

    choose(tab.tool, "brush")
    click(tab.canvas, user.well_pixel("sonic", 100, 3000))
    user.settle()
    from_menu(user, "Fit the trend again")
    from_menu(user, "Pick the shale cut-off again")
    user.save(edits=True)
    np.testing.assert_allclose(user.profile["pore_sg"], windows[0])
    assert well not in (copy / "settings.toml").read_text()


def test_a_file_of_curves_is_read_and_impossible_ones_can_be_mended(desktop, copy, tmp_path):
    (copy / "interpretations.csv").write_text("well,md_m,pore_sg\nP1,2000,1.3\nP1,3000,3.0\n")
    (tmp_path / "mine.csv").write_text("TVDSS (ft);Pore pressure (ppg)\n3000;11,0\n6000;12,5\n")
    user = desktop(copy)
    user.click_map("P1")
    tab = user.tab(user.views.well)
    assert "row 3" in tab.notice.lines[0]
    click(tab.table)
    tab.dialog.read_file(str(tmp_path / "mine.csv"))
    user.settle()
    press_ok(tab.dialog)
    user.settle()
    assert not tab.notice.lines
    assert np.interp(4500 * 0.3048, user.profile["tvdss_m"], user.profile["pore_sg"]) == pytest.approx(1.408, abs=0.001)


def test_a_setting_is_given_for_one_well(user):
    settings = user.tab(user.views.settings)
    choose(settings.scope, settings.scope.itemData(settings.scope.findText("Well P1")))
    before = at(user.profile, "collapse_sg", 3000)
    settings.set_value("shmax_ratio", "1.3")
    user.settle()
    assert user.session.picks.edits == ["your settings for P1"]
    assert at(user.profile, "collapse_sg", 3000) > before + 0.05


def test_a_colleagues_rows_survive_and_an_older_project_makes_no_edit_twice(desktop, copy, project, tmp_path):
    path = copy / "interpretations.csv"
    path.write_text("well,md_m,pore_sg,fracture_sg,source,remark\nP1,2500,1.4,,model,deep\nP1,1500,1.2,,seismic,\n")
    user = desktop(copy)
    user.click_map("P1")
    tab, mud = user.tab(user.views.well), {"md_m": "1234", "mud_weight_sg": "1.21"}
    drag(tab.canvas, [user.well_pixel("pressure", weight, 2500) for weight in (1.4, 1.5)])
    user.settle()
    user.session.change(records=[{"table": "mud", "well": "C2", "was": None, "now": mud}])
    path.write_text(path.read_text() + "P1,1600,,1.9,Ola,\nP1,2400,,2.0,Ola,\n")
    user.session.refresh()
    user.settle()
    assert at(user.profile, "fracture_sg", 2000) == pytest.approx(1.95)
    assert project.write(str(tmp_path / "study.qgz"))
    user.save(edits=True)
    assert path.read_text().count("Ola") == 2 and "model,deep" in path.read_text() and ",1.4," not in path.read_text()

    project.clear()
    assert project.read(str(tmp_path / "study.qgz"))
    user.settle()
    assert not user.session.picks.edits and at(user.profile, "pore_sg", 2450) == pytest.approx(1.485, abs=0.02)
    user.tool("undo")
    user.settle()
    assert user.session.picks.records


def test_long_notes_are_folded_until_they_are_asked_for(user):
    notice = user.views.window_tab.notice
    notice.show_lines(["A <b>long</b> note. " * 20 + "Its end."] * 3)
    folded = notice.height()
    assert folded < 4 * notice.fontMetrics().lineSpacing() and "Its end" not in notice.label.text()
    notice.label.linkActivated.emit("fold")
    assert notice.height() > folded and "Its end" in notice.label.text() and "<b>" not in notice.label.text()
