"""The well plan in Processing, and in the dock with the mouse."""

import csv
import json
import shutil
from pathlib import Path

import pytest
from driver import LEFT, NO_KEY, choose, click, drag, move, wait_until
from qgis.core import QgsProcessingException
from qgis.PyQt.QtCore import QPoint, Qt
from qgis.PyQt.QtTest import QTest
from test_workbench import desktop, message, user  # noqa: F401

from mww_plugin.qgis_plugin.workbench.tabs.section_table import MUD, SHOE, STATUS


@pytest.fixture
def tab(user):  # noqa: F811
    user.tab(user.views.plan)
    rest(user)
    return user.views.plan


def rest(user):  # noqa: F811
    """Until the picture has caught up with the verdict."""
    user.settle()
    wait_until(lambda: not user.views.plan.canvas._settle.isActive())
    user.settle()


def sections(user):  # noqa: F811
    return user.session.programme.answer["plan"]["sections"]


def pixel(tab, weight, md):
    return QPoint(round(tab.canvas.across(weight)), round(tab.canvas.level_of(md)))


def column(tab, number):
    return [tab.table.item(row, number).text() for row in range(tab.table.rowCount())]


def select(tab, row, number=0):
    tab.table.scrollToItem(tab.table.item(row, number))
    click(tab.table.viewport(), tab.table.visualItemRect(tab.table.item(row, number)).center())


def type_in(tab, row, number, text):
    select(tab, row, number)
    QTest.keyClick(tab.table, Qt.Key.Key_F2)
    editor = tab.table.viewport().focusWidget()
    QTest.keyClicks(editor, text)
    QTest.keyClick(editor, Qt.Key.Key_Return)
    QTest.qWait(1)


def rows_in(path):
    with open(path, encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def test_the_algorithm_judges_a_given_casing(processing, block, tmp_path):
    (tmp_path / "mine.csv").write_text("shoe_md_ft\n260\n1200\n9000\n")
    given = {"BLOCK": str(block), "TARGET": "P1", "OUTPUT_FOLDER": str(tmp_path / "out"), "UNITS": "field"}
    with pytest.raises(QgsProcessingException, match="outside the hole"):
        processing.run("mww:plan", {**given, "AT": "90000ft"})
    done = processing.run(
        "mww:plan", {**given, "CASING": str(tmp_path / "mine.csv"), "AT": "9000ft", "COMMENTS": "[% 1+1 %]\nb"}
    )
    assert json.loads(Path(done["REPORT"]).with_name("run.json").read_text())["plan"]["comments"] == "[% 1+1 %]\nb"
    assert done["OK"] is False and Path(done["REPORT"]).read_bytes().startswith(b"%PDF")
    assert done["GRADE"] == "no programme" and not rows_in(done["CONTINGENCY"])
    written = rows_in(done["SECTIONS"])
    assert [float(row["shoe_md_ft"]) for row in written[:3]] == [260, 1200, 9000]
    assert written[0]["status"] == "ok" and "longer than longest_open_hole_m" in written[2]["status"]


def test_a_dragged_shoe_is_judged_while_it_moves_and_one_undo_takes_it_back(user, tab):  # noqa: F811
    before = sections(user)
    assert "Holds" in tab.verdict.text() and set(column(tab, STATUS)) == {"ok"}
    start, target = pixel(tab, 1.0, before[-2]["shoe_md_m"]), pixel(tab, 1.0, 4450)
    move(tab.canvas, start)
    assert tab.canvas.cursor().shape() == Qt.CursorShape.SizeVerCursor
    QTest.mousePress(tab.canvas, LEFT, NO_KEY, start)
    for place in (start + QPoint(0, 6), target):
        move(tab.canvas, place, LEFT)
    user.settle()
    assert "fails in 1 of" in tab.verdict.text() and "under collapse" in column(tab, STATUS)[-2]
    QTest.mouseRelease(tab.canvas, LEFT, NO_KEY, target)
    assert sections(user)[-2]["shoe_md_m"] == pytest.approx(4450, abs=20) and tab.canvas.span is None
    assert [each["mud_sg"] for each in sections(user)] == [each["mud_sg"] for each in before]
    user.tool("undo")
    rest(user)
    assert sections(user) == before and user.session.picks.casing is None

    drag(tab.canvas, [start, pixel(tab, 1.0, 500)])
    user.settle()
    assert sections(user)[-2]["shoe_md_m"] == before[-3]["shoe_md_m"] + 10


def test_a_dragged_mud_weight_changes_the_verdict_and_is_saved_with_its_report(user, tab, project, tmp_path):  # noqa: F811
    project.write(str(tmp_path / "project.qgs"))
    last = sections(user)[-1]
    drag(tab.canvas, [pixel(tab, last["mud_sg"], 4400), pixel(tab, 1.8, 4400)])
    rest(user)
    weight = sections(user)[-1]["mud_sg"]
    assert weight == pytest.approx(1.8, abs=0.011) and "fails" in tab.verdict.text()
    assert "mud fails here" in tab.canvas.axes.get_legend_handles_labels()[1]
    assert json.loads(project.readEntry("mww", "picks")[0])["casings"]["P1"][-1]["mud_weight_sg"] == weight

    click(tab.title)
    QTest.keyClicks(tab.title_dialog.lines["revision"], "B2")
    tab.title_dialog.comments.setPlainText("<b>Check</b>\nthe shoe")
    click(tab.title_dialog.buttons.buttons()[0])
    assert json.loads(project.readEntry("mww", "picks")[0])["title_blocks"]["P1"]["revision"] == "B2"
    user.save(run=True, plan=True)
    user.settle()
    folder = tmp_path / "runs" / "P1-1"
    assert json.loads((folder / "run.json").read_text())["plan"]["comments"] == "<b>Check</b>\nthe shoe"
    saved = rows_in(folder / "sections.csv")[-1]
    assert float(saved["mud_weight_sg"]) == weight and saved["status"] == column(tab, STATUS)[-1]
    assert (folder / "report.pdf").exists() and project.mapLayersByName("intervals")

    click(tab.redesign)
    user.settle()
    assert "Holds" in tab.verdict.text()
    tab.load_casing(str(folder / "plan.xlsx"))
    user.settle()
    assert sections(user)[-1]["mud_sg"] == weight


def test_shoes_are_typed_added_and_removed(user, tab, iface):  # noqa: F811
    choose(user.views.units, "field")
    user.settle()
    count = len(sections(user))
    type_in(tab, 2, SHOE, "4,000")
    type_in(tab, 2, MUD, "10,9")
    user.settle()
    assert (column(tab, SHOE)[2], column(tab, MUD)[2]) == ("4000", "10.90")
    type_in(tab, 2, MUD, "1.3")
    user.settle()
    assert column(tab, MUD)[2] == "10.90" and "Type a depth" in message(iface)
    select(tab, 3)
    click(tab.remove)
    user.settle()
    assert len(sections(user)) == count - 1 and "longer than" in column(tab, STATUS)[3]
    select(tab, 3)
    click(tab.add)
    user.settle()
    assert len(sections(user)) == count and "longer than" not in " ".join(column(tab, STATUS))


def test_the_offsets_casing_is_listed_beside_the_plans(user, tab):  # noqa: F811
    choose(tab.picture, "offsets")
    user.settle()
    assert tab.offsets.isVisible() and tab.offsets.topLevelItem(1).text(2) == "20"
    assert "Shallow gas is not assessed" in tab.note.toPlainText()


def test_the_other_pictures_follow_the_chosen_depth(user, tab):  # noqa: F811
    click(tab.canvas, pixel(tab, 0.95, 3100))
    choose(tab.picture, "direction")
    user.settle()
    assert (
        tab.depth_box.value() == pytest.approx(3100, abs=20)
        and f"At {tab.depth_box.value():,} m" in tab.note.toPlainText()
    )
    assert tab.canvas.axes.name == "polar"
    tab.depth_box.setValue(4000)
    choose(tab.picture, "tornado")
    user.settle()
    assert "At 4,000 m" in tab.note.toPlainText() and "Lower bound" in tab.canvas.axes.get_title()
    choose(tab.picture, "risk")
    user.settle()
    move(tab.canvas, pixel(tab, 1.2, 4400))
    assert "losses under 1%. Enlarged hole on the planned mud: " in tab.note.toPlainText()
    choose(tab.picture, "hazards")
    user.settle()
    assert tab.hazards.isVisible() and tab.hazards.findItems("kick", Qt.MatchFlag.MatchExactly)


def test_the_verdict_follows_a_change_of_the_blocks_files(desktop, block, tmp_path):  # noqa: F811
    folder = Path(shutil.copytree(block, tmp_path / "block"))
    driller = desktop(folder)
    driller.click_map("P1")
    tab = driller.tab(driller.views.plan)
    assert "Holds" in tab.verdict.text()
    settings = folder / "settings.toml"
    settings.write_text(settings.read_text().replace("[block]", "[block]\nmost_sections = 2"))
    wait_until(lambda: "No programme fits" in tab.verdict.text())
    assert "longer than longest_open_hole_m" in tab.note.toPlainText()
