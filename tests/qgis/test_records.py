"""A well's head, tests, mud and events are edited in the dock, and a note leads to its row."""

# ruff: noqa: F811

import re
import shutil

import pytest
from driver import LEFT, NO_KEY, choose, click
from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtTest import QTest
from test_workbench import contents, desktop, message  # noqa: F401


@pytest.fixture
def folder(block, tmp_path):
    return shutil.copytree(block, tmp_path / "block")


def turn_to(user, well, table):
    tab = user.tab(user.views.records)
    choose(tab.well, well)
    choose(tab.kind, table)
    user.settle()
    return tab


def cell(tab, row, heading):
    place = [each["heading"] for each in tab.question.answer["columns"]].index(heading)
    return tab.table.item(*((place, row) if tab.kind.currentData() == "wells" else (row, place)))


def type_into(tab, row, **texts):
    """Without waiting for the engine in between."""
    for heading, text in texts.items():
        item, view = cell(tab, row, heading), tab.table.viewport()
        tab.table.scrollToItem(item)
        click(view, tab.table.visualItemRect(item).center())
        QTest.mouseDClick(view, LEFT, NO_KEY, tab.table.visualItemRect(item).center())
        editor = view.focusWidget()
        QTest.keyClicks(editor, text)
        QTest.keyClick(editor, Qt.Key.Key_Return)
        QTest.qWait(1)


def shown(user, well, kind):
    records = user.session.preview.answer["window"]["records"]
    rows = zip(records["well"], records["kind"], records["source_md_m"], records["source_weight_sg"])
    return {md: round(weight, 2) for name, each, md, weight in rows if (name, each) == (well, kind)}


def test_records_are_typed_followed_kept_in_the_project_and_saved(desktop, folder, project, iface):
    user, before = desktop(folder), contents(folder)
    user.click_map("P1")
    mud = shown(user, "C2", "mud")

    tab = turn_to(user, "C2", "tests")
    click(tab.add)
    type_into(tab, tab.table.rowCount() - 1, md_m="1,234", emw_sg="1,950", kind="LOT")
    type_into(tab, 0, md_m="deep")
    assert "takes a number" in message(iface)
    turn_to(user, "C2", "mud")
    last = tab.table.rowCount() - 1
    gone = float(cell(tab, last, "md_m").text())
    tab.table.scrollToBottom()
    click(tab.table.viewport(), tab.table.visualItemRect(cell(tab, last, "md_m")).center())
    click(tab.remove)
    turn_to(user, "C2", "events")
    click(tab.add)
    type_into(tab, tab.table.rowCount() - 1, md_m="2500", kind="cavings", remark="=splinters, 3 cm")
    turn_to(user, "P1", "wells")
    td = float(cell(tab, 0, "td_md_m").text()) - 5
    type_into(tab, 0, td_md_m=str(td))
    user.settle()
    assert contents(folder) == before

    for is_saved in (False, True):
        if is_saved:
            user.save(edits=True)
        user.reopen(project, folder.parent)
        assert bool(user.session.picks.records) != is_saved and user.profile["md_m"][-1] == td
        assert shown(user, "C2", "LOT")[1234] == 1.95 and set(mud) - set(shown(user, "C2", "mud")) == {gone}
        turn_to(user, "C2", "events")
        assert cell(tab, tab.table.rowCount() - 1, "remark").text() == "=splinters, 3 cm" and not tab.problems.lines
    changed = {name.name for name, content in contents(folder).items() if content != before.get(name)}
    assert changed == {"wells.csv", "tests.csv", "mud.csv", "events.csv"}
    assert "'=splinters" in (folder / "events.csv").read_text()


def test_a_note_leads_to_its_row_and_a_row_that_cannot_be_read_is_not_saved(desktop, folder):
    with (folder / "tests.csv").open("a") as file:
        file.write("C2,LOT,1500,19.5,\n")
    user, before = desktop(folder), contents(folder)
    user.click_map("P1")
    tab, notes = user.views.records, user.tab(user.views.notes)
    (number,) = re.findall(r"tests.csv, row (\d+), well C2: emw", notes.toPlainText())
    assert "href" in user.views.window_tab.notice.label.text()
    cursor = notes.document().find(f"row {number}, well C2")
    cursor.setPosition(cursor.selectionStart() + 2)
    click(notes.viewport(), notes.cursorRect(cursor).center())
    user.settle()
    row = tab.table.currentRow()
    assert tab.isVisible() and tab.table.verticalHeaderItem(row).text() == number

    type_into(tab, row, emw_sg="195")
    user.settle()
    user.save(edits=True)
    dialog = user.bench.save_dialog
    assert f"row {number}" in dialog.problem.text() and contents(folder) == before
    dialog.reject()
    type_into(tab, row, emw_sg="1.95")
    user.settle()
    assert not tab.problems.lines and f"row {number}, well C2: emw" not in notes.toPlainText()
