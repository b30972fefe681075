"""The map on a platform, a fault drawn on it, and the layers and legend that runs leave."""

# ruff: noqa: F811

import csv
import json
import shutil

import pytest
from driver import LEFT, NO_KEY, choose, click, move, press_ok, tick
from qgis.core import (
    QgsGeometry,
    QgsLayoutItemLegend,
    QgsLegendRenderer,
    QgsPrintLayout,
    QgsRenderContext,
    QgsSingleSymbolRenderer,
)
from qgis.PyQt.QtCore import QEvent, Qt
from qgis.PyQt.QtTest import QTest
from qgis.PyQt.QtWidgets import QApplication
from test_workbench import contents, desktop, features, offsets_everywhere, user  # noqa: F401

BORES = {"C4 north": 0, "C4 & east": 100, "C4 south": 200}  # each with its azimuth


@pytest.fixture
def platform(block, tmp_path):
    """The example, with three planned bores from the head of C4."""
    folder = shutil.copytree(block, tmp_path / "study" / "platform")
    with (folder / "wells.csv").open(newline="") as file:
        head = next(row for row in csv.DictReader(file) if row["well"] == "C4")
    with (folder / "wells.csv").open("a", newline="") as file:
        csv.DictWriter(file, list(head)).writerows({**head, "well": name, "td_md_m": 3000} for name in BORES)
    with (folder / "surveys.csv").open("a", newline="") as file:
        stations = ((0, 0), (300, 0), (900, 40), (3000, 40))
        csv.writer(file).writerows((name, *station, turn) for name, turn in BORES.items() for station in stations)
    return folder


def draw_fault(user, corners, name, sealing):
    user.tool("fault")
    for corner in corners:
        click(user.map, user.pixel("C2", *corner))
    QTest.mouseClick(user.map, Qt.MouseButton.RightButton, NO_KEY, user.pixel("C2"))
    dialog = user.bench.picking.fault_tool.dialog
    QTest.keyClicks(dialog.name, name)
    choose(dialog.sealing, sealing)
    press_ok(dialog)
    user.settle()
    return dialog


def weight_of(user, well):
    return next(each["weight"] for each in user.session.preview.answer["offsets"] if each["well"] == well)


def test_a_platform_is_worked_with_the_mouse_and_comes_back_with_its_project(desktop, platform, project):
    user, before = desktop(platform), contents(platform)
    pointer = user.bench.picking.pointer
    symbols = {each["well"]: each.geometry() for each in features(user, "wells")}
    assert min(symbols[name].distance(symbols["C4"]) for name in BORES) > 500

    move(user.map, user.pixel("C4 south", part="end"))
    assert pointer.tag.isVisible() and pointer.tag.text() == "C4 south" and pointer.lit == ["C4 south"]
    move(user.map, user.pixel("C1", -1500, 2500))
    assert not pointer.tag.isVisible() and not pointer.lit

    click(user.map, user.pixel("C4"))
    entries = {each.data(): each for each in pointer.menu.actions() if each.data()}
    assert pointer.menu.isVisible() and set(entries) == {"C4", *BORES} and not user.session.picks.target
    pointer.menu.setActiveAction(entries["C4 & east"])
    assert pointer.lit == ["C4 & east"]
    click(pointer.menu, pointer.menu.actionGeometry(entries["C4 & east"]).center())
    assert user.session.picks.target == "C4 & east" and not user.views.window_tab.hole.seismic.isVisible()
    user.tool("target")
    click(user.map, user.pixel("P1", part="end"))
    user.settle()
    assert user.session.picks.target == "P1" and not pointer.menu.isVisible()
    roles = {each["well"]: each["role"] for each in features(user, "paths")}
    assert (roles["P1"], roles["C2"], roles["C4 north"]) == ("target", "offset", "planned")
    assert len(features(user, "links")) < len(offsets_everywhere(user))

    offsets = user.bench.picks_panel.offsets
    first, second = offsets.items()[:2]
    QTest.mouseClick(offsets.tree.viewport(), LEFT, NO_KEY, offsets.tree.visualItemRect(first).center())
    move(offsets.tree.viewport(), offsets.tree.visualItemRect(second).center())
    assert pointer.lit == [second.text(0)] and not pointer.path.asGeometry().isEmpty()
    QApplication.sendEvent(offsets, QEvent(QEvent.Type.Leave))
    assert pointer.lit == [first.text(0)]

    unparted = weight_of(user, "C2")
    draw_fault(user, [(500, 900), (450, 0), (500, -900)], "Drawn seal", 0.75)
    parted = weight_of(user, "C2")
    assert parted < 0.8 * unparted and contents(platform) == before
    user.tool("undo")
    user.settle()
    assert weight_of(user, "C2") == pytest.approx(unparted)
    user.tool("redo")
    user.settle()

    for is_saved in (False, True):
        if is_saved:
            user.save(edits=True)
        user.reopen(project, platform.parent)
        assert bool(user.session.picks.drawn_faults) != is_saved and user.session.picks.target == "P1"
        assert weight_of(user, "C2") == pytest.approx(parted)
        assert [each["sealing"] for each in features(user, "faults") if each["name"] == "Drawn seal"] == [0.75]
    *others, drawn = json.loads((platform / "faults.geojson").read_text())["features"]
    assert drawn["properties"] == {"name": "Drawn seal", "sealing": 0.75} and len(drawn["geometry"]["coordinates"]) == 3
    assert others == json.loads(next(text for name, text in before.items() if name.stem == "faults"))["features"]


def test_a_drawn_fault_needs_a_name_of_its_own_and_can_be_removed(user):
    dialog = draw_fault(user, [(500, 900), (500, -900)], "F1", 1.0)
    assert dialog.isVisible() and not user.session.picks.drawn_faults
    dialog.name.setText("Mine")
    press_ok(dialog)
    user.settle()
    QTest.mouseClick(user.map, Qt.MouseButton.RightButton, NO_KEY, user.pixel("C2", 500, -600))
    assert dialog.name.text() == "Mine"
    click(dialog.remove)
    assert not user.session.picks.drawn_faults


def legend_height(project):
    layout = QgsPrintLayout(project)
    layout.initializeDefaults()
    legend = QgsLayoutItemLegend(layout)
    layout.addLayoutItem(legend)
    return QgsLegendRenderer(legend.model(), legend.legendSettings()).minimumSize().height()


def test_runs_have_tops_shoes_and_their_mud_and_share_one_legend(user, project, tmp_path):
    project.setFileName(str(tmp_path / "study.qgz"))
    root = project.layerTreeRoot()
    user.save(run=True, plan=True)
    tops, shoes, profile = (project.mapLayersByName(name)[0] for name in ("tops", "shoes", "profile"))
    assert profile.fields().names()[1:8] == [
        "md_m",
        "tvd_m",
        "tvdss_m",
        "formation",
        "lower_sg",
        "upper_sg",
        "mud_weight_sg",
    ]
    path = QgsGeometry.fromWkt(user.session.wells["P1"]["path"])
    for layer in (tops, shoes):
        assert layer.labelsEnabled() and max(each.geometry().distance(path) for each in layer.getFeatures()) < 1
    assert "S3-1" in tops.uniqueValues(tops.fields().lookupField("formation"))
    assert any(each["label"].startswith("13 3/8 in, ") for each in shoes.getFeatures())

    tick(user.views.window_tab.try_mud)
    user.settle()
    heights = []
    for _ in range(3):
        user.save(run=True)
        QTest.qWait(20)
        heights.append(legend_height(project))
    assert [group.name() for group in root.children()][::3] == [
        "P1, mud 1.30 sg (run 4, gsm)",
        "P1, recommended mud (run 1, gsm)",
    ]
    assert heights[-1] == pytest.approx(heights[0], abs=1) and 50 < heights[-1] < 190  # millimetres, of A4's 210

    intervals = next(node for node in root.children()[0].children() if node.name() == "intervals").layer()
    profile = next(node for node in root.children()[0].children() if node.name() == "profile")
    profile.layer().setRenderer(QgsSingleSymbolRenderer(intervals.renderer().symbols(QgsRenderContext())[0].clone()))
    profile.setItemVisibilityChecked(True)
    QTest.qWait(20)
    assert legend_height(project) > heights[-1] + 1  # a style of the user's own has its entry
