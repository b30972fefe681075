"""Any well's head, tests, mud and events, as its rows in the block's tables."""

from __future__ import annotations

import math
from typing import Any

from qgis.PyQt.QtCore import QModelIndex, Qt
from qgis.PyQt.QtGui import QColor
from qgis.PyQt.QtWidgets import QCompleter, QLineEdit, QStyledItemDelegate, QTableWidget, QTableWidgetItem, QWidget

from mww_plugin.plots import style
from mww_plugin.qgis_plugin.workbench import widgets
from mww_plugin.qgis_plugin.workbench.picks import Data
from mww_plugin.qgis_plugin.workbench.requests import Question
from mww_plugin.qgis_plugin.workbench.session import Session

TABLES = {
    "wells": "Head",
    "tests": "Tests",
    "mud": "Mud",
    "events": "Events",
    "casing": "Casing",
    "cores": "Cores",
    "surveys": "Survey",
    "tops": "Tops",
    "velocities": "Velocities",
}
_CHANGED, _FAULTY = "#dcebfb", "#fff3d6"
_CHOICES = Qt.ItemDataRole.UserRole
_HINT = "Double-click a cell to type in the unit of its heading. Write false under use to leave a row out."
_TARGET = "The target's own tests, mud and events count only while Drilling is ticked, and above the bit."


class RecordsTab(QWidget):
    """Each typed cell is one step of the unsaved edits. The head, being one row, is shown as a column."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._well = session, ""
        self._wanted_row: int | None = None
        self._view: Data = {}
        self.question = Question(session.requests, "records", "Reading the records")
        self.well = widgets.choice(lambda well: self.open(well, self.kind.currentData()))
        self.well.setMinimumContentsLength(13)
        self.kind = widgets.choice(lambda _: self._ask(), [(title, name) for name, title in TABLES.items()])
        self.add = widgets.button("Add row", "Add a record to this well", self._add)
        self.remove = widgets.button("Remove", "Remove the selected rows", self._remove)
        self.discard = widgets.button("Discard", "Drop the unsaved changes to this table of this well", self._discard)
        self.table, self.problems, self.note = QTableWidget(), widgets.Notice(), widgets.label(lines=2)
        self.table.setItemDelegate(_CellEditor(self))
        if (down := self.table.verticalHeader()) is not None:
            down.setMinimumSectionSize(1)
            down.setDefaultSectionSize(self.fontMetrics().height() + 6)
        controls = widgets.row(self.well, self.kind, None, self.add, self.remove, self.discard)
        widgets.column(self, controls, self.table, self.problems, self.note, grow=self.table)
        self.table.itemChanged.connect(self._typed)
        self.table.itemSelectionChanged.connect(self._show_controls)
        self.question.answered.connect(self._fill)
        self.question.failed.connect(self._fail)
        session.changed.connect(self._ask)
        session.block.answered.connect(lambda: self._ask(again=True))  # the files may have changed

    def open(self, well: str, table: str, row: int | None = None) -> None:
        """Show a well's rows of one table, with the file's row of this number selected."""
        self._well, self._wanted_row = well, row
        self.kind.setCurrentIndex(self.kind.findData(table))
        self._ask(again=True)

    def showEvent(self, event: Any) -> None:
        """Catch up, since nothing is asked while it is hidden."""
        self._ask(again=True)

    def _ask(self, *, again: bool = False) -> None:
        if not self.isVisible():
            return
        session, picks = self._session, self._session.picks
        saved = [name for name in session.wells if not picks.plan_of(name)]
        left_out = (session.block.answer or {}).get("left_out", [])
        options = [*((name, name) for name in saved), *((f"{name} (left out)", name) for name in left_out)]
        edited = [(step["well"], step["well"]) for step in picks.records[:1]]  # for when the block cannot be opened
        widgets.offer(self.well, options or edited, self._well or picks.target)
        well = self.well.currentData()
        arguments = {"block": picks.block, "steps": picks.records, "well": well, "table": self.kind.currentData()}
        self.question.ask(arguments if well else None, again=again)
        self._show_controls()

    @property
    def _is_head(self) -> bool:
        return self._view.get("table") == "wells"

    def _fail(self, message: str) -> None:
        self._view = {}
        self.table.setRowCount(0)
        self.problems.show_lines([message])
        self._show_controls()

    def _fill(self) -> None:
        view = self.question.answer or {"columns": [], "rows": [], "problems": [], "locked": ""}
        # Its own copy of the rows, which follow each step at once, so that typing need not wait for the engine.
        turned = [view.get(each) != self._view.get(each) for each in ("well", "table")]
        self._view = {**view, "rows": [dict(row) for row in view["rows"]]}
        if any(turned):
            self.table.setRowCount(0)
        self._show_rows()
        if any(turned):
            self.table.resizeColumnsToContents()
        for index, row in enumerate(view["rows"]):
            if row["number"] == self._wanted_row:
                (self.table.selectColumn if self._is_head else self.table.selectRow)(index)
                self.table.scrollToItem(self.table.currentItem(), self.table.ScrollHint.PositionAtCenter)
        self._wanted_row = None

    def _show_rows(self) -> None:
        view, table = self._view, self.table
        labels = [[str(row["number"]) for row in view["rows"]], [each["heading"] for each in view["columns"]]]
        down, across = (labels[1], [f"{view['file']}, row {each}" for each in labels[0]]) if self._is_head else labels
        table.blockSignals(True)
        table.setRowCount(len(down))
        table.setColumnCount(len(across))
        table.setVerticalHeaderLabels(down)
        table.setHorizontalHeaderLabels(across)
        for index, row in enumerate(view["rows"]):
            for place, column in enumerate(view["columns"]):
                table.setItem(*((place, index) if self._is_head else (index, place)), self._item(row, column))
        table.blockSignals(False)
        faulty = [f"Row {row['number']}: {row['problem']}" for row in view["rows"] if row["problem"]]
        self.problems.show_lines([*filter(None, [view["locked"]]), *view["problems"], *faulty])
        self._show_controls()

    def _item(self, row: Data, column: Data) -> QTableWidgetItem:
        item = QTableWidgetItem(row["cells"].get(column["heading"], ""))
        item.setData(_CHOICES, column["choices"])
        if column["is_number"]:
            item.setTextAlignment(widgets.RIGHT)
        if row["problem"] or row["is_changed"]:
            item.setBackground(QColor(_FAULTY if row["problem"] else _CHANGED))
            item.setForeground(QColor(style.INK))
            item.setToolTip(widgets.as_text(row["problem"] or "Not yet saved"))
        if self._view["locked"]:
            item.setFlags(Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable)
        return item

    def _show_controls(self) -> None:
        picks, shown = self._session.picks, (self.well.currentData(), self.kind.currentData())
        is_shown = (self._view.get("well"), self._view.get("table")) == shown
        can_grow = is_shown and not self._is_head and not self._view["locked"]
        self.table.setEnabled(is_shown)
        self.add.setEnabled(can_grow)
        self.remove.setEnabled(can_grow and bool(self.table.selectedItems()))
        self.discard.setEnabled(self._kept_on_discard() != picks.records)
        is_hidden = shown[0] == picks.target and shown[1] in ("tests", "mud", "events")
        self.note.setText(_TARGET if is_hidden else _HINT)

    def _typed(self, item: QTableWidgetItem) -> None:
        index, place = (item.column(), item.row()) if self._is_head else (item.row(), item.column())
        row, column, text = self._view["rows"][index], self._view["columns"][place], " ".join(item.text().split())
        try:
            if text and column["is_number"]:
                text = f"{widgets.number(text, column['highest'] or math.inf):.14g}"
        except ValueError:
            self._session.told.emit(f"{column['heading']} takes a number, in the unit of its heading.")
            text = row["cells"].get(column["heading"], "")
        self.table.blockSignals(True)
        item.setText(text)
        self.table.blockSignals(False)
        was, typed = row["cells"], {**row["cells"], column["heading"]: text}
        row["cells"] = {heading: cell for heading, cell in typed.items() if cell}
        if row["cells"] != was:
            self._step((was, row["cells"]))

    def _add(self) -> None:
        self._view["rows"].append({"number": "new", "cells": {}, "is_changed": True, "problem": ""})
        self._show_rows()
        self._step((None, {}))
        self.table.setCurrentCell(self.table.rowCount() - 1, 0)
        self.table.editItem(self.table.currentItem())

    def _remove(self) -> None:
        chosen, rows = {item.row() for item in self.table.selectedItems()}, self._view["rows"]
        self._view["rows"] = [row for index, row in enumerate(rows) if index not in chosen]
        self.table.clearSelection()
        self._show_rows()
        self._step(*((rows[index]["cells"], None) for index in sorted(chosen)))

    def _step(self, *changes: tuple[Data | None, Data | None]) -> None:
        place = {"table": self._view["table"], "well": self._view["well"]}
        steps = [{**place, "was": was, "now": now} for was, now in changes]
        self._well = place["well"]
        self._session.change(records=[*self._session.picks.records, *steps])

    def _kept_on_discard(self) -> list[Data]:
        """If the edits can no longer be made at all, none is kept."""
        shown, steps = (self.well.currentData(), self.kind.currentData()), self._session.picks.records
        others = [step for step in steps if (step["well"], step["table"]) != shown]
        return [] if self.question.error and others == steps else others

    def _discard(self) -> None:
        self._session.change(records=self._kept_on_discard())


class _CellEditor(QStyledItemDelegate):
    def createEditor(self, parent: QWidget | None, option: Any, index: QModelIndex) -> QWidget:
        editor = QLineEdit(index.data(), parent)
        editor.selectAll()
        if choices := index.data(_CHOICES):
            completer = QCompleter(choices, editor)
            completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
            editor.setCompleter(completer)
            editor.setToolTip(", ".join(choices))
        return editor

    def setEditorData(self, editor: QWidget | None, index: QModelIndex) -> None:
        """The editor is made with its text, and an answer that comes meanwhile must not wipe what is typed."""
