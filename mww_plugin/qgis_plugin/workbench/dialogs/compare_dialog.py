"""Comparing candidate wells, saved or not, under the workbench's settings."""

from __future__ import annotations

from qgis.core import QgsProject
from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtWidgets import QDialog, QHBoxLayout, QListWidget, QListWidgetItem, QTreeWidgetItem, QWidget

from mww_plugin.common.plan_units import candidate_cells
from mww_plugin.plots.paths import draw_candidates
from mww_plugin.qgis_plugin.workbench import widgets
from mww_plugin.qgis_plugin.workbench.picks import Data
from mww_plugin.qgis_plugin.workbench.requests import Question
from mww_plugin.qgis_plugin.workbench.runs import new_folder
from mww_plugin.qgis_plugin.workbench.session import Session
from mww_plugin.qgis_plugin.workbench.tabs.still_canvas import StillCanvas

_TICKED_AT_FIRST = 4


class CompareDialog(QDialog):
    """It follows the picks while it is open, so that a well planned on the map can be ticked at once."""

    def __init__(self, session: Session, project: QgsProject, parent: QWidget | None) -> None:
        super().__init__(parent)
        self._session, self._project = session, project
        self.setWindowTitle("Compare candidate wells")
        self.question = Question(session.requests, "candidates", "Planning the candidates")
        self.wells, self.table, self.notice = QListWidget(), widgets.table([]), widgets.Notice()
        self.wells.setFixedWidth(150)
        self.canvas = StillCanvas(self.question, lambda figure, view: draw_candidates(figure, view, session.units))
        self.save = widgets.button("Save", "Write the table and the picture into a new folder", self._save)
        about = "Each is planned from its own surroundings, with the present settings and the engine's own casing."
        body, results = QHBoxLayout(), QWidget()
        widgets.column(results, self.table, self.notice, self.canvas, grow=self.canvas, margin=0)
        body.addWidget(self.wells)
        body.addWidget(results)
        close = widgets.button("Close", "", self.reject)
        widgets.column(self, body, widgets.row(about, None, self.save, close), grow=results)
        self.wells.itemChanged.connect(self._ask)
        self.question.answered.connect(self._show)
        self.question.failed.connect(self._show)
        self.finished.connect(lambda _: self.question.ask(None))
        session.changed.connect(self._ask)
        session.block.answered.connect(self._list_wells)
        self.resize(1100, 660)

    def start(self) -> None:
        """Open it, at first on the planned wells."""
        if self._session.block.answer is None:
            self._session.failed.emit("Open a block first.")
            return
        self.show()
        self._list_wells()

    @property
    def ticked(self) -> list[str]:
        """The candidates, in the order of the list."""
        items = (self.wells.item(row) for row in range(self.wells.count()))
        return [item.text() for item in items if item and item.checkState() == Qt.CheckState.Checked]

    def _list_wells(self) -> None:
        if not self.isVisible():
            return
        known, unsaved = self._session.wells, self._session.picks.wells
        names = sorted(known, key=lambda name: (known[name]["drilled"], name not in unsaved))
        planned = [name for name in names if not known[name]["drilled"]]
        ticked = [name for name in self.ticked if name in known] or planned[:_TICKED_AT_FIRST]
        self.wells.clear()
        for name in names:
            item = QListWidgetItem(name)
            item.setCheckState(Qt.CheckState.Checked if name in ticked else Qt.CheckState.Unchecked)
            self.wells.addItem(item)
        self._ask()

    def _arguments(self) -> Data:
        run = self._session.picks.run_arguments()
        return {"targets": self.ticked, **{name: run[name] for name in ("block", "edits", "settings", "units")}}

    def _ask(self, *_: object) -> None:
        if self.isVisible():
            self.question.ask(self._arguments() if len(self.ticked) > 1 else None)
            self._show()

    def _show(self, *_: object) -> None:
        answer = (self.question.answer or {}) if self.question.current else {}
        waiting = "Planning the candidates…" if len(self.ticked) > 1 else "Tick two or more wells."
        self.canvas.placeholder = self.question.error or waiting
        self.canvas.redraw()
        self.save.setEnabled(bool(answer))
        self.notice.show_lines([f"{name} has no plan. {cause}" for name, cause in answer.get("failed", {}).items()])
        rows = [
            {"Well": row["well"], **candidate_cells(row, self._session.units)} for row in answer.get("candidates", ())
        ]
        self.table.clear()
        self.table.setVisible(bool(rows))
        if rows and (header := self.table.header()):
            self.table.setHeaderLabels(rows[0])
            self.table.addTopLevelItems(QTreeWidgetItem(list(row.values())) for row in rows)
            header.setMinimumSectionSize(20)
            header.resizeSections(header.ResizeMode.ResizeToContents)
            self.table.setFixedHeight(header.sizeHint().height() + (len(rows) + 1) * self.table.sizeHintForRow(0) + 4)

    def _save(self) -> None:
        session = self._session
        folder = new_folder(session.picks, self._project, "runs", "candidates")

        def saved(_: Data) -> None:
            session.told.emit(f"Saved the comparison in {folder}.")

        arguments = {**self._arguments(), "out": str(folder)}
        session.requests.start("Saving the comparison", "compare", arguments, saved, session.failed.emit)
