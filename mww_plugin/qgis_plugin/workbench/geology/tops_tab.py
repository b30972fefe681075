"""The tops of the well in hand as a table: typed, added, deleted, pasted or prognosed."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from qgis.PyQt.QtCore import QModelIndex, Qt, pyqtSignal
from qgis.PyQt.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QHeaderView,
    QPlainTextEdit,
    QStyledItemDelegate,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from mww_plugin.qgis_plugin.workbench import widgets
from mww_plugin.qgis_plugin.workbench.geology.top_dialog import TopDialog
from mww_plugin.qgis_plugin.workbench.geology.well_choice import well_choice
from mww_plugin.qgis_plugin.workbench.picks import Data
from mww_plugin.qgis_plugin.workbench.session import Session

_COLUMNS = {"md_m": "MD", "tvdss_m": "TVDSS", "uncertainty_m": "Uncertainty"}
_LARGEST_UNCERTAINTY, _SAME_DEPTH = 1000.0, 0.1


class TopsTab(QWidget):
    """Each typed number or name becomes a step of the well's unsaved edits."""

    plan_wanted = pyqtSignal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._tops: list[Data] = []
        self._shown: Any = None
        self._told: list[str] = []
        self.table, self.note = QTableWidget(0, 1 + len(_COLUMNS)), widgets.label(lines=2)
        self.table.setItemDelegate(_TopEditor(self))
        self.paste_dialog = PasteDialog(session, self)
        self.paste = widgets.button("Paste…", "Set tops from seismic picks", self.paste_dialog.show)
        self.prognose = widgets.button("Prognose", "Take the tops that the other wells predict", self._prognose)
        self.edit_plan = widgets.button("Path…", "Change the new well's path or datum", self.plan_wanted.emit)
        self.discard = widgets.button(
            "Discard", "Drop this well's unsaved changes", lambda: session.discard_draft(session.picks.well_in_hand)
        )
        self.well, self.top_dialog = well_choice(session), TopDialog(session, self)
        self.add = widgets.button("Add…", "Add a top", lambda: self.top_dialog.add(session.picks.well_in_hand, None))
        self.delete = widgets.button("Delete", "Delete the selected top", self._delete)
        across, down = self.table.horizontalHeader(), self.table.verticalHeader()
        if across is not None and down is not None:
            across.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
            across.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
            down.setMinimumSectionSize(1)
            down.setDefaultSectionSize(self.fontMetrics().height() + 6)
            down.hide()
        self.moves = widgets.Notice()
        controls = widgets.row(self.well, self.add, self.delete, self.paste, self.prognose)
        controls.setStretch(0, 1)
        footer = widgets.row(self.note, self.edit_plan, self.discard)
        footer.setStretch(0, 1)
        widgets.column(self, controls, self.table, self.moves, footer, grow=self.table)
        self.table.itemChanged.connect(self._typed)
        self.table.cellDoubleClicked.connect(self._rename)
        session.changed.connect(self._show)
        session.block.answered.connect(self._fill)
        session.block.answered.connect(self._tell_of_moves)
        self._show()

    def _prognose(self) -> None:
        self._session.try_draft(
            lambda picks: picks.with_draft(picks.well_in_hand, steps=[{"do": "prognose"}]),
            lambda _: None,
            self._session.failed.emit,
            well=self._session.picks.well_in_hand,
        )

    def _delete(self) -> None:
        if self.table.selectedItems():
            self._session.remove_top(self._session.picks.well_in_hand, self._tops[self.table.currentRow()])
        else:
            self._session.told.emit("Select a top first.")

    def _rename(self, row: int, column: int) -> None:
        if column == 0:
            self.top_dialog.rename(self._session.picks.well_in_hand, {**self._tops[row], "md": self._tops[row]["md_m"]})

    def _show(self) -> None:
        picks = self._session.picks
        unsaved = picks.well_in_hand in picks.wells
        self.setEnabled(bool(picks.well_in_hand))
        self.edit_plan.setEnabled(picks.plan_of(picks.well_in_hand) is not None)
        self.discard.setEnabled(unsaved)
        state = "has unsaved changes" if unsaved else "is as in the block"
        hint = "Double-click a name or a number to change it. The uncertainty is one standard deviation."
        self.note.setText(f"{picks.well_in_hand} {state}. {hint}" if picks.target else "")
        if self._shown != (picks.well_in_hand, picks.units):
            self._fill()

    def _fill(self) -> None:
        picks, unit = self._session.picks, self._session.units.depth
        well = self._session.wells.get(picks.well_in_hand, {})
        self._shown, self._tops = (picks.well_in_hand, picks.units), well.get("tops", [])
        levels = sorted({top["level"] for top in self._tops})
        self.table.blockSignals(True)
        self.table.setHorizontalHeaderLabels(["Top", *(f"{name} ({unit.label})" for name in _COLUMNS.values())])
        self.table.setRowCount(len(self._tops))
        for row, top in enumerate(self._tops):
            below = " (below TD)" if top["md_m"] > well["td_md_m"] else ""
            name = QTableWidgetItem("    " * levels.index(top["level"]) + top["name"] + below)
            name.setFlags(Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable)
            self.table.setItem(row, 0, name)
            for place, column in enumerate(_COLUMNS, 1):
                cell = QTableWidgetItem("" if top[column] is None else f"{unit.convert(top[column]):.1f}")
                cell.setTextAlignment(widgets.RIGHT)
                self.table.setItem(row, place, cell)
        self.table.blockSignals(False)
        self.moves.show_lines(list(self._moves()) if self._session.block.current else [])

    def _typed(self, cell: QTableWidgetItem) -> None:
        top, column = self._tops[cell.row()], list(_COLUMNS)[cell.column() - 1]
        unit, well = self._session.units.depth, self._session.picks.well_in_hand
        try:
            metres = widgets.number(cell.text()) * unit.in_metric
        except ValueError:
            metres = None
        if metres is not None and column != "uncertainty_m":
            self._session.move_top(top, metres, column.removesuffix("_m"), well=well)
        elif metres is not None and 0 <= metres <= _LARGEST_UNCERTAINTY:
            self._session.move_top(top, None, "md", metres, well=well)
        else:
            self._session.told.emit(f"Type a depth, or an uncertainty from 0 to {unit.text(_LARGEST_UNCERTAINTY)}.")
            self.table.blockSignals(True)
            cell.setText("" if top[column] is None else f"{unit.convert(top[column]):.1f}")
            self.table.blockSignals(False)

    def _tell_of_moves(self) -> None:
        if news := [line for line in self.moves.lines if line not in self._told]:
            self._session.told.emit(" ".join(news))
        self._told = self.moves.lines

    def _moves(self) -> Iterator[str]:
        """A line for each top that is not where the user last put it."""
        picks, text = self._session.picks, self._session.units.depth.text
        steps = picks.wells.get(picks.well_in_hand, {}).get("steps", [])
        given = {
            (step["top"], step["entry"]): at
            for at, step in enumerate(steps)
            if step["do"] == "move" and step["depth"] is not None
        }
        for top in self._tops:
            if (at := given.get((top["name"], top["entry"]))) is None:
                continue
            depth, column = steps[at]["depth"], f"{steps[at]['reference']}_m"
            set_since = any(
                top["name"].lower() in step.get("text", "").lower() or step["do"] in ("accept", "add")
                for step in steps[at:]
            )
            if abs(top[column] - depth) > _SAME_DEPTH and not set_since:
                yield (
                    f"{top['name']} stopped at {text(top[column])} {_COLUMNS[column]}, and not at your {text(depth)}."
                    " A top cannot pass its neighbours, and follows one at its own depth or a pasted one."
                )


class _TopEditor(QStyledItemDelegate):
    def setEditorData(self, editor: Any, index: QModelIndex) -> None:
        """An answer that comes meanwhile must not wipe what is being typed."""
        if not editor.isModified():
            super().setEditorData(editor, index)


class PasteDialog(QDialog):
    """It stays open, with the engine's objection, until the picks can be used."""

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self._session, self._well = session, ""
        session.changed.connect(self._follow)
        self.text, self.problem = QPlainTextEdit(), widgets.label()
        self.text.setPlaceholderText(
            "One top on each line: its name, its depth and, if known, its uncertainty,"
            " which also tightens the tops around it."
        )
        self.reference = widgets.choice(lambda _: None, [("TVDSS", "tvdss"), ("MD", "md")])
        self.unit = widgets.choice(lambda _: None)
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
        self.buttons.accepted.connect(self._paste)
        self.buttons.rejected.connect(self.reject)
        controls = widgets.row("Depths are", self.reference, "in", self.unit, None)
        widgets.column(self, self.text, controls, self.problem, self.buttons, grow=self.text, margin=9)
        self.resize(420, 340)

    def showEvent(self, event: Any) -> None:
        """Start on the well in hand, and the present unit."""
        super().showEvent(event)
        self._well = self._session.picks.well_in_hand
        self.setWindowTitle(f"Paste seismic picks into {self._well}")
        self.problem.clear()
        widgets.offer(self.unit, [("metres", "m"), ("feet", "ft")], self._session.units.depth.suffix)

    def _follow(self) -> None:
        """The map stays usable, and one well's picks must not land in another."""
        if self.isVisible() and self._session.picks.well_in_hand != self._well:
            self.reject()

    def _paste(self) -> None:
        step = {
            "text": self.text.toPlainText(),
            "reference": self.reference.currentData(),
            "unit": self.unit.currentData(),
        }
        self._session.try_step(self._well, {"do": "paste", **step}, self._done, self.problem.setText)

    def _done(self, answer: Data) -> None:
        if answer["unknown"]:
            self._session.told.emit(f"Left out, since no well has them: {', '.join(answer['unknown'])}.")
        self.accept()
